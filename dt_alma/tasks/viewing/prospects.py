"""Looking ahead: the inferences that the legal ones would lead to, worked out in a copy of the reasoner.

Beliefs mostly accumulate, so one copy can follow all lines at once. It pays for each inference once, where
a search over sequences pays for every order. The copy knows of no observation to come.
"""

from collections.abc import Callable, Iterable
from contextlib import suppress
from math import ceil
from typing import NamedTuple

from dt_alma.logic.clauses import Clause
from dt_alma.reasoner.inference import Inference
from dt_alma.reasoner.revision import is_directive
from dt_alma.support.errors import LimitError
from dt_alma.tasks.reasoner_episode import ReasonerEpisode
from dt_alma.tasks.viewing.leads import Lead, Leads, Trail
from dt_alma.tasks.viewing.relevance import Relevance

_MOST_OPENED = 5_000
"""Looking stops where the inferences to come outnumber the present ones by so many."""
DEEPEST = 40
"""The most steps that are looked ahead, and planned."""
_ROUNDS_FOR_LEFTOVERS = 4
_MOST_UNASKED, _WIDEST_ROUND = 128, 250


class Prospect(NamedTuple):
    inference: Inference | None
    """None if the reasoner makes it unasked."""
    premises: tuple[Clause, ...]
    news: tuple[Clause, ...]
    """Those of its conclusions that the episode lacks."""
    used_up: tuple[Clause, ...] = ()
    """The beliefs that it takes away."""


class Scout:
    """One look ahead, in rounds that each make many inferences."""

    def __init__(self, episode: ReasonerEpisode, leads: Leads, worth: Callable[[Clause], float]) -> None:
        self._episode, self._leads, self._worth = episode, leads, worth
        self._most_pending = len(episode.agenda.pending) + _MOST_OPENED
        self._reasoner = episode.reasoner.copy()
        self._reasoner.withdraw_queued()
        self._reasoner.watcher = self._require_few
        self._unasked_left = _MOST_UNASKED
        self.prospects: list[Prospect] = []
        self.saw_all = False

    def look(self, legal: list[Inference], allowance: int) -> None:
        """Spend about `allowance` engine steps."""
        episode, reasoner = self._episode, self._reasoner
        end, depth = episode.cost + allowance, min(episode.steps_left, DEEPEST)
        offered, added = legal, list[Clause]()
        with suppress(LimitError):
            for number in range(1, depth + _ROUNDS_FOR_LEFTOVERS + 1):
                taken = self._take(offered, added, number, depth, max(0, end - episode.cost))
                # What was added may yet set off a rule that is not rationed.
                if not taken and not (added and number <= depth):
                    self.saw_all = not self._leads
                    return
                taken = [lead for lead in taken if lead.inference in reasoner.agenda.pending]
                episode.look_at([lead.inference for lead in taken])
                seen = reasoner.agenda.offered
                added = reasoner.step([lead.inference for lead in taken if self._follow(lead)]).added
                self._note_unasked(added)
                if self._has_arrived(added):
                    self.saw_all = True
                    return
                offered = reasoner.agenda.since(seen)

    def _take(
        self, offered: list[Inference], added: list[Clause], number: int, depth: int, left: int
    ) -> list[Lead]:
        """The leads of a round. What is `left` of the allowance is spread over the depth."""
        self._leads.add(offered, number)
        rounds_left = max(1, depth - number, (depth + _ROUNDS_FOR_LEFTOVERS - number) // 2)
        return self._leads.take(ceil(left / rounds_left))

    def _has_arrived(self, added: list[Clause]) -> bool:
        """Whether what a round brought leaves nothing to look for."""
        return False

    def _follow(self, lead: Lead) -> bool:
        """Note what it concludes, and say whether the copy should make it."""
        episode, inference, held_out = self._episode, lead.inference, self._episode.problem.held_out
        conclusions, used_up = inference.conclusions, tuple[Clause, ...]()
        if any(each.is_empty or (held_out and held_out.given_away_by(each)) for each in conclusions):
            return False
        if not (conclusions and self._leads.is_worth_following(lead, conclusions[0])):
            return False
        if revises := any(map(is_directive, conclusions)):
            # The copy takes what a directive brings, but keeps what it takes away, for the other lines.
            unasked, change = self._reasoner.preview(None), self._reasoner.preview(inference)
            episode.budget.spent += 2
            conclusions = tuple([each for each in change.added if each not in unasked.added])
            used_up = tuple([each for each in change.removed if each not in unasked.removed])
            self._reasoner.add([each for each in conclusions if not is_directive(each)])
        if news := tuple([each for each in conclusions if not episode.knows(each)]):
            self._note(Prospect(inference, inference.premises, news, used_up), lead.trail)
        return bool(news) and not revises

    def _note_unasked(self, added: Iterable[Clause]) -> None:
        beliefs, trails = self._reasoner.beliefs, self._leads.trails
        for clause in added:
            if self._unasked_left and clause not in trails and clause in beliefs.believed:
                self._unasked_left -= 1
                self._episode.budget.spent += 1
                parents = map(beliefs.clauses.__getitem__, beliefs.support(beliefs.believed[clause])[0] or ())
                premises = tuple([each for each in parents if each in trails])
                self._note(Prospect(None, premises, (clause,)), self._leads.trail_from(premises, clause))

    def _note(self, prospect: Prospect, trail: Trail) -> None:
        self.prospects.append(prospect)
        gain = sum(map(self._worth, prospect.news))
        for clause in prospect.news:
            self._leads.trails.setdefault(clause, Trail(trail.steps, trail.earned + gain, trail.source))

    def _require_few(self, found: int, total: int | None) -> None:
        """A round can open far more inferences than any real step. While it does, there is no `total`."""
        if total is None and found > self._most_pending:
            raise LimitError("too many inferences lie ahead")


class GoalScout(Scout):
    """It follows only what the goal needs, as found by working backwards."""

    def __init__(self, episode: ReasonerEpisode, leads: Leads, worth: Callable[[Clause], float]) -> None:
        super().__init__(episode, leads, worth)
        self._relevance = Relevance(episode)

    def _take(
        self, offered: list[Inference], added: list[Clause], number: int, depth: int, left: int
    ) -> list[Lead]:
        self._leads.add(self._relevance.among(offered, added, left // 2), number)
        return self._leads.take(min(left // 2, _WIDEST_ROUND))

    def _has_arrived(self, added: list[Clause]) -> bool:
        return any(map(self._worth, added))
