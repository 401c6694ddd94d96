"""Lessons in earning the best return, from a search that improves on the network's play."""

from collections.abc import Sequence

from dt_alma.pointer.investing import Investing, Investment, investments, planned_steps
from dt_alma.pointer.lessons import Lesson
from dt_alma.pointer.network import PointerNetwork
from dt_alma.pointer.policy import Preference, Reconsidering
from dt_alma.tasks.episode import Choice, Episode
from dt_alma.tasks.viewing.columns import GAIN
from dt_alma.tasks.viewing.view import View, most_engine_steps

_TEMPERATURE = 1.5
_LEAST_CHANCE, _REAL_DOUBT, _CHEAP_STEPS = 0.2, 0.4, 9
_SHORTEST_WORTH_INVESTING_IN, _MOST_STEPS_TO_CASH_IN = 5, 6


class Teacher(Reconsidering):
    """At each step it tries several options, finishes each with the network, and goes on with the best.

    They are the network's favourites, drawn at a temperature, and the one that pays most at once.
    """

    def __init__(self, network: PointerNetwork, samples: int, *, by_heart: bool = False) -> None:
        """It teaches each option by how it fared; or, `by_heart`, just the ones that it chose."""
        super().__init__(Investing(network), samples)
        self.by_heart = by_heart
        self.lessons: list[tuple[Episode, Lesson]] = []
        self.left_alone: set[Episode] = set()
        """These go on as the network would, so that it is also taught where its mistakes lead."""
        self.opening = 0
        """So many first steps are drawn, and not searched."""
        self._dearest_step = 0
        self.ran_short = False
        """Whether the episodes' budget stopped its searching."""

    def choose(self, episodes: Sequence[Episode]) -> list[Choice]:
        spent = episodes[0].cost
        choices = super().choose(episodes)
        self._dearest_step = max(self._dearest_step, episodes[0].cost - spent)
        return choices

    def branches(self, episodes: Sequence[Episode]) -> list[list[Episode]]:
        # Two rollouts more, for the episodes themselves and for a trial of what was learnt.
        most_needed = max((self.samples + 2) * sum(map(most_engine_steps, episodes)), 2 * self._dearest_step)
        self.ran_short |= episodes[0].budget.left < most_needed
        preferences = self.guide.preferences(episodes, _TEMPERATURE, list(map(self.planned, episodes)))
        return [self._branches_of(episode, each) for episode, each in zip(episodes, preferences, strict=True)]

    def _branches_of(self, episode: Episode, preference: Preference) -> list[Episode]:
        view, drawn, doubt = preference
        episode.notes[View], has_plan, rng = view, self in episode.notes, episode.rng
        if self.ran_short:
            return self.branched(episode, [] if has_plan else drawn[:1])
        if len(episode.moves) < self.opening:
            episode.notes.pop(self, None)
            return self.branched(episode, [rng.choice(drawn[: 2 * self.samples])])
        # Time goes where the network is unsure, and less of it to early steps, which cost most to judge.
        chance = min(1, _LEAST_CHANCE + doubt / _REAL_DOUBT) * min(1, _CHEAP_STEPS / episode.steps_left)
        if has_plan and not self.by_heart and rng.random() > chance:
            return []
        gains = view.tokens[: len(view.options), GAIN]
        greediest = [view.options[gains.argmax()]] if gains.max() > 0 else []
        tried = [*drawn[:2], *planned_steps(view), *greediest, *drawn]
        tried = self.unplanned(episode, list(dict.fromkeys(tried)))
        investing = self._investing(episode, preference, builds=1 if has_plan else 2)
        for branch in self.branched(episode, [] if has_plan else planned_steps(view)):
            branch.notes[Investing] = Investment.PLAN, 0
            investing.append(branch)
        count = max(1, self.samples - len(investing)) if has_plan else self.samples
        return self.branched(episode, tried[:count]) + investing

    def _investing(self, episode: Episode, preference: Preference, builds: int) -> list[Episode]:
        if episode.steps_left < _SHORTEST_WORTH_INVESTING_IN or episode.denials:
            return []
        branches = self.branched(episode, investments(preference.view, preference.options)[:builds])
        for branch in branches:
            steps_to_cash_in = episode.rng.randint(2, min(episode.steps_left - 2, _MOST_STEPS_TO_CASH_IN))
            branch.notes[Investing] = Investment.BUILD, steps_to_cash_in
        return branches

    def decide(self, episode: Episode, plans: list[Episode]) -> None:
        super().decide(episode, plans)
        view, step = episode.notes[View], len(episode.moves)
        merits = {plan.moves[step].choice: self.merit(plan) for plan in sorted(plans, key=self.merit)}
        best = episode.notes[self]
        steps_to_go = (len(best.moves) - step) * best.finished
        if episode in self.left_alone:
            episode.notes[self] = plans[0]
        if self.by_heart:
            self.lessons.append((episode, Lesson.of(view, {self.planned(episode): 1}, steps_to_go)))
        elif len(set(merits.values())) > 1:
            self.lessons.append((episode, Lesson.of(view, merits, steps_to_go)))
