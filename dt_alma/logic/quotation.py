"""Quotations: terms that hold clauses.

A variable local to a quotation is stored as a ground marker, `LOCAL(lifts, number)`: the
`number`th variable of the quotation `lifts` levels further out. Two quotations of variants
are therefore the same term, and ordinary unification matches their locals one to one.
A backquoted variable that reaches the sentence itself stays an ordinary variable.
"""

from collections.abc import Callable, Collection, Iterator, Sequence

from dt_alma.logic.kinds import Kind, clause_parts, clause_term
from dt_alma.logic.ordering import ordered_sides
from dt_alma.logic.terms import (
    LOCAL,
    MAX_VARIABLES,
    QUOTE,
    Term,
    Variable,
    bottom_up,
    compound,
    variable,
    variables_of,
)


def quotation(clauses: Sequence[Term], local: Collection[Variable]) -> Term:
    """Quote clause terms, making the variables in `local` the quotation's own."""
    ordered = tuple(dict.fromkeys(map(_in_order, clauses)))
    numbers = {each: n for n, each in enumerate(each for each in variables_of(ordered) if each in local)}

    def close(term: Term, depth: int) -> Term | None:
        if term in numbers:
            return compound(LOCAL, (compound(str(depth)), compound(str(numbers[term]))))
        return None if term.variables else term

    return compound(QUOTE, tuple(_rewrite(clause, close) for clause in ordered))


def unquoted(quoted: Term) -> list[Term]:
    """The clause terms of a quotation, its locals turned into variables that no clause uses."""
    first_free = 1 + max([MAX_VARIABLES, *(each.number for each in quoted.variables)])

    def reopen(term: Term, depth: int) -> Term | None:
        if term.name != LOCAL:
            return None
        lifts, number = (int(arg.name) for arg in term.args)
        return variable(first_free + number) if lifts == depth else term

    return [_rewrite(clause, reopen) for clause in quoted.args]


def tidied(root: Term) -> Term:
    """Put quoted literals back in canonical order, which filling in a backquote may have upset."""
    done: dict[Term, Term] = {}
    for term in bottom_up(root, enter=lambda term: term.quotes):
        if term.quotes:
            rebuilt = compound(term.name, tuple(done.get(arg, arg) for arg in term.args))
            if term.name == QUOTE and any(map(_has_several_literals, rebuilt.args)):
                clauses = unquoted(rebuilt)
                rebuilt = quotation(clauses, set(variables_of(clauses)) - set(rebuilt.variables))
            done[term] = rebuilt
    return done.get(root, root)


def leaks_local(root: Term) -> bool:
    """Whether `root` mentions a variable that is local to a quotation around it."""
    return any(term.name == LOCAL and int(term.args[0].name) >= depth for term, depth in _descend(root))


def _has_several_literals(clause: Term) -> bool:
    kind, body, head = clause_parts(clause)
    return kind is not Kind.FORWARD and max(len(body), len(head)) > 1


def _in_order(clause: Term) -> Term:
    kind, body, head = clause_parts(clause)
    return clause if kind is Kind.FORWARD else clause_term(kind, *ordered_sides(body, head))


def _descend(root: Term) -> Iterator[tuple[Term, int]]:
    """Each subterm with the number of quotations around it."""
    seen = {(root, 0)}
    pending = [(root, 0)]
    while pending:
        term, depth = pending.pop()
        yield term, depth
        unseen = {(arg, depth + (term.name == QUOTE)) for arg in term.args} - seen
        seen |= unseen
        pending += unseen


def _rewrite(root: Term, replacement: Callable[[Term, int], Term | None]) -> Term:
    """Replace each subterm for which `replacement(subterm, quotations around it)` gives a term."""
    done: dict[tuple[Term, int], Term] = {}
    path = [(root, 0)]
    while path:
        term, depth = place = path.pop()
        if place in done:
            continue
        inner = [(arg, depth + (term.name == QUOTE)) for arg in term.args]
        if (replaced := replacement(term, depth)) is not None or not inner:
            done[place] = replaced or term
        elif waiting := [each for each in inner if each not in done]:
            path += [place, *waiting]
        else:
            done[place] = compound(term.name, tuple(done[each] for each in inner))
    return done[root, 0]
