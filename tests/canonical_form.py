"""The spelling of a printed clause that the recorded traces use.

It depends on neither variable names nor literal order: every order of the literals is written
out, with variables called V0, V1, ... as they appear, and the smallest text wins.
"""

from itertools import permutations, product

from dt_alma.logic.kinds import Kind, clause_parts
from dt_alma.logic.reading import read_clause
from dt_alma.logic.terms import LOCAL, QUOTE, Variable, negation, signed


def canonical(printed):
    return min(map(_with_variables_named, _clause(read_clause(printed).term, ())))


def _with_variables_named(pieces):
    numbers = {}
    return "".join(
        piece if isinstance(piece, str) else f"V{numbers.setdefault(piece, len(numbers))}" for piece in pieces
    )


def _clause(term, quotations):
    kind, body, head = clause_parts(term)
    if kind is Kind.FORWARD:
        sides = [_joined([_literal(each, quotations) for each in side], " & ") for side in (body, head)]
        return _joined(sides, " => ")
    literals = [_literal(each, quotations) for each in (*map(negation, body), *head)]
    spellings = [spelling for order in permutations(literals) for spelling in _joined(order, " | ")]
    return _wrapped("bif: " if kind is Kind.BACKWARD else "", spellings, "")


def _literal(term, quotations):
    if term.name == Kind.FORWARD:
        return _wrapped("(", _clause(term, quotations), ")")
    positive, atom = signed(term)
    return _wrapped("" if positive else "~", _term(atom, quotations), "")


def _term(term, quotations):
    if isinstance(term, Variable):
        return [["`" * len(quotations), term]]
    if term.name == LOCAL:
        lifts, number = (int(arg.name) for arg in term.args)
        return [["`" * lifts, (quotations[-1 - lifts], number)]]
    if term.name == QUOTE:
        (quoted,) = term.args
        return _wrapped("quote(", _clause(quoted, (*quotations, object())), ")")
    if not term.args:
        return [[term.name]]
    return _wrapped(term.name + "(", _joined([_term(arg, quotations) for arg in term.args], ","), ")")


def _joined(parts, separator):
    return [[piece for part in pick for piece in (separator, *part)][1:] for pick in product(*parts)]


def _wrapped(before, spellings, after):
    return [[before, *spelling, after] for spelling in spellings]
