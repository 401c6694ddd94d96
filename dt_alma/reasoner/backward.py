"""Backward search (`bs`): resolution from a negated question, kept apart from the knowledge base."""

from __future__ import annotations

from collections.abc import Iterable

from dt_alma.logic.clauses import Clause
from dt_alma.logic.kinds import Kind
from dt_alma.logic.terms import ANSWER, Term, compound, signed
from dt_alma.reasoner.inference import Inference, Method
from dt_alma.reasoner.pairs import LiteralIndex


def first_goal(question: Term) -> Clause:
    """The negated question, with an answer literal that collects the bindings of its variables.

    >>> from dt_alma.reasoner.language import read_literal
    >>> first_goal(read_literal("moves(W)"))
    <moves(X) --> ?moves(X)>
    """
    positive, atom = signed(question)
    answer = compound(ANSWER, (question,))
    return Clause.of([atom], [answer]) if positive else Clause.of([], [atom, answer])


class BackwardSearches:
    """Each search has its own goals, and pairs a new one with the clauses believed at that moment."""

    def __init__(self, cheap_match: bool) -> None:
        self._cheap_match = cheap_match
        self._beliefs = LiteralIndex()
        self._goals: dict[int, LiteralIndex] = {}
        self._seen: set[tuple[int, Clause]] = set()

    def copy(self) -> BackwardSearches:
        twin = BackwardSearches(self._cheap_match)
        twin._beliefs, twin._seen = self._beliefs.copy(), self._seen.copy()
        twin._goals = {search: goals.copy() for search, goals in self._goals.items()}
        return twin

    def enter(self, clause: Clause) -> None:
        if clause.kind is not Kind.FORWARD:
            self._beliefs.add(clause)

    def leave(self, clause: Clause) -> None:
        if clause.kind is not Kind.FORWARD:
            self._beliefs.discard(clause)

    def pursue(self, search: int, goal: Clause) -> Iterable[Inference]:
        """The pairs that a new goal forms; none for a goal that its search already has."""
        if (search, goal) in self._seen:
            return ()
        self._seen.add((search, goal))
        goals = self._goals.setdefault(search, LiteralIndex())
        pairs = self._beliefs.pairs_with(goal, self._cheap_match) + goals.pairs_with(goal, self._cheap_match)
        goals.add(goal)
        return [pair._replace(method=Method.BACKWARD, search=search) for pair in pairs]
