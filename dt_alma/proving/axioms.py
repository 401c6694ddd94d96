"""Axioms that many problems share, with whatever is worth working out only once. Nothing here derives."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cached_property

from dt_alma.logic.clauses import Clause
from dt_alma.logic.implications import implications
from dt_alma.logic.kinds import Kind
from dt_alma.logic.tptp import Formula
from dt_alma.proving.conditions import is_condition, with_conditions
from dt_alma.proving.estimates import Estimates
from dt_alma.proving.program import Program


class Axioms:
    def __init__(self, formulas: Iterable[Formula]) -> None:
        self.formulas = tuple(formulas)
        self.clauses = tuple([formula.clause for formula in self.formulas])

    @staticmethod
    def of(knowledge: Iterable[Clause]) -> Axioms:
        """Sentences of the `.pl` language, as classical logic reads them."""
        clauses = dict.fromkeys(clause for sentence in knowledge for clause in _classical(sentence))
        return Axioms(Formula(f"kb{number}", "axiom", clause) for number, clause in enumerate(clauses, 1))

    def prepare(self) -> None:
        """Do now what the first query would otherwise wait for."""
        _ = self.sources, self.largest, self.has_conditions, self.program

    @cached_property
    def sources(self) -> dict[Clause, Formula]:
        """The first formula that gives each clause."""
        return {formula.clause: formula for formula in reversed(self.formulas)}

    @cached_property
    def as_set(self) -> frozenset[Clause]:
        return frozenset(self.clauses)

    @cached_property
    def largest(self) -> int:
        return max([clause.size for clause in self.clauses], default=0)

    @cached_property
    def has_conditions(self) -> bool:
        return any(is_condition(atom) for clause in self.clauses for atom in clause.body)

    @cached_property
    def signed_predicates(self) -> set[tuple[bool, str, int]]:
        return {
            (positive, atom.name, len(atom.args))
            for clause in self.clauses
            for positive, side in ((False, clause.body), (True, clause.head))
            for atom in side
        }

    @cached_property
    def program(self) -> Program | None:
        """The clauses indexed for a tabled search, if they are all Horn."""
        return None if any(len(clause.head) > 1 for clause in self.clauses) else Program(self.clauses)

    @cached_property
    def estimates(self) -> Estimates:
        assert self.program
        return Estimates(self.program, self.clauses)


def _classical(sentence: Clause) -> Iterator[Clause]:
    clauses = implications(sentence)
    return map(with_conditions, clauses) if sentence.kind is Kind.FORWARD else clauses
