"""Many problems at once: a folder of files, a task family, SimpleLogic or Principia."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import msgspec

from dt_alma.logic.clauses import Clause
from dt_alma.logic.terms import Term, compound, rename, variable
from dt_alma.proving.axioms import Axioms
from dt_alma.proving.clause_set import ClauseSet
from dt_alma.proving.loading import load_knowledge, load_problem, names_task, problem_from_task
from dt_alma.proving.query import Query
from dt_alma.proving.vetting import require_first_order
from dt_alma.support.errors import DtAlmaError
from dt_alma.support.files import read_text
from dt_alma.support.paths import as_path
from dt_alma.tasks.held_out import HeldOut
from dt_alma.tasks.loading import read_task
from dt_alma.tasks.task import Task

_ENDINGS = (".p", ".tptp", ".yaml", ".yml")
_CONNECTIVES = {"C": ("implies", 2), "N": ("not", 1)}


class _Query(msgspec.Struct):
    facts: list[str]
    rules: list[tuple[list[str], str]]
    query: str


class _Sentence(msgspec.Struct):
    name: str
    formula: str


class _System(msgspec.Struct):
    axioms: list[_Sentence]
    theorems: list[_Sentence]


def load_problems(
    source: str | Path, draws: int = 200, *, held_out: bool = False, trust_code: bool = False
) -> list[ClauseSet]:
    """Every problem that `source` holds. A task gives those for training, or those that are `held_out`.

    The Python of a task that is only found in a folder, not named, runs only with `trust_code`.
    """
    path = as_path(source, "a set of problems")
    if names_task(source):
        return problems_of(read_task(source), draws, held_out=held_out)
    if path.is_dir():
        files = _files_in(path)
        for file in files:
            if not trust_code and names_task(file) and (code := read_task(file).code):
                raise DtAlmaError(
                    f"{file}: this task has Python code ({', '.join(code)}); read it and pass --trust-code"
                )
        problems = [each for file in files for each in load_problems(file, draws, held_out=held_out)]
    elif path.suffix.lower() == ".pl":
        raise DtAlmaError(f"{path}: a `.pl` file has no goal; name it in a task file whose reward is one")
    else:
        problems = _from_json(path) if path.suffix.lower() == ".json" else [load_problem(path)]
    if not problems:
        raise DtAlmaError(f"{source}: no problems here; a folder is searched for {', '.join(_ENDINGS)}")
    return problems


def problems_of(task: Task, draws: int = 200, *, held_out: bool = False) -> list[ClauseSet]:
    """A query set's training queries or its tests; or else `draws` of a family; or else the one problem."""
    if not (queries := task.for_proofs.query_set):
        return [
            problem_from_task(task, seed=seed, held_out=held_out)
            for seed in range(draws if task.family else 1)
        ]
    goals, secrets = (queries.tests, HeldOut()) if held_out else (queries.training, queries.held_out)
    require_first_order(list(map(Clause.fact, goals)), task.name)
    knowledge = load_knowledge(task)
    return [replace(knowledge.problem(Query.of(goal)), name=str(goal), held_out=secrets) for goal in goals]


def names_problem_set(source: object) -> bool:
    """Whether it stands for problems that only the prover has, as against a task."""
    if isinstance(source, list | tuple):
        return all(isinstance(each, ClauseSet) for each in source)
    if not isinstance(source, str | Path) or names_task(source):
        return False
    path = as_path(source, "a set of problems")
    return path.is_dir() or path.suffix.lower() in (*_ENDINGS, ".json")


def as_problems(given: Any, *, held_out: bool = False, trust_code: bool = False) -> list[ClauseSet]:
    """Problems as they are, or those that a path holds."""
    if isinstance(given, list | tuple) and names_problem_set(given):
        return list(given)
    return load_problems(given, held_out=held_out, trust_code=trust_code)


def is_for_prover(source: object, engine: str, held_out: object = ()) -> bool:
    """Whether `generate` or `improve` is to search for proofs. One TPTP file is also a task."""
    is_one_file = isinstance(source, str | Path) and Path(source).suffix.lower() in _ENDINGS
    if engine == "prover" or (engine == "auto" and names_problem_set(source) and not is_one_file):
        return True
    if held_out:
        raise DtAlmaError("--held-out names problems for the prover; drop it, or pass --engine prover")
    return False


def training_problems(source: Any, held_out: Any = (), *, trust_code: bool = False) -> list[ClauseSet]:
    """Those of a task or a set of problems that may be learnt from."""

    def load(given: Any, are_tests: bool) -> list[ClauseSet]:
        if isinstance(given, Task):
            return problems_of(given, held_out=are_tests)
        return as_problems(given, held_out=are_tests, trust_code=trust_code)

    if not (problems := for_training(load(source, False), load(held_out, True))):
        raise DtAlmaError("there is no problem to learn from that is not held out")
    return problems


def by_axioms(problems: Iterable[ClauseSet]) -> dict[frozenset[Clause], list[ClauseSet]]:
    groups = defaultdict(list)
    for problem in problems:
        groups[problem.knowledge.as_set].append(problem)
    return groups


