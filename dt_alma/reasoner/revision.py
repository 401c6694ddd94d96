"""Belief revision: contradictions, and the facts `reinstate`, `distrust`, `update` and `true`."""

from collections.abc import Iterable
from itertools import product

from dt_alma.logic.clauses import Clause
from dt_alma.logic.quotation import unquoted
from dt_alma.logic.resolution import resolve
from dt_alma.logic.terms import QUOTE, Term, compound, substitute
from dt_alma.reasoner.beliefs import Beliefs, Support
from dt_alma.reasoner.introspection import named_by

DIRECTIVES = {"reinstate": 2, "distrust": 1, "update": 2, "true": 1}

Delayed = list[tuple[Clause, Support]]


def is_directive(clause: Clause) -> bool:
    """Whether the reasoner acts on this clause when it enters."""
    if not (clause.is_fact and clause.head and clause.head[0].quotes):
        return False
    atom = clause.head[0]
    return DIRECTIVES.get(atom.name) == len(atom.args) and atom.args[0].name == QUOTE


def revise(beliefs: Beliefs, time: int, contradictions: Iterable[tuple[Clause, ...]]) -> Delayed:
    """Act on the directives just added and on the contradictions found. Returns what enters next step."""
    return _Revision(beliefs, time).run(contradictions)


class _Revision:
    def __init__(self, beliefs: Beliefs, time: int) -> None:
        self.beliefs, self.time = beliefs, time
        self.fallen: list[int] = []
        self.reinstatements: list[tuple[Clause, int]] = []
        """Each `reinstate` fact, with the index of a clause that it names."""
        self.truths: list[Clause] = []

    def run(self, contradictions: Iterable[tuple[Clause, ...]]) -> Delayed:
        beliefs = self.beliefs
        for fact in filter(is_directive, beliefs.recently_added()):
            self._obey(fact)
        delayed = self._reinstate()
        for positive, negative in contradictions:
            self._contradict(positive, negative)
        for index in beliefs.unsupported_descendants(self.fallen):
            self._distrust(beliefs.clauses[index])
        for fact in filter(beliefs.believed.__contains__, self.truths):
            parent = (beliefs.believed[fact],)
            delayed += [(Clause.from_term(term), parent) for term in unquoted(fact.head[0].args[0])]
        return delayed

    def _obey(self, fact: Clause) -> None:
        beliefs = self.beliefs
        name, (subject, *others) = fact.head[0].name, fact.head[0].args
        if name == "true":
            self.truths.append(fact)
        elif name == "reinstate":
            for index, _ in named_by(subject, beliefs, beliefs.distrusted.__contains__):
                if others[0] is compound(str(beliefs.distrusted[index])):
                    self.reinstatements.append((fact, index))
        elif name == "distrust" or others[0].name == QUOTE:
            for index, bindings in list(named_by(subject, beliefs, beliefs.is_believed)):
                self._distrust(beliefs.clauses[index])
                for replacement in substitute(others, bindings):
                    # No parents: the `update` fact often descends from the clause it has just felled.
                    for term in unquoted(replacement):
                        beliefs.add(Clause.from_term(term), self.time, ())

    def _reinstate(self) -> Delayed:
        beliefs = self.beliefs
        facts = [(request, beliefs.clauses[index]) for request, index in self.reinstatements]
        positives = [(request, clause) for request, clause in facts if clause.is_fact and clause.head]
        negatives = [(request, clause) for request, clause in facts if clause.is_fact and clause.body]
        clashing: set[Clause] = set()
        for (for_positive, positive), (for_negative, negative) in product(positives, negatives):
            if resolve(positive, 0, negative, 0):
                clashing |= {for_positive, for_negative}
                self._contradict(for_positive, for_negative)
        granted = [index for request, index in self.reinstatements if request not in clashing]
        self._mark_handled({beliefs.clauses[index].quoted for index in granted})
        return [(beliefs.clauses[index], support) for index in granted for support in beliefs.support(index)]

    def _mark_handled(self, quotations: set[Term]) -> None:
        for clause in list(self.beliefs.believed) if quotations else ():
            atom = clause.head[0] if clause.is_fact and clause.head else None
            if (
                atom
                and atom.name == "contradicting"
                and len(atom.args) == 3
                and quotations & set(atom.args[:2])
            ):
                self.beliefs.delete(clause)
                self._record("handled", clause)

    def _contradict(self, positive: Clause, negative: Clause) -> None:
        self._record("contra_event", positive, negative)
        self._record("contradicting", positive, negative)
        self._distrust(positive)
        self._distrust(negative)

    def _distrust(self, clause: Clause) -> None:
        if clause in self.beliefs.believed:
            self.fallen.append(self.beliefs.distrust(clause, self.time))
            self._record("distrusted", clause)

    def _record(self, predicate: str, *clauses: Clause) -> None:
        arguments = (*(clause.quoted for clause in clauses), compound(str(self.time)))
        self.beliefs.add(Clause.fact(compound(predicate, arguments)), self.time)
