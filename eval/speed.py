"""The engine's speed beside clingo's, and the cost of generating and of an episode.

python eval/speed.py closure --lubm lubm.pl.gz            half a minute
python eval/speed.py closure --lubm lubm.pl.gz --copies 10 --runs 1
python eval/speed.py generation episodes

Each run is a process of its own, timed by the processor time it used, and the two sides take turns.
Figures are medians over the runs, and a ratio is the median of the runs' own ratios.
"""

import argparse
import gzip
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median
from time import process_time
from typing import NamedTuple

from studies import flags, print_table

from dt_alma import Task, start_episodes

CLINGO = """
import sys, clingo
control = clingo.Control(["--warn=none"])
control.load(sys.argv[1])
control.ground([("base", [])])
print(len(control.symbolic_atoms))
"""


class Run(NamedTuple):
    seconds: float
    megabytes: float
    last_line: str


def run(*arguments: object) -> Run:
    """Python with these arguments, in an empty folder."""
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile() as output:
        process = subprocess.Popen(
            [sys.executable, *map(str, arguments)],
            stdout=output,
            stderr=subprocess.DEVNULL,
            cwd=folder,
        )
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            raise SystemExit(f"failed: python {' '.join(map(str, arguments))}")
        output.seek(max(0, output.seek(0, os.SEEK_END) - 200))
        last_line = output.read().decode(errors="replace").strip().rpartition("\n")[2]
    megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return Run(usage.ru_utime + usage.ru_stime, megabytes, last_line)


def write_copies(source: Path, copies: int, prolog: Path, asp: Path) -> int:
    """The rules once, and the facts with new constants for each copy. Returns the number of rules."""
    with (gzip.open if source.suffix == ".gz" else open)(source, "rt", encoding="utf-8") as file:
        lines = [line for line in file if line.strip() and not line.startswith("%")]
    rules = [line for line in lines if ":-" in line]
    with prolog.open("w", encoding="utf-8") as ours, asp.open("w", encoding="utf-8") as theirs:
        for copy in range(copies):
            for line in lines:
                if copy and ":-" in line:
                    continue
                line = re.sub(r"'([^']*)'", rf"'\1/{copy}'", line) if copy else line
                ours.write(line)
                theirs.write(line.replace("'", '"'))
    return len(rules)


def closure(options: argparse.Namespace) -> None:
    with tempfile.TemporaryDirectory() as folder:
        prolog, asp = Path(folder, "lubm.pl"), Path(folder, "lubm.lp")
        rules = write_copies(options.lubm, options.copies, prolog, asp)
        pairs = [
            (run("-m", "dt_alma", "reason", prolog, "--steps", 8), run("-c", CLINGO, asp))
            for _ in range(options.runs)
        ]
    ours, theirs = zip(*pairs, strict=True)
    believed = int(re.findall(r"([\d,]+) believed", ours[0].last_line)[0].replace(",", ""))
    facts = {"dt-alma": believed - rules - 1, "clingo": int(theirs[0].last_line)}  # Less the clock.
    print_table(
        ["Engine", "Facts", "Seconds", "Peak MB", "Times clingo's"],
        [
            [
                name,
                f"{facts[name]:,}",
                f"{median(each.seconds for each in runs):.2f}",
                f"{median(each.megabytes for each in runs):,.0f}",
                _ratios([one.seconds / other.seconds for one, other in zip(runs, theirs, strict=True)]),
            ]
            for name, runs in (("dt-alma", ours), ("clingo", theirs))
        ],
    )


def generation(options: argparse.Namespace) -> None:
    """With start-up and writing, at two sizes."""
    rows = []
    for count in (options.episodes, 10 * options.episodes):
        taken = run("-m", "dt_alma", "generate", "k", "--episodes", count, "--out", "dataset")
        rows.append([f"{count:,}", f"{count / taken.seconds:,.0f}", f"{taken.megabytes:.0f}"])
    print_table(["Trajectories", "Trajectories a second", "Peak MB"], rows)


def _ratios(ratios: list[float]) -> str:
    return f"{median(ratios):.2f}" + (
        f" ({min(ratios):.2f}-{max(ratios):.2f})" if len(set(ratios)) > 1 else ""
    )


def episodes(options: argparse.Namespace) -> None:
    rows = [[f"{facts:,}", *_episode_costs(facts)] for facts in (100, 1_000, 10_000, 100_000)]
    print_table(["Facts", "Start, µs", "Copy", "Preview", "Copy and step"], rows)


def _episode_costs(facts: int, repeats: int = 1_000) -> list[str]:
    """After the first episode, which loads the knowledge base. There is a pending inference for each fact."""
    chain = "".join(f"edge(n{n}, n{n + 1})." for n in range(facts))
    rules = "hop(X, Z) :- edge(X, Y), edge(Y, Z). far(X, Z) :- hop(X, Y), edge(Y, Z)."
    task = Task(kb=chain + rules, reward={"count": "far"})
    (episode,) = start_episodes(task, [0])
    option = episode.legal[0]

    def copy_and_step() -> object:
        twin = episode.copy()
        twin.step(option)
        return twin.agenda

    costs = []
    for work in (
        lambda: start_episodes(task, [1]),
        episode.copy,
        lambda: episode.preview(option),
        copy_and_step,
    ):
        work()
        start = process_time()
        for _ in range(repeats):
            work()
        costs.append(f"{(process_time() - start) / repeats * 1e6:.0f}")
    return costs


BENCHMARKS = {each.__name__: each for each in (closure, generation, episodes)}


def main() -> None:
    parser = flags(__doc__)
    parser.add_argument("names", nargs="+", choices=BENCHMARKS)
    parser.add_argument("--lubm", type=Path, help="a Datalog file, gzipped or not, of one sentence to a line")
    parser.add_argument("--copies", type=int, default=1, help="of its facts")
    parser.add_argument("--runs", type=int, default=5, help="of the closure")
    parser.add_argument(
        "--episodes", type=int, default=100_000, help="to generate, and then ten times as many"
    )
    options = parser.parse_args()
    if "closure" in options.names and not options.lubm:
        parser.error("`closure` needs --lubm")
    for name in options.names:
        BENCHMARKS[name](options)


if __name__ == "__main__":
    main()
