"""Replaying whatever trajectories a user names."""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

from dt_alma.support.errors import DtAlmaError
from dt_alma.support.files import read_text
from dt_alma.support.memory import no_cycle_collection
from dt_alma.support.processes import batched, local_map
from dt_alma.support.progress import Progress
from dt_alma.tasks.loading import TaskSource, load_task
from dt_alma.tasks.task import Task
from dt_alma.trajectories.checking import check_row, check_text
from dt_alma.trajectories.formats import END
from dt_alma.trajectories.record import TrajectoryError
from dt_alma.trajectories.sets import Row
from dt_alma.trajectories.sources import Source, locate

_BATCH = 256
_BATCH_ALONE = 16
_TRAJECTORY = re.compile(r"\S[^\]]*\]?")


def check(
    source: Any,
    task: TaskSource | None = None,
    *,
    problem: int = 0,
    excerpts: bool = False,
    trust_code: bool = False,
    workers: int = 1,
) -> int:
    """Replay a text file of trajectories, or any dataset that `train` takes. Returns how many there were.

    Raises `TrajectoryError` at the first wrong action, state or return. `problem` is the seed that a
    family's problem was drawn from; a dataset knows its own. `excerpts` may stop with return still to earn.
    """
    found, given = locate(source), load_task(task) if task else None
    if not (found.path and found.is_text_file):
        return _check_dataset(found, given, trust_code, workers)
    if given is None:
        raise DtAlmaError(f"{found.name}: name the task that this text is about, with --task")
    text = read_text(found.path)
    given.require_reward()
    check_one = partial(_check_passage, found.path, given, problem, excerpts)
    if count := _check_all(check_one, _passages(text), text.count(END), workers):
        return count
    raise TrajectoryError(f"{found.name}: there is no trajectory in this file")


def _check_dataset(source: Source, task: Task | None, trust_code: bool, workers: int) -> int:
    from dt_alma.trajectories.importing import rows_with_tasks

    with rows_with_tasks(source, task, trust_code, overrides=bool(task)) as (rows, count):
        cases = ((number, each.key, each, row) for number, (each, row) in enumerate(rows))
        return _check_all(partial(_check_row, source.name, {}), cases, count, workers)


@no_cycle_collection()
def _check_all(
    check_one: Callable[..., None], cases: Iterable[tuple[Any, ...]], count: int, workers: int
) -> int:
    if workers < 1:
        raise DtAlmaError(f"`workers` must be at least 1, not {workers}")
    workers = min(workers, os.cpu_count() or 1)
    # Workers gain from large batches. Alone, a small one lets the bar move even if each row is slow.
    size = _BATCH if workers > 1 else _BATCH_ALONE
    with Progress("Checking", count, "trajectories", stride=size * workers) as bar:
        for checked in local_map(partial(_check_batch, check_one), batched(cases, size), workers):
            bar.update(checked)
    return bar.done


def _check_batch(check_one: Callable[..., None], cases: list[tuple[Any, ...]]) -> int:
    for case in cases:
        check_one(*case)
    return len(cases)


def _passages(text: str) -> Iterator[tuple[int, int, str]]:
    """Each trajectory's number, the line that it starts on, and its text."""
    line, counted = 1, 0
    for number, found in enumerate(_TRAJECTORY.finditer(text), 1):
        line, counted = line + text.count("\n", counted, found.start()), found.start()
        yield number, line, found[0]


def _check_passage(
    path: Path, task: Task, problem: int, excerpt: bool, number: int, line: int, text: str
) -> None:
    try:
        check_text(text, task, problem, excerpt=excerpt, authors_form=True)
    except TrajectoryError as fault:
        line += text.count("\n", 0, fault.offset)
        raise TrajectoryError(f"{path}:{line}: trajectory {number}: {fault}") from None


def _check_row(name: str, loaded: dict[object, Task], number: int, key: object, task: Task, row: Row) -> None:
    """A worker is sent a new copy of the task with each batch, but reads its knowledge base only once."""
    try:
        check_row(row, loaded.setdefault(key, task))
    except TrajectoryError as fault:
        raise TrajectoryError(f"{name}: row {number}: {fault}") from None
