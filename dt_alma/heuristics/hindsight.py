"""Whatever an attempt derived is a solved problem with that goal, even if the attempt failed."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import torch
from torch import Tensor

from dt_alma.heuristics.experience import Decision
from dt_alma.heuristics.network import PriorityNetwork
from dt_alma.logic.clauses import Clause
from dt_alma.reasoner.inference import Inference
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
    sources: dict[Clause, Decision] = {}
    for decision in decisions:
        for clause in episode.moves[decision.time].change.added:
            if clause in decision.inferences[decision.pick].conclusions:
                sources.setdefault(clause, decision)
    for fact in [clause for clause in sources if clause.is_fact][-_MOST_GOALS:]:
        goal, derivation = Goal(fact.literal), _derivation(fact, sources)
        for decision in derivation.values():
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


def _derivation(fact: Clause, sources: dict[Clause, Decision]) -> dict[Inference, Decision]:
    steps: dict[Inference, Decision] = {}
    pending = [fact]
    while pending:
        decision = sources.get(pending.pop())
        if decision and (inference := decision.inferences[decision.pick]) not in steps:
            steps[inference] = decision
            pending += inference.premises
    return steps
