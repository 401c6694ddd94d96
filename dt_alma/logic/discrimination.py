"""A perfect discrimination tree: finds the stored terms of which a query is an instance."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterator
from typing import Any, Generic, TypeVar

from dt_alma.logic.terms import Term, Variable

Item = TypeVar("Item", bound=Hashable)


class _Node:
    __slots__ = ("by_symbol", "by_variable", "items")

    def __init__(self) -> None:
        self.by_symbol: dict[tuple[str, int], _Node] = defaultdict(_Node)
        self.by_variable: dict[int, _Node] = defaultdict(_Node)
        self.items: dict[Any, None] = {}


class DiscriminationTree(Generic[Item]):
    """Terms are spelt out in prefix order and share the path for as long as they agree.

    >>> from dt_alma.logic.reading import read_clause
    >>> tree = DiscriminationTree()
    >>> for text in ("p(X, X)", "p(X, b)", "p(a, Y)"):
    ...     tree.add(read_clause(text).literal, text)
    >>> sorted(tree.generalisations(read_clause("p(a, a)").literal))
    ['p(X, X)', 'p(a, Y)']
    """

    def __init__(self) -> None:
        self._root = _Node()

    def add(self, term: Term, item: Item) -> None:
        self._leaf(term).items[item] = None

    def remove(self, term: Term, item: Item) -> None:
        del self._leaf(term).items[item]

    def generalisations(self, query: Term) -> Iterator[Item]:
        # The subterms still to match are a linked list, so that branches share it without copying.
        branches: list[tuple[_Node, Any, tuple[Term, ...]]] = [(self._root, (query, None), ())]
        while branches:
            node, unmatched, values = branches.pop()
            if unmatched is None:
                yield from node.items
                continue
            term, rest = unmatched
            for number, child in node.by_variable.items():
                if number == len(values):
                    branches.append((child, rest, (*values, term)))
                elif values[number] is term:
                    branches.append((child, rest, values))
            if same := node.by_symbol.get((term.name, len(term.args))):
                for arg in reversed(term.args):
                    rest = (arg, rest)
                branches.append((same, rest, values))

    def _leaf(self, root: Term) -> _Node:
        node, pending = self._root, [root]
        numbers: dict[Term, int] = {}
        while pending:
            term = pending.pop()
            if isinstance(term, Variable):
                node = node.by_variable[numbers.setdefault(term, len(numbers))]
            else:
                node = node.by_symbol[term.name, len(term.args)]
                pending += reversed(term.args)
        return node
