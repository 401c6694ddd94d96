"""A knowledge base in the making."""

import re
from collections.abc import Sequence
from itertools import count
from random import Random
from typing import NamedTuple

GOLD = "gold"
DROSS = ("clay", "sand", "salt")


class Sentence(NamedTuple):
    head: str
    body: tuple[str, ...] = ()

    @property
    def copies_a_term(self) -> bool:
        variables = re.findall(r"\b[A-Z]\b", self.head)
        return len(variables) > len(set(variables))

    def text(self, arrow: str) -> str:
        """
        >>> Sentence("r", ("p", "q")).text("fif")
        'fif(and(p, q), r)'
        """
        if not self.body:
            return self.head
        premises = self.body[-1]
        for premise in reversed(self.body[:-1]):
            premises = f"and({premise}, {premises})"
        return f"{arrow}({premises}, {self.head})"


class Draft:
    def __init__(self, rng: Random) -> None:
        self.rng = rng
        self.sentences: list[Sentence] = []
        self.things: list[str] = []
        """Constants that a reward may put a price on."""
        self.late: list[Sentence] = []
        """Those of the sentences that are to be observed during the episode."""
        self._numbers = count()

    def name(self, stem: str) -> str:
        """One that nothing else has."""
        return f"{stem}{next(self._numbers)}"

    def add(self, head: str, *body: str) -> None:
        self.sentences.append(Sentence(head, body))

    def chance(self, probability: float) -> bool:
        return self.rng.random() < probability

    def weighted(self, *weights: float) -> int:
        """0, 1, 2... each in proportion to its weight."""
        return self.rng.choices(range(len(weights)), weights)[0]

    def wrapped(self, term: str, layers: int, richness: float) -> str:
        """Each layer is gold with probability `richness`."""
        for _ in range(layers):
            term = f"{GOLD if self.chance(richness) else self.rng.choice(DROSS)}({term})"
        return term

    def treasure(self, worth: int) -> str:
        return self.wrapped(self.name("c"), worth, 1)

    def lock(self, fact: str) -> None:
        """Put a fact behind a chain, behind two, or behind a counter that must first be run up."""
        kind = self.weighted(4, 1, 1)
        if kind == 0:
            self.chain_to(fact, self.rng.randint(1, 5))
        elif kind == 1:
            self.chain_to(key := self.name("p"), self.rng.randint(1, 2))
            self.chain_to(fact, self.rng.randint(1, 3), key)
        else:
            counter, needed = self.name("p"), self.rng.randint(1, 4)
            self.add(f"{counter}(nil)")
            self.add(f"{counter}(up(N))", f"{counter}(N)")
            self.add(fact, f"{counter}({'up(' * needed}{self.rng.choice(('N', 'nil'))}{')' * needed})")

    def chain_to(self, head: str, length: int, *others: str) -> None:
        """Rules that earn nothing, and after so many steps conclude `head` if the `others` hold too."""
        predicate = self.name("has") if self.chance(0.6) else None
        links = [atom(predicate, [self.name("c")]) if predicate else self.name("p") for _ in range(length)]
        self.add(links[0])
        for place, link in enumerate(links[1:]):
            second = [links[self.rng.randrange(place)]] if place and self.chance(0.12) else []
            self.add(link, links[place], *second)
        self.add(head, links[-1], *others)
        for _ in range(self.weighted(4, 2, 1)):
            link = self.rng.choice(links)
            for _ in range(self.rng.randint(1, 3)):
                dead_end = atom(predicate, [self.name("c")]) if predicate else self.name("p")
                self.add(dead_end, link)
                link = dead_end


def atom(name: str, args: Sequence[str]) -> str:
    return f"{name}({', '.join(args)})" if args else name
