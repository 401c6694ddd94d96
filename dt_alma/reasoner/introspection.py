"""Finding the clauses that a quotation speaks of."""

from collections.abc import Callable, Iterator
from itertools import permutations, product

from dt_alma.logic.clauses import Clause
from dt_alma.logic.kinds import Kind, clause_parts, clause_term
from dt_alma.logic.quotation import tidied, unquoted
from dt_alma.logic.terms import QUOTE, Term
from dt_alma.logic.unification import Bindings, unify
from dt_alma.reasoner.beliefs import Beliefs

_MOST_LITERALS_REORDERED = 6


def quoted_clause(term: Term) -> Term | None:
    """The one clause that `term` quotes, as a term with ordinary variables; None for anything else."""
    return unquoted(term)[0] if term.name == QUOTE and len(term.args) == 1 else None


def named_by(
    quotation: Term, beliefs: Beliefs, among: Callable[[int], bool]
) -> Iterator[tuple[int, Bindings]]:
    """The indexes, newest first, whose clause the quotation spells, but for its backquoted variables."""
    quotation = tidied(quotation)
    inner = quoted_clause(quotation)
    if inner is None:
        return
    if not quotation.variables:
        for index in filter(among, beliefs.indexes_of(Clause.from_term(inner))):
            yield index, {}
        return
    for index in filter(among, resembling(inner, beliefs)):
        bindings = unify(quotation, beliefs.clauses[index].quoted)
        if bindings is not None:
            yield index, bindings


def resembling(query: Term, beliefs: Beliefs) -> Iterator[int]:
    """Newest first, the index of every clause that could unify with the clause term `query`."""
    kind, body, head = clause_parts(query)
    for index in beliefs.mentioning(not body, (body + head)[0]):
        clause = beliefs.clauses[index]
        if (clause.kind, len(clause.body), len(clause.head)) == (kind, len(body), len(head)):
            yield index


def alignments(query: Term, clause: Clause) -> Iterator[Term]:
    """A clause `resembling` the query, renamed apart, in each order of literals that could fit it."""
    kind, body, head = clause_parts(query)
    own_body, own_head = clause.apart
    if kind is Kind.FORWARD or len(body) + len(head) > _MOST_LITERALS_REORDERED:
        yield clause_term(kind, own_body, own_head)
    elif sorted(atom.name for atom in body + head) == sorted(atom.name for atom in own_body + own_head):
        for sides in product(permutations(own_body), permutations(own_head)):
            yield clause_term(kind, *sides)
