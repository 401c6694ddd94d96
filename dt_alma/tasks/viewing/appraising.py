"""What a literal would be worth as a fact, and how much of that each of its arguments brings."""

from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from dt_alma.logic.clauses import Clause
from dt_alma.logic.terms import Term, compound, negation, rename, signed
from dt_alma.support.errors import DtAlmaError
from dt_alma.tasks.rewards import Count, Goal, Reward

_BLANK = compound("0")
_MOST_SLOTS, _MOST_SAMPLES = 32, 32


class Appraisal(NamedTuple):
    worth: float
    argument_worths: Sequence[float]
    is_latent: bool = False
    """Whether it pays nothing as it is, and its worth is what its arguments would bring elsewhere."""


class Appraiser:
    """A count is read off. Any other reward is asked about imagined facts, with blanks for variables."""

    def __init__(self, reward: Reward, heads: Sequence[Term], facts: Sequence[Term]) -> None:
        """`heads` are those of the rules, and `facts` some of the literals that they could use."""
        self._reward, self._slot = reward, None
        if not isinstance(reward, Count | Goal):
            self._slot = self._best_paying_slot(list(map(_blanked, heads)), list(map(_blanked, facts)))

    def __call__(self, literal: Term) -> Appraisal:
        reward, arguments = self._reward, signed(literal)[1].args
        if isinstance(reward, Count):
            return Appraisal(reward.occurrences(literal), list(map(reward.occurrences, arguments)))
        if isinstance(reward, Goal):
            wanted = signed(reward.literal)[1].args
            return Appraisal(reward.worth(Clause.fact(literal)), [each in wanted for each in arguments])
        literal = _blanked(literal)
        worth = self._imagined(literal)
        parts = [worth - self._imagined(_with(literal, place, _BLANK)) for place in range(len(arguments))]
        if worth or any(parts) or not self._slot:
            return Appraisal(worth, parts)
        parts = [self._brought_to(self._slot, each) for each in signed(literal)[1].args]
        return Appraisal(sum(parts), parts, any(parts))

    def worth(self, literal: Term) -> float:
        return self._reward.occurrences(literal) if isinstance(self._reward, Count) else self(literal).worth

    def _best_paying_slot(self, heads: list[Term], facts: list[Term]) -> tuple[Term, int] | None:
        """The argument of a rule's head in which the terms of the knowledge base make most difference."""
        terms = dict.fromkeys(term for literal in heads + facts for term in signed(literal)[1].args)
        slots = dict.fromkeys(
            (_with(head, place, _BLANK), place)
            for head in heads
            for place in range(len(signed(head)[1].args))
        )
        differences = {
            slot: sum([abs(self._brought_to(slot, term)) for term in islice(terms, _MOST_SAMPLES)])
            for slot in islice(slots, _MOST_SLOTS)
        }
        return max(differences, key=differences.__getitem__) if any(differences.values()) else None

    def _brought_to(self, slot: tuple[Term, int], term: Term) -> float:
        return self._imagined(_with(*slot, term)) - self._imagined(slot[0])

    def _imagined(self, literal: Term) -> float:
        return self.if_believed(Clause.fact(literal))

    def if_believed(self, clause: Clause) -> float:
        try:
            return float(self._reward.worth(clause))
        except DtAlmaError:
            return 0  # A user's function need only score what an episode derives.


def _blanked(literal: Term) -> Term:
    return rename([literal], dict.fromkeys(literal.variables, _BLANK))[0]


def _with(literal: Term, place: int, argument: Term) -> Term:
    positive, atom = signed(literal)
    atom = compound(atom.name, (*atom.args[:place], argument, *atom.args[place + 1 :]))
    return atom if positive else negation(atom)
