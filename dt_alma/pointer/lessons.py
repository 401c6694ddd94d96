"""What the network learns from: a view, and which of its options were right."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import smooth_l1_loss

from dt_alma.learning.device import tensor
from dt_alma.pointer.network import PointerNetwork
from dt_alma.pointer.scoring import outputs_of
from dt_alma.tasks.viewing.columns import STEPS_TO_GO, UNIT
from dt_alma.tasks.viewing.view import MOST_OPTIONS, View

_TOLERANCE = 0.03
"""An option with this much regret is imitated with 1/e of the weight of the best."""
_WEIGHT_OF_REGRET = 22


class Lesson(NamedTuple):
    tokens: np.ndarray
    situation: np.ndarray
    regrets: np.ndarray
    """The share of the best return that each option loses, at most 1. Infinity if it was not tried."""
    steps_to_go: float = 0
    """By the shortest known way to the goal, this step included. 0 if there is no goal, or no way known."""

    @staticmethod
    def of(view: View, returns: dict[Any, float], steps_to_go: float = 0) -> Lesson:
        """`returns` is what each option that was tried led to."""
        best = max(returns.values())
        scale = max(abs(best), view.situation[UNIT])
        regrets = np.full(MOST_OPTIONS, np.inf, np.float32)
        for place, option in enumerate(view.options):
            if option in returns:
                regrets[place] = min(1, (best - returns[option]) / scale)
        return Lesson(view.tokens, view.situation, regrets, steps_to_go)

    def told(self) -> Lesson:
        """With its steps to go in the situation, unless that already asks for some."""
        situation = self.situation.copy()
        situation[STEPS_TO_GO] = situation[STEPS_TO_GO] or self.steps_to_go
        return self._replace(situation=situation)


def loss_on(network: PointerNetwork, lessons: Sequence[Lesson]) -> Tensor:
    """Cross-entropy with the best options, the regret to be expected among those tried, and the forecast.

    Imitation alone favours what is most often best, such as the greedy step, however much it loses when not.
    Every other lesson is told its steps to go, so that the network learns to choose with them and without.
    """
    lessons = [each.told() if place % 2 else each for place, each in enumerate(lessons)]
    logits, forecasts = outputs_of(network, lessons)
    regrets = tensor(np.stack([each.regrets for each in lessons]))
    steps = tensor(np.array([each.steps_to_go for each in lessons], np.float32))
    error = smooth_l1_loss(forecasts, steps.clamp(min=1).log(), reduction="none") * (steps > 0)
    untried = regrets.isinf()
    surprise = -(-regrets / _TOLERANCE).softmax(-1) * logits.log_softmax(-1).masked_fill(untried, 0)
    regret = logits.masked_fill(untried, -torch.inf).softmax(-1) * regrets.masked_fill(untried, 0)
    return ((surprise + _WEIGHT_OF_REGRET * regret).sum() + error.sum()) / len(lessons)


def packed(lessons: Sequence[Lesson]) -> list[Tensor]:
    """As a few tensors, for a checkpoint."""
    if not lessons:
        return []
    tokens, situations, regrets, steps = zip(*lessons, strict=True)
    ends = np.cumsum(list(map(len, tokens)))
    arrays = np.concatenate(tokens), ends, np.stack(situations), np.stack(regrets), np.array(steps)
    return list(map(torch.from_numpy, arrays))


def unpacked(tensors: Sequence[Tensor]) -> list[Lesson]:
    if not tensors:
        return []
    tokens, ends, situations, regrets, steps = (each.numpy() for each in tensors)
    return list(map(Lesson, np.split(tokens, ends[:-1]), situations, regrets, steps.tolist()))
