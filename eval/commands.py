"""Times each command and its Python call, on a small input and on one ten times as large.

    python eval/commands.py
    python eval/commands.py check train

Times are processor seconds, so other work on the machine matters little. A Python call is timed with its
libraries loaded. `publish` is left out, since its time is the network's.
"""

import argparse
import contextlib
import importlib
import io
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from random import Random
from typing import NamedTuple

from studies import print_table

import dt_alma
from dt_alma.evaluation.guides import compare_guide

ORCHARD = """\
seed(acorn).
if(seed(X), seed(sprout(X))).
if(seed(X), seed(rot(X))).
if(seed(X), seed(drift(X))).
"""
FIRM = """\
above(X, Y) :- manages(X, Y).
above(X, Z) :- manages(Y, Z), above(X, Y).
"""
INPUTS = {
    "dataset": "generate orchard.yaml --episodes {episodes} --out dataset",
    "model": "train dataset --max-steps 20 --out model",
}
LOADED_ONCE = ("transformer.training", "pointer.improving", "evaluation.report", "trajectories.importing")
"""What a Python caller pays for in the first call alone."""


class Case(NamedTuple):
    title: str
    small_input: str
    arguments: str
    call: Callable[[], object]
    needs: tuple[str, ...] = ()
    """The `INPUTS` that it reads."""


def write_knowledge(scale: int) -> None:
    links = "".join(f"link(n{i}, n{i + 1}).\n" for i in range(500 * scale))
    staff, rng = range(1, 100 * scale + 1), Random(0)
    managers = [f"manages(p{rng.randrange(i)}, p{i}).\n" for i in staff]
    queries = [f"above(p0, p{i})\n" for i in staff]
    files = {
        "orchard.pl": ORCHARD,
        "orchard.yaml": "kb: orchard.pl\nreward: {count: sprout}\n",
        "join.pl": links + "fif(and(link(X, Y), link(Y, Z)), hop(X, Z)).",
        "chain.pl": links + "at(n0).\nif(and(at(X), link(X, Y)), at(Y)).",
        "firm.pl": "".join(managers) + FIRM,
        "firm.txt": "".join(queries),
        "team.pl": "".join(managers[:40]) + FIRM,
        "team.txt": "".join(queries[:40]),
        "team.yaml": "kb: team.pl\nqueries: team.txt\n",
    }
    for name, text in files.items():
        Path(name).write_text(text)


def cases(scale: int) -> Iterator[Case]:
    """A command writes to `out`, and its Python call to `again`."""
    episodes, updates, goal = 2_000 * scale, 20 * scale, f"at(n{500 * scale})"
    yield Case(
        "reason",
        "500 facts, joined",
        "reason join.pl --steps 2",
        lambda: dt_alma.reason("join.pl", steps=2),
    )
    yield Case(
        "reason --policy generalist",
        "10 steps on 100 facts",
        f"reason firm.pl --count above --policy generalist --steps {10 * scale}",
        lambda: dt_alma.reason(
            dt_alma.load_task("firm.pl", count="above"), policy="generalist", steps=10 * scale
        ),
    )
    yield Case(
        "prove --goal",
        "A chain of 500 facts",
        f"prove chain.pl --goal {goal}",
        lambda: dt_alma.prove("chain.pl", goal=goal),
    )
    yield Case(
        "prove --queries",
        "100 queries on 100 facts",
        "prove firm.pl --queries firm.txt",
        lambda: dt_alma.prove("firm.pl", queries="firm.txt"),
    )
    yield Case(
        "run",
        "2,000 episodes, 20 updates, 2 new starts",
        f"run orchard.yaml --episodes {episodes} --max-steps {updates} --starts {2 * scale} --out out",
        lambda: dt_alma.run("orchard.yaml", "again", episodes=episodes, max_steps=updates, starts=2 * scale),
    )
    yield Case(
        "generate",
        "2,000 episodes",
        f"generate orchard.yaml --episodes {episodes} --out out",
        lambda: dt_alma.generate("orchard.yaml", "again", episodes=episodes),
    )
    yield Case(
        "train",
        "2,000 episodes, 20 updates",
        f"train dataset --max-steps {updates} --out out",
        lambda: dt_alma.train("dataset", "again", max_steps=updates),
        needs=("dataset",),
    )
    yield Case(
        "train --network pointer",
        "2,000 episodes, 20 updates",
        f"train dataset --network pointer --max-steps {updates} --out out",
        lambda: dt_alma.train("dataset", "again", network="pointer", max_steps=updates),
        needs=("dataset",),
    )
    yield Case(
        "improve",
        "3 rounds, 5,000 engine steps at most",
        f"improve orchard.yaml --rounds {3 * scale} --budget {5_000 * scale} --out out",
        lambda: dt_alma.improve("orchard.yaml", "again", rounds=3 * scale, budget=5_000 * scale),
    )
    yield Case(
        "heuristic",
        "3 rounds",
        f"heuristic orchard.yaml --rounds {3 * scale} --out out",
        lambda: dt_alma.train_heuristic("orchard.yaml", "again", rounds=3 * scale),
    )
    yield Case(
        "guide",
        "1 round of 4,000 inferences and 20 updates",
        f"guide team.yaml --rounds {scale} --round-inferences 4000 --updates 20 --out out",
        lambda: guide_and_compare(dt_alma.GuideSettings(rounds=scale, round_inferences=4_000, updates=20)),
    )
    yield Case(
        "evaluate",
        "50 rollouts of a text model",
        f"evaluate model --targets 0..9 --episodes {5 * scale} --temperature 1 --budget 0",
        lambda: dt_alma.evaluate("model", targets="0..9", episodes=5 * scale, temperature=1, budget=0),
        needs=("dataset", "model"),
    )
    steps = 4 if scale == 1 else 5
    yield Case(
        "optimum",
        "4 steps, and then 5",
        f"optimum orchard.yaml --steps {steps}",
        lambda: dt_alma.optimum(dt_alma.load_task("orchard.yaml", steps=steps)),
    )
    yield Case(
        "check", "2,000 episodes", "check dataset", lambda: dt_alma.check("dataset"), needs=("dataset",)
    )


