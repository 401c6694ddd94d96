"""A bounded view of an episode, kept up to date from its moves.

Only the first look reads the whole knowledge base. After that a step costs what the step itself changed.
"""

from collections.abc import Sequence
from copy import copy
from heapq import nsmallest
from math import gcd
from operator import attrgetter
from typing import NamedTuple, Self

import numpy as np

from dt_alma.logic.clauses import Clause
from dt_alma.logic.terms import signed
from dt_alma.tasks.episode import Episode, Option
from dt_alma.tasks.reasoner_episode import ReasonerEpisode
from dt_alma.tasks.rewards import Goal
from dt_alma.tasks.viewing.appraising import Appraiser
from dt_alma.tasks.viewing.candidates import FIRST_LOOKS, LOOKS_A_STEP, MOST_SHOWN, Candidates
from dt_alma.tasks.viewing.columns import BEGINS_PLAN, COLUMNS, FORESIGHT, OUTLOOK, Role
from dt_alma.tasks.viewing.describing import Describer, heads_of, sides
from dt_alma.tasks.viewing.distances import Distances
from dt_alma.tasks.viewing.effects import Effects
from dt_alma.tasks.viewing.foresight import FIRST_ALLOWANCE, Foresight
from dt_alma.tasks.viewing.planning import Outlook, Planner, Plans
from dt_alma.tasks.viewing.shortlisting import in_turns
from dt_alma.tasks.viewing.tokens import Token, TokenMaker

MOST_OPTIONS = MOST_SHOWN + 1
"""With waiting."""
MOST_BELIEFS = 24
MOST_TOKENS = MOST_OPTIONS + 1 + MOST_BELIEFS
"""With the goal."""
_MOST_PLANNED = 6
_FINEST_UNIT = 16
_MOST_WANTED = 1e24
"""Beyond any return, and in the finest unit still within single precision."""

Action = Option | None
"""None is waiting."""


class View(NamedTuple):
    tokens: np.ndarray
    """A row of `columns` for each. The first rows are the options."""
    situation: np.ndarray
    options: list[Action]


