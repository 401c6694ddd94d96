"""The clauses that wait their turn, and the strategy that says whose turn it is."""

import heapq
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import cycle

from dt_alma.proving.derivation import Step
from dt_alma.proving.problem import Problem

Scorer = Callable[[Sequence[Step]], Sequence[float]]
"""Scores each new clause once, in batches, the input clauses first. The lowest goes first."""
Ranking = Callable[[Problem], Scorer]


@dataclass(frozen=True)
class Strategy:
    rankings: tuple[tuple[Ranking, int], ...]
    """Each ranking in turn picks that many clauses."""
    calculus: str = "forward"
    share: int = 1
    """Its part of the work, when several strategies run side by side."""


Portfolio = tuple[Strategy, ...]


def oldest(problem: Problem) -> Scorer:
    return lambda steps: [step.age for step in steps]


def with_age(ranking: Ranking, picks: int, calculus: str = "forward", share: int = 1) -> Strategy:
    """After every `picks` clauses by `ranking`, the oldest, so that none waits for ever."""
    return Strategy(((ranking, picks), (oldest, 1)), calculus, share)


class Agenda:
    """One heap per ranking over the same clauses. Ties go to the older clause."""

    def __init__(self, strategy: Strategy, problem: Problem) -> None:
        self._scorers = [ranking(problem) for ranking, _ in strategy.rankings]
        self._heaps: list[list[tuple[float, int]]] = [[] for _ in strategy.rankings]
        self._turns = cycle(
            [
                heap
                for heap, (_, picks) in zip(self._heaps, strategy.rankings, strict=True)
                for _ in range(picks)
            ]
        )
        self._waiting: dict[int, Step] = {}

    def __len__(self) -> int:
        return len(self._waiting)

    def add(self, steps: Sequence[Step]) -> None:
        self._waiting.update({step.age: step for step in steps})
        for heap, scorer in zip(self._heaps, self._scorers, strict=True):
            for step, score in zip(steps, scorer(steps), strict=True):
                heapq.heappush(heap, (score, step.age))

    def pop(self) -> Step:
        heap = next(self._turns)
        while (age := heapq.heappop(heap)[1]) not in self._waiting:
            pass  # Another ranking has picked it already.
        return self._waiting.pop(age)
