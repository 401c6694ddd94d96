"""The search half of the loop: who plays how many engine steps, and what was found. It loads no torch."""

from collections.abc import Callable, Sequence
from functools import partial
from random import Random
from statistics import fmean
from typing import Literal

import msgspec

from dt_alma.errors import DtAlmaError
from dt_alma.policies.budget import Budget
from dt_alma.policies.policy import Policy
from dt_alma.processes import ordered_map
from dt_alma.tasks.task import Task
from dt_alma.transformer.improving.archive import Archive, Elite
from dt_alma.transformer.improving.restarts import Explorer
from dt_alma.transformer.improving.settings import ImproveSettings

EXAMS = 8
"""The most times that the final model is tried, and trained again if it falls short."""
EXAM_PROBLEMS = 32

_RANDOM_SHARE = 0.03
_CHUNK_STEPS = 1_200

Player = Literal["random", "edits", "model", "exam"]
_Play = Callable[[Explorer], list[Elite]]


class Point(msgspec.Struct):
    """One chunk of play."""

    engine_steps: int
    """Spent by the whole run when the chunk ended."""
    player: Player
    mean: float
    """The mean return of the chunk's episodes."""
    best: float
    """The best return so far; in a family, the mean over its problems."""


class Exploration:
    """Round 0 plays at random. Each later round has an equal part of the budget that is left."""

    def __init__(self, task: Task, settings: ImproveSettings) -> None:
        task.require_reward()
        self.task, self.settings = task, settings
        self.problems = settings.problems if task.family else 1
        self.limit = settings.budget - EXAMS * min(self.problems, EXAM_PROBLEMS) * task.steps
        if self.limit < task.steps:
            least = settings.budget - self.limit + task.steps
            raise DtAlmaError(f"`budget` must be at least {least:,} for episodes of {task.steps:,} steps")
        self.round = self.spent = 0
        self.archive = Archive(settings.keep)
        self.curve: list[Point] = []

    @property
    def is_over(self) -> bool:
        return self.round > self.settings.rounds

    @property
    def has_earned(self) -> bool:
        return any(elite.total for elite in self.archive)

    @property
    def best(self) -> float:
        return fmean(champion.total for champion in self.archive.champions())

    def play_round(self, model: Policy | None = None) -> None:
        """Without a `model`, edits get its share too."""
        if self.round == 0:
            allowance = max(self.task.steps, int(self.limit * _RANDOM_SHARE))
            self._spend("random", partial(Explorer.at_random, problems=self.problems), allowance)
        else:
            allowance = (self.limit - self.spent) // (self.settings.rounds - self.round + 1)
            stop = self.spent + allowance
            if model:
                share = self.spent + int(allowance * self.settings.model_share)
                self._spend("model", partial(Explorer.by_model, policy=model), share)
            self._spend("edits", Explorer.by_editing, stop)
        self.round += 1

    def record(self, player: Player, found: Sequence[Elite], engine_steps: int) -> None:
        self.spent += engine_steps
        for elite in found:
            self.archive.add(elite)
        if found:
            self.curve.append(Point(self.spent, player, fmean(each.total for each in found), self.best))

    def _spend(self, player: Player, play: _Play, stop: int) -> None:
        """Play until `stop` engine steps are spent, a wave of chunks at a time.

        A wave's chunks all start from the same archive, so any number of processes finds the same.
        """
        size = max(_CHUNK_STEPS, 4 * self.task.steps)
        while starts := range(self.spent, stop - self.task.steps + 1, size)[: self.settings.parallel]:
            chunks = [range(start, min(start + size, stop)) for start in starts]
            for found, engine_steps in list(ordered_map(partial(self._play_chunk, play), chunks)):
                self.record(player, found, engine_steps)

    def _play_chunk(self, play: _Play, chunk: range) -> tuple[list[Elite], int]:
        budget, rng = Budget(len(chunk)), Random(f"{self.settings.seed} {self.spent} {chunk.start}")
        return play(Explorer(self.task, self.settings.seed, self.archive, budget, rng)), budget.spent

    def to_json(self) -> str:
        return msgspec.json.encode((self.round, self.spent, list(self.archive), self.curve)).decode()

    def restore(self, text: str) -> None:
        saved = msgspec.json.decode(text, type=tuple[int, int, list[Elite], list[Point]])
        self.round, self.spent, elites, self.curve = saved
        self.archive = Archive(self.settings.keep, elites)
