"""What the two methods of training a heuristic share: the network, the episodes and the trials."""

from collections.abc import Iterator
from itertools import chain
from statistics import fmean

import torch

from dt_alma.heuristics.graph_network import GraphNetwork
from dt_alma.heuristics.mlp import PaperNetwork
from dt_alma.heuristics.network import PriorityNetwork
from dt_alma.heuristics.policy import Heuristic
from dt_alma.heuristics.settings import HeuristicSettings
from dt_alma.heuristics.vectorisation import Vocabulary
from dt_alma.learning.device import new_network
from dt_alma.learning.loop import Learner
from dt_alma.logic.clauses import Clause
from dt_alma.policies.policy import roll_out
from dt_alma.support.errors import DtAlmaError
from dt_alma.tasks.problem import Problem
from dt_alma.tasks.reasoner_episode import ReasonerEpisode
from dt_alma.tasks.task import Task

_HOPS = 3
_STEPS_PER_ROUND = 300
_FIRST_TRIAL_EPISODE = 2**31
"""Far past the episodes that are learned from, yet among the training problems."""
_PROBLEMS_FOR_VOCABULARY = 100


class HeuristicLearner(Learner):
    network: PriorityNetwork
    cheap_match = False
    """Whether it is offered the pairs that will fail to unify, in training and afterwards."""
    default_threshold = 1.0

    def __init__(self, task: Task, settings: HeuristicSettings) -> None:
        if settings.min_steps and settings.min_steps > task.steps:
            raise DtAlmaError(
                f"`min_steps` is {settings.min_steps}, but episodes have {task.steps}; raise --steps"
            )
        self.task, self.settings, self.seed = task, settings, settings.seed
        self.rounds, self.updates_per_round = settings.rounds, settings.updates
        self.time_limit = settings.time_limit
        self.nothing_to_learn = (
            f"{task.name}: no inference ever waits to be chosen, so there is nothing to learn; "
            "list the kinds that should under `ration` in a task file"
        )
        self.network = new_network(lambda: _network_for(task, settings), settings.seed)
        decay = settings.weight_decay if settings.network == "mlp" else 0
        self.optimiser = torch.optim.Adam(
            self.network.parameters(), betas=(0.9, 0.99), weight_decay=decay, fused=True
        )
        self._horizons = range(settings.min_steps or task.steps, task.steps + 1)
        self._episodes_per_round = settings.episodes or max(1, _STEPS_PER_ROUND // task.steps)

    def heuristic(self, width: int = 1) -> Heuristic:
        threshold = self.settings.threshold or self.default_threshold
        return Heuristic(self.network, threshold=threshold, width=width, cheap_match=self.cheap_match)

    def learning_rate(self, share_done: float) -> float:
        """It falls over the second half, so that close values settle into their right order."""
        return self.settings.learning_rate * min(1, 2 * (1 - share_done))

    def trial(self, rounds_done: int) -> dict[str, float]:
        count = max(self._episodes_per_round if self.task.varies else 1, len(self._horizons))
        episodes = roll_out(self.heuristic(), self._episodes(_FIRST_TRIAL_EPISODE, count))
        return {
            "episodes": rounds_done * self._episodes_per_round,
            "return": fmean(each.total for each in episodes),
        }

    def round_episodes(self, round_number: int) -> list[ReasonerEpisode]:
        return self._episodes(round_number * self._episodes_per_round, self._episodes_per_round)

    def _episodes(self, first: int, count: int) -> list[ReasonerEpisode]:
        """Episodes on training problems, taking the horizons in turn."""
        episodes = self.heuristic().start(self.task, range(first, first + count), seed=self.seed)
        for number, episode in enumerate(episodes, first):
            episode.horizon = min(episode.horizon, self._horizons[number % len(self._horizons)])
        return episodes


def _network_for(task: Task, settings: HeuristicSettings) -> PriorityNetwork:
    if settings.network == "graph":
        # Whether a pair unifies depends on the pair alone.
        return GraphNetwork(_HOPS if settings.method == "dqn" else 0, settings.sees_steps_left)
    problems = [task.drawn(number) for number in range(_PROBLEMS_FOR_VOCABULARY if task.varies else 1)]
    # A query may name something that no clause does, and must not stop the training or a comparison.
    queries = [*task.query_set.training, *task.query_set.tests] if task.query_set else []
    vocabulary = Vocabulary.of(chain(*map(_clauses_of, problems), map(Clause.fact, queries)))
    return PaperNetwork(vocabulary.words, vocabulary.largest_number)


def _clauses_of(problem: Problem) -> Iterator[Clause]:
    """The first state adds what is asked for, which may name something that no clause does."""
    return chain(problem.clauses, ReasonerEpisode(problem, horizon=1).initial, *problem.observations.values())
