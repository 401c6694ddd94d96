"""Interned clauses: duplicates, up to variable names and literal order, are the same object."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property
from typing import Any
from weakref import WeakValueDictionary

from dt_alma.logic.kinds import Kind, clause_parts, clause_term
from dt_alma.logic.ordering import ordered_sides
from dt_alma.logic.printing import LISTING, PAPER, term_text
from dt_alma.logic.quotation import quotation, tidied
from dt_alma.logic.terms import ANSWER, Term, negation, rename, signed, variable, variables_of

_interned: WeakValueDictionary[tuple[Kind, tuple[Term, ...], tuple[Term, ...]], Clause] = (
    WeakValueDictionary()
)


class Clause:
    """`body --> head`. Build one with `Clause.of`, or read one with `dt_alma.logic.reading`.

    In an ordinary or backward clause, `body` holds the atoms of the negative literals and `head`
    those of the positive ones. In a forward rule they are the premises and the conclusions, as
    signed literals in written order; a conclusion may be another rule.
    """

    def __init__(self, kind: Kind, body: tuple[Term, ...], head: tuple[Term, ...]) -> None:
        self.kind, self.body, self.head = kind, body, head
        atoms = body + head
        self.variables = variables_of(atoms)
        self.size = sum([atom.size for atom in atoms])
        self.is_goal = ANSWER in [atom.name for atom in head]
        """Whether it belongs to a backward search: `p(X) --> ?q(X)` seeks p(X) to answer q(X)."""
        self.is_fact = len(atoms) == 1 and kind is Kind.ORDINARY and not self.is_goal

    @staticmethod
    def of(body: Iterable[Term], head: Iterable[Term], kind: Kind = Kind.ORDINARY) -> Clause:
        """The one clause with these literals, its variables renumbered from 0."""
        body = tuple([tidied(atom) if atom.quotes else atom for atom in body])
        head = tuple([tidied(atom) if atom.quotes else atom for atom in head])
        if kind is not Kind.FORWARD:
            body, head = ordered_sides(body, head)
        variables = variables_of(body + head)
        if [each.number for each in variables] != list(range(len(variables))):
            atoms = rename(body + head, {each: variable(place) for place, each in enumerate(variables)})
            body, head = tuple(atoms[: len(body)]), tuple(atoms[len(body) :])
        clause = _interned.get((kind, body, head))
        if clause is None:
            clause = _interned[kind, body, head] = Clause(kind, body, head)
        return clause

    @staticmethod
    def from_term(term: Term) -> Clause:
        kind, body, head = clause_parts(term)
        return Clause.of(body, head, kind)

    @staticmethod
    def fact(literal: Term) -> Clause:
        positive, atom = signed(literal)
        return Clause.of((), (atom,)) if positive else Clause.of((atom,), ())

    @property
    def is_empty(self) -> bool:
        return not (self.body or self.head)

    @property
    def literal(self) -> Term:
        """The signed literal of a fact."""
        return self.head[0] if self.head else negation(self.body[0])

    @property
    def term(self) -> Term:
        return clause_term(self.kind, self.body, self.head)

    @property
    def quoted(self) -> Term:
        return quotation([self.term], self.variables)

    @cached_property
    def literals(self) -> tuple[tuple[bool, Term, int], ...]:
        """Whether each literal is positive, its atom, and its place in the body or the head."""
        sides = ((False, self.body), (True, self.head))
        return tuple([(positive, atom, place) for positive, side in sides for place, atom in enumerate(side)])

    @cached_property
    def apart(self) -> tuple[tuple[Term, ...], tuple[Term, ...]]:
        """Body and head over variables that no clause uses, so that they can be unified with any."""
        if not self.variables:
            return self.body, self.head
        renaming = {each: variable(-1 - each.number) for each in self.variables}
        return tuple(rename(self.body, renaming)), tuple(rename(self.head, renaming))

    @cached_property
    def text(self) -> str:
        """As trajectories write it: `p(X) and q(X) --> r(X)`, `not(p(a))`."""
        return term_text(self.term, PAPER)

    def __str__(self) -> str:
        r"""As ALMA lists it: `p(X) /\ q(X) --> r(X)`, `~p(a)`."""
        return term_text(self.term, LISTING)

    def __repr__(self) -> str:
        return f"<{self}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return Clause.from_term, (self.term,)
