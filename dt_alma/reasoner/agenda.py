"""The 2021 paper's buffer and priority queue of potential inferences."""

from __future__ import annotations

from collections.abc import Iterable, Set
from heapq import heapify, heappop, heappush
from math import inf

from dt_alma.logic.clauses import Clause
from dt_alma.reasoner.inference import Inference


class Agenda:
    """Inferences wait in the buffer until they are given a priority below θ. Lower priorities run first."""

    __slots__ = ("_admitted", "_buffer", "_buffer_is_stale", "_queue", "pending")

    def __init__(self) -> None:
        self.pending: dict[Inference, None] = {}
        """Every inference not yet tried, in order of creation."""
        # Both of these may still hold inferences that have been tried; readers skip them.
        self._buffer: list[Inference] = []
        self._queue: list[tuple[float, int, Inference]] = []
        self._buffer_is_stale = False
        self._admitted = 0

    def copy(self) -> Agenda:
        twin = Agenda()
        twin.pending, twin._buffer, twin._queue = self.pending.copy(), self._buffer[:], self._queue[:]
        twin._admitted, twin._buffer_is_stale = self._admitted, self._buffer_is_stale
        return twin

    def extend(self, inferences: list[Inference]) -> None:
        pending = self.pending
        for inference in inferences:
            pending[inference] = None
        self._buffer += inferences

    def mark_tried(self, inferences: list[Inference]) -> None:
        for inference in inferences:
            self.pending.pop(inference, None)
        self._buffer_is_stale = bool(self._buffer)

    def buffered(self) -> list[Inference]:
        """The pending inferences that have no priority yet, in order of creation."""
        if self._buffer_is_stale:
            self._buffer, self._buffer_is_stale = list(filter(self.pending.__contains__, self._buffer)), False
        return self._buffer

    def admit(self, priorities: Iterable[float], threshold: float = inf) -> None:
        """Score what `buffered()` last listed. Those strictly below θ are queued, at that priority."""
        refused, queue, serial = [], self._queue, self._admitted
        for inference, priority in zip(self._buffer, priorities, strict=True):
            if priority < threshold:
                serial += 1
                heappush(queue, (priority, serial, inference))
            else:
                refused.append(inference)
        self._buffer, self._admitted = refused, serial

    def forget_refused(self) -> None:
        """Give up what `admit` just refused. For a policy that would refuse it again at every later step."""
        for inference in self._buffer:
            del self.pending[inference]
        self._buffer = []

    def pop_best(self, width: float = 1) -> list[Inference]:
        """Every queued inference of priority 0, and the T best of the rest. Ties go to the first admitted."""
        best = []
        queue = self._queue
        while queue and (width > 0 or queue[0][0] == 0):
            priority, _, inference = heappop(queue)
            if inference in self.pending:
                best.append(inference)
                width -= priority != 0
        return best

    def queue_size(self) -> int:
        """How many inferences are admitted and not yet tried."""
        return len(self.pending) - len(self.buffered())

    def drop(self, clauses: Set[Clause]) -> None:
        """Forget the inferences that would use any of `clauses`."""
        self.pending = {each: None for each in self.pending if clauses.isdisjoint(each.premises)}
        self._buffer = [each for each in self._buffer if each in self.pending]
        self._queue = [entry for entry in self._queue if entry[2] in self.pending]
        heapify(self._queue)
