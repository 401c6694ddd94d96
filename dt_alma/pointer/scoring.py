"""The network's logits for the options of many views."""

from collections.abc import Sequence
from math import log
from typing import Protocol

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import pad

from dt_alma.learning.device import tensor
from dt_alma.pointer.network import PointerNetwork
from dt_alma.support.processes import batched
from dt_alma.tasks.episode import Episode
from dt_alma.tasks.viewing.columns import COLUMNS
from dt_alma.tasks.viewing.view import MOST_OPTIONS

_VIEWS_IN_CACHE = 16


class Seen(Protocol):
    @property
    def tokens(self) -> np.ndarray: ...
    @property
    def situation(self) -> np.ndarray: ...


def logits_of(network: PointerNetwork, views: Sequence[Seen]) -> Tensor:
    """A row of `MOST_OPTIONS` for each view."""
    return outputs_of(network, views)[0]


def outputs_of(network: PointerNetwork, views: Sequence[Seen]) -> tuple[Tensor, Tensor]:
    """The logits, and the logarithm of the steps to go. On a CPU a few views of like length go together."""
    order = np.argsort([len(view.tokens) for view in views], kind="stable")
    at_once = _VIEWS_IN_CACHE if network.biases.is_cpu else len(views)
    parts, forecasts = [], []
    for places in batched(order, at_once):
        logits, forecast = network(*_stacked([views[place] for place in places]))
        parts.append(pad(logits, (0, MOST_OPTIONS - logits.shape[1]), value=-torch.inf))
        forecasts.append(forecast)
    as_given = tensor(order.argsort())
    return torch.cat(parts)[as_given], torch.cat(forecasts)[as_given]


def perturbed(logits: list[float], temperature: float, episode: Episode) -> list[float]:
    """With Gumbel noise, so that the highest is a draw at that temperature."""
    if not temperature:
        return logits
    return [each - temperature * log(episode.rng.expovariate(1) or 1) for each in logits]


def _stacked(views: Sequence[Seen]) -> tuple[Tensor, Tensor]:
    padded = np.zeros((len(views), len(views[-1].tokens), COLUMNS), np.float32)
    for rows, view in zip(padded, views, strict=True):
        rows[: len(view.tokens)] = view.tokens
    return tensor(padded), tensor(np.stack([view.situation for view in views]))
