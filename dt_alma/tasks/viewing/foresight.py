"""What an episode's looks ahead have found so far, and when another is due."""

from __future__ import annotations

from itertools import islice
from typing import Any, NamedTuple

from dt_alma.logic.clauses import Clause
from dt_alma.tasks.episode import Episode
from dt_alma.tasks.reasoner_episode import ReasonerEpisode
from dt_alma.tasks.viewing.distances import UNREACHABLE
from dt_alma.tasks.viewing.leads import Leads
from dt_alma.tasks.viewing.planning import Planner
from dt_alma.tasks.viewing.prospects import GoalScout, Scout
from dt_alma.tasks.viewing.tokens import TokenMaker

FIRST_ALLOWANCE, _LATER_ALLOWANCE = 192, 64
_ALLOWANCE_FOR_A_GOAL = 5_000
"""Such a look ends once it finds a way, before which nothing tells one inference from another."""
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
        leads = Leads(episode.steps_left, maker.effects, lambda rule: maker.distance(rule) >= UNREACHABLE)
        scout = (GoalScout if episode.denials else Scout)(episode, leads, maker.appraise.if_believed)
        scout.look(_starting_points(episode, maker), _allowance_of(episode))
        return Foresight(self.planner.knowing(scout.prospects, episode), saw_all=scout.saw_all)


def _allowance_of(episode: Episode) -> int:
    """The engine steps of a look ahead from where it stands."""
    return (
        _ALLOWANCE_FOR_A_GOAL if episode.denials else _LATER_ALLOWANCE if episode.moves else FIRST_ALLOWANCE
    )


def _starting_points(episode: ReasonerEpisode, maker: TokenMaker) -> list[Any]:
    pending = episode.agenda.pending
    if episode.denials or len(pending) <= _MOST_FIRST_LEADS:
        return list(pending)
    if episode.moves:
        return list(islice(reversed(pending), _MOST_FIRST_LEADS))
    return maker.foremost(list(pending), _MOST_FIRST_LEADS)
