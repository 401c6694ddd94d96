"""Belief revision: contradictions, and the facts `reinstate`, `distrust`, `update` and `true`."""

from collections.abc import Iterable, Iterator

from dt_alma.logic.clauses import Clause
from dt_alma.logic.indexing import AtomIndex
from dt_alma.logic.quotation import unquoted
from dt_alma.logic.resolution import resolve
from dt_alma.logic.terms import QUOTE, Term, compound, substitute, variable
from dt_alma.reasoner.beliefs import Beliefs, Support
from dt_alma.reasoner.introspection import named_by

DIRECTIVES = {"reinstate": 2, "distrust": 1, "update": 2, "true": 1}
"""The facts that the reasoner acts on, and their arities."""
RECORDS = {"contra_event": 3, "contradicting": 3, "distrusted": 2, "handled": 2}
"""The facts that it writes itself."""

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
        clashing: set[Clause] = set()
        for requests in list(self._clashes()):
            clashing.update(requests)
            self._contradict(*requests)
        granted = [index for request, index in self.reinstatements if request not in clashing]
        for index in granted:
            self._mark_handled(beliefs.clauses[index].quoted)
        return [(beliefs.clauses[index], support) for index in granted for support in beliefs.support(index)]

    def _clashes(self) -> Iterator[tuple[Clause, Clause]]:
        """Pairs of `reinstate` facts that name a fact and its complement, in that order."""
        named = dict.fromkeys(
            (request, self.beliefs.clauses[index]) for request, index in self.reinstatements
        )
        negatives: AtomIndex[tuple[Clause, Clause]] = AtomIndex()
        for request, clause in named:
            if clause.is_fact and clause.body:
                negatives.add(False, clause.body[0], (request, clause))
        for request, clause in named:
            if clause.is_fact and clause.head:
                for rival, negative in negatives.candidates(False, clause.head[0]):
                    if resolve(clause, 0, negative, 0):
                        yield request, rival

    def _mark_handled(self, quotation: Term) -> None:
        beliefs, anything = self.beliefs, variable(0)
        for sides in ((quotation, anything), (anything, quotation)):
            for index in sorted(beliefs.mentioning(True, compound("contradicting", (*sides, anything)))):
                clause = beliefs.clauses[index]
                if beliefs.is_believed(index) and clause.is_fact and quotation in clause.head[0].args[:2]:
                    beliefs.delete(clause)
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
