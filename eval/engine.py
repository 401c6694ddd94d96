"""The reasoner's speed and memory. Each case runs in a fresh process, so no memo or peak carries over.

python eval/engine.py                 every case, in a few minutes
python eval/engine.py greedy startup  only these

Times are processor time, but for start-up, which is by the wall clock.
"""

import pickle
import resource
import subprocess
import sys
from argparse import ArgumentTypeError
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from random import Random
from statistics import median
from time import perf_counter, process_time
from typing import TypeVar

from studies import flags

from dt_alma import start_episodes
from dt_alma.api.reasoning import open_session
from dt_alma.logic.parsing import parse
from dt_alma.logic.resolution import resolve
from dt_alma.support.errors import LimitError
from dt_alma.tasks.commands import Interpreter
from dt_alma.tasks.task import Task

Result = TypeVar("Result")


def timed(work: Callable[[], Result], clock: Callable[[], float] = process_time) -> tuple[Result, float]:
    start = clock()
    return work(), clock() - start


def in_fresh_process(work: Callable[[], Result]) -> Result:
    with ProcessPoolExecutor(1, mp_context=get_context("spawn")) as pool:
        return pool.submit(work).result()


def peak_memory() -> str:
    kilobytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1024 if sys.platform == "darwin" else 1)
    return f"{kilobytes / 1024:,.0f} MB"


def classical() -> str:
    start, session, sizes = process_time(), open_session("k"), []
    for steps in (0, 1, 1, 1, 1):
        session.advance(steps)
        sizes.append(f"{len(session.episode.state):,}")
    return f"k holds {', '.join(sizes)} clauses at times 0-4: {process_time() - start:.2f} s, {peak_memory()}"


def glut() -> str:
    start = process_time()
    try:
        open_session("k").advance(5)
    except LimitError as stop:
        return f"k's fifth step stops after {process_time() - start:.1f} s, {peak_memory()}: {stop}"
    return "k's fifth step was not stopped"


def greedy() -> str:
    moves, seconds = timed(lambda: open_session("k", policy="greedy").advance(1024))
    return f"{len(moves):,} greedy steps on k return {sum(move.reward for move in moves):,}: {seconds:.2f} s"


def deep(depth: int = 10_000) -> str:
    def nest(inner: str) -> str:
        return "f(" * depth + inner + ")" * depth

    (fact, rule), parsing = timed(lambda: parse(f"p({nest('a')}). if(p({nest('X')}), q({nest('g(X)')}))."))
    resolvent, resolving = timed(lambda: resolve(fact, 0, rule, 0))
    text, printing = timed(lambda: str(resolvent))
    _, pickling = timed(lambda: pickle.loads(pickle.dumps(resolvent)))
    if not text == f"q({nest('g(a)')})" == in_fresh_process(partial(str, resolvent)):
        return "a deep term came back changed"
    return (
        f"terms {depth:,} deep: parse {parsing:.3f} s, resolve {resolving:.3f} s, print {printing:.3f} s, "
        f"pickle {pickling:.3f} s; another process reads the same clause"
    )


def startup() -> str:
    program = str(Path(sys.executable).with_name("dt-alma"))
    small_file = str(Path(__file__).parents[1] / "data" / "library" / "library.pl")

    def seconds(*arguments: str) -> float:
        run = partial(subprocess.run, [program, *arguments], check=True, capture_output=True)
        return median(timed(run, perf_counter)[1] for _ in range(5))

    reasoning = seconds("reason", small_file, "--steps", "2")
    return f"dt-alma --help {seconds('--help'):.2f} s, dt-alma reason {reasoning:.2f} s (median of 5)"


def _rate(inferences: int, start: float) -> str:
    return f"{inferences / (process_time() - start):,.0f} inferences a second that no memo holds"


def new_in_a_step(connective: str, facts: int = 50_000) -> str:
    """One classical step on many facts, pairing and filing included."""
    kb = "".join(f"at(box{n}, shelf(room{n}))." for n in range(facts))
    if connective == "fif":
        kb += "".join(f"lit(room{n})." for n in range(facts))
    reasoner = (
        Task(kb=kb + f"{connective}(and(at(X, shelf(Y)), lit(Y)), visible(X, Y)).").problem().reasoner()
    )
    start = process_time()
    change = reasoner.step()
    return _rate(len(change.added), start)


