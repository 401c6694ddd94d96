"""Clauses together with where they came from."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from dt_alma.logic.clauses import Clause

Rule = Literal["input", "resolution", "factoring"]


@dataclass(eq=False, slots=True, repr=False)
class Step:
    clause: Clause
    rule: Rule
    parents: tuple[Step, ...]
    age: int
    """How many clauses the search held before this one, so parents are always older."""
    places: tuple[int, ...] = ()
    """Of a resolution: where the literals stand in the first parent's head and the second's body."""

    def derivation(self) -> list[Step]:
        """This step and all that it rests on, oldest first."""
        found, pending = {self}, [self]
        while pending:
            unseen = set(pending.pop().parents) - found
            found |= unseen
            pending += unseen
        return sorted(found, key=lambda step: step.age)

    def __repr__(self) -> str:
        return f"<{self.age}: {self.clause} by {self.rule}>"
