"""A bounded view of a proof search: the goal, and the options that a rule of thumb likes best."""

from collections.abc import Sequence
from heapq import heappop, heappush
from itertools import islice
from typing import Any, NamedTuple, Protocol

import numpy as np

from dt_alma.logic.clauses import Clause
from dt_alma.logic.terms import negation
from dt_alma.proving.refutation import Refutation
from dt_alma.proving.search import ProofSearch
from dt_alma.proving.tabling import TabledSearch
from dt_alma.proving.viewing.given import GivenClauseReader
from dt_alma.proving.viewing.tabled import TabledReader
from dt_alma.tasks.episode import Option
from dt_alma.tasks.rewards import Goal, Reward
from dt_alma.tasks.viewing import columns
from dt_alma.tasks.viewing.appraising import Appraiser
from dt_alma.tasks.viewing.columns import Role
from dt_alma.tasks.viewing.describing import Describer
from dt_alma.tasks.viewing.view import View

_BEST_SHOWN, _NEWEST_SHOWN = 12, 4
_STEPS_LEFT = 40
"""A proof has no horizon, so it is shown a long one."""


class _Reader(Protocol):
    most_ranked: int

    def catch_up(self, search: Any) -> None: ...
    def shown(self, option: Any) -> tuple[Clause, int]: ...
    def priority(self, option: Any) -> float: ...
    def numbers(self, option: Any, shortlist: Sequence[Any]) -> list[float]: ...


class _Entry(NamedTuple):
    priority: float
    age: int
    """Lower for a later arrival."""
    option: Option


class SearchViewer:
    def __init__(self, search: Refutation) -> None:
        assert isinstance(search, TabledSearch | ProofSearch)
        self._reader: _Reader = (
            TabledReader(search) if isinstance(search, TabledSearch) else GivenClauseReader(search)
        )
        self._goal = _goal_of(search.denials)
        reward = Goal(self._goal.literal) if self._goal.is_fact else Reward()
        self._describe = Describer(Appraiser(reward, (), ()))
        self._seen = 0
        self._unranked: list[Option] = []
        self._heap: list[_Entry] = []

    def best(self, search: Refutation, count: int) -> list[Option]:
        """By the reader's priority, and the newest among equals."""
        self._rank_newcomers(search)
        heap, pending, taken = self._heap, search.agenda.pending, list[_Entry]()
        while heap and len(taken) < count:
            if (entry := heappop(heap)).option in pending:
                if (priority := self._reader.priority(entry.option)) > entry.priority:
                    heappush(heap, entry._replace(priority=priority))
                else:
                    taken.append(entry)
        for entry in taken:
            heappush(heap, entry)
        return [entry.option for entry in taken]

    def view(self, search: Refutation) -> View:
        reader, best = self._reader, self.best(search, _BEST_SHOWN)
        newest = list(islice(reversed(search.agenda.pending), _NEWEST_SHOWN))
        priorities = {each: reader.priority(each) for each in best + newest}
        options = sorted(priorities, key=priorities.__getitem__)
        tokens = np.zeros((len(options) + 1, columns.COLUMNS), np.float32)
        for row, option in zip(tokens, options, strict=False):
            self._fill(row, Role.CANDIDATE, *reader.shown(option))
            behind = priorities[option] - priorities[options[0]]
            numbers = [behind, option is newest[0], *reader.numbers(option, options)]
            row[columns.SEARCH][: len(numbers)] = numbers
        self._fill(tokens[-1], Role.GOAL, self._goal, 0)
        situation = np.zeros(columns.STEPS_TO_GO + 1, np.float32)
        situation[[columns.AIMS_AT_BEST, columns.UNIT, columns.HAS_GOAL]] = 1
        situation[[columns.STEP, columns.STEPS_LEFT]] = len(search.moves), _STEPS_LEFT
        situation[columns.STEPS_TO_GO] = search.steps_to_go
        return View(tokens, situation, list(options))

    def _rank_newcomers(self, search: Refutation) -> None:
        agenda, reader, ranked = search.agenda, self._reader, 0
        reader.catch_up(search)
        self._unranked += agenda.since(self._seen)
        self._seen = agenda.offered
        while self._unranked and ranked < reader.most_ranked:
            if (option := self._unranked.pop()) in agenda.pending:
                heappush(self._heap, _Entry(reader.priority(option), -agenda.pending[option], option))
                ranked += 1

    def _fill(self, row: np.ndarray, role: Role, clause: Clause, born: int) -> None:
        numbers = np.frombuffer(self._describe(clause).numbers, np.float32)
        row[columns.ROLE], row[columns.BORN] = role, born
        row[columns.ID : columns.ID + len(numbers)] = numbers


def search_viewer(search: Refutation) -> SearchViewer:
    if SearchViewer not in search.notes:
        search.notes[SearchViewer] = SearchViewer(search)
    viewer: SearchViewer = search.notes[SearchViewer]
    return viewer


def _goal_of(denials: Sequence[Clause]) -> Clause:
    """The first literal that is denied, as a fact."""
    literals = [literal for each in denials for literal in (*each.body, *map(negation, each.head))]
    return Clause.fact(literals[0]) if literals else Clause.of((), ())