def _drawn_knowledge(number: int, connective: str) -> str:
    """20 facts and 6 rules, with predicates that no other knowledge base has."""
    rng = Random(number)

    def atom(*arguments: str) -> str:
        return f"{rng.choice('pqrs')}{number}({', '.join(arguments)})"

    facts = [atom(*rng.choices("abcdef", k=2)) for _ in range(20)]
    rules = [f"{connective}({atom('X', 'Y')}, {atom('Y', 'f(X)')})" for _ in range(2)]
    rules += [f"{connective}(and({atom('X', 'Y')}, {atom('Y', 'Z')}), {atom('X', 'Z')})" for _ in range(4)]
    return "".join(f"{sentence}. " for sentence in facts + rules)


def new_in_play(connective: str, episodes: int = 500, steps: int = 20) -> str:
    """Uniform atomic steps, each episode on a knowledge base of its own. Starting it is timed too."""
    ration = ["forward" if connective == "fif" else "resolution"]
    tasks = [Task(kb=_drawn_knowledge(n, connective), steps=steps, ration=ration) for n in range(episodes)]
    for task in tasks:
        task.problem()
    rng, made, start = Random(0), 0, process_time()
    for task in tasks:
        (episode,) = start_episodes(task, [0])
        while not episode.done and (legal := episode.legal):
            episode.step(rng.choice(legal))
            made += 1
    return _rate(made, start)


def _chain(size: int) -> str:
    return "".join(f"edge(n{n}, n{n + 1}).\n" for n in range(size))


def _join(rule: str, size: int) -> tuple[str, list[str]]:
    return _chain(size) + f"{rule}(and(edge(X, Y), edge(Y, Z)), hop(X, Z)).", ["step 3"]


def _distrusts(size: int) -> tuple[str, list[str]]:
    """Every fact meets its negation, takes a descendant with it, and is reinstated."""
    rules = "fif(p(X), q(X)). fif(contradicting(P, N, T), reinstate(P, T))."
    return rules + "".join(f"p({n}). not(p({n}))." for n in range(size)), ["step 4"]


def _deletions(size: int) -> tuple[str, list[str]]:
    kb, commands = _join("fif", size)
    return kb, [*commands, *(f"del edge(n{n}, n{n + 1})." for n in range(size)), "step"]


def _long_run(size: int) -> tuple[str, list[str]]:
    """Each step has a clock match that waits in vain, an introspection and a contradiction."""
    rules = """
        fif(and(now(T), bell(T)), rang). fif(and(now(T), neg_int(quote(seen(`T)))), seen(T)).
        fif(seen(T), and(odd(T), not(odd(T)))). fif(contradicting(P, N, T), reinstate(P, T)).
    """
    return rules, [f"step {size}"]


Workload = Callable[[int], tuple[str, list[str]]]


def _run(workload: Workload, size: int) -> tuple[float, int, str]:
    kb, commands = workload(size)
    start = process_time()
    interpreter = Interpreter(open_session(Task(kb=kb)))
    for command in commands:
        interpreter.execute(command)
    return process_time() - start, len(interpreter.session.reasoner.beliefs.clauses), peak_memory()


def scaling(unit: str, workload: Workload, size: int) -> str:
    """Loading and stepping at a tenth of `size` and at `size`. Linear growth gives a ratio of 10."""
    small, _, _ = in_fresh_process(partial(_run, workload, size // 10))
    large, clauses, memory = in_fresh_process(partial(_run, workload, size))
    return (
        f"{size // 10:,} {unit} {small:.2f} s, {size:,} {large:.1f} s: ratio {large / small:.1f} "
        f"({clauses:,} clauses entered, {memory})"
    )


CASES: dict[str, Callable[[], str]] = {
    **{case.__name__: case for case in (classical, glut, greedy, deep, startup)},
    "step-resolution": partial(new_in_a_step, "if"),
    "step-forward": partial(new_in_a_step, "fif"),
    "play-resolution": partial(new_in_play, "if"),
    "play-forward": partial(new_in_play, "fif"),
    "fif-join": partial(scaling, "facts", partial(_join, "fif"), 100_000),
    "if-join": partial(scaling, "facts", partial(_join, "if"), 100_000),
    "distrusts": partial(scaling, "contradictions", _distrusts, 10_000),
    "deletions": partial(scaling, "deletions", _deletions, 20_000),
    "long-run": partial(scaling, "steps", _long_run, 10_000),
}


def _case(name: str) -> str:
    if name not in CASES:
        raise ArgumentTypeError(f"choose from {', '.join(CASES)}")
    return name


def main() -> None:
    parser = flags(__doc__)
    # Before Python 3.12, `choices` refuses an empty list.
    parser.add_argument("names", nargs="*", type=_case, help=", ".join(CASES))
    for name in parser.parse_args().names or CASES:
        print(f"{name:16} {in_fresh_process(CASES[name])}", flush=True)


if __name__ == "__main__":
    main()
