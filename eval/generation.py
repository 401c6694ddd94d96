"""The rate and peak memory of `dt-alma generate` on one core, start-up and writing included.

python eval/generation.py
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time

from studies import print_table


def measure(*arguments: object) -> tuple[float, float]:
    """Seconds and peak megabytes of one command, in a process of its own."""
    start = time.perf_counter()
    command = [sys.executable, "-m", "dt_alma", *map(str, arguments)]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"failed: dt-alma {' '.join(command[3:])}")
    return time.perf_counter() - start, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("task", nargs="?", default="k")
    parser.add_argument(
        "--episodes", type=int, default=100_000, help="the smaller run; the other is ten times it"
    )
    options = parser.parse_args()
    runs = {}
    for episodes in (options.episodes, 10 * options.episodes):
        with tempfile.TemporaryDirectory() as folder:
            runs[episodes] = measure(
                "generate", options.task, "--episodes", episodes, "--out", f"{folder}/dataset"
            )
    least = runs[options.episodes][1]
    print_table(
        ["Trajectories", "A second", "Peak MB", "Memory ratio"],
        [
            [f"{n:,}", f"{n / seconds:,.0f}", f"{peak:.0f}", f"{peak / least:.2f}"]
            for n, (seconds, peak) in runs.items()
        ],
    )


if __name__ == "__main__":
    main()
