"""The settings that follow from the data when the user leaves them out."""

from dataclasses import replace

from dt_alma.trajectories.experience import Experience
from dt_alma.transformer.hardware import chosen_precision
from dt_alma.transformer.settings import TrainSettings

_PASSES = 8
_FEWEST_UPDATES = 300
_MOST_UPDATES = 20_000


def with_defaults(settings: TrainSettings, experience: Experience) -> TrainSettings:
    distinct = len(experience.fingerprints)
    updates = min(max(_PASSES * distinct // settings.batch_size, _FEWEST_UPDATES), _MOST_UPDATES)
    layers, width = (3, 96) if distinct < 20_000 else (4, 144)
    is_new = settings.model is None
    return replace(
        settings,
        max_steps=settings.max_steps or updates,
        layers=settings.layers or (layers if is_new else None),
        width=settings.width or (width if is_new else None),
        optimizer=("muon" if is_new else "adamw") if settings.optimizer == "auto" else settings.optimizer,
        learning_rate=(3e-3 if is_new else 3e-4)
        if settings.learning_rate is None
        else settings.learning_rate,
        precision=chosen_precision(settings.precision),  # type: ignore[arg-type]
    )
