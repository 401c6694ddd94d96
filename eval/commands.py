"""Times every command and its Python call, on a small input and on one ten times as large.

python eval/commands.py
"""

import contextlib
import importlib
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from studies import print_table

import dt_alma

TASK = """\
seed(acorn).
if(seed(X), seed(sprout(X))).
if(seed(X), seed(rot(X))).
if(seed(X), seed(drift(X))).
"""

Case = tuple[str, str, Callable[[], object]]
"""What is measured, the command's arguments, and the same in Python."""


def cases(n: int) -> Iterator[Case]:
    """Later cases read what earlier commands wrote."""
    Path("task.pl").write_text(TASK)
    Path("task.yaml").write_text("kb: task.pl\nreward: {count: sprout}\n")
    links = "".join(f"link(n{i}, n{i + 1}).\n" for i in range(500 * n))
    Path("join.pl").write_text(links + "fif(and(link(X, Y), link(Y, Z)), hop(X, Z)).")
    Path("chain.pl").write_text(links + "at(n0).\nif(and(at(X), link(X, Y)), at(Y)).")
    goal = f"at(n{500 * n})"
    yield (
        "2,000 episodes",
        f"generate task.yaml --episodes {2000 * n} --out dataset",
        lambda: dt_alma.generate("task.yaml", "dataset2", episodes=2000 * n),
    )
    yield "2,000 episodes", "check dataset", lambda: dt_alma.check("dataset")
    yield (
        "2,000 episodes, 20 updates",
        f"train dataset --max-steps {20 * n} --out model",
        lambda: dt_alma.train("dataset", "model2", max_steps=20 * n),
    )
    yield (
        "50 rollouts",
        f"evaluate model --targets 0..9 --episodes {5 * n} --temperature 1 --budget 0",
        lambda: dt_alma.evaluate("model", targets="0..9", episodes=5 * n, temperature=1, budget=0),
    )
    yield (
        "2,000 episodes, 20 updates",
        f"run task.yaml --episodes {2000 * n} --max-steps {20 * n} --out run",
        lambda: dt_alma.run("task.yaml", "run2", episodes=2000 * n, max_steps=20 * n),
    )
    steps = 4 if n == 1 else 5
    yield (
        "4 steps, then 5",
        f"optimum task.yaml --steps {steps}",
        lambda: dt_alma.optimum(dt_alma.load_task("task.yaml", steps=steps)),
    )
    yield "500 facts, joined", "reason join.pl --steps 2", lambda: dt_alma.reason("join.pl", steps=2)
    yield (
        "a chain of 500 facts",
        f"prove chain.pl --goal {goal}",
        lambda: dt_alma.prove("chain.pl", goal=goal),
    )
    yield (
        "5,000 engine steps",
        f"improve task.yaml --budget {5000 * n} --out improved",
        lambda: dt_alma.improve("task.yaml", "improved2", budget=5000 * n),
    )
    yield (
        "3 rounds",
        f"heuristic task.yaml --rounds {3 * n} --out heuristic",
        lambda: dt_alma.train_heuristic("task.yaml", "heuristic2", rounds=3 * n),
    )


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    with Path(os.devnull).open("w") as quiet, contextlib.redirect_stderr(quiet):
        work()
    return time.perf_counter() - start


def command(arguments: str) -> Callable[[], object]:
    return lambda: subprocess.run(
        [sys.executable, "-m", "dt_alma", *arguments.split()], check=True, capture_output=True
    )


def main() -> None:
    importlib.import_module("dt_alma.transformer.training")  # A Python caller pays for torch only once.
    times: dict[tuple[str, str], list[tuple[float, float]]] = {}
    for scale in (1, 10):
        with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
            for size, arguments, call in cases(scale):
                times.setdefault((arguments.split()[0], size), []).append(
                    (seconds(command(arguments)), seconds(call))
                )
    print_table(
        ["Command", "Small input", "Command, s", "Ten times, s", "Python, s", "Ten times, s", "Python ratio"],
        [
            [
                f"`{name}`",
                size,
                *(f"{each:.2f}" for each in (small[0], large[0], small[1], large[1])),
                f"{large[1] / small[1]:.1f}",
            ]
            for (name, size), (small, large) in times.items()
        ],
    )


if __name__ == "__main__":
    main()
