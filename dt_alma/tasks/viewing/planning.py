"""Rough plans over the prospects: which of them fit into the steps left, and what they would earn.

A *route* is a paying prospect with all that it needs first. A plan begins with one route or one legal
inference, and then keeps adding the route that pays most for each further step.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from dt_alma.logic.clauses import Clause
from dt_alma.reasoner.inference import Inference
from dt_alma.support.returns import Return
from dt_alma.tasks.reasoner_episode import ReasonerEpisode
from dt_alma.tasks.viewing.prospects import Prospect

_MOST_FIRST_STEPS, _ROUTES_BEGUN_WITH = 16, 12
_CLOSE_ENOUGH = 1e-3
_STEPS_OF_A_FREE_ROUTE = 0.25


class Outlook(NamedTuple):
    """What a legal inference could lead to."""

    planned: float = 0
    """What the best plan that has it earns; or, for a target, the plan that comes nearest."""
    rate: float = 0
    """The most that a route through it pays for each step."""
    payoff: float = 0
    """What that route pays..."""
    steps: float = 0
    """...and in how many steps."""


class Plans(NamedTuple):
    outlooks: dict[Clause, Outlook]
    """By what the inferences conclude."""
    first_steps: list[Inference]
    """The most promising first."""
    after_passing: float = 0
    """What is planned if this step is spent on something else."""
    steps_used: float = 0
    """By the best plan."""


class Planner:
    """It never changes, so an episode's copies share it. A set of clauses is a number with a bit for each."""

    def __init__(self, prospects: Sequence[Prospect], worth: Callable[[Clause], Return]) -> None:
        self.foreseen = {clause for each in prospects for clause in each.news}
        useful = _leading_to_rewards(prospects, worth)
        self._places: dict[Clause, int] = {}
        self._prospects: list[tuple[Prospect, int, bool]] = []
        self._costly = 0
        for each in useful:
            places = [self._places.setdefault(clause, len(self._places)) for clause in each.news]
            self._prospects.append((each, sum(1 << place for place in places), any(map(worth, each.news))))
            self._costly |= bool(each.inference) << places[0]
        self.worths = np.array([worth(clause) for clause in self._places], np.float64)
        self._costs = self._as_rows([self._costly])[0]
        # A row for each belief that can be used up, and in it the clauses that would do that.
        users: dict[Clause, int] = {}
        for each, _, _ in self._prospects:
            for belief in each.used_up:
                users[belief] = users.get(belief, 0) | 1 << self._places[each.news[0]]
        self._users = self._as_rows(list(users.values()))

    def knowing(self, prospects: Sequence[Prospect], episode: ReasonerEpisode) -> "Planner":
        """One that has these prospects too."""
        still_open = [each for each, _, _ in self._prospects if not episode.knows(each.news[0])]
        return Planner(list(dict.fromkeys([*prospects, *still_open])), episode.problem.reward.worth)

    def plans(self, episode: ReasonerEpisode, wanted: float | None) -> Plans:
        """For the best return, or for the one that is `wanted`."""
        route_sets, legal = self._routes(episode)
        if not route_sets or not legal:
            return Plans({}, [])
        routes, firsts = self._as_rows(route_sets), self._as_rows(list(legal.values()))
        payoffs, steps = routes @ self.worths, routes @ self._costs
        rates = payoffs / np.maximum(steps, _STEPS_OF_A_FREE_ROUTE)
        # For each legal inference, the best rate of a route through it, and that route.
        through = np.where(firsts @ routes.T > 0, rates, -np.inf)
        best_routes, has_route = through.argmax(1), through.max(1) > -np.inf
        by_rate = np.argsort(-through.max(1), kind="stable")

        orders = (-rates, -payoffs) if wanted is None else (np.abs(payoffs - wanted), steps)
        chosen = np.union1d(*[np.argsort(each, kind="stable")[:_ROUTES_BEGUN_WITH] for each in orders])
        beginnings = np.concatenate([0 * routes[:1], firsts[by_rate[:_MOST_FIRST_STEPS]], routes[chosen]])
        allowed = np.full(len(beginnings), episode.steps_left)
        # The first plan leaves a step free, for any inference that does not use up what it does.
        allowed[0] -= 1
        plans = self._completed(beginnings, allowed, routes, wanted)

        has_it = firsts @ plans.T > 0
        earned = plans @ self.worths + ~has_it * (firsts @ self.worths)[:, None]
        has_it[:, 0] |= firsts @ self._users.T @ (self._users @ plans[0]) == 0
        merits = np.where(has_it, earned if wanted is None else -np.abs(earned - wanted), -np.inf)
        planned = earned[np.arange(len(firsts)), merits.argmax(1)]
        columns = planned, *(each[best_routes] * has_route for each in (rates, payoffs, steps))
        outlooks = {
            clause: Outlook(*outlook)
            for inference, outlook in zip(legal, np.stack(columns, 1).tolist(), strict=True)
            for clause in inference.conclusions
        }
        inferences, in_order = list(legal), by_rate[np.argsort(-merits.max(1)[by_rate], kind="stable")]
        first_steps = [inferences[place] for place in in_order if has_route[place]]
        return Plans(
            outlooks, first_steps, plans[0] @ self.worths, plans[merits.max(0).argmax()] @ self._costs
        )

    def _routes(self, episode: ReasonerEpisode) -> tuple[list[int], dict[Inference, int]]:
        """Those that fit into the steps left; and the legal prospects, with what they conclude."""
        knows, pending, steps_left = episode.knows, episode.agenda.pending, episode.steps_left
        cheapest: dict[Clause, tuple[int, int]] = {}
        routes, legal = {}, {}
        for (inference, premises, news, _), concluded, pays in self._prospects:
            if knows(news[0]):
                continue
            needed = concluded
            for premise in premises:
                if premise in cheapest:
                    needed |= cheapest[premise][1]
                elif not knows(premise):
                    break
            else:
                if (steps := (needed & self._costly).bit_count()) > steps_left:
                    continue
                for clause in news:
                    if clause not in cheapest or steps < cheapest[clause][0]:
                        cheapest[clause] = steps, needed
                if pays:
                    routes[needed] = None
                if needed == concluded and inference in pending:
                    legal[inference] = concluded
        return list(routes), legal

    def _completed(
        self, plans: np.ndarray, allowed: np.ndarray, routes: np.ndarray, wanted: float | None
    ) -> np.ndarray:
        """Each plan is a row with 1 for each clause that it derives, in at most its `allowed` steps."""
        amounts = np.concatenate([routes * self.worths, routes * self._costs]).T
        rows, count = np.arange(len(plans)), len(routes)
        while True:
            further = (1 - plans) @ amounts
            gains, steps = further[:, :count], further[:, count:]
            if wanted is None:
                rates = gains / np.maximum(steps, _STEPS_OF_A_FREE_ROUTE)
            else:
                lacking = wanted - (plans @ self.worths)[:, None]
                misses = np.abs(lacking - gains)
                rates = (np.abs(lacking) - misses) / np.maximum(steps, _STEPS_OF_A_FREE_ROUTE)
                rates *= np.where(
                    misses < _CLOSE_ENOUGH, 1e6, np.where(gains / (lacking + 1e-9) > 1, 1e-3, 1)
                )
            rates *= steps <= (allowed - plans @ self._costs)[:, None]
            for users in self._users:
                rates *= (plans @ users)[:, None] + (1 - plans) @ (routes * users).T <= 1
            best = rates.argmax(1)
            if not (goes_on := rates[rows, best] > 1e-6).any():
                return plans
            plans = np.maximum(plans, routes[best] * goes_on[:, None])

    def _as_rows(self, sets: Sequence[int]) -> np.ndarray:
        size = len(self._places)
        width = size // 8 + 1
        packed = np.frombuffer(b"".join([each.to_bytes(width, "little") for each in sets]), np.uint8)
        return np.unpackbits(packed.reshape(-1, width), 1, size, "little").astype(np.float64)


def _leading_to_rewards(prospects: Sequence[Prospect], worth: Callable[[Clause], Return]) -> list[Prospect]:
    needed, useful = set[Clause](), []
    for each in reversed(prospects):
        if any(clause in needed or worth(clause) for clause in each.news):
            useful.append(each)
            needed.update(each.premises)
    return useful[::-1]