def guide_and_compare(settings: dt_alma.GuideSettings) -> object:
    """The command ends with a comparison, which in Python is a second call."""
    training, tests = dt_alma.load_problems("team.yaml"), dt_alma.load_problems("team.yaml", held_out=True)
    folder = dt_alma.train_guide(training, "again", settings, held_out=tests)
    return compare_guide(folder, settings, "team", tests, training)


def command(arguments: str) -> None:
    line = [sys.executable, "-m", "dt_alma", *arguments.split()]
    result = subprocess.run(line, input="", capture_output=True, encoding="utf-8")
    if result.returncode:
        sys.exit(f"dt-alma {arguments}\n{result.stderr}")


def processor_seconds(work: Callable[[], object]) -> float:
    """Those of this process and of the commands that it waits for."""

    def so_far() -> float:
        return time.process_time() + os.times().children_user + os.times().children_system

    start = so_far()
    with contextlib.redirect_stderr(io.StringIO()):
        work()
    return so_far() - start


def measure(case: Case, scale: int) -> tuple[float, float]:
    """The seconds of the command and of the call."""
    for name in case.needs:
        if not Path(name).exists():
            command(INPUTS[name].format(episodes=2_000 * scale))
    seconds = processor_seconds(partial(command, case.arguments)), processor_seconds(case.call)
    for written in ("out", "again"):
        shutil.rmtree(written, ignore_errors=True)
    return seconds


def main() -> None:
    known = list(dict.fromkeys(case.title.split()[0] for case in cases(1)))
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("commands", nargs="*", metavar="COMMAND", help=f"by default all: {', '.join(known)}")
    named = parser.parse_args().commands or known
    if unknown := set(named).difference(known):
        parser.error(f"there is no case for {min(unknown)}; choose from {', '.join(known)}")

    for module in LOADED_ONCE:
        importlib.import_module(f"dt_alma.{module}")
    times: dict[tuple[str, str], list[tuple[float, float]]] = {}
    for scale in (1, 10):
        with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
            write_knowledge(scale)
            for case in cases(scale):
                if case.title.split()[0] in named:
                    print(f"dt-alma {case.arguments}", file=sys.stderr)
                    times.setdefault((case.title, case.small_input), []).append(measure(case, scale))
    print("Processor seconds. The large input is ten times the small one.\n")
    print_table(
        ["Command", "The small input", "Command, small", "Command, large", "Python, small", "Python, large"],
        [
            [f"`{title}`", size, *(f"{each:.2f}" for each in (small[0], large[0], small[1], large[1]))]
            for (title, size), (small, large) in times.items()
        ],
    )


if __name__ == "__main__":
    main()
