"""The Knuth-Bendix order on terms, with every symbol of weight 1."""

from collections import Counter
from functools import lru_cache

from dt_alma.logic.terms import Term, Variable


def greater(left: Term, right: Term) -> bool:
    """Whether `left` is above `right` however their variables are filled in.

    The larger term is above; at equal size the first symbols that differ decide, by arity and then
    name. No variable may occur more often in `right`, since it could stand for something huge.

    >>> from dt_alma.logic.reading import read_clause
    >>> small, large, other = read_clause("p(X) or q(f(X)) or r(Y)").head
    >>> greater(large, small), greater(large, other), greater(other, large)
    (True, False, False)
    """
    while left is not right and left.size >= right.size:
        if right.variables and not _occurrences(right) <= _occurrences(left):
            return False
        if left.size > right.size:
            return True
        if isinstance(left, Variable) or isinstance(right, Variable):
            return False
        if left.name != right.name or len(left.args) != len(right.args):
            return (len(left.args), left.name) > (len(right.args), right.name)
        left, right = next(pair for pair in zip(left.args, right.args, strict=True) if pair[0] is not pair[1])
    return False


@lru_cache(maxsize=256)
def _occurrences(root: Term) -> Counter[Term]:
    open_terms = [root]
    for term in open_terms:
        open_terms += [arg for arg in term.args if arg.variables]
    return Counter([term for term in open_terms if isinstance(term, Variable)])
