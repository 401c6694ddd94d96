"""A priority network and the θ/T queue, as a policy."""

from collections.abc import Sequence
from heapq import nsmallest

import torch

from dt_alma.heuristics.network import PriorityNetwork, State, priorities
from dt_alma.policies.policy import Policy
from dt_alma.reasoner.inference import Inference
from dt_alma.tasks.episode import Choice, Episode

_BATCH = 2**13
"""Inferences scored at once. It bounds memory, since one step can bring a million."""


class Heuristic(Policy):
    """Makes the `width` (T) inferences of lowest priority among those below `threshold` (θ).

    A network that reads no state scores each inference once, and what it refuses is forgotten.
    One that reads the state scores everything pending at every step. Ties go to the oldest.
    """

    def __init__(
        self, network: PriorityNetwork, *, threshold: float = 1.0, width: int = 1, cheap_match: bool = False
    ) -> None:
        self.network, self.threshold, self.width, self.cheap_match = network, threshold, width, cheap_match

    def choose(self, episodes: Sequence[Episode]) -> list[Choice]:
        for episode in episodes:
            # The state before this step: at first the whole of it, later only what has been observed.
            observed = episode.problem.observations.get(episode.reasoner.time, ())
            self.network.require_readable(observed if episode.moves else episode.initial)
        unscored = [episode.reasoner.agenda.buffered() for episode in episodes]
        chosen = map(self._best, episodes, unscored, self._score(episodes, unscored))
        return [best if len(best) > 1 else next(iter(best), None) for best in chosen]

    def _best(self, episode: Episode, inferences: list[Inference], given: list[float]) -> list[Inference]:
        if self.network.reads_state:
            best = nsmallest(self.width, range(len(given)), key=given.__getitem__)
            return [inferences[place] for place in best if given[place] < self.threshold]
        agenda = episode.reasoner.agenda
        agenda.admit(given, self.threshold)
        agenda.forget_refused()
        return agenda.pop_best(self.width)

    @torch.no_grad()
    def _score(self, episodes: Sequence[Episode], unscored: list[list[Inference]]) -> list[list[float]]:
        """The priorities of each episode's inferences."""
        network = self.network
        scores, views, waiting = [torch.empty(0)], [], 0
        for episode, inferences in zip(episodes, unscored, strict=True):
            state = State.of(episode) if network.reads_state else None
            for start in range(0, len(inferences), _BATCH):
                some = inferences[start : start + _BATCH]
                views.append(network.read(some, state))
                waiting += len(some)
                if waiting >= _BATCH:
                    scores.append(network(views))
                    views, waiting = [], 0
        if views:
            scores.append(network(views))
        return [priorities(each) for each in torch.cat(scores).split(list(map(len, unscored)))]