class Viewer:
    """Its lists are replaced and never changed, so copies can share them."""

    def __init__(self, episode: ReasonerEpisode, *, looks_ahead: bool = True) -> None:
        reward, reasoner = episode.problem.reward, episode.reasoner
        rules, facts = _rules_and_their_facts([*reasoner.beliefs.believed, *reasoner.goals])
        heads = [head for rule in rules for head in heads_of(rule)]
        appraise = Appraiser(reward, heads, [fact.literal for fact in facts[:MOST_BELIEFS]])
        distance = Distances(rules, facts, appraise)
        self._maker = TokenMaker(
            len(episode.moves), appraise, Describer(appraise), distance, Effects(appraise)
        )
        goals = [Clause.fact(reward.literal)] if isinstance(reward, Goal) else []
        self._goals = [self._maker.token(Role.GOAL, goal) for goal in goals]
        self._candidates = Candidates()
        self._beliefs: list[Token] = []
        self._last: tuple[object, View] | None = None
        foresight = Foresight(Planner([], appraise.if_believed), is_blind=not looks_ahead)
        self._foresight = foresight.looking(episode, self._maker)
        self._take_in(episode, rules + facts, FIRST_LOOKS)
        self.unit = _unit_of(
            [*self._beliefs, *self._candidates.kept], self._foresight.planner.worths.tolist()
        )
        """Rewards are shown in multiples of this, so that their scale does not matter."""

    def copy(self) -> Self:
        twin = copy(self)
        twin._candidates = copy(self._candidates)
        return twin

    def view(self, episode: ReasonerEpisode, including: Action = None) -> View:
        """`including` is a legal option that must be among those shown."""
        agenda = episode.agenda
        asked = episode.steps_left, agenda.offered, len(agenda.pending), episode.target, episode.steps_to_go
        # Shortlisting reorders what it keeps, so a second look at one state could break ties otherwise.
        if not self._last or self._last[0] != (asked, including):
            self._last = (asked, including), self._new_view(episode, including)
        return self._last[1]

    def _new_view(self, episode: ReasonerEpisode, including: Action) -> View:
        self._catch_up(episode)
        maker, to_go = self._maker, None if self._goals else _still_wanted(episode)
        plans = self._foresight.planner.plans(episode, 1 if self._goals else to_go)
        shown = self._candidates.shortlist(episode, maker, to_go, plans.first_steps[:_MOST_PLANNED])
        if including and all(token.option != including for token in shown):
            episode.look_at([including])
            included = self._candidates.token(including, episode, maker)
            others = [token for token in shown if token.clause is not included.clause]
            shown = [*others[: MOST_SHOWN - 1], included]
        options, rows = [token.option for token in shown], [token.row for token in shown]
        if episode.may_wait:
            options.append(None)
            rows.append(maker.waiting())
        rows += [token.row for token in (*self._goals, *self._beliefs)]
        situation = (
            *(maker.step, episode.steps_left, to_go is None, to_go or 0, self.unit),
            *(episode.expects_observations, bool(self._goals), episode.steps_to_go),
        )
        tokens = np.frombuffer(bytearray().join(rows), np.float32).reshape(-1, COLUMNS)
        self._write_outlooks(tokens[: len(options)], shown, plans)
        return View(tokens, np.array(situation, np.float32), options)

    def _catch_up(self, episode: ReasonerEpisode) -> None:
        if not (moves := episode.moves[self._maker.step :]):
            return
        maker = self._maker = self._maker._replace(step=len(episode.moves))
        added = [clause for move in moves for clause in move.change.added]
        chosen = {clause for move in moves for clause in move.conclusions}
        unasked = [clause for clause in added if clause not in chosen]
        if rules := [clause for clause in unasked if not clause.is_fact]:
            facts = [token.clause for token in self._beliefs if token.clause.is_fact]
            distance = Distances([*maker.distance.rules, *rules], facts, maker.appraise)
            self._maker = maker._replace(distance=distance)
        self._foresight = self._foresight.after(episode, self._maker, added, chosen)
        self._take_in(episode, added, LOOKS_A_STEP)

    def _take_in(self, episode: ReasonerEpisode, added: list[Clause], looks: int) -> None:
        candidates = self._candidates
        due = candidates.due(episode, self._maker, looks)
        candidates.kept = candidates.kept + [candidates.token(each, episode, self._maker) for each in due]
        self._believe(episode, added)

    def _write_outlooks(self, rows: np.ndarray, shown: list[Token], plans: Plans) -> None:
        """`rows` are those of the options: the inferences `shown`, and perhaps waiting."""
        unplanned = [Outlook(plans.after_passing + token.gain) for token in shown]
        outlooks = [
            plans.outlooks.get(self._candidates.conclusions_of(token), other)
            for token, other in zip(shown, unplanned, strict=True)
        ]
        rows[:, OUTLOOK] = [*outlooks, Outlook(plans.after_passing)][: len(rows)]
        rows[: len(shown), BEGINS_PLAN] = [token.option in plans.first_steps[:1] for token in shown]
        rows[:, FORESIGHT] = self._foresight.saw_all, self._foresight.strayed, plans.steps_used

    def _believe(self, episode: ReasonerEpisode, added: list[Clause]) -> None:
        maker = self._maker
        if len(added) > MOST_BELIEFS:
            added = nsmallest(MOST_BELIEFS, added, key=maker.prominence)
        beliefs = self._beliefs + [maker.token(Role.BELIEF, clause) for clause in added]
        beliefs = [token for token in beliefs if episode.knows(token.clause)]
        if len(beliefs) > MOST_BELIEFS:
            beliefs = in_turns(
                beliefs, MOST_BELIEFS, kind=Token.kind, rank=attrgetter("rank"), delay=self._delay
            )
        self._beliefs = beliefs

    def _delay(self, belief: Token) -> int:
        """What the last step brought goes first, and rules before facts."""
        return -MOST_BELIEFS if belief.born == self._maker.step > 0 else belief.clause.is_fact


def viewer_of(episode: Episode) -> Viewer:
    if Viewer not in episode.notes:
        assert isinstance(episode, ReasonerEpisode)
        episode.notes[Viewer] = Viewer(episode)
    viewer: Viewer = episode.notes[Viewer]
    return viewer


def view_of(episode: Episode, including: Action = None) -> View:
    assert isinstance(episode, ReasonerEpisode)
    return viewer_of(episode).view(episode, including)


def most_engine_steps(episode: Episode) -> int:
    """About the most that playing an episode can cost. A goal's scout, and observations, can cost more."""
    return FIRST_LOOKS + FIRST_ALLOWANCE + episode.horizon * (LOOKS_A_STEP + 8)


def _still_wanted(episode: Episode) -> float | None:
    """The return-to-go, less what this step brings whatever is chosen, and plus what later steps cost."""
    if episode.target is None:
        return None
    unavoidable = episode.preview(None) - episode.step_cost * (episode.steps_left - 1)
    return float(max(-_MOST_WANTED, min(episode.target - episode.total - unavoidable, _MOST_WANTED)))


def _unit_of(tokens: Sequence[Token], foreseen: list[float]) -> float:
    """What the worths in view are all multiples of; or else the least of them."""
    shown = [each for token in tokens for each in (token.described.worth, token.gain)]
    worths = {abs(each) for each in shown + foreseen if each}
    least, common = min(worths, default=1), gcd(*(round(each * 1e6) for each in worths)) / 1e6
    return common if common * _FINEST_UNIT >= least else least


def _rules_and_their_facts(clauses: Sequence[Clause]) -> tuple[list[Clause], list[Clause]]:
    """A fact that no rule could use is not worth a look, but a denial acts as a rule does."""
    rules = [clause for clause in clauses if not clause.is_fact]
    used = {signed(literal)[1].name for rule in rules for literal in sides(rule)[1]}
    return rules, [each for each in clauses if each.is_fact and (each.body or each.head[0].name in used)]
