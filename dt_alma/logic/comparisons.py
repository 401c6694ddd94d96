r"""Prolog's comparisons, each a plain function of two terms. `X < 3` is the term `'<'(X, 3)`.

One holds only if it holds of every instance. So one that fails while it has variables may yet hold when
they are bound, and whoever runs a rule makes it after the premises that could bind them.
"""

import operator
from collections.abc import Callable
from decimal import Decimal
from typing import NamedTuple

from dt_alma.logic.names import in_quotes
from dt_alma.logic.numbers import value_of
from dt_alma.logic.terms import Term, Variable
from dt_alma.logic.unification import unify


class _Meaning(NamedTuple):
    holds: Callable[[Term, Term], bool]
    never_holds: Callable[[Term, Term], bool]
    """Whether it holds of no instance."""
    needs_numbers: bool


def _by_value(compare: Callable[[Decimal, Decimal], bool]) -> _Meaning:
    def holds(left: Term, right: Term) -> bool:
        left_value, right_value = value_of(left), value_of(right)
        return left_value is not None and right_value is not None and compare(left_value, right_value)

    def never_holds(left: Term, right: Term) -> bool:
        bound = [side for side in (left, right) if not isinstance(side, Variable)]
        return not holds(left, right) if len(bound) == 2 else any(value_of(side) is None for side in bound)

    return _Meaning(holds, never_holds, needs_numbers=True)


def _differ(left: Term, right: Term) -> bool:
    return unify(left, right) is None


COMPARISONS = {
    in_quotes("<"): _by_value(operator.lt),
    in_quotes(">"): _by_value(operator.gt),
    in_quotes("=<"): _by_value(operator.le),
    in_quotes(">="): _by_value(operator.ge),
    in_quotes("=:="): _by_value(operator.eq),
    in_quotes("=\\="): _by_value(operator.ne),
    in_quotes("=="): _Meaning(operator.is_, _differ, needs_numbers=False),
    in_quotes("\\="): _Meaning(_differ, operator.is_, needs_numbers=False),
}


def is_comparison(premise: Term) -> bool:
    return premise.name in COMPARISONS and len(premise.args) == 2


def comparison_holds(premise: Term) -> bool:
    """
    >>> from dt_alma.logic.reading import read_clause
    >>> [comparison_holds(read_clause(text).literal) for text in ["1 =:= 1.0", "1 == 1.0", "X < 1"]]
    [True, False, False]
    """
    return COMPARISONS[premise.name].holds(*premise.args)
