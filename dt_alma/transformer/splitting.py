"""Which rows of a dataset a model may train on, and which it is validated on."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from dt_alma.support.errors import DtAlmaError
from dt_alma.support.progress import tracking
from dt_alma.support.ranges import within_ranges
from dt_alma.support.returns import PLACES, Return, as_return
from dt_alma.tasks.episode import WAIT
from dt_alma.trajectories.experience import Experience, TaskExperience, fingerprint
from dt_alma.trajectories.sets import TASK_NUMBER, TrajectorySet
from dt_alma.transformer.sampling import Returns, Rows, by_return

_VALIDATION_SHARE = 20
_MOST_VALIDATION_ROWS = 256


@dataclass(frozen=True)
class Split:
    returns: Returns
    """The return of every row in the dataset."""
    task_numbers: Rows
    openings: Rows
    """How many random steps each row begins with."""
    training: Rows
    """Shortest first."""
    validation: Rows
    distinct: int
    """How many of the training rows differ."""
    experience: Experience
    """The training rows, and all that the model was shown before."""
    tasks: list[TaskExperience]
    """The same for each task, if the dataset or the parent model has several."""


def split_dataset(
    dataset: TrajectorySet,
    withhold: str,
    rng: np.random.Generator,
    inherited: Experience,
    inherited_tasks: Sequence[TaskExperience] = (),
) -> Split:
    """Hold out one distinct trajectory in twenty of each task's each return, with all its copies.

    Rounding down means a rare return, which is usually a high one, stays whole for training.
    A trajectory in the `inherited` experience is never held out, since the model has met it.
    Nor is one that covering data repeats: it may be the only way that is shown from a common state.
    """
    with tracking(_outlines(dataset), "Sorting", dataset.size, "trajectories") as outlines:
        returns, prints, lengths, steps, task_numbers, openings = map(np.array, zip(*outlines, strict=True))
    usable = ~np.isin(returns, list(filter(within_ranges(withhold), np.unique(returns))))
    if not usable.any():
        raise DtAlmaError(f"{dataset.name}: there is no trajectory to train on")
    costs = np.array([task.step_cost for task in dataset.tasks])[task_numbers]
    if not (returns + steps * costs).round(PLACES).any():
        raise DtAlmaError(
            f"{dataset.name}: none of its {len(returns):,} trajectories earns anything, so there is "
            "nothing to learn; check the reward, or generate with more --steps, "
            "more --episodes or another --policy"
        )
    is_inherited = np.isin(prints, np.fromiter(inherited.fingerprints, np.int64))
    groups = [
        rows
        for number in np.unique(task_numbers[usable])
        for rows in by_return(returns, np.flatnonzero(usable & (task_numbers == number)))
    ]
    _, copy_of, copies = np.unique(prints, return_inverse=True, return_counts=True)
    held_out = _held_out(groups, prints, is_inherited | (openings.any() & (copies[copy_of] > 1)), rng)
    training = usable & ~held_out
    experience, by_task = Experience(), [Experience() for _ in dataset.tasks]
    columns = dataset.rows("return", "actions", TASK_NUMBER)
    for row, its_fingerprint, is_training in zip(columns, prints.tolist(), training, strict=True):
        if is_training:
            for each in (experience, by_task[row[TASK_NUMBER]]):
                each.add(as_return(row["return"]), row["actions"], its_fingerprint)
    if len(experience.fingerprints) == 1 and {*chain(*experience.examples.values())} == {WAIT}:
        raise DtAlmaError(
            f"{dataset.name}: its trajectories only wait, so there is no choice to learn; forward and "
            "backward inferences become choices when a task file lists them under `ration`"
        )

    def repeated(among: NDArray[np.bool_]) -> Counter[Return]:
        return Counter(returns[among & is_inherited].tolist())

    earlier = {each.task.key: each for each in inherited_tasks}
    tasks = []
    for number, (task, seen) in enumerate(zip(dataset.tasks, by_task, strict=True)):
        if parent := earlier.pop(task.key, None):
            seen = seen.joined_to(parent.experience, repeated(training & (task_numbers == number)))
        tasks.append(TaskExperience(task, seen))
    has_several = len(tasks) > 1 or len(inherited_tasks) > 1
    validation = np.flatnonzero(held_out)[np.unique(prints[held_out], return_index=True)[1]]
    shortest_first = np.lexsort((prints, lengths))
    return Split(
        returns,
        task_numbers,
        openings.clip(0, steps - 1),
        shortest_first[training[shortest_first]],
        validation,
        sum(len(each.fingerprints) for each in by_task),
        experience.joined_to(inherited, repeated(training)),
        [each for each in (*tasks, *earlier.values()) if has_several and each.experience.returns],
    )


def _held_out(
    groups: list[Rows], prints: Rows, is_kept: NDArray[np.bool_], rng: np.random.Generator
) -> NDArray[np.bool_]:
    spare = []
    for rows in groups:
        unmet = np.unique(prints[rows[~is_kept[rows]]])
        spare.append(rng.permutation(unmet)[: len(np.unique(prints[rows])) // _VALIDATION_SHARE])
    # The same actions may be common in one task, and all that another has of some return.
    rare = [prints[rows] for rows in groups if len(np.unique(prints[rows])) < _VALIDATION_SHARE]
    chosen = rng.permutation(np.concatenate(spare))[:_MOST_VALIDATION_ROWS]
    return np.isin(prints, np.setdiff1d(chosen, np.concatenate([prints[:0], *rare])))


def _outlines(dataset: TrajectorySet) -> Iterator[tuple[Return, int, int, int, int, int]]:
    """Each row's return, fingerprint, length, steps, task and opening."""
    for number, row in enumerate(
        dataset.rows("return", "problem", "actions", "text", TASK_NUMBER, "opening")
    ):
        actions = row["actions"]
        its_fingerprint = fingerprint(actions, () if row["problem"] is None else dataset.steps(number, row))
        yield (
            row["return"],
            its_fingerprint,
            sum(map(len, actions)),
            len(actions),
            row[TASK_NUMBER],
            row["opening"],
        )
