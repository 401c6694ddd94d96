"""`dt-alma prove` with default settings beside E, on a folder of TPTP problems.

python eval/proving_tptp.py TPTP/Problems/PUZ

Each prover runs as its own process, so the times include starting up.
"""

import re
import shutil
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

from studies import flags, print_table

REFUTED = {"Unsatisfiable", "Theorem", "ContradictoryAxioms"}
SATURATED = {"Satisfiable", "CounterSatisfiable"}
SETTLED = REFUTED | SATURATED


class Result(NamedTuple):
    status: str
    """The SZS status that the prover printed."""
    seconds: float


def run(command: list[str], seconds: float) -> Result:
    start = time.perf_counter()
    try:
        printed = subprocess.run(command, capture_output=True, text=True, timeout=seconds).stdout
    except subprocess.TimeoutExpired:
        return Result("Timeout", seconds)
    status = re.search(r"SZS status (\w+)", printed)
    return Result(status[1] if status else "Error", time.perf_counter() - start)


def compare(folder: Path, seconds: float) -> None:
    provers = {"dt-alma": [sys.executable, "-m", "dt_alma", "prove"]}
    if shutil.which("eprover"):
        provers["E"] = ["eprover", "--auto", "--silent"]
    files = sorted(folder.rglob("*.p"))
    results: list[dict[str, Result]] = []

    def row(file: Path) -> list[str]:
        results.append({name: run([*command, str(file)], seconds) for name, command in provers.items()})
        return [file.stem, *(f"{status}, {took:.2f} s" for status, took in results[-1].values())]

    print_table(["Problem", *provers], map(row, files))
    times = {
        name: [each[name].seconds for each in results if each[name].status in SETTLED] for name in provers
    }
    print_table(
        [f"Settled, of {len(files)}", "Within 1 s", f"Within {seconds:g} s", "Seconds for those"],
        [
            [name, sum(each <= 1 for each in taken), len(taken), f"{sum(taken):.1f}"]
            for name, taken in times.items()
        ],
    )
    statuses = [{status for status, _ in each.values()} for each in results]
    disagreements = sum(bool(each & REFUTED and each & SATURATED) for each in statuses)
    if len(provers) > 1:
        print(f"Statuses that contradict each other: {disagreements}")
    sys.exit(bool(disagreements))


def main() -> None:
    parser = flags(__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seconds", type=float, default=10.0, help="for each problem and prover")
    options = parser.parse_args()
    if not options.folder.is_dir():
        parser.error(f"{options.folder} is not a folder")
    compare(options.folder, options.seconds)


if __name__ == "__main__":
    main()
