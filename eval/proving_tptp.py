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

import click

SETTLED = ("Unsatisfiable", "Satisfiable")


def run(command: list[str], seconds: float) -> tuple[str, float]:
    """The SZS status that a prover prints, and the wall time it took."""
    start = time.perf_counter()
    try:
        printed = subprocess.run(command, capture_output=True, text=True, timeout=seconds).stdout
    except subprocess.TimeoutExpired:
        return "Timeout", seconds
    status = re.search(r"SZS status (\w+)", printed)
    return status[1] if status else "Error", time.perf_counter() - start


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--seconds", default=10.0, show_default=True, help="For each problem and prover.")
def compare(folder: Path, seconds: float) -> None:
    provers = {"dt-alma": [sys.executable, "-c", "from dt_alma.cli.main import main; main()", "prove"]}
    if shutil.which("eprover"):
        provers["E"] = ["eprover", "--auto", "--silent"]
    times: dict[str, list[float]] = {name: [] for name in provers}
    files, disagreements = sorted(folder.rglob("*.p")), 0
    for file in files:
        results = {name: run([*command, str(file)], seconds) for name, command in provers.items()}
        cells = [f"{name} {status:<14}{took:6.2f} s" for name, (status, took) in results.items()]
        click.echo("    ".join([f"{file.stem:<16}", *cells]))
        disagreements += {status for status, _ in results.values()} >= set(SETTLED)
        for name, (status, took) in results.items():
            times[name] += [took] * (status in SETTLED)
    for name, taken in times.items():
        within = ", ".join(f"{sum(each <= limit for each in taken)} in {limit:g} s" for limit in (1, seconds))
        click.echo(f"{name} settles, of {len(files)}: {within}; {sum(taken):.1f} s in all")
    if len(provers) > 1:
        click.echo(f"Statuses that contradict each other: {disagreements}")
    sys.exit(bool(disagreements))


if __name__ == "__main__":
    compare()
