"""Factoring: two literals of one sign are unified and so merge.

Binary resolution alone cannot refute `p(X) or p(Y)` with `not p(X) or not p(Y)`: every resolvent
has two literals again.
"""

from dt_alma.logic.clauses import Clause
from dt_alma.logic.terms import Term, substitute
from dt_alma.logic.unification import unify


def factor(clause: Clause, first: Term, second: Term) -> Clause | None:
    """The instance of `clause` in which two of its atoms are one; None if they do not unify.

    >>> from dt_alma.logic.reading import read_clause
    >>> clause = read_clause("q(X) --> p(X) or p(a)")
    >>> factor(clause, *clause.head)
    <q(a) --> p(a)>
    """
    bindings = unify(first, second)
    if bindings is None:
        return None
    return Clause.of(substitute(clause.body, bindings), substitute(clause.head, bindings))
