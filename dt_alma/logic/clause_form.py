"""From a sentence, read as a term, to its clauses. No new symbols are introduced."""

from collections.abc import Iterator
from itertools import product
from math import prod

from dt_alma.logic.kinds import Kind, clause_term
from dt_alma.logic.lists import is_list
from dt_alma.logic.numbers import is_signed_or_decimal
from dt_alma.logic.ordering import Sides
from dt_alma.logic.terms import LOCAL, QUOTE, Term, Variable, bottom_up, negation
from dt_alma.support.errors import DtAlmaError

MAX_CLAUSES = 20_000
MAX_LITERALS = 1_000_000

CONNECTIVES = {"not": 1, "and": 2, "or": 2, "if": 2, "bif": 2, "fif": 2}

_Claim = tuple[Term, bool]
"""A subformula, taken as true or as false."""
_Outline = dict[_Claim, tuple[bool, list[_Claim]]]
"""For each claim, after those of its parts: whether all parts hold or only some, and the parts."""


class MisusedTerm(DtAlmaError):
    """A sentence that is no formula. The reader turns `term` into a line and column."""

    def __init__(self, term: Term, cause: str) -> None:
        super().__init__(cause)
        self.term = term


def clause_terms(sentence: Term) -> list[Term]:
    """The clauses of a sentence, each spelt by `clause_term`."""
    if sentence.name == "fif":
        return [_forward_rule(sentence)]
    kind = Kind.BACKWARD if sentence.name == "bif" else Kind.ORDINARY
    if sentence.name not in CONNECTIVES:
        return [clause_term(kind, (), (require_atom(sentence),))]
    outline = _outline(sentence)
    _require_small(sentence, outline)
    return [clause_term(kind, body, head) for body, head in _distribute(outline)[sentence, True]]


def _outline(sentence: Term) -> _Outline:
    outline: _Outline = {}
    path = [(sentence, True)]
    while path:
        formula, truth = claim = path.pop()
        if claim in outline:
            continue
        if formula.name in ("fif", "bif") and formula is not sentence:
            raise MisusedTerm(formula, f"`{formula.name}` must be a whole sentence, not part of a formula")
        all_hold, parts = _flattened(formula, truth) if formula.name in CONNECTIVES else (True, [])
        if waiting := [part for part in parts if part not in outline]:
            path += [claim, *reversed(waiting)]
        else:
            outline[claim] = all_hold, parts
    return outline


