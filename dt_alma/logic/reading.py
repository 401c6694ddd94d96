"""Printed clauses read back, in either notation: `p(X) /\\ q(X) --> r(X)` or `p(X) and q(X) --> r(X)`."""

from dt_alma.logic.clauses import Clause
from dt_alma.logic.kinds import Kind, clause_term
from dt_alma.logic.quotation import quotation
from dt_alma.logic.terms import ANSWER, NOT, QUOTE, Term, compound, negation, signed
from dt_alma.logic.tokens import END, Tokens

_AND = ("/\\", "and")
_OR = ("\\/", "or")
# ALMA's prompt draws the ordinary arrow one dash longer than the papers do.
_ARROWS = {kind.value: kind for kind in Kind} | {"--->": Kind.ORDINARY}


def read_clause(text: str, source: str = "<text>") -> Clause:
    """The inverse of `str(clause)` and of `clause.text`.

    >>> read_clause("q(B) and p(B) --> r(B)") is read_clause("p(X) /\\\\ q(X) --> r(X)")
    True
    """
    tokens = Tokens(text, source)
    term = clause_term(Kind.ORDINARY, (), ()) if tokens.take("[]") else _clause(tokens)
    tokens.expect(END)
    return Clause.from_term(term)


def _clause(tokens: Tokens) -> Term:
    left = [] if tokens.take("T") else [_literal(tokens)]
    if tokens.current not in (*_AND, *_ARROWS):
        while tokens.take(*_OR):
            left.append(_literal(tokens))
        return _disjunction(Kind.ORDINARY, left)
    while tokens.take(*_AND):
        left.append(_literal(tokens))
    if tokens.current not in _ARROWS:
        raise tokens.unexpected("an arrow")
    kind = _ARROWS[tokens.advance()]
    if kind is Kind.FORWARD:
        return clause_term(kind, left, _conclusions(tokens))
    right = [] if tokens.take("F") else _literals(tokens, _OR)
    return _disjunction(kind, [*map(negation, left), *right])


def _disjunction(kind: Kind, literals: list[Term]) -> Term:
    atoms = list(map(signed, literals))
    body = [atom for positive, atom in atoms if not positive]
    return clause_term(kind, body, [atom for positive, atom in atoms if positive])


def _conclusions(tokens: Tokens) -> list[Term]:
    conclusions: list[Term] = []
    outer_rules: list[tuple[list[Term], list[Term]]] = []
    while True:
        if tokens.take("("):
            outer_rules.append((_literals(tokens, _AND), conclusions))
            tokens.expect(Kind.FORWARD)
            conclusions = []
            continue
        conclusions.append(_literal(tokens))
        while outer_rules and tokens.take(")"):
            premises, siblings = outer_rules.pop()
            conclusions = [*siblings, clause_term(Kind.FORWARD, premises, conclusions)]
        if not tokens.take(*_AND):
            if outer_rules:
                raise tokens.unexpected("`)`")
            return conclusions


def _literals(tokens: Tokens, separators: tuple[str, ...]) -> list[Term]:
    literals = [_literal(tokens)]
    while tokens.take(*separators):
        literals.append(_literal(tokens))
    return literals


def _literal(tokens: Tokens) -> Term:
    is_answer, negated = tokens.take(ANSWER), tokens.take(NOT)
    if not tokens.at_name:
        raise tokens.unexpected("a predicate")
    literal = read_term(tokens)
    if literal.name == "not" and len(literal.args) == 1:
        literal = negation(literal.args[0])
    literal = negation(literal) if negated else literal
    return compound(ANSWER, (literal,)) if is_answer else literal


def read_term(tokens: Tokens) -> Term:
    calls: list[tuple[str, list[Term]]] = []
    while True:
        term: Term
        if tokens.at_name:
            name = tokens.advance()
            if tokens.take("("):
                calls.append((name, []))
                continue
            term = compound(name)
        elif tokens.at_variable:
            term = tokens.take_variable()
        elif tokens.take(QUOTE):
            term = _quotation(tokens)
        else:
            raise tokens.unexpected("a term")
        while calls and tokens.take(")"):
            name, args = calls.pop()
            term = compound(name, (*args, term))
        if not calls:
            return term
        tokens.expect(",")
        calls[-1][1].append(term)


def _quotation(tokens: Tokens) -> Term:
    # This recursion is bounded: `open_scope` limits how deep quotations nest.
    tokens.open_scope()
    clauses = [_clause(tokens)]
    while tokens.take("&"):
        clauses.append(_clause(tokens))
    tokens.expect(QUOTE)
    return quotation(clauses, tokens.close_scope())
