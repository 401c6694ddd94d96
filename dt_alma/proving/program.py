"""Horn clauses, indexed by their heads, and what the indexes tell about the order of a join."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from math import inf
from typing import NamedTuple

from dt_alma.logic.clauses import Clause
from dt_alma.logic.indexing import AtomIndex
from dt_alma.logic.terms import Term, compound, variable
from dt_alma.logic.unification import unify
from dt_alma.proving.conditions import is_condition

_Predicate = tuple[str, int]

_MOST_FACTS_COMPARED = 16
"""The index hands back so few without looking at their arguments."""
_MOST_PREDICATES_FOLLOWED = 200
_FACTS_OF_AN_ENDLESS_PREDICATE = 1_000
_COST_OF_RULES = 2
"""Looking a fact up is cheaper than deriving it, so an answer from rules counts as this many."""


class _Extent(NamedTuple):
    """What a predicate's answers are made from."""

    facts: int
    is_endless: bool


class Program:
    def __init__(self, clauses: Iterable[Clause]) -> None:
        self._facts: AtomIndex[Clause] = AtomIndex()
        self._rules: AtomIndex[Clause] = AtomIndex()
        self._uses: AtomIndex[tuple[Clause, int]] = AtomIndex()
        self._fact_counts: Counter[_Predicate] = Counter()
        self._premises: defaultdict[_Predicate, dict[_Predicate, None]] = defaultdict(dict)
        self._endless: set[_Predicate] = set()
        self._extents: dict[_Predicate, _Extent] = {}
        self.is_finite = True
        """Whether no clause takes a term apart or builds one, so that every tabled search ends."""
        constraints = []
        for clause in clauses:
            builds_terms = bool(clause.variables) and any(map(_has_pattern, clause.body + clause.head))
            self.is_finite = self.is_finite and not builds_terms
            if clause.head:
                self._add_definite(clause, builds_terms)
            else:
                constraints.append(clause)
            for place, atom in enumerate(clause.body):
                self._uses.add(False, atom, (clause, place))
        self._hash_each_argument()
        self.has_constraints = bool(constraints)
        self.constraints = [clause for clause in constraints if all(map(self._may_hold, clause.body))]
        """The clauses with no head, such as negative facts, unless nothing meets one of their literals."""

    def facts_for(self, atom: Term) -> Collection[Clause]:
        return self._facts.candidates(True, atom)

    def rules_for(self, atom: Term) -> Collection[Clause]:
        return self._rules.candidates(True, atom)

    def uses_of(self, atom: Term) -> Iterable[tuple[Clause, int]]:
        """The rules and constraints that may have it as a premise, and where."""
        return self._uses.candidates(False, atom)

    def expected_answers(self, atom: Term) -> float:
        """Exact for facts. Rules are taken to spread the facts they rest on evenly over the arguments."""
        free = sum([bool(arg.variables) for arg in atom.args])
        is_open = free == len(atom.args) > 0
        stated = len(self._facts.same_predicate(True, atom)) if is_open else self.count_facts(atom)
        predicate = atom.name, len(atom.args)
        if predicate not in self._premises:
            return stated
        if not free:
            return 1 if stated else _COST_OF_RULES
        facts, is_endless = self._extent(predicate)
        if is_endless and is_open:
            return inf
        spread: float = max(facts, is_endless * _FACTS_OF_AN_ENDLESS_PREDICATE) ** (free / len(atom.args))
        return stated + _COST_OF_RULES * spread

    def count_facts(self, atom: Term) -> int:
        facts = self.facts_for(atom)
        if len(facts) > _MOST_FACTS_COMPARED:
            return len(facts)
        return sum([unify(fact.apart[1][0], atom) is not None for fact in facts])

    def _add_definite(self, clause: Clause, builds_terms: bool) -> None:
        (head,) = clause.head
        predicate = head.name, len(head.args)
        if clause.body:
            self._rules.add(True, head, clause)
            self._premises[predicate].update({(atom.name, len(atom.args)): None for atom in clause.body})
        else:
            self._facts.add(True, head, clause)
            self._fact_counts[predicate] += 1
        if builds_terms and clause.body:
            self._endless.add(predicate)

    def _hash_each_argument(self) -> None:
        """The index hashes on an argument when first asked about it, which no one query should wait for."""
        for name, arity in self._fact_counts:
            free = tuple(map(variable, range(arity)))
            for place in range(min(arity, 3)):
                self.facts_for(compound(name, (*free[:place], compound(name), *free[place + 1 :])))

    def _may_hold(self, atom: Term) -> bool:
        return is_condition(atom) or bool(self.facts_for(atom) or self.rules_for(atom))

    def _extent(self, predicate: _Predicate) -> _Extent:
        if predicate not in self._extents:
            reached, seen = [predicate], {predicate}
            for each in reached:
                if len(reached) < _MOST_PREDICATES_FOLLOWED:
                    reached += [premise for premise in self._premises.get(each, ()) if premise not in seen]
                    seen.update(self._premises.get(each, ()))
            facts = sum([self._fact_counts[each] for each in reached])
            self._extents[predicate] = _Extent(max(facts, 1), not self._endless.isdisjoint(reached))
        return self._extents[predicate]


def _has_pattern(atom: Term) -> bool:
    return any(arg.args and arg.variables for arg in atom.args)
