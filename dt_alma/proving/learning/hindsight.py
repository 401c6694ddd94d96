"""Hindsight: a search that missed its goal has still proved every fact it derived.

Problems with the same axioms share a notebook, so a search for one may settle another.
"""

from collections.abc import Iterable, Sequence
from random import Random
from typing import TypeVar

from dt_alma.logic.clauses import Clause
from dt_alma.logic.discrimination import DiscriminationTree
from dt_alma.logic.resolution import resolves
from dt_alma.logic.terms import compound, rename
from dt_alma.proving.derivation import Step
from dt_alma.proving.goals import GoalView
from dt_alma.proving.problem import Problem
from dt_alma.proving.prover import Attempt

Goal = TypeVar("Goal")
Proof = list[Clause]
"""The clauses that have to be chosen on the way to a goal, oldest first."""


class Notebook:
    """The shortest proof yet found of each goal, posed or stumbled on, from one set of axioms."""

    def __init__(self, problems: Sequence[Problem], held_out: Iterable[Problem] = ()) -> None:
        self.posed: dict[Problem, Proof] = {}
        self.found: dict[Clause, Proof] = {}
        self._axioms = problems[0].axioms
        self._questions = {problem: fact for problem in problems if (fact := problem.asked)}
        self._forbidden = [problem.goals[0] for problem in held_out if problem.asked]

    def record(self, problem: Problem, attempt: Attempt, hindsight: int) -> None:
        """Note the proof, if any, and up to `hindsight` new facts: simple ones, and near misses."""
        if attempt.refutation:
            _keep_shorter(self.posed, problem, attempt.refutation)
        facts, tree = _most_general(self._theorems(attempt.searches[0].steps.values()))
        for other, asked in self._questions.items():
            for step in tree.generalisations(asked.literal):
                _keep_shorter(self.posed, other, step)
        goal = GoalView(problem)
        for step in sorted(facts, key=lambda step: _strangeness(step.clause, goal)):
            if step.clause in self.found:
                _keep_shorter(self.found, step.clause, step)
            elif hindsight and step.parents and not self._gives_away(step.clause):
                _keep_shorter(self.found, step.clause, step)
                hindsight -= 1

    def draw(self, count: int, rng: Random) -> list[tuple[Problem, Proof]]:
        """Up to `count` solved problems, half of them posed ones if there are so many."""
        posed = rng.sample(list(self.posed.items()), min(len(self.posed), (count + 1) // 2))
        found = rng.sample(list(self.found.items()), min(len(self.found), count - len(posed)))
        return posed + [(self._as_problem(fact), proof) for fact, proof in found]

    def _theorems(self, steps: Iterable[Step]) -> list[Step]:
        """The facts that follow from the axioms alone, without the denial of the goal."""
        axioms = set(self._axioms)
        sound: dict[Step, None] = {}
        for step in steps:
            if all(parent in sound for parent in step.parents) if step.parents else step.clause in axioms:
                sound[step] = None
        return [step for step in sound if step.clause.is_fact]

    def _gives_away(self, fact: Clause) -> bool:
        """Whether it answers a held-out goal, whose variables mean "for some"."""
        pairs = ((fact, denial) if fact.head else (denial, fact) for denial in self._forbidden)
        return any(plus.head and minus.body and resolves(plus, 0, minus, 0) for plus, minus in pairs)

    def _as_problem(self, fact: Clause) -> Problem:
        """A fact holds for all values of its variables, so as a goal it has new constants in their place."""
        constants = {each: compound(f"#{each.number}") for each in fact.variables}
        return Problem.of("hindsight", self._axioms, rename([fact.literal], constants)[0])


def _most_general(facts: list[Step]) -> tuple[list[Step], DiscriminationTree[Step]]:
    """The facts that are no instance of another, as a list and as an index."""
    kept = []
    tree: DiscriminationTree[Step] = DiscriminationTree()
    for step in sorted(facts, key=lambda step: (step.clause.size, -len(step.clause.variables))):
        if not any(tree.generalisations(step.clause.literal)):
            tree.add(step.clause.literal, step)
            kept.append(step)
    return kept, tree


def _strangeness(fact: Clause, goal: GoalView) -> float:
    """How unlike a real goal a fact is. Most of what a search derives is long and full of idle variables."""
    return fact.size + 2 * len(fact.variables) - 0.75 * goal.overlap(fact)


def _keep_shorter(proofs: dict[Goal, Proof], goal: Goal, last: Step) -> None:
    proof = [step.clause for step in last.derivation() if step is not last]
    if goal not in proofs or len(proof) < len(proofs[goal]):
        proofs[goal] = proof
