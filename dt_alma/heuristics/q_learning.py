"""Inferential glut, the 2021 paper's section 6: deep Q-learning with replay and a target network.

A score is the logarithm of the value, log(1 + Q). So one network fits returns of 1 and of 1,000 alike,
and the priority, 1 / (2 + Q), needs no scale.
"""

from collections import deque
from collections.abc import Sequence
from copy import deepcopy
from itertools import islice, pairwise
from random import Random
from typing import Any, NamedTuple

import torch
from torch import Tensor
from torch.nn.functional import smooth_l1_loss

from dt_alma.heuristics.exploring import Decision, Exploring
from dt_alma.heuristics.imitation import ShownStep, imitation_loss, shown_steps
from dt_alma.heuristics.learner import HeuristicLearner
from dt_alma.heuristics.settings import HeuristicSettings
from dt_alma.learning.device import tensor
from dt_alma.learning.tape import Tape
from dt_alma.tasks.episode import Episode
from dt_alma.tasks.task import Task

_LONGEST_STRETCH = 16


class Stretch(NamedTuple):
    """Decisions in a row. They are replayed together because they share most of their clauses."""

    decisions: list[Decision]
    rewards: list[float]
    after: Decision | None
    """The decision that follows the last, unless the value ends there."""


class Values(NamedTuple):
    """What the target network expects at a decision."""

    best: float
    picked: float


def lambda_returns(
    rewards: Sequence[float], following: Sequence[Values], discount: float, decay: float
) -> list[float]:
    """G[t] = r[t] + discount × (best value next + λ × (G[t+1] - value of the pick next)).

    With λ = 0 it is Q-learning's one-step target. A larger λ passes a surprise back several steps at once.
    Measuring it against the pick's own value keeps the cost of exploring out of the target.
    Only later rewards are discounted:

    >>> lambda_returns([0, 1, 2], [Values(9, 9), Values(9, 9), Values(0, 0)], discount=0.5, decay=1)
    [1.0, 2.0, 2.0]
    """
    returns, later = [], following[-1].picked
    for reward, (best, picked) in zip(reversed(rewards), reversed(following), strict=True):
        later = reward + discount * (best + decay * (later - picked))
        returns.append(later)
    return returns[::-1]


def epsilon_at(round_number: int, settings: HeuristicSettings) -> float:
    """Falls linearly from 1, then stays.

    >>> settings = HeuristicSettings(rounds=100, exploration_share=0.2, final_epsilon=0.5)
    >>> [epsilon_at(number, settings) for number in (0, 10, 20, 99)]
    [1.0, 0.75, 0.5, 0.5]
    """
    progress = min(1, round_number / max(1, settings.exploration_share * settings.rounds))
    return 1 - progress * (1 - settings.final_epsilon)


class QLearning(HeuristicLearner):
    def __init__(self, task: Task, settings: HeuristicSettings) -> None:
        task.require_reward()
        super().__init__(task, settings)
        default_discount = 0.98 if self.network.reads_state else 0.5
        self.discount = default_discount if settings.discount is None else settings.discount
        self.target = deepcopy(self.network)
        self.rounds_remembered = min(settings.replay_rounds, settings.rounds)
        self._replay: deque[tuple[list[Stretch], list[ShownStep]]] = deque(maxlen=self.rounds_remembered)

    def play(self, round_number: int, tape: Tape) -> None:
        network, settings = self.network, self.settings
        if round_number % settings.target_rounds == 0:
            self.target.load_state_dict(network.state_dict())
        # This drops remembered encodings. Their last bits depend on the batches that they were made in,
        # which a resumed run has not seen.
        network.eval()
        self.target.eval()
        policy = Exploring(network, epsilon_at(round_number, settings), settings.temperature)
        stretches, shown = list[Stretch](), list[ShownStep]()
        for episode in tape.play(policy, self.round_episodes(round_number), policy.watch):
            decisions = policy.decisions(episode)
            # A network that reads no state cannot see the end coming, so its value goes on past the horizon.
            goes_on = not (network.reads_state or episode.finished) and episode.agenda.pending
            stretches += _stretches(episode, decisions, policy.face(episode) if goes_on else None)
            if settings.hindsight and network.reads_state and episode.problem.reward.ends_episode:
                shown += shown_steps(episode, decisions, network)
        self._replay.append((stretches, shown))
        self._stretches = [each for stretches, _ in self._replay for each in stretches]
        self._shown = [each for _, shown in self._replay for each in shown]

    def loss(self, rng: Random) -> Tensor | None:
        if not self._stretches:
            return None
        batch: list[Stretch] = []
        while sum(len(stretch.rewards) for stretch in batch) < self.settings.batch_size:
            batch.append(rng.choice(self._stretches))
        made = [
            self.network.narrowed(each.view, each.pick) for stretch in batch for each in stretch.decisions
        ]
        loss = smooth_l1_loss(self.network(made), _as_score(self._targets(batch)))
        if self._shown:
            loss = loss + imitation_loss(self.network, rng.choices(self._shown, k=len(made) // 2 + 1))
        return loss

    def state_dict(self) -> dict[str, Any]:
        return self.target.state_dict()

    def load_state_dict(self, state: dict[str, Any]) -> None:
        self.target.load_state_dict(state)

    @torch.no_grad()
    def _targets(self, batch: Sequence[Stretch]) -> Tensor:
        following = [each for stretch in batch for each in (*stretch.decisions[1:], stretch.after) if each]
        values = iter(self._values_at(following))
        targets = []
        for _, rewards, after in batch:
            ahead = [*islice(values, len(rewards) - 1), next(values) if after else Values(0, 0)]
            targets += lambda_returns(rewards, ahead, self.discount, self.settings.trace_decay)
        return tensor(targets).float()

    def _values_at(self, decisions: Sequence[Decision]) -> list[Values]:
        if not decisions:
            return []
        values = _as_value(self.target([each.view for each in decisions])).cpu()
        lengths, picks = torch.tensor(
            [(len(each.inferences), each.pick) for each in decisions], device="cpu"
        ).T
        picks = picks + lengths.cumsum(0) - lengths
        best = torch.segment_reduce(values, "max", lengths=lengths.contiguous())
        return list(map(Values, best.tolist(), values[picks].tolist()))


def _stretches(episode: Episode, decisions: list[Decision], last: Decision | None) -> list[Stretch]:
    """A decision earns what comes before the next one, so steps spent waiting count towards it."""
    times = [*(each.time for each in decisions), len(episode.moves)]
    rewards = [float(sum(move.reward for move in episode.moves[start:end])) for start, end in pairwise(times)]
    following = [*decisions, last]
    bounds = [*range(0, len(decisions), _LONGEST_STRETCH), len(decisions)]
    return [
        Stretch(decisions[start:end], rewards[start:end], following[end]) for start, end in pairwise(bounds)
    ]


def _as_score(values: Tensor) -> Tensor:
    return values.sign() * values.abs().log1p()


def _as_value(scores: Tensor) -> Tensor:
    return scores.sign() * scores.abs().clamp(max=50).expm1()
