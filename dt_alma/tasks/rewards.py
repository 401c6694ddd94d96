"""Rewards. Each belief has a worth, and a step earns the gain in the knowledge base's total.

So a duplicate earns nothing, and a belief that is distrusted gives back what it earned.
"""

from collections.abc import Callable, Sequence
from functools import lru_cache
from numbers import Real
from typing import Any
from weakref import WeakKeyDictionary

from dt_alma.errors import DtAlmaError
from dt_alma.logic.clauses import Clause
from dt_alma.logic.kinds import Kind
from dt_alma.logic.terms import QUOTE, Term, bottom_up, negation, signed
from dt_alma.logic.unification import unify
from dt_alma.reasoner.beliefs import Change
from dt_alma.reasoner.inference import MEMO_SIZE
from dt_alma.settings import require_known

MAX_WORTH = 10**12
_RECORDED_BY_REASONER = {"contra_event", "contradicting", "distrusted", "handled"}


class Reward:
    """The reward of a bare knowledge base, to which everything is worth nothing."""

    ends_episode = False
    """Whether earning anything finishes the episode."""

    def __init__(self) -> None:
        self.worth: Callable[[Clause], int] = lru_cache(MEMO_SIZE)(self._worth)

    def gain(self, change: Change) -> int:
        gained = sum(map(self.worth, change.added))
        return gained - sum(map(self.worth, change.removed)) if change.removed else gained

    def require_earnable(self, clauses: Sequence[Clause]) -> None:
        """Refuse a reward that nothing derived from `clauses` could earn."""

    def _worth(self, clause: Clause) -> int:
        return 0


class Count(Reward):
    """A ground fact is worth the occurrences of one symbol in it, outside quotations."""

    def __init__(self, symbol: str) -> None:
        super().__init__()
        self.symbol = symbol
        # New facts mostly wrap old terms, so only their new layers are looked at.
        self._counts: WeakKeyDictionary[Term, int] = WeakKeyDictionary()

    def require_earnable(self, clauses: Sequence[Clause]) -> None:
        atoms = (atom for clause in clauses for atom in clause.body + clause.head)
        names = {
            term.name
            for atom in atoms
            for term in bottom_up(atom)
            if term.name[:1].isalnum() or "_" in term.name
        }
        try:
            require_known([self.symbol], names | _RECORDED_BY_REASONER & {self.symbol}, "symbol")
        except DtAlmaError as fault:
            raise DtAlmaError(f"the reward can never be earned: {fault}") from None

    def _worth(self, clause: Clause) -> int:
        if not clause.is_fact or clause.variables:
            return 0
        counts = self._counts
        for term in bottom_up(clause.literal, enter=lambda term: term not in counts and term.name != QUOTE):
            if term not in counts:
                inside = 0 if term.name == QUOTE else sum([counts[arg] for arg in term.args])
                counts[term] = inside + (term.name == self.symbol)
        return counts[term]


class Goal(Reward):
    """1 for the first fact that unifies with a literal, which ends the episode."""

    ends_episode = True

    def __init__(self, literal: Term) -> None:
        super().__init__()
        self.literal = literal

    def gain(self, change: Change) -> int:
        return int(any(map(self.worth, change.added)))

    def require_earnable(self, clauses: Sequence[Clause]) -> None:
        if signed(self.literal)[1].name in _RECORDED_BY_REASONER:
            return
        # `true("S")` can make a belief of anything quoted, so any atom of the right form will do there.
        for clause in clauses:
            body, head = clause.apart
            literals = [*head, *map(negation, body)] if clause.kind is not Kind.FORWARD else list(head)
            nested = [term for each in literals if each.name == Kind.FORWARD for term in bottom_up(each)]
            if any(unify(self.literal, each) is not None for each in literals + nested):
                return
            if any(atom.quotes and signed(self.literal)[1].name in repr(atom) for atom in body + head):
                return
        raise DtAlmaError(f"the reward can never be earned: no clause concludes `{self.literal}`")

    def _worth(self, clause: Clause) -> int:
        if not clause.is_fact:
            return 0
        body, head = clause.apart
        return int(unify(self.literal, head[0] if head else negation(body[0])) is not None)


class Scored(Reward):
    """A user's function from a clause to its worth."""

    def __init__(self, score: Callable[[Clause], Any], reference: str) -> None:
        super().__init__()
        self.score, self.reference = score, reference

    def _worth(self, clause: Clause) -> int:
        if clause.is_goal:
            return 0
        worth = self.score(clause)
        if not isinstance(worth, Real) or not abs(worth) <= MAX_WORTH or worth % 1:
            raise DtAlmaError(
                f"{self.reference} returned {worth!r} for `{clause}`; it must return a whole number of at "
                f"most {MAX_WORTH:,}, because returns are written as text and compared exactly"
            )
        return int(float(worth))
