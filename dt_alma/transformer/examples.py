"""From dataset rows to the windows a model trains on."""

import math
import sys
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import NamedTuple

from dt_alma.support.progress import Progress
from dt_alma.tasks.task import Task
from dt_alma.trajectories.record import Step
from dt_alma.trajectories.sets import TASK_NUMBER, TrajectorySet
from dt_alma.transformer.settings import MAX_CONTEXT
from dt_alma.transformer.transcript import Layout, OutOfContext, Window, windows_of

_USUAL_CONTEXT = 1_024
# Only a state too large for the usual context makes it worth paying for a longer one.
_LONGER_CONTEXTS = (_USUAL_CONTEXT, 2_048, 4_096, MAX_CONTEXT)

TEXT_COLUMNS = ("text", "problem", TASK_NUMBER)


class Trajectory(NamedTuple):
    steps: list[Step]
    task: Task
    """Its `steps` are the horizon."""


Trajectories = Mapping[int, Trajectory]
Windows = dict[int, list[Window]]


class RowOutOfContext(OutOfContext):
    def __init__(self, cause: str, row: int = 0) -> None:
        super().__init__(cause)
        self.row = row


def read_trajectories(dataset: TrajectorySet, rows: Iterable[int]) -> dict[int, Trajectory]:
    wanted, trajectories = set(rows), {}
    with Progress("Reading", len(wanted), "trajectories") as bar:
        for number, row in enumerate(dataset.rows(*TEXT_COLUMNS)):
            if number in wanted:
                # States repeat from row to row, and a long run holds hundreds of thousands of rows.
                steps = [
                    Step(time, left, list(map(sys.intern, added)), removed, action)
                    for time, left, added, removed, action in dataset.steps(number, row)
                ]
                trajectories[number] = Trajectory(steps, dataset.tasks[row[TASK_NUMBER]])
                bar.update()
    return trajectories


def fit_layout(
    trajectories: Trajectories, layout: Layout, *, shrink: bool, parent: Layout | None = None
) -> Windows:
    """Tokenise the trajectories, and give `layout` the room that their actions need.

    Its context is the longest allowed. With `shrink` it is lowered to the shortest that serves.
    `parent` is the layout of the model that is being continued.
    """
    # A model at play may write a longer action than any it was shown.
    action_room = 4 + 3 * _longest_action(trajectories.values(), layout) // 2
    layout.action_room = max(action_room, parent.action_room if parent else 0)
    windows = _tokenised(trajectories, layout)
    if not shrink:
        return windows

    lengths = {row: sum(len(window.tokens) for window in each) for row, each in windows.items()}
    preferred, longest_allowed = _preferred_context(layout, max(lengths.values()), parent), layout.context
    for context in (preferred, *_LONGER_CONTEXTS):
        if preferred <= context < longest_allowed:
            layout.context = context
            room = context - layout.action_room
            too_long = {row: each for row, each in trajectories.items() if lengths[row] > room}
            with suppress(RowOutOfContext):
                return windows | _tokenised(too_long, layout)
    layout.context = longest_allowed
    return windows


def _preferred_context(layout: Layout, longest_text: int, parent: Layout | None) -> int:
    if parent:
        # With the same room for prompts, windows open at the places where the parent learnt them.
        return parent.context - parent.action_room + layout.action_room
    if layout.format == "compact":
        # A window opens with the whole state, which can be far longer than any trajectory in compact tokens.
        return _USUAL_CONTEXT
    with_room_to_spare = 3 * longest_text // 2 + layout.action_room
    return min(_USUAL_CONTEXT, 64 * math.ceil(with_room_to_spare / 64))


def _tokenised(trajectories: Trajectories, layout: Layout) -> Windows:
    windows = {}
    with Progress("Tokenising", len(trajectories), "trajectories") as bar:
        for row, (steps, task) in trajectories.items():
            try:
                windows[row] = windows_of(steps, task.steps, layout, task.reward_name)
            except OutOfContext as fault:
                raise RowOutOfContext(str(fault), row) from None
            bar.update()
    return windows


def _longest_action(trajectories: Iterable[Trajectory], layout: Layout) -> int:
    spellings = set()
    for steps, task in trajectories:
        writer = layout.writer(task.steps)
        for step in steps:
            writer.prompt(step)
            spellings.add(writer.spell(step.action))
    return max(len(layout.encode(spelling)) for spelling in spellings)
