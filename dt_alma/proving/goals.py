"""How a clause stands to the goal, judged from the text of the problem alone."""

from collections import defaultdict

from dt_alma.logic.clauses import Clause
from dt_alma.logic.terms import Term, bottom_up
from dt_alma.logic.unification import match
from dt_alma.proving.problem import Problem

_MOST_GOAL_PARTS = 200


class GoalView:
    def __init__(self, problem: Problem) -> None:
        atoms = [atom for clause in problem.goals for atom in clause.body + clause.head]
        parts = list(dict.fromkeys(part for atom in atoms for part in bottom_up(atom)))
        self._parts: dict[str, list[Term]] = defaultdict(list)
        for part in parts[-_MOST_GOAL_PARTS:]:
            self._parts[part.name].append(part)
        self._overlaps: dict[Term, int] = {}
        self._distances = _predicate_distances(problem, {atom.name for atom in atoms})
        self._unreachable = 2 * len(self._distances)

    def overlap(self, clause: Clause) -> int:
        """How many of the clause's symbols lie in a subterm that generalises a subterm of the goal."""
        return sum([self._overlap(atom) for atom in clause.body + clause.head])

    def distance(self, clause: Clause) -> int:
        """The fewest rules that lead from a predicate the clause concludes to one of the goal."""
        return min([self._distances.get(atom.name, self._unreachable) for atom in clause.head], default=0)

    def _overlap(self, root: Term) -> int:
        known = self._overlaps
        for term in bottom_up(root, enter=lambda term: term not in known):
            if term not in known:
                inner = sum([known[arg] for arg in term.args])
                known[term] = term.size if term.name and self._generalises_a_part(term) else inner
        return known[root]

    def _generalises_a_part(self, term: Term) -> bool:
        return any(
            part.size >= term.size and match([(term, part)]) is not None
            for part in self._parts.get(term.name, ())
        )


def _predicate_distances(problem: Problem, goal_predicates: set[str]) -> dict[str, int]:
    premises: dict[str, set[str]] = defaultdict(set)
    for formula in problem.formulas:
        for conclusion in {atom.name for atom in formula.clause.head}:
            premises[conclusion].update(atom.name for atom in formula.clause.body)
    distances = dict.fromkeys(goal_predicates, 0)
    reached = list(distances)
    for predicate in reached:
        for premise in premises[predicate] - distances.keys():
            distances[premise] = distances[predicate] + 1
            reached.append(premise)
    return distances
