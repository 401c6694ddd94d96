"""What the training loop needs from a method of learning."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from random import Random
from typing import Any

from torch import Tensor

from dt_alma.heuristics.network import PriorityNetwork
from dt_alma.heuristics.settings import HeuristicSettings
from dt_alma.tasks.episode import Episode, start_episodes
from dt_alma.tasks.task import Task

_STEPS_PER_ROUND = 300


class Learner(ABC):
    cheap_match = False
    """Whether it is offered the pairs that will fail to unify, in training and afterwards."""
    default_threshold = 1.0
    low_enough_loss = 0.0
    """Training ends early below this."""

    def __init__(self, network: PriorityNetwork, task: Task, settings: HeuristicSettings) -> None:
        self.network, self.task, self.settings = network, task, settings
        self.horizons = range(settings.min_steps or task.steps, task.steps + 1)
        self.episodes_per_round = settings.episodes_per_round or max(1, _STEPS_PER_ROUND // task.steps)

    @abstractmethod
    def play(self, round_number: int) -> None:
        """Gather a round's experience."""

    @abstractmethod
    def loss(self, rng: Random) -> Tensor | None:
        """The loss on a batch drawn from the experience, or None if there is none yet."""

    def state_dict(self) -> dict[str, Any]:
        """Whatever lasts from round to round, apart from the network."""
        return {}

    def load_state_dict(self, state: dict[str, Any]) -> None:  # noqa: B027
        """Carry on from `state_dict`."""

    def round_episodes(self, round_number: int) -> list[Episode]:
        count = self.episodes_per_round
        return self.episodes(range(round_number * count, (round_number + 1) * count))

    def episodes(self, numbers: Iterable[int]) -> list[Episode]:
        """Episodes on training problems, taking the horizons in turn."""
        numbers = list(numbers)
        episodes = start_episodes(self.task, numbers, seed=self.settings.seed, cheap_match=self.cheap_match)
        for number, episode in zip(numbers, episodes, strict=True):
            episode.horizon = self.horizons[number % len(self.horizons)]
        return episodes
