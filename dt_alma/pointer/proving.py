"""The network as a policy for proof searches."""

from collections.abc import Sequence

import torch

from dt_alma.learning.device import one_thread
from dt_alma.pointer.network import PointerNetwork
from dt_alma.pointer.scoring import logits_of, perturbed
from dt_alma.policies.policy import Policy
from dt_alma.policies.ranked import Ranked
from dt_alma.policies.rankings import Relevant, depth_first
from dt_alma.proving.planner import in_both_calculi, is_turn_of_the_oldest
from dt_alma.proving.refutation import Refutation
from dt_alma.proving.viewing.view import search_viewer
from dt_alma.tasks.episode import Choice, Episode
from dt_alma.tasks.viewing.view import View

STEPS_ALL_VIEWED = 256


class Proving(Policy):
    """It asks the network at every step of a short search, and ever more rarely in a long one.

    A call takes as long as dozens of inferences, so no search makes more than about 550. The steps between
    them follow up its choice, depth first or by relevance.
    """

    batch_size = 128

    def __init__(self, network: PointerNetwork, calculus: str, temperature: float = 0.0) -> None:
        self.network, self.calculus, self.temperature = network, calculus, temperature
        self._between_calls = Ranked(depth_first if calculus == "tabled" else Relevant(), looks=False)

    def choose(self, episodes: Sequence[Episode]) -> list[Choice]:
        searches = [each for each in episodes if isinstance(each, Refutation)]
        chosen = {search: self._without_network(search) for search in searches}
        if asking := [search for search in searches if chosen[search] is None]:
            views = list(map(self.view, asking))
            with torch.inference_mode(), one_thread():
                rows = logits_of(self.network, views).tolist()
            for search, view, logits in zip(asking, views, rows, strict=True):
                scores = perturbed(logits[: len(view.options)], self.temperature, search)
                chosen[search] = view.options[scores.index(max(scores))]
                search.notes[self] = len(search.moves) + 1 + (len(search.moves) // STEPS_ALL_VIEWED) ** 2
        return list(chosen.values())

    def view(self, search: Refutation) -> View:
        return search_viewer(search).view(search)

    def _without_network(self, search: Refutation) -> Choice:
        if len(search.agenda.pending) == 1 or is_turn_of_the_oldest(search, self.calculus):
            return next(iter(search.agenda.pending))
        is_due = len(search.moves) >= search.notes.get(self, 0)
        return None if is_due else self._between_calls.choose([search])[0]


def prover_of(network: PointerNetwork, temperature: float = 0.0) -> Policy:
    return in_both_calculi(lambda calculus: Proving(network, calculus, temperature))
