"""How far apart constants are, counted in facts, and how far a rule can reach. No rule is applied."""

from collections.abc import Sequence
from functools import lru_cache
from math import inf
from typing import NamedTuple

from dt_alma.logic.clauses import Clause
from dt_alma.logic.terms import Term
from dt_alma.proving.conditions import is_condition
from dt_alma.proving.estimates import Estimates

_MOST_NEIGHBOURS, _MENTIONS_OF_A_HUB, _MOST_LEVELS = 300, 40, 12
_NEIGHBOURHOODS_KEPT = 256


class Neighbourhood(NamedTuple):
    hops: dict[Term, int]
    horizon: float
    """What is nearer than this has been found, by its shortest way."""


class Links:
    """For one search.

    >>> from dt_alma.proving.loading import problem_from_text
    >>> problem = problem_from_text("e(a, b). e(b, c). e(d, c). two(X, Z) :- e(X, Y), e(Y, Z).", "two(a, d)")
    >>> links, (goal,) = Links(problem.knowledge.estimates), problem.denials[0].body
    >>> links.around(goal.args[0], 0).hops, links.around(goal.args[0], 1).hops
    ({a: 0, b: 1, c: 2, d: 3}, {a: 0, b: 1, c: 2})
    >>> links.span(*problem.program.rules_for(goal))
    2
    """

    def __init__(self, estimates: Estimates) -> None:
        self._estimates = estimates
        self._spans: dict[Term, float] = {}
        self.around = lru_cache(_NEIGHBOURHOODS_KEPT)(self._around)

    def is_link(self, term: Term) -> bool:
        """Whether it is a constant that tells places apart, as what is mentioned everywhere does not."""
        is_hub = len(self._estimates.mentions.get(term, ())) > _MENTIONS_OF_A_HUB
        return not (term.variables or is_hub or self._estimates.is_mode(term))

    def span(self, rule: Clause, level: int = 0) -> float:
        """The most facts that can lie between two arguments of its conclusion. Infinite if it recurses."""
        joins = [atom for atom in rule.body if len(atom.variables) > 1]
        if not _connects(joins, rule.head[0]):
            return inf
        return sum([self._span_of(self._estimates.pattern(atom), level + 1) for atom in joins])

    def _span_of(self, pattern: Term, level: int) -> float:
        if pattern not in self._spans:
            self._spans[pattern] = inf
            if level < _MOST_LEVELS and not (is_condition(pattern) or self._estimates.is_open(pattern)):
                rules = self._estimates.rules_for(pattern)
                self._spans[pattern] = max([1, *(self.span(rule, level) for rule, _ in rules)])
        return self._spans[pattern]

    def _around(self, centre: Term, direction: int) -> Neighbourhood:
        """A fact leads to its later arguments if `direction` is 1, to earlier ones if -1, and to any if 0."""
        hops, reached, horizon = {centre: 0}, [centre], inf
        for each in reached:
            heads = self._estimates.mentions.get(each, ())
            may_go_on = len(hops) < _MOST_NEIGHBOURS and (each is centre or self.is_link(each))
            if not may_go_on or len(heads) > _MOST_NEIGHBOURS:
                horizon = min(horizon, hops[each] + 1)
            for head in heads[:_MOST_NEIGHBOURS] if may_go_on else ():
                for arg in head.args[head.args.index(each) :: direction] if direction else head.args:
                    if arg not in hops and not arg.variables:
                        hops[arg] = hops[each] + 1
                        reached.append(arg)
        return Neighbourhood(hops, horizon)


def _connects(atoms: Sequence[Term], head: Term) -> bool:
    """Whether the atoms share variables so as to join all of the head's, of which there are several."""
    joined = set(head.variables[:1])
    for _ in atoms:
        joined.update(*(atom.variables for atom in atoms if not joined.isdisjoint(atom.variables)))
    return len(head.variables) > 1 and joined.issuperset(head.variables)
