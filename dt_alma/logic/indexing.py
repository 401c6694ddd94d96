"""Finds the atoms that might unify with a query without trying them all.

Atoms are grouped by sign, predicate and arity. Once a group is large it is also split by the symbol
at whichever places queries have asked about, which is what makes a join cost only its results.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from typing import Generic, TypeVar

from dt_alma.logic.terms import Term, Variable

Item = TypeVar("Item", bound=Hashable)

_SMALL_GROUP = 16
_PLACES_TRIED = 24

_Path = tuple[int, ...]
_Symbol = tuple[str, int] | None
"""None stands for a variable, which matches every symbol."""
_Key = tuple[bool, str, int]


class AtomIndex(Generic[Item]):
    """Items filed under a signed atom, returned in the order they were added."""

    def __init__(self) -> None:
        self._groups: dict[_Key, dict[Item, Term]] = {}
        self._splits: dict[_Key, _Splits[Item]] = {}

    def copy(self) -> AtomIndex[Item]:
        twin: AtomIndex[Item] = AtomIndex()
        twin._groups = {key: group.copy() for key, group in self._groups.items()}
        return twin

    def add(self, positive: bool, atom: Term, item: Item) -> None:
        key = (positive, atom.name, len(atom.args))
        self._groups.setdefault(key, {})[item] = atom
        if key in self._splits:
            self._splits[key].add(atom, item)

    def discard(self, positive: bool, atom: Term, item: Item) -> bool:
        """Remove an item if it is there, and say whether it was."""
        key = (positive, atom.name, len(atom.args))
        was_there = self._groups.get(key, {}).pop(item, None) is not None
        if was_there and key in self._splits:
            self._splits[key].remove(atom, item)
        return was_there

    def same_predicate(self, positive: bool, atom: Term) -> Iterable[Item]:
        """ALMA's cheap match: the arguments are not looked at."""
        return self._groups.get((positive, atom.name, len(atom.args)), ())

    def candidates(self, positive: bool, atom: Term) -> Iterable[Item]:
        """Every item whose atom unifies with `atom`, and perhaps some more."""
        key = (positive, atom.name, len(atom.args))
        group = self._groups.get(key, {})
        if len(group) <= _SMALL_GROUP:
            return group
        if key not in self._splits:
            self._splits[key] = _Splits(group)
        return self._splits[key].narrowest(atom)


class _Splits(Generic[Item]):
    def __init__(self, group: dict[Item, Term]) -> None:
        self._group = group
        self._serials = {item: serial for serial, item in enumerate(group)}
        self._next_serial = len(group)
        self._by_path: dict[_Path, dict[_Symbol, dict[Item, None]]] = {}

    def add(self, atom: Term, item: Item) -> None:
        self._serials[item] = self._next_serial
        self._next_serial += 1
        for path, split in self._by_path.items():
            split.setdefault(_symbol_at(atom, path), {})[item] = None

    def remove(self, atom: Term, item: Item) -> None:
        del self._serials[item]
        for path, split in self._by_path.items():
            del split[_symbol_at(atom, path)][item]

    def narrowest(self, query: Term) -> Iterable[Item]:
        best: tuple[Iterable[Item], Iterable[Item]] = (self._group, ())
        fewest = len(self._group)
        places: list[tuple[_Path, Term]] = [((place,), arg) for place, arg in enumerate(query.args)]
        for path, term in places:
            if fewest <= 2:
                break
            if isinstance(term, Variable):
                continue
            split = self._split(path)
            same, open_ended = split.get((term.name, len(term.args)), {}), split.get(None, {})
            if len(same) + len(open_ended) < fewest:
                best, fewest = (same, open_ended), len(same) + len(open_ended)
            if len(places) < _PLACES_TRIED:
                places += [((*path, place), arg) for place, arg in enumerate(term.args)]
        return sorted([*best[0], *best[1]], key=self._serials.__getitem__) if best[1] else best[0]

    def _split(self, path: _Path) -> dict[_Symbol, dict[Item, None]]:
        if path not in self._by_path:
            split = self._by_path[path] = {}
            for item, atom in self._group.items():
                split.setdefault(_symbol_at(atom, path), {})[item] = None
        return self._by_path[path]


def _symbol_at(term: Term, path: _Path) -> _Symbol:
    for place in path:
        if isinstance(term, Variable):
            return None
        if place >= len(term.args):
            return "", -1  # The atom has no such place, so no query that has one can unify with it.
        term = term.args[place]
    return None if isinstance(term, Variable) else (term.name, len(term.args))