def for_training(problems: Sequence[ClauseSet], tests: Sequence[ClauseSet]) -> list[ClauseSet]:
    """The problems that are no tests, each knowing the goals of the tests that share its axioms."""
    tests_with, training = by_axioms(tests), []
    for axioms, group in by_axioms(problems).items():
        goals = [asked.literal for test in tests_with[axioms] if (asked := test.asked)]
        goals += [goal for known in dict.fromkeys(each.held_out for each in group) for goal in known.goals]
        held_out, denials = HeldOut(goals), {frozenset(test.denials) for test in tests_with[axioms]}
        training += [
            replace(each, held_out=held_out) for each in group if frozenset(each.denials) not in denials
        ]
    return training


def folds(problems: Sequence[ClauseSet], count: int = 2) -> list[list[ClauseSet]]:
    """Deal the problems out in turn. Those that ask the same question stay together."""
    numbers: dict[object, int] = {}
    dealt: list[list[ClauseSet]] = [[] for _ in range(count)]
    for problem in problems:
        dealt[numbers.setdefault(problem.question, len(numbers)) % count].append(problem)
    return dealt


def digest(problems: Sequence[ClauseSet]) -> str:
    """By which a resumed run knows its problems."""
    hashed = hashlib.sha256()
    for problem in problems:
        hashed.update("\n".join([clause.text for clause in problem.clauses]).encode())
    for held_out in dict.fromkeys(problem.held_out for problem in problems):
        hashed.update(str(held_out.goals).encode())
    return hashed.hexdigest()[:12]


def _files_in(folder: Path) -> list[Path]:
    """Hidden ones are left out: they are an editor's copies, or what macOS adds to an archive."""
    return [
        file
        for file in sorted(folder.rglob("*"))
        if file.suffix.lower() in _ENDINGS
        and file.is_file()
        and not any(part.startswith(".") for part in file.relative_to(folder).parts)
    ]


def _from_json(path: Path) -> list[ClauseSet]:
    text = read_text(path)
    try:
        content = msgspec.convert(json.loads(text), list[_Query] | _System)
        if isinstance(content, list):
            return [_simplelogic(f"{path.stem}-{number}", query) for number, query in enumerate(content)]
        return _detachment(content)
    except json.JSONDecodeError as fault:
        found = repr(text[fault.pos :][:20]) if text[fault.pos :] else "the end of the file"
        raise DtAlmaError(f"{path}:{fault.lineno}:{fault.colno}: not JSON at {found}: {fault.msg}") from None
    except (ValueError, RecursionError, DtAlmaError) as fault:
        raise DtAlmaError(f"{path}: neither a SimpleLogic nor a Principia file: {fault}") from None


def _simplelogic(name: str, query: _Query) -> ClauseSet:
    def atom(word: str) -> Term:
        # The prefix keeps any word from meeting the names that the logic reserves.
        return compound(f"is_{word}")

    rules = [Clause.of(map(atom, body), [atom(head)]) for body, head in query.rules]
    return ClauseSet.of(name, [*(Clause.fact(atom(fact)) for fact in query.facts), *rules], atom(query.query))


def _detachment(system: _System) -> list[ClauseSet]:
    """Resolving with modus ponens is condensed detachment. A theorem's letters become constants."""

    def theorem(formula: Term) -> Term:
        return compound("theorem", (formula,))

    x, y = variable(0), variable(1)
    modus_ponens = Clause.of([theorem(compound("implies", (x, y))), theorem(x)], [theorem(y)])
    axioms = [modus_ponens, *(Clause.fact(theorem(polish(axiom.formula))) for axiom in system.axioms)]
    # Each theorem is posed whole, as a TPTP problem is: nothing is gained by working back through detachment.
    system_alone = ClauseSet("", Axioms.of(axioms).formulas)
    problems = []
    for sentence in system.theorems:
        goal = theorem(polish(sentence.formula))
        letters = {each: compound(f"p{number}") for number, each in enumerate(goal.variables)}
        problems.append(system_alone.asking(rename([goal], letters)[0], sentence.name))
    return problems


def polish(formula: str) -> Term:
    """`Cxy` is "x implies y", `Nx` is "not x", and lower-case letters are variables.

    >>> polish("CaNb")
    implies(X, not(Y))
    """
    letters = list(dict.fromkeys(filter(str.islower, formula)))
    operands: list[Term] = []
    for symbol in reversed(formula):
        if symbol in letters:
            operands.append(variable(letters.index(symbol)))
        elif symbol in _CONNECTIVES and len(operands) >= _CONNECTIVES[symbol][1]:
            name, arity = _CONNECTIVES[symbol]
            operands.append(compound(name, tuple(operands.pop() for _ in range(arity))))
        else:
            operands = []
            break
    if len(operands) != 1:
        raise DtAlmaError(f"`{formula[:80]}` is not a formula in Polish notation with C and N")
    return operands[0]
