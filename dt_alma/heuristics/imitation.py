"""Learning to imitate the derivations that an attempt made, as if their facts had been the goal."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import torch
from torch import Tensor

from dt_alma.heuristics.exploring import Decision
from dt_alma.heuristics.network import PriorityNetwork
from dt_alma.learning.device import tensor
from dt_alma.tasks.episode import Episode
from dt_alma.tasks.rewards import Goal
from dt_alma.trajectories.hindsight import Hindsight

_MOST_GOALS = 8
"""Each fact of a long chain would otherwise teach all the steps before it again."""
_SHARPNESS = 10
"""Scores double as values, which for a goal lie within 0.7 of each other: too close to serve as logits."""


class ShownStep(NamedTuple):
    view: Any
    useful: list[bool]
    """Whether each inference of the view is part of the goal's derivation."""


def shown_steps(
    episode: Episode, decisions: Sequence[Decision], network: PriorityNetwork
) -> Iterator[ShownStep]:
    """For each of the last facts derived, each step of its derivation, seen with that fact as the goal."""
    hindsight, made = Hindsight(episode), {each.inferences[each.pick]: each for each in decisions}
    for fact in hindsight.facts[-_MOST_GOALS:]:
        goal, derivation = Goal(fact.literal), hindsight.steps_to(fact)
        for decision in map(made.__getitem__, derivation):
            assert decision.state
            view = network.read(decision.inferences, decision.state._replace(reward=goal))
            yield ShownStep(view, [each in derivation for each in decision.inferences])


def imitation_loss(network: PriorityNetwork, shown: Sequence[ShownStep]) -> Tensor:
    """Minus the log-probability of choosing any useful inference, so the network may pick the plainest."""
    scores = _SHARPNESS * network([each.view for each in shown])
    useful = tensor([flag for each in shown for flag in each.useful])
    sizes = [len(each.useful) for each in shown]
    every, wanted = (
        torch.nn.utils.rnn.pad_sequence(list(each.split(sizes)), True, -torch.inf).logsumexp(dim=1)
        for each in (scores, scores.masked_fill(~useful, -torch.inf))
    )
    return (every - wanted).mean()
