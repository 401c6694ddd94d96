"""The proofs that training has found.

Problems with the same axioms share a notebook, so a search for one may settle another.
"""

from collections.abc import Sequence
from random import Random
from typing import TypeVar

from dt_alma.logic.clauses import Clause
from dt_alma.logic.discrimination import DiscriminationTree
from dt_alma.logic.terms import compound, rename
from dt_alma.policies.goals import GoalView
from dt_alma.proving.clause_set import ClauseSet
from dt_alma.proving.search import ProofSearch
from dt_alma.trajectories.hindsight import Hindsight

Key = TypeVar("Key")
Proof = list[Clause]
"""The clauses that have to be chosen on the way to a goal, oldest first, but for any that is held out."""


class Notebook:
    """The shortest proof yet found of each goal, posed or stumbled on, from one set of axioms."""

    def __init__(self, problems: Sequence[ClauseSet]) -> None:
        self.posed: dict[ClauseSet, Proof] = {}
        self.found: dict[Clause, Proof] = {}
        self._any_problem = problems[0]
        self._questions = {problem: fact for problem in problems if (fact := problem.asked)}

    def record(self, search: ProofSearch, most_new: int) -> None:
        """Note the proof, if any, and up to `most_new` other facts: simple ones, and near misses."""
        hindsight = Hindsight(search)

        def keep_shorter(proofs: dict[Key, Proof], goal: Key, last: Clause) -> None:
            proof = list(filter(hindsight.may_teach, hindsight.derivation(last)[:-1]))
            if goal not in proofs or len(proof) < len(proofs[goal]):
                proofs[goal] = proof

        if search.finished:
            keep_shorter(self.posed, search.problem, Clause.of((), ()))
        facts, tree = _most_general(hindsight.facts)
        for other, asked in self._questions.items():
            for fact in tree.generalisations(asked.literal):
                keep_shorter(self.posed, other, fact)
        goal = GoalView(search.initial, search.denials)
        for fact in sorted(facts, key=lambda fact: _strangeness(fact, goal)):
            if fact in self.found:
                keep_shorter(self.found, fact, fact)
            elif most_new and search.derived[fact].premises and hindsight.may_teach(fact):
                keep_shorter(self.found, fact, fact)
                most_new -= 1

    def draw(self, count: int, rng: Random) -> list[tuple[ClauseSet, Proof]]:
        """Up to `count` solved problems, half of them posed ones if there are so many."""
        posed = rng.sample(list(self.posed.items()), min(len(self.posed), (count + 1) // 2))
        found = rng.sample(list(self.found.items()), min(len(self.found), count - len(posed)))
        return posed + [(self._as_problem(fact), proof) for fact, proof in found]

    def _as_problem(self, fact: Clause) -> ClauseSet:
        """A fact holds for all values of its variables, so as a goal it has new constants in their place."""
        constants = {each: compound(f"#{each.number}") for each in fact.variables}
        return self._any_problem.asking(rename([fact.literal], constants)[0], "hindsight")


def _most_general(facts: list[Clause]) -> tuple[list[Clause], DiscriminationTree[Clause]]:
    """The facts that are no instance of another, as a list and as an index."""
    kept = []
    tree: DiscriminationTree[Clause] = DiscriminationTree()
    for fact in sorted(facts, key=lambda fact: (fact.size, -len(fact.variables))):
        if not any(tree.generalisations(fact.literal)):
            tree.add(fact.literal, fact)
            kept.append(fact)
    return kept, tree


def _strangeness(fact: Clause, goal: GoalView) -> float:
    """How unlike a real goal a fact is. Most of what a search derives is long and full of idle variables."""
    return fact.size + 2 * len(fact.variables) - 0.75 * goal.overlap(fact)
