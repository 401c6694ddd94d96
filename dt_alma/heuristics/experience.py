"""Playing ε-greedy episodes, and the record of them that replay keeps."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

import torch
from torch import Tensor

from dt_alma.heuristics.network import PriorityNetwork, State, finite
from dt_alma.policies.policy import Policy
from dt_alma.reasoner.inference import Inference
from dt_alma.tasks.episode import Choice, Episode


class Decision(NamedTuple):
    """A step at which there was something to choose."""

    time: int
    state: State | None
    inferences: list[Inference]
    view: Any
    pick: int


class Explorer(Policy):
    """With probability ε any pending inference, otherwise a softmax of the scores. It records each decision.

    Given a `script` of each episode's picks, it makes those again instead.
    """

    def __init__(
        self,
        network: PriorityNetwork,
        epsilon: float = 0,
        temperature: float = 0,
        script: dict[Episode, list[int]] | None = None,
    ) -> None:
        self.network, self.epsilon, self.temperature, self.script = network, epsilon, temperature, script
        self.decisions: defaultdict[Episode, list[Decision]] = defaultdict(list)

    @torch.no_grad()
    def choose(self, episodes: Sequence[Episode]) -> list[Choice]:
        facing = {episode: self.face(episode) for episode in episodes if episode.reasoner.agenda.pending}
        scores = self.network([each.view for each in facing.values()]) if facing else torch.empty(0)
        choices = {}
        for episode, own in zip(
            facing, finite(scores).split([len(each.inferences) for each in facing.values()]), strict=True
        ):
            decision = facing[episode]._replace(pick=self._pick(episode, own))
            self.decisions[episode].append(decision)
            choices[episode] = decision.inferences[decision.pick]
        return list(map(choices.get, episodes))

    def face(self, episode: Episode) -> Decision:
        """The decision before an episode now, with the oldest inference picked."""
        inferences = list(episode.reasoner.agenda.pending)
        state = State.of(episode) if self.network.reads_state else None
        return Decision(len(episode.moves), state, inferences, self.network.read(inferences, state), 0)

    def _pick(self, episode: Episode, scores: Tensor) -> int:
        if self.script:
            return self.script[episode][len(self.decisions[episode])]
        if episode.rng.random() < self.epsilon:
            return episode.rng.randrange(len(scores))
        if not self.temperature:
            return int(scores.argmax())
        weights = ((scores.double() - scores.max()) / self.temperature).exp()
        return episode.rng.choices(range(len(scores)), weights.tolist())[0]
