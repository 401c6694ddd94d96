"""Interned clauses: duplicates, up to variable names and literal order, are the same object."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any
from weakref import ref

from dt_alma.logic.kinds import FORWARD, ORDINARY, Kind, clause_parts, clause_term
from dt_alma.logic.ordering import Sides, by_predicate, ordered_sides
from dt_alma.logic.printing import LISTING, PAPER, clause_text
from dt_alma.logic.quotation import quotation, tidied
from dt_alma.logic.terms import (
    ANSWER,
    NOT,
    Entry,
    Term,
    Variable,
    first_variables,
    intern_table,
    negation,
    rename,
    substitute,
    variable,
    variables_of,
)

Literals = tuple[tuple[bool, Term, int], ...]

_interned, _forget = intern_table()


class Clause:
    """`body --> head`. Build one with `Clause.of`, or read one with `dt_alma.logic.reading`.

    In an ordinary or backward clause, `body` holds the atoms of the negative literals and `head`
    those of the positive ones. In a forward rule they are the premises and the conclusions, as
    signed literals in written order; a conclusion may be another rule.
    """

    __slots__ = (
        *("__weakref__", "_apart", "_literals", "_text", "body", "head"),
        *("is_fact", "is_goal", "kind", "size", "variables", "was_paired"),
    )

    def __init__(
        self, kind: Kind, body: tuple[Term, ...], head: tuple[Term, ...], variables: tuple[Variable, ...]
    ) -> None:
        size, is_goal = 0, False
        for atom in body:
            size += atom.size
        for atom in head:
            size += atom.size
            is_goal = is_goal or atom.name == ANSWER
        self.kind, self.body, self.head = kind, body, head
        self.variables, self.size = variables, size
        self.is_goal = is_goal
        """Whether it belongs to a backward search: `p(X) --> ?q(X)` seeks p(X) to answer q(X)."""
        self.is_fact = len(body) + len(head) == 1 and kind is ORDINARY and not is_goal
        self.was_paired = False
        """Whether any reasoner has looked for its pairs, and so whether they may be worth remembering."""
        self._literals: Literals | None = None
        self._apart: Sides | None = None
        self._text: str | None = None

    @staticmethod
    def of(body: Iterable[Term], head: Iterable[Term], kind: Kind = ORDINARY) -> Clause:
        """The one clause with these literals, its variables renumbered from 0."""
        body, head = tuple(body), tuple(head)
        is_open = has_quotes = False
        for atom in body + head:
            if atom.variables:
                is_open = True
            if atom.quotes:
                has_quotes = True
        if has_quotes:
            body, head = tuple(map(tidied, body)), tuple(map(tidied, head))
        if kind is not FORWARD and (len(body) > 1 or len(head) > 1):
            body, head = ordered_sides(body, head)
        variables = variables_of(body + head) if is_open else ()
        if variables and variables != (numbered := first_variables(len(variables))):
            atoms = rename(body + head, dict(zip(variables, numbered, strict=True)))
            body, head, variables = tuple(atoms[: len(body)]), tuple(atoms[len(body) :]), numbered
        if not body and len(head) == 1 and kind is ORDINARY:
            return _stating(head[0])
        key = (kind, body, head)
        entry = _interned.get(key)
        clause: Clause | None = None if entry is None else entry()
        if clause is None:
            clause = Clause(kind, body, head, variables)
            entry = _interned[key] = Entry(clause, _forget)
            entry.key = key
        return clause

    @staticmethod
    def instance(body: tuple[Term, ...], head: tuple[Term, ...], unifier: Mapping[Any, Term]) -> Clause:
        """The ordinary clause of these literals under a unifier.

        Variables are given the numbers they are likely to keep, so that `of` need not build it all again.
        """
        if len(body) > 1:
            body = by_predicate(body)
        if len(head) > 1:
            head = by_predicate(head)
        atoms = body + head
        built = rename(atoms, _numbered_values(atoms, unifier))
        return Clause.of(built[: len(body)], built[len(body) :])

    @staticmethod
    def from_term(term: Term) -> Clause:
        kind, body, head = clause_parts(term)
        return Clause.of(body, head, kind)

    @staticmethod
    def fact(literal: Term) -> Clause:
        clause: Clause | None = None if literal.fact is None else literal.fact()
        if clause is not None:
            return clause
        if literal.name == NOT:
            return Clause.of(literal.args, ())
        return Clause.of((), (literal,)) if literal.variables or literal.quotes else _stating(literal)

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

    @property
    def literals(self) -> Literals:
        """Whether each literal is positive, its atom, and its place in the body or the head."""
        if self._literals is None:
            literals = []
            for place, atom in enumerate(self.body):
                literals.append((False, atom, place))
            for place, atom in enumerate(self.head):
                literals.append((True, atom, place))
            self._literals = tuple(literals)
        return self._literals

    @property
    def apart(self) -> Sides:
        """Body and head over variables that no clause uses, so that they can be unified with any."""
        if not self.variables:
            return self.body, self.head
        if self._apart is None:
            renaming = {each: variable(-1 - each.number) for each in self.variables}
            self._apart = tuple(rename(self.body, renaming)), tuple(rename(self.head, renaming))
        return self._apart

    @property
    def text(self) -> str:
        """As trajectories write it: `p(X) and q(X) --> r(X)`, `not(p(a))`."""
        if self._text is None:
            self._text = clause_text(self.kind, self.body, self.head, PAPER)
        return self._text

    def __str__(self) -> str:
        r"""As ALMA lists it: `p(X) /\ q(X) --> r(X)`, `~p(a)`."""
        return clause_text(self.kind, self.body, self.head, LISTING)

    def __repr__(self) -> str:
        return f"<{self}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return Clause.from_term, (self.term,)


def _numbered_values(atoms: tuple[Term, ...], unifier: Mapping[Any, Term]) -> dict[Variable, Term]:
    """The full value of each variable, with the variables that are left numbered as they will appear."""
    values: dict[Variable, Term] = {}
    for atom in atoms:
        for each in atom.variables:
            values[each] = unifier.get(each, each)
    numbers: dict[Variable, Variable] = {}
    for value in values.values():
        for each in value.variables:
            if each in unifier:
                solved = zip(values, substitute(list(values), unifier), strict=True)
                return _numbered_values(atoms, {old: new for old, new in solved if new is not old})
            if each not in numbers:
                numbers[each] = variable(len(numbers))
    return dict(zip(values, rename(list(values.values()), numbers), strict=True)) if numbers else values


def _stating(atom: Term) -> Clause:
    """The clause of one positive literal, which is already in its canonical form."""
    clause: Clause | None = None if atom.fact is None else atom.fact()
    if clause is None:
        clause = Clause(ORDINARY, (), (atom,), atom.variables)
        atom.fact = ref(clause)
    return clause
