"""Unlearned ways to rank the clauses that wait. The lowest score goes first."""

import random
from collections.abc import Sequence
from dataclasses import dataclass

from dt_alma.proving.agenda import Scorer
from dt_alma.proving.derivation import Step
from dt_alma.proving.goals import GoalView
from dt_alma.proving.problem import Problem


@dataclass(frozen=True)
class Smallest:
    variable_bonus: float = 0.0
    """Taken off the size for each different variable, since a general clause does the work of many."""
    inputs_first: bool = False

    def __call__(self, problem: Problem) -> Scorer:
        return lambda steps: [
            step.clause.size - self.variable_bonus * len(step.clause.variables)
            if step.parents or not self.inputs_first
            else 0
            for step in steps
        ]


@dataclass(frozen=True)
class Relevant:
    """Size, but smaller for looking like the goal and larger for being far from it."""

    discount: float = 0.5
    """The part of its size that is waived for a subterm that generalises a subterm of the goal."""
    distance_cost: float = 2.0
    """Added for each rule between the clause's conclusion and the goal."""

    def __call__(self, problem: Problem) -> Scorer:
        goal = GoalView(problem)

        def score(steps: Sequence[Step]) -> list[float]:
            return [
                step.clause.size
                - self.discount * goal.overlap(step.clause)
                + self.distance_cost * goal.distance(step.clause)
                for step in steps
            ]

        return score


@dataclass(frozen=True)
class Shuffled:
    seed: int = 0

    def __call__(self, problem: Problem) -> Scorer:
        draw = random.Random(self.seed).random
        return lambda steps: [draw() for _ in steps]
