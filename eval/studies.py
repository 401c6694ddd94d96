"""What the studies share: their argument parser, running jobs side by side, and printing tables."""

import argparse
import multiprocessing
import os
import sys
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

from dt_alma.evaluation.results import Evaluation, Share


def cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def flags(description: str | None, name: str | None = None) -> argparse.ArgumentParser:
    """A study that trains has a `name`, which gives it a folder, seeds and jobs."""
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawTextHelpFormatter)
    if name is None:
        return parser
    parser.add_argument("--out", type=Path, default=Path("runs", name), help="finished runs here are reused")
    parser.add_argument("--seeds", type=int, nargs="+", default=[0, 1, 2])
    parser.add_argument("--jobs", type=int, default=min(cores(), 9), help="trainings to run at once")
    return parser


def run_all(function: Callable[..., Any], jobs: Sequence[tuple[Any, ...]], at_once: int) -> list[Any]:
    # Small networks gain more from a core each than from sharing all of them.
    os.environ["OMP_NUM_THREADS"] = str(max(1, cores() // min(at_once, len(jobs))))
    # Spawned, because CUDA does not survive a fork.
    with ProcessPoolExecutor(at_once, multiprocessing.get_context("spawn")) as pool:
        return list(pool.map(function, *zip(*jobs, strict=True)))


def pooled(evaluations: Iterable[Evaluation], name: str) -> Share:
    """One of the summary's shares, over several evaluations."""
    shares = [each.summary[name] for each in evaluations if name in each.summary]
    return Share(sum(share.count for share in shares), sum(share.of for share in shares))


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print("| " + " | ".join(headings) + " |\n" + "|---" * len(headings) + "|")
    for row in rows:
        print("| " + " | ".join(map(str, row)) + " |", flush=True)
    print()
