"""What an episode's looks ahead have found so far, and when another is due."""

from __future__ import annotations

from typing import NamedTuple

from dt_alma.logic.clauses import Clause
from dt_alma.tasks.reasoner_episode import ReasonerEpisode
from dt_alma.tasks.viewing.distances import UNREACHABLE
from dt_alma.tasks.viewing.leads import Leads
from dt_alma.tasks.viewing.planning import Planner
from dt_alma.tasks.viewing.prospects import Scout
from dt_alma.tasks.viewing.tokens import TokenMaker

FIRST_ALLOWANCE, LATER_ALLOWANCE = 192, 64
_ALLOWANCE_FOR_A_GOAL = 1_000
"""Until a way to the goal is found, nothing tells one inference from another."""
_STEPS_BETWEEN_LOOKS, _FEWEST_STEPS_WORTH_A_LOOK = 10, 6
_MOST_FIRST_LEADS = 400


class Foresight(NamedTuple):
    planner: Planner
    is_blind: bool = False
    """Whether it never looks, as in some of the episodes that a network practises on."""
    saw_all: bool = False
    """Whether the last look ran out of leads before it ran out of engine steps."""
    strayed: int = 0
    """How many beliefs have come since then that it did not foresee."""

    def after(
        self, episode: ReasonerEpisode, maker: TokenMaker, added: list[Clause], chosen: set[Clause]
    ) -> Foresight:
        """`added` is what the last steps brought, of which the policy asked for those `chosen`."""
        unforeseen = [clause for clause in added if clause not in self.planner.foreseen]
        is_due = maker.step % _STEPS_BETWEEN_LOOKS == 0 and not self.saw_all
        if not chosen.issuperset(unforeseen) or (is_due and episode.steps_left >= _FEWEST_STEPS_WORTH_A_LOOK):
            return self.looking(episode, maker)
        return self._replace(strayed=self.strayed + len(unforeseen))

    def looking(self, episode: ReasonerEpisode, maker: TokenMaker) -> Foresight:
        if self.is_blind:
            return self
        legal, allowance = episode.legal, LATER_ALLOWANCE if episode.moves else FIRST_ALLOWANCE
        if episode.denials:
            allowance = _ALLOWANCE_FOR_A_GOAL
        elif len(legal) > _MOST_FIRST_LEADS:
            legal = maker.foremost(legal, _MOST_FIRST_LEADS)
        leads = Leads(episode.steps_left, maker.effects, lambda rule: maker.distance(rule) >= UNREACHABLE)
        scout = Scout(episode, leads)
        scout.look(legal, allowance)
        return Foresight(self.planner.knowing(scout.prospects, episode), saw_all=scout.saw_all)
