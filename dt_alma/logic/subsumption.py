"""Clauses that a refutation can do without: tautologies, and those that another clause subsumes."""

from collections.abc import Iterator

from dt_alma.logic.clauses import Clause
from dt_alma.logic.discrimination import DiscriminationTree
from dt_alma.logic.indexing import AtomIndex
from dt_alma.logic.terms import Term
from dt_alma.logic.unification import Bindings, match

MAX_MATCHES = 2_000


def is_tautology(clause: Clause) -> bool:
    """Whether an atom stands on both sides."""
    return bool(clause.body) and not set(clause.head).isdisjoint(clause.body)


def subsumes(general: Clause, specific: Clause) -> bool:
    """Whether one substitution sends the literals of `general` to different literals of `specific`.

    They must be different, or a clause would subsume its own factors. The question is NP-complete,
    so after `MAX_MATCHES` tries the answer is no, which only keeps a clause that could have gone.

    >>> from dt_alma.logic.reading import read_clause
    >>> subsumes(read_clause("p(X) --> q(X)"), read_clause("p(a) and r(b) --> q(a)"))
    True
    >>> subsumes(read_clause("p(X) or p(Y)"), read_clause("p(a)"))
    False
    """
    if (
        general.size > specific.size
        or len(general.body) > len(specific.body)
        or len(general.head) > len(specific.head)
    ):
        return False
    choices = []
    for positive, patterns, atoms in ((1, general.head, specific.head), (0, general.body, specific.body)):
        for pattern in patterns:
            targets = [
                (positive, atom) for atom in atoms if atom.name == pattern.name and atom.size >= pattern.size
            ]
            if not targets:
                return False
            choices.append((pattern, targets))
    choices.sort(key=lambda choice: len(choice[1]))
    tries = 0
    partial: list[tuple[Bindings, tuple[tuple[int, Term], ...]]] = [({}, ())]
    while partial and tries < MAX_MATCHES:
        bindings, used = partial.pop()
        if len(used) == len(choices):
            return True
        pattern, targets = choices[len(used)]
        tries += len(targets)
        for target in targets:
            if target not in used and (extended := match([(pattern, target[1])], bindings)) is not None:
                partial.append((extended, (*used, target)))
    return False


class SubsumptionIndex:
    """A set of non-empty clauses that finds those more general, or more specific, than a given one."""

    def __init__(self) -> None:
        self.comparisons = 0
        """Pairs of clauses tried so far: a measure of the work done."""
        self._masks: dict[Clause, int] = {}
        self._bits: dict[object, int] = {}
        self._by_largest = {sign: DiscriminationTree[Clause]() for sign in (False, True)}
        self._units = {sign: DiscriminationTree[Clause]() for sign in (False, True)}
        self._by_each: AtomIndex[tuple[Clause, Term]] = AtomIndex()

    def add(self, clause: Clause) -> None:
        self._masks[clause] = self._mask(clause)
        positive, atom = _largest(clause)
        (self._units if clause.is_fact else self._by_largest)[positive].add(atom, clause)
        for positive, atom in _literals(clause):
            self._by_each.add(positive, atom, (clause, atom))

    def remove(self, clause: Clause) -> None:
        del self._masks[clause]
        positive, atom = _largest(clause)
        (self._units if clause.is_fact else self._by_largest)[positive].remove(atom, clause)
        for positive, atom in _literals(clause):
            self._by_each.discard(positive, atom, (clause, atom))

    def unit_covering(self, positive: bool, atom: Term) -> Clause | None:
        """A one-literal clause of which this literal is an instance."""
        return next(self._units[positive].generalisations(atom), None)

    def covers(self, clause: Clause) -> bool:
        """Whether some member subsumes `clause`."""
        literals = _literals(clause)
        if any(self.unit_covering(positive, atom) for positive, atom in literals):
            return True
        if clause.is_fact:
            return False
        missing = ~self._mask(clause)
        return any(
            self._subsumes(member, clause)
            for positive, atom in literals
            for member in self._by_largest[positive].generalisations(atom)
            if not self._masks[member] & missing
        )

    def covered_by(self, clause: Clause) -> list[Clause]:
        """The members that `clause` subsumes."""
        mask = self._mask(clause)
        members = {
            member: None
            for member, _ in self._by_each.candidates(*_largest(clause))
            if member.size >= clause.size and self._masks[member] & mask == mask
        }
        return [member for member in members if self._subsumes(clause, member)]

    def _subsumes(self, general: Clause, specific: Clause) -> bool:
        self.comparisons += 1
        return subsumes(general, specific)

    def _mask(self, clause: Clause) -> int:
        """One bit for each trait that survives substitution, so a subsumer's bits are a subset."""
        mask = 0
        for trait in _traits(clause):
            mask |= 1 << self._bits.setdefault(trait, len(self._bits) % 1024)
        return mask


def _traits(clause: Clause) -> Iterator[object]:
    for positive, atom in _literals(clause):
        yield positive, atom.name
        for place, arg in enumerate(atom.args):
            if arg.name:
                yield positive, atom.name, place, arg.name
                for inner_place, inner in enumerate(arg.args):
                    if inner.name:
                        yield positive, atom.name, place, inner_place, inner.name


def _literals(clause: Clause) -> list[tuple[bool, Term]]:
    return [(False, atom) for atom in clause.body] + [(True, atom) for atom in clause.head]


def _largest(clause: Clause) -> tuple[bool, Term]:
    return max(_literals(clause), key=lambda literal: literal[1].size - len(literal[1].variables))
