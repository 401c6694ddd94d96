"""Learning to imitate the derivations that an attempt made, as if their facts had been the goal."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import torch
from torch import Tensor

from dt_alma.heuristics.experience import Decision
from dt_alma.heuristics.network import PriorityNetwork
from dt_alma.policies.hindsight import derived_facts
from dt_alma.tasks.episode import Episode
from dt_alma.tasks.rewards import Goal

_MOST_GOALS = 8
"""Each fact of a long chain would otherwise teach all the steps before it again."""
_SHARPNESS = 10
"""Scores double as values, which for a goal lie within 0.7 of each other: too close to serve as logits."""


class Lesson(NamedTuple):
    view: Any
    useful: list[bool]
    """Whether each inference of the view is part of the goal's derivation."""


def lessons_of(episode: Episode, decisions: Sequence[Decision], network: PriorityNetwork) -> Iterator[Lesson]:
    """For each of the last facts derived, each step of its derivation, seen with that fact as the goal."""
    made_at = {decision.time: decision for decision in decisions}
    for fact, times in list(derived_facts(episode).items())[-_MOST_GOALS:]:
        goal, derivation = Goal(fact.literal), [episode.moves[time].choice for time in times]
        for decision in map(made_at.__getitem__, times):
            assert decision.state
            view = network.read(decision.inferences, decision.state._replace(reward=goal))
            yield Lesson(view, [each in derivation for each in decision.inferences])


def imitation_loss(network: PriorityNetwork, lessons: Sequence[Lesson]) -> Tensor:
    """Minus the log-probability of choosing any useful inference, so the network may pick the plainest."""
    scores = _SHARPNESS * network([lesson.view for lesson in lessons])
    useful = torch.tensor([flag for lesson in lessons for flag in lesson.useful])
    sizes = [len(lesson.useful) for lesson in lessons]
    every, wanted = (
        torch.nn.utils.rnn.pad_sequence(list(each.split(sizes)), True, -torch.inf).logsumexp(dim=1)
        for each in (scores, scores.masked_fill(~useful, -torch.inf))
    )
    return (every - wanted).mean()
