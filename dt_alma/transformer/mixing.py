"""Training one model on several tasks or horizons."""

import numpy as np

from dt_alma.transformer.sampling import Rows, draw_rows
from dt_alma.transformer.settings import TrainSettings
from dt_alma.transformer.splitting import Split


def draw_from_tasks(split: Split, count: int, rng: np.random.Generator, settings: TrainSettings) -> Rows:
    """With `balance` each task has the same share, however few its rows or its returns."""
    assert settings.focus is not None
    task_numbers = split.task_numbers[split.training]
    groups = [split.training[task_numbers == number] for number in np.unique(task_numbers)]
    weights = np.cumsum([0, *(1 if settings.balance else len(group) for group in groups)])
    drawn = [
        draw_rows(split.returns, group, share, rng, balance=bool(settings.balance), focus=settings.focus)
        for group, share in zip(groups, np.diff(count * weights // weights[-1]).tolist(), strict=True)
        if share
    ]
    return rng.permutation(np.concatenate(drawn)) if len(drawn) > 1 else drawn[0]
