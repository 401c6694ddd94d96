"""Rough plans over the prospects: which of them fit into the steps left, and what they would earn.

A *route* is a paying prospect with all that it needs first. A plan begins with one route or one legal
inference, and then keeps adding the route that pays most for each further step.

Routes and plans are sets of *items*: inferences, which cost a step, and clauses of some worth. A set is
held as a number with a bit for each item, or as a row of 0s and 1s.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np

from dt_alma.logic.clauses import Clause
from dt_alma.reasoner.inference import Inference
from dt_alma.tasks.reasoner_episode import ReasonerEpisode
from dt_alma.tasks.viewing.prospects import DEEPEST, Prospect

_MOST_FIRST_STEPS, _ROUTES_BEGUN_WITH, _ROUTES_USED = 16, 12, 64
_CLOSE_ENOUGH = 1e-6
_WEIGHT_OF_A_HIT, _WEIGHT_OF_OVERSHOOTING = 1e6, 1e-3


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
    outlooks: dict[tuple[Clause, ...], Outlook]
    """By what the inferences conclude."""
    first_steps: list[Inference]
    """The most promising first."""
    after_passing: float = 0
    """What is planned if this step is spent on something else."""
    steps_used: float = 0
    """By the best plan."""


class _Way(NamedTuple):
    steps: int
    time: int
    """Which is longer where it ends in inferences that the reasoner makes unasked."""
    items: int


class Planner:
    """It never changes, so an episode's copies share it."""

    def __init__(self, prospects: Sequence[Prospect], worth: Callable[[Clause], float]) -> None:
        self.foreseen = {clause for each in prospects for clause in each.news}
        self._worth = worth
        self._places: dict[Inference | Clause, int] = {}
        self._prospects: dict[Prospect, tuple[int, int]] = {}
        """With the items that each makes, and those that it earns."""
        worths: dict[Inference | Clause, float] = {}
        takers = defaultdict[Clause, list[Inference]](list)
        for each in _leading_to_rewards(prospects, worth):
            made, earned = [each.inference] if each.inference else [], list(filter(worth, each.news))
            self._prospects[each] = self._bits(made), self._bits(earned)
            worths.update({inference: -sum(map(worth, each.used_up)) for inference in made})
            worths.update({clause: worth(clause) for clause in earned})
            for belief in each.used_up:
                takers[belief] += made
        self._inferences = self._bits(each for each in worths if isinstance(each, Inference))
        self.worths = np.array([worths[item] for item in self._places], np.float64)
        self._costs = self._as_rows([self._inferences])[0]
        self._rivals = self._as_rows(list(map(self._bits, takers.values())))
        """Each row holds inferences that use up the same belief, of which a plan may have only one."""

    def knowing(self, prospects: Sequence[Prospect], episode: ReasonerEpisode) -> "Planner":
        """One that has these prospects too."""
        still_open = [each for each in self._prospects if not all(map(episode.knows, each.news))]
        return Planner(list(dict.fromkeys([*prospects, *still_open])), self._worth)

    def plans(self, episode: ReasonerEpisode, wanted: float | None) -> Plans:
        """For the best return, or for the one that is `wanted`."""
        route_sets, legal = self._routes(episode)
        if not route_sets or not legal:
            return Plans({}, [])
        routes, firsts = self._as_rows(route_sets), self._as_rows(list(legal.values()))
        payoffs, steps = routes @ self.worths, routes @ self._costs
        rates, made = payoffs / steps, firsts * self._costs
        rates_through = np.where(made @ routes.T > 0, rates, -np.inf)
        best_routes, best_rates = rates_through.argmax(1), rates_through.max(1)
        has_route, by_rate = best_rates > -np.inf, np.argsort(-best_rates, kind="stable")

        orders = (-rates, -payoffs) if wanted is None else (np.abs(payoffs - wanted), steps)
        begun_with, used = (_foremost(orders, most) for most in (_ROUTES_BEGUN_WITH, _ROUTES_USED))
        beginnings = np.concatenate([firsts[by_rate[:_MOST_FIRST_STEPS]], routes[begun_with]])
        plans = self._completed(beginnings, min(episode.steps_left, DEEPEST), routes[used], wanted)
        passing = plans[0]

        has_it = made @ plans.T > 0
        earned = plans @ self.worths + (firsts * self.worths) @ (1 - plans).T
        has_it[:, 0] |= firsts @ self._rivals.T @ (self._rivals @ passing) == 0
        merits = np.where(has_it, earned if wanted is None else -np.abs(earned - wanted), -np.inf)
        planned = earned[np.arange(len(firsts)), merits.argmax(1)]
        of_best_routes = [each[best_routes] * has_route for each in (rates, payoffs, steps)]
        outlooks = np.stack([planned, *of_best_routes], 1).tolist()

        inferences, in_order = list(legal), by_rate[np.argsort(-merits.max(1)[by_rate], kind="stable")]
        return Plans(
            {inferences[at].conclusions: Outlook(*outlooks[at]) for at in in_order[::-1]},
            [inferences[at] for at in in_order if has_route[at]],
            passing @ self.worths,
            plans[merits.max(0).argmax()] @ self._costs,
        )

    def _routes(self, episode: ReasonerEpisode) -> tuple[list[int], dict[Inference, int]]:
        """Those that fit into the steps left; and the legal prospects, with all that each brings."""
        knows, pending, steps_left = episode.knows, episode.agenda.pending, min(episode.steps_left, DEEPEST)
        ways: dict[Clause, _Way] = {}
        # What follows unasked cannot be declined, so routes with the same inferences are one.
        routes, legal = defaultdict[int, int](int), {}
        for (inference, premises, news, _), (made, earned) in self._prospects.items():
            if known := [each for each in news if knows(each)]:
                if len(known) == len(news):
                    continue
                earned &= ~self._bits([each for each in known if self._worth(each)])
            items, time = made | earned, 1
            for premise in premises:
                if way := ways.get(premise):
                    items, time = items | way.items, max(time, way.time + 1)
                elif not knows(premise):
                    break
            else:
                steps = (items & self._inferences).bit_count()
                way = _Way(steps, max(time, steps), items if steps else 0)
                if way.time > steps_left:
                    continue
                for clause in news:
                    if clause not in known and (clause not in ways or steps < ways[clause].steps):
                        ways[clause] = way
                if earned and steps:
                    routes[items & self._inferences] |= items
                if steps == 1 and inference and inference in pending:
                    legal[inference] = made
        return list(routes.values()), {each: routes.get(made, made) for each, made in legal.items()}

    def _completed(
        self, beginnings: np.ndarray, steps_left: int, routes: np.ndarray, wanted: float | None
    ) -> np.ndarray:
        """First a plan that leaves a step free, for any other inference; then one for each beginning."""
        plans = np.concatenate([np.zeros_like(routes[:1]), beginnings])
        allowed = np.array([steps_left - 1] + [steps_left] * len(beginnings))
        amounts, rows = np.concatenate([routes * self.worths, routes * self._costs]).T, np.arange(len(plans))
        while True:
            gains, steps = np.hsplit((1 - plans) @ amounts, 2)
            if wanted is not None:
                gains = _progress(gains, lacking=wanted - (plans @ self.worths)[:, None])
            rates = gains / np.maximum(steps, 0.5) * (steps <= (allowed - plans @ self._costs)[:, None])
            for rivals in self._rivals:
                rates *= (plans @ rivals)[:, None] + (1 - plans) @ (routes * rivals).T <= 1
            best = rates.argmax(1)
            if not (goes_on := rates[rows, best] > _CLOSE_ENOUGH).any():
                return plans
            plans = np.maximum(plans, routes[best] * goes_on[:, None])

    def _bits(self, items: Iterable[Inference | Clause]) -> int:
        return sum({1 << self._places.setdefault(item, len(self._places)) for item in items})

    def _as_rows(self, sets: Sequence[int]) -> np.ndarray:
        size = len(self._places)
        width = size // 8 + 1
        packed = np.frombuffer(b"".join([each.to_bytes(width, "little") for each in sets]), np.uint8)
        return np.unpackbits(packed.reshape(-1, width), 1, size, "little").astype(np.float64)


def _foremost(orders: Sequence[np.ndarray], most: int) -> np.ndarray:
    """The places of the `most` lowest in any of the orders."""
    return np.unique([np.argsort(each, kind="stable")[:most] for each in orders])


def _progress(gains: np.ndarray, lacking: np.ndarray) -> np.ndarray:
    """How much nearer to a target each gain comes. Hitting it goes before all, and passing it after all."""
    miss, is_past = np.abs(lacking - gains), (lacking - gains) * lacking < 0
    weight = np.where(miss < _CLOSE_ENOUGH, _WEIGHT_OF_A_HIT, np.where(is_past, _WEIGHT_OF_OVERSHOOTING, 1))
    progress: np.ndarray = (np.abs(lacking) - miss) * weight
    return progress


def _leading_to_rewards(prospects: Sequence[Prospect], worth: Callable[[Clause], float]) -> list[Prospect]:
    needed, useful = set[Clause](), []
    for each in reversed(prospects):
        if any(clause in needed or worth(clause) for clause in each.news):
            useful.append(each)
            needed.update(each.premises)
    return useful[::-1]
