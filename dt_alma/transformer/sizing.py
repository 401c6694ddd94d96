"""The settings that follow from the data when the user leaves them out."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from dt_alma.tasks.task import Task
from dt_alma.transformer.hardware import chosen_precision
from dt_alma.transformer.settings import DEFAULT_BATCH, DEFAULT_FORMAT, TrainSettings

_FEWEST_UPDATES = 300


class _Sizes(NamedTuple):
    batch_size: int
    examples: int
    growth: float
    """A run shows `examples` times the number of distinct trajectories to this power."""
    many_trajectories: int
    """From this many, the network is larger."""
    learning_rate: float
    weight_decay: float


_PLAYED = _Sizes(DEFAULT_BATCH, 800, 0.5, 20_000, 0.006, 0.01)
# A covering trajectory is read only from the end of its opening, so it is about half as long.
_COVERING = _Sizes(2 * DEFAULT_BATCH, 7_600, 0.25, 80_000, 0.012, 0.05)


def defaults_for(
    tasks: Sequence[Task], settings: TrainSettings, distinct: int, *, is_covering: bool
) -> TrainSettings:
    """`distinct` is the number of different trajectories to train on. Covering ones have random openings."""
    sizes, is_new = _COVERING if is_covering else _PLAYED, settings.model is None
    batch_size = settings.batch_size or sizes.batch_size
    layers, width = (3, 96) if distinct < sizes.many_trajectories else (4, 144)
    varies = any(task.varies for task in tasks)
    defaults = {
        "max_steps": max(int(sizes.examples * distinct**sizes.growth) // batch_size, _FEWEST_UPDATES),
        "batch_size": batch_size,
        # Covering data has every return, and one way to each, as it stands.
        "balance": not is_covering,
        "composed": is_covering and settings.tokenizer == "task",
        # In a family every trajectory is about another problem, so none can stand for the others.
        "focus": 0.0 if is_covering or varies else 0.6,
        # Compact text counts the steps left, so horizons can share it.
        "format": "compact" if len({task.steps for task in tasks}) > 1 else DEFAULT_FORMAT,
        "rename": varies,
        "layers": layers if is_new else None,
        "width": width if is_new else None,
        "learning_rate": sizes.learning_rate if is_new else 3e-4,
        "weight_decay": sizes.weight_decay,
    }
    return replace(
        settings.with_defaults(defaults),
        optimizer=("muon" if is_new else "adamw") if settings.optimizer == "auto" else settings.optimizer,
        precision=chosen_precision(settings.precision),  # type: ignore[arg-type]
    )
