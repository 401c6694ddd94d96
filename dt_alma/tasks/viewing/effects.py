"""What a clause does to worth, in outline. It orders the looks ahead, and decides nothing else."""

from collections.abc import Hashable
from typing import NamedTuple

from dt_alma.logic.clauses import Clause
from dt_alma.logic.growth import variable_counts
from dt_alma.logic.terms import Term, signed
from dt_alma.tasks.viewing.appraising import Appraiser
from dt_alma.tasks.viewing.describing import heads_of, sides

_MOST_DOUBLINGS = 30
_LEAST_WORTH = 0.1
"""A rule that multiplies is promising even before there is anything to multiply."""


class Effect(NamedTuple):
    """It makes `copies` of the worth that it is given, and `adds` its own. A fact only adds."""

    adds: float
    copies: float
    takes: tuple[Hashable, ...]
    gives: Hashable

    @property
    def loops(self) -> bool:
        return self.gives in self.takes

    def then(self, other: "Effect") -> "Effect":
        adds = other.adds + other.copies * self.adds
        return Effect(adds, self.copies * other.copies, self.takes, other.gives)

    def promise(self, given: float, steps: int) -> float:
        """What it earns if it loops at every step; or else if every step pays as its first use does.

        >>> Effect(adds=1, copies=1, takes=("p",), gives="p").promise(given=0, steps=6)
        21.0
        """
        if not self.loops:
            return (self.adds + self.copies * given) * steps
        if self.copies <= 1:
            return (given + self.adds * (steps + 1) / 2) * steps
        growth: float = self.copies ** min(steps, _MOST_DOUBLINGS) / (self.copies - 1)
        return (max(given, _LEAST_WORTH) * self.copies + self.adds) * growth


class Effects(dict[Clause, Effect]):
    """Each is worked out when it is first asked for."""

    def __init__(self, appraise: Appraiser) -> None:
        self._appraise = appraise

    def __missing__(self, clause: Clause) -> Effect:
        head, body = sides(clause)
        adds = max(map(self._appraise.worth, heads_of(clause)), default=0)
        copies = variable_counts(head).total() / len(head.variables) if head and head.variables else 1
        effect = self[clause] = Effect(adds, copies, tuple(map(_state, body)), head and _state(head))
        return effect


def _state(literal: Term) -> Hashable:
    """Its predicate, and a constant that stands first among several arguments, as modes and places do."""
    positive, atom = signed(literal)
    has_mode = len(atom.args) > 1 and atom.args[0].size == 1
    return positive, atom.name, atom.args[0].name if has_mode else ""
