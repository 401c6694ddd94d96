"""The network as a policy, alone and with a search."""

from collections.abc import Hashable, Sequence
from math import exp
from typing import NamedTuple

import torch

from dt_alma.learning.device import one_thread
from dt_alma.pointer.network import PointerNetwork
from dt_alma.pointer.proving import prover_of
from dt_alma.pointer.scoring import logits_of, outputs_of, perturbed
from dt_alma.policies.lookahead import Lookahead
from dt_alma.policies.policy import Policy
from dt_alma.policies.searches import fork
from dt_alma.proving.refutation import Refutation
from dt_alma.proving.viewing.view import search_viewer
from dt_alma.tasks.episode import Choice, Episode
from dt_alma.tasks.viewing.view import Action, View, Viewer, view_of, viewer_of


class Preference(NamedTuple):
    view: View
    options: list[Action]
    """Best first; or, at a temperature, in the order drawn."""
    doubt: float
    """The probability that the network leaves to other options than the one it was asked to include."""


class PointerPolicy(Policy):
    """It aims at an episode's target, or at the best return if there is none. Its choice is always legal."""

    batch_size = 128
    follows_target = True

    def __init__(self, network: PointerNetwork, temperature: float = 0.0) -> None:
        self.network, self.temperature = network, temperature
        self.prover = prover_of(network, temperature)

    def choose(self, episodes: Sequence[Episode]) -> Sequence[Choice]:
        return [each.options[0] for each in self.preferences(episodes, self.temperature)]

    def searching(self, samples: int) -> Policy:
        return Reconsidering(Finishing(self.network), samples)

    def forecasts(self, episodes: Sequence[Episode]) -> list[float]:
        """How many steps it expects the shortest way to each episode's goal to take from here."""
        views = [
            search_viewer(each).view(each) if isinstance(each, Refutation) else view_of(each)
            for each in episodes
        ]
        with torch.inference_mode(), one_thread():
            return outputs_of(self.network, views)[1].exp().tolist()

    def preferences(
        self, episodes: Sequence[Episode], temperature: float, including: Sequence[Action] = ()
    ) -> list[Preference]:
        """`including` may hold, for each episode, an option that its view must show."""
        if not episodes:
            return []
        including = including or [None] * len(episodes)
        views = list(map(view_of, episodes, including))
        with torch.inference_mode(), one_thread():
            rows = logits_of(self.network, views).log_softmax(-1).tolist()
        preferences = []
        for episode, view, logits, included in zip(episodes, views, rows, including, strict=True):
            doubt = 1 - exp(logits[view.options.index(included)]) if included else 1
            scores = perturbed(logits[: len(view.options)], temperature, episode)
            in_order = sorted(range(len(scores)), key=scores.__getitem__, reverse=True)
            preferences.append(Preference(view, [view.options[place] for place in in_order], doubt))
        return preferences


class Finishing(PointerPolicy):
    """For the branches of a search, which often meet again. Where one has been before, it chooses alike."""

    def choose(self, episodes: Sequence[Episode]) -> Sequence[Choice]:
        states = {episode: _state_of(episode) for episode in episodes}
        new = [each for each in episodes if not _is_legal(each.notes[Finishing].get(states[each]), each)]
        chosen = dict(zip(new, super().choose(new), strict=True))
        for episode, choice in chosen.items():
            episode.notes[Finishing][states[episode]] = choice
        return [chosen[each] if each in chosen else each.notes[Finishing][states[each]] for each in episodes]


class Reconsidering(Lookahead):
    """Before each step it tries the network's `samples` next best options, and finishes each with it."""

    guide: Finishing

    def branches(self, episodes: Sequence[Episode]) -> list[list[Episode]]:
        preferences = self.guide.preferences(episodes, 0)
        return [
            self.branched(episode, self.unplanned(episode, preference.options)[: self.samples])
            for episode, preference in zip(episodes, preferences, strict=True)
        ]

    def planned(self, episode: Episode) -> Action:
        plan = episode.notes.get(self)
        return plan.moves[len(episode.moves)].choice if plan else None

    def unplanned(self, episode: Episode, options: Sequence[Action]) -> list[Action]:
        return [each for each in options if self not in episode.notes or each != self.planned(episode)]

    def branched(self, episode: Episode, options: Sequence[Action]) -> list[Episode]:
        children = [fork_with_viewer(episode) for _ in options]
        for child, option in zip(children, options, strict=True):
            child.notes[Finishing] = episode.notes.setdefault(Finishing, {})
            child.step(option)
        return children


def fork_with_viewer(episode: Episode) -> Episode:
    """A fork that need not look again at what has been seen."""
    twin = fork(episode)
    twin.notes[Viewer] = viewer_of(episode).copy()
    return twin


def _state_of(episode: Episode) -> Hashable:
    return episode.steps_left, frozenset([clause for move in episode.moves for clause in move.change.added])


def _is_legal(option: Action, episode: Episode) -> bool:
    return option in episode.agenda.pending