def _require_small(sentence: Term, outline: _Outline) -> None:
    """Count the clauses and literals before making any, so that an explosion is refused at once."""
    clauses: dict[_Claim, int] = {}
    literals: dict[_Claim, int] = {}
    for claim, (all_hold, parts) in outline.items():
        if all_hold:
            clauses[claim] = sum(clauses[part] for part in parts) or 1
            literals[claim] = sum(literals[part] for part in parts) or 1
        else:
            clauses[claim] = count = min(prod(clauses[part] for part in parts), MAX_CLAUSES + 1)
            literals[claim] = sum(literals[part] * count // clauses[part] for part in parts)
        if clauses[claim] > MAX_CLAUSES or literals[claim] > MAX_LITERALS:
            raise MisusedTerm(
                sentence,
                f"the clause form of this sentence has over {MAX_CLAUSES:,} clauses or {MAX_LITERALS:,} "
                "literals; give its parts names of their own and define those separately",
            )


def _distribute(outline: _Outline) -> dict[_Claim, list[Sides]]:
    """`(a and b) or c` is `(a or c) and (b or c)`: one clause for each way to pick."""
    clauses: dict[_Claim, list[Sides]] = {}
    for claim, (all_hold, parts) in outline.items():
        formula, truth = claim
        if not parts:
            atom = (require_atom(formula),)
            clauses[claim] = [((), atom) if truth else (atom, ())]
        elif all_hold:
            clauses[claim] = [clause for part in parts for clause in clauses[part]]
        else:
            clauses[claim] = list(map(_merged, product(*(clauses[part] for part in parts))))
    return clauses


def _merged(clauses: tuple[Sides, ...]) -> Sides:
    body = tuple(atom for body, _ in clauses for atom in body)
    return body, tuple(atom for _, head in clauses for atom in head)


def _flattened(root: Term, root_truth: bool) -> tuple[bool, list[_Claim]]:
    """Whether the formula is a conjunction, and its parts. A long chain is opened in one go."""
    all_hold = _opened(root, root_truth)[0]
    parts = []
    pending = _opened(root, root_truth)[1][::-1]
    while pending:
        formula, truth = pending.pop()
        if formula.name in ("not", "and", "or", "if"):
            same_kind, inner = _opened(formula, truth)
            if formula.name == "not" or same_kind == all_hold:
                pending += reversed(inner)
                continue
        parts.append((formula, truth))
    return all_hold, parts


def _opened(formula: Term, truth: bool) -> tuple[bool, list[_Claim]]:
    args = _operands(formula)
    if formula.name == "not":
        return True, [(args[0], not truth)]
    if formula.name in ("if", "bif"):
        return not truth, [(args[0], not truth), (args[1], truth)]
    return (formula.name == "and") == truth, [(arg, truth) for arg in args]


def _forward_rule(sentence: Term) -> Term:
    rules: dict[Term, Term] = {}
    for term in bottom_up(sentence, enter=lambda term: term.name in ("fif", "and")):
        if term.name == "fif":
            premises, conclusions = _operands(term)
            body = [_literal(premise, "premises of `fif` are literals") for premise in _conjuncts(premises)]
            head = [
                rules.get(each) or _literal(each, "conclusions of `fif` are literals or `fif` rules")
                for each in _conjuncts(conclusions)
            ]
            rules[term] = clause_term(Kind.FORWARD, body, head)
    return rules[sentence]


def require_conclusion(formula: Term) -> None:
    """What the papers' `conclusion(...)` wraps must be one literal."""
    _literal(formula, "`conclusion` holds one literal; without it, conclusions can be")


def _conjuncts(formula: Term) -> Iterator[Term]:
    pending = [formula]
    while pending:
        term = pending.pop()
        if term.name == "and":
            pending += reversed(_operands(term))
        else:
            yield term


def _literal(term: Term, rule: str) -> Term:
    atom = _operands(term)[0] if term.name == "not" else term
    if atom.name in CONNECTIVES:
        raise MisusedTerm(atom, f"`{atom.name}` cannot stand here: {rule} joined by `and`")
    return require_atom(atom) if atom is term else negation(require_atom(atom))


def _operands(formula: Term) -> tuple[Term, ...]:
    wanted = CONNECTIVES[formula.name]
    if len(formula.args) != wanted:
        hint = f"; nest them, as in {formula.name}(a, {formula.name}(b, c))" * (
            formula.name in ("and", "or") and len(formula.args) > 2
        )
        count = "one argument" if wanted == 1 else "two arguments"
        raise MisusedTerm(formula, f"`{formula.name}` takes {count}, not {len(formula.args)}{hint}")
    return formula.args


def can_be_atom(term: Term) -> bool:
    """A whole number can: `42.` is a sentence."""
    return term.name[:1].isalpha() or not (
        isinstance(term, Variable)
        or term.name in (QUOTE, LOCAL)
        or is_list(term)
        or is_signed_or_decimal(term.name)
    )


def require_atom(term: Term) -> Term:
    if can_be_atom(term):
        return term
    if isinstance(term, Variable):
        raise MisusedTerm(term, "a variable cannot stand for a formula; predicates start in lower case")
    what = "a quotation" if term.name == QUOTE else "a list" if is_list(term) else "this number"
    raise MisusedTerm(term, f"{what} is a term, not a formula; use it as an argument")
