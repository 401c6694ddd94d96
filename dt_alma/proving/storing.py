"""Problems as JSON. It holds terms, since no language can write every name that a clause may have."""

from collections.abc import Iterable, Sequence

import msgspec

from dt_alma.logic.clauses import Clause
from dt_alma.logic.terms import Term, Variable, bottom_up, compound, variable
from dt_alma.logic.tptp import Formula
from dt_alma.proving.axioms import Axioms
from dt_alma.proving.clause_set import ClauseSet
from dt_alma.tasks.held_out import HeldOut

_Formulas = list[tuple[str, str, int]]
"""The name, the role and the term of each."""


class _Problem(msgspec.Struct):
    name: str
    own: _Formulas
    shared: int | None
    held_out: int


class _Stored(msgspec.Struct):
    """Terms, knowledge bases and held-out goals are each written once, and referred to by their places."""

    terms: list[int | tuple[str, list[int]]]
    """A variable's number, or a name with its arguments."""
    knowledge: list[_Formulas]
    held_out: list[list[int]]
    problems: list[_Problem]


def stored(problems: Sequence[ClauseSet]) -> bytes:
    """As much of them as a search needs."""
    places: dict[Term, int] = {}

    def place_of(root: Term) -> int:
        for term in bottom_up(root):
            places.setdefault(term, len(places))
        return places[root]

    def written(formulas: Iterable[Formula]) -> _Formulas:
        return [(each.name, each.role, place_of(each.clause.term)) for each in formulas]

    knowledge = list(dict.fromkeys(each.shared for each in problems if each.shared))
    secrets = list(dict.fromkeys(each.held_out.goals for each in problems))
    bases, goals = (
        [written(each.formulas) for each in knowledge],
        [[*map(place_of, each)] for each in secrets],
    )
    numbers: dict[object, int] = {each: at for group in (knowledge, secrets) for at, each in enumerate(group)}
    records = [
        _Problem(each.name, written(each.own), numbers.get(each.shared), numbers[each.held_out.goals])
        for each in problems
    ]
    terms: list[int | tuple[str, list[int]]] = [
        term.number if isinstance(term, Variable) else (term.name, [places[arg] for arg in term.args])
        for term in places
    ]
    return msgspec.json.encode(_Stored(terms, bases, goals, records))


def restored(text: bytes) -> list[ClauseSet]:
    record, terms = msgspec.json.decode(text, type=_Stored), list[Term]()
    for row in record.terms:
        terms.append(
            variable(row) if isinstance(row, int) else compound(row[0], tuple(terms[at] for at in row[1]))
        )

    def read(formulas: _Formulas) -> tuple[Formula, ...]:
        return tuple(Formula(name, role, Clause.from_term(terms[at])) for name, role, at in formulas)

    knowledge = [Axioms(read(each)) for each in record.knowledge]
    secrets = [HeldOut(terms[at] for at in each) for each in record.held_out]
    return [
        ClauseSet(
            each.name,
            read(each.own),
            held_out=secrets[each.held_out],
            shared=None if each.shared is None else knowledge[each.shared],
        )
        for each in record.problems
    ]
