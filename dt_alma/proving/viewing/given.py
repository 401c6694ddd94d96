"""Where each waiting clause of a given-clause search stands. It has been paid for, so it may be read."""

import sys
from collections import Counter
from collections.abc import Sequence

from dt_alma.logic.clauses import Clause
from dt_alma.logic.terms import Term
from dt_alma.policies.goals import GoalView
from dt_alma.policies.rankings import Relevant
from dt_alma.proving.derivation import Derived
from dt_alma.proving.search import ProofSearch

_LANDMARKS = 8
_SCALE_OF_SHARES = 10


class GivenClauseReader:
    most_ranked = sys.maxsize

    def __init__(self, search: ProofSearch) -> None:
        self._goal, self._relevance = GoalView(search.initial, search.denials), Relevant()(search)
        self._derived, self._from_goal = search.derived, set(search.denials)
        self._born: dict[Clause, int] = {}
        self._depths: Counter[Clause] = Counter()
        self._children: Counter[Clause] = Counter()
        """How many clauses derived from each have been taken up."""
        self._moves_read = 0
        self._known: dict[Derived, list[float]] = {}

    def catch_up(self, search: ProofSearch) -> None:
        for step, move in enumerate(search.moves[self._moves_read :], self._moves_read + 1):
            self._children.update(getattr(move.choice, "premises", ()))
            for clause in move.change.added:
                premises = self._derived[clause].premises
                self._born[clause] = step
                self._depths[clause] = 1 + max(map(self._depths.__getitem__, premises), default=0)
                if not self._from_goal.isdisjoint(premises):
                    self._from_goal.add(clause)
        self._moves_read = len(search.moves)

    def shown(self, option: Derived) -> tuple[Clause, int]:
        return option.clause, self._born.get(option.clause, 0)

    def priority(self, option: Derived) -> float:
        return self._relevance([option])[0]

    def numbers(self, option: Derived, shortlist: Sequence[Derived]) -> list[float]:
        if option not in self._known:
            clause, goal = option.clause, self._goal
            overlap, parents = goal.overlap(clause), [each.size for each in option.premises] or [0]
            self._known[option] = [
                *(-1, clause.size, len(clause.variables), overlap, clause.size - overlap),
                *(goal.distance(clause), goal.is_head_of(clause), clause in self._from_goal),
                *(self._depths[clause], min(parents), max(parents), clause.size - goal.size),
                *(_SCALE_OF_SHARES * goal.largest_instance(each) / goal.size for each in _landmarks(clause)),
            ]
        siblings = [self._children[each] for each in option.premises] or [0]
        return [*self._known[option], min(siblings), max(siblings)]


def _landmarks(clause: Clause) -> list[Term]:
    """Its largest atom, that one's last argument, and then first and last arguments, level by level."""
    atom = max(clause.head or clause.body, key=lambda each: each.size)
    places = [atom, atom.args[-1] if atom.args else atom]
    while len(places) < _LANDMARKS:
        parent = places[len(places) // 2]
        places += (parent.args[0], parent.args[-1]) if parent.args else (parent, parent)
    return places
