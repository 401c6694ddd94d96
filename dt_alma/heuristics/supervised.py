"""Pre-inferential glut, the 2021 paper's section 5: learn whether a pair will unify."""

from collections.abc import Sequence
from random import Random

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from dt_alma.heuristics.learner import Learner
from dt_alma.policies.policy import roll_out
from dt_alma.policies.unlearned import UnificationFilter
from dt_alma.reasoner.inference import Inference
from dt_alma.tasks.episode import Choice, Episode


class _Labeller(UnificationFilter):
    """Plays as the exact filter, which wastes no step and so meets the most pairs, and sorts them."""

    def __init__(self) -> None:
        self.unifying: list[Inference] = []
        self.failing: list[Inference] = []

    def choose(self, episodes: Sequence[Episode]) -> list[Choice]:
        for episode in episodes:
            for inference in episode.reasoner.agenda.buffered():
                (self.unifying if inference.conclusions else self.failing).append(inference)
        return super().choose(episodes)


class Supervised(Learner):
    """The priority is trained towards 0 for a pair that unifies and 1 for one that does not.

    Half of each batch unifies. In `distance` only 2% of pairs do, and refusing all would look 98% right.
    """

    cheap_match = True
    default_threshold = 0.7
    low_enough_loss = 1e-5
    _labelled: _Labeller

    def play(self, round_number: int) -> None:
        self._labelled = _Labeller()
        roll_out(self._labelled, self.round_episodes(round_number))

    def loss(self, rng: Random) -> Tensor | None:
        half = self.settings.batch_size // 2
        unifying, failing = (
            rng.choices(pairs, k=half) if pairs else []
            for pairs in (self._labelled.unifying, self._labelled.failing)
        )
        if not (unifying or failing):
            return None
        scores = self.network([self.network.read(unifying + failing, None)])
        labels = torch.cat([torch.ones(len(unifying)), torch.zeros(len(failing))])
        return binary_cross_entropy_with_logits(scores, labels)
