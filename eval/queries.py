"""Queries on a Datalog knowledge base, with clingo beside them to judge the answers and set the pace.

python eval/queries.py lubm.pl true.txt false.txt    the queries of these files
python eval/queries.py lubm.pl --draw 100            true, false and open ones, drawn from clingo's closure
python eval/queries.py --chain 10000                 paths along a chain, by left and by right recursion

Times are processor time. The knowledge base must be one that clingo reads, once `'` is changed to `"`.
"""

import re
import resource
import tempfile
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from random import Random
from statistics import median
from time import process_time

import clingo
from studies import flags, print_table

import dt_alma
from dt_alma.proving.loading import load_queries

Closure = dict[str, list[tuple[str, ...]]]

COLUMNS = ["Queries", "Count", "Right", "Median inferences", "Most inferences", "Seconds in all"]
_ARGUMENT = re.compile(r"'[^']*'|[^\s,()]+")


def clingos_closure(path: Path) -> tuple[Closure, float]:
    """Each predicate's facts, and the time to read and ground the program."""
    rules = re.sub(r"fif\((?:and\((.*\))\)|(.*?\))),(.*)\)\.", r"\3 :- \1\2.", path.read_text())
    program, start = rules.replace("'", '"'), process_time()
    control = clingo.Control(["--warn=none"])
    control.add("base", [], program)
    control.ground([("base", [])])
    seconds, closure = process_time() - start, defaultdict(list)
    for atom in control.symbolic_atoms:
        name, *args = _ARGUMENT.findall(str(atom.symbol).replace('"', "'"))
        closure[name].append(tuple(args))
    return {name: sorted(facts) for name, facts in sorted(closure.items())}, seconds


def answers_in(closure: Closure, goal: str) -> set[tuple[str, ...]]:
    """The goal's variables must all be different."""
    name, *args = _ARGUMENT.findall(goal.removesuffix("."))
    facts = closure.get(name, [])
    for place, arg in enumerate(args):
        facts = facts if arg[0].isupper() else [fact for fact in facts if fact[place] == arg]
    return {tuple(value for value, arg in zip(fact, args, strict=True) if arg[0].isupper()) for fact in facts}


def drawn(closure: Closure, derived: Sequence[str], count: int, rng: Random) -> dict[str, list[str]]:
    """Each predicate that has rules is as likely as any other."""
    queries = defaultdict(list)
    for _ in range(count):
        name = rng.choice(derived)
        args = rng.choice(closure[name])
        place, other = rng.randrange(len(args)), rng.choice(rng.choice(rng.choice(list(closure.values()))))
        for kind, value in (("true", args[place]), ("one argument changed", other), ("open", "X")):
            queries[f"Drawn, {kind}"].append(
                f"{name}({', '.join([*args[:place], value, *args[place + 1 :]])})"
            )
    return queries


def row(label: str, outcomes: Sequence, right: int, seconds: float) -> list[object]:
    costs = [outcome.inferences for outcome in outcomes]
    return [label, len(outcomes), right, f"{median(costs):,g}", f"{max(costs):,}", f"{seconds:.2f}"]


def is_right(outcome, expected: set[tuple[str, ...]]) -> bool:
    if outcome.status != ("proved" if expected else "saturated"):
        return False
    if outcome.answers is not None:
        return outcome.complete and {tuple(answer.values()) for answer in outcome.answers} == expected
    return not expected or tuple(outcome.answer.values()) in expected


def beside_clingo(path: Path, files: Sequence[Path], draw: int, all_answers: bool, seed: int) -> None:
    start = process_time()
    knowledge = dt_alma.load_knowledge(path)
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(f"Loading: {process_time() - start:.2f} s, {megabytes:,.0f} MB")
    closure, seconds = clingos_closure(path)
    print(f"clingo's closure: {sum(map(len, closure.values())):,} facts in {seconds:.2f} s")
    derived = sorted({rule.head[0].name for rule in knowledge.axioms.clauses if rule.body} & closure.keys())
    sets = {file.name: [query.text for query in load_queries(file)] for file in files}
    rows = []
    for label, goals in (sets | drawn(closure, derived, draw, Random(seed))).items():
        start = process_time()
        outcomes = dt_alma.prove(knowledge, queries=goals, all_answers=all_answers)
        seconds = process_time() - start
        right = sum(is_right(outcome, answers_in(closure, outcome.goal)) for outcome in outcomes)
        rows.append(row(label, outcomes, right, seconds))
    print_table(COLUMNS, rows)


def along_a_chain(length: int) -> None:
    edges, rows = "".join(f"edge(n{node}, n{node + 1}).\n" for node in range(length)), []
    for side, body in (("Left", "path(X, Z), edge(Z, Y)"), ("Right", "edge(X, Z), path(Z, Y)")):
        with tempfile.TemporaryDirectory() as folder:
            (path := Path(folder) / "chain.pl").write_text(f"{edges}path(X, Y) :- edge(X, Y) ; {body}.")
            knowledge = dt_alma.load_knowledge(path)
        last = f"n{length}"
        for goal, count in (
            ("n0, " + last, 1),
            (last + ", n0", 0),
            ("n0, Y", length),
            ("X, " + last, length),
        ):
            start = process_time()
            outcome = dt_alma.prove(knowledge, goal=f"path({goal})", all_answers=True, time_limit=600)
            right = outcome.complete and len(outcome.answers) == count
            rows.append(row(f"{side}, `{outcome.goal}`", [outcome], int(right), process_time() - start))
    print_table(COLUMNS, rows)


def main() -> None:
    parser = flags(__doc__)
    parser.add_argument("knowledge", type=Path, nargs="?")
    parser.add_argument("files", type=Path, nargs="*")
    parser.add_argument("--draw", type=int, default=0, help="queries of each kind to draw")
    parser.add_argument("--all", action="store_true", help="ask for every answer")
    parser.add_argument("--chain", type=int, default=0, help="edges in the chain")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    if options.knowledge:
        beside_clingo(options.knowledge, options.files, options.draw, options.all, options.seed)
    if options.chain:
        along_a_chain(options.chain)


if __name__ == "__main__":
    main()
