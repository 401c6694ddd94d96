"""Policy iteration: a search improves on the network's play, and the network learns what it chose."""

import sys
from abc import abstractmethod
from collections import deque
from collections.abc import Sequence
from functools import partial
from itertools import chain
from math import copysign, expm1, inf, log1p
from random import Random
from statistics import fmean, median
from typing import Any, NamedTuple

from torch import Tensor

from dt_alma.learning.tape import Picks, Tape
from dt_alma.pointer.aiming import lessons_in_aiming
from dt_alma.pointer.learner import PointerLearner
from dt_alma.pointer.lessons import Lesson, packed, unpacked
from dt_alma.pointer.network import PointerNetwork
from dt_alma.pointer.policy import PointerPolicy
from dt_alma.pointer.proof_lessons import drawn_problem, lessons_in_proving
from dt_alma.pointer.settings import ImproveSettings
from dt_alma.pointer.teaching import Teacher
from dt_alma.policies.policy import roll_out
from dt_alma.support.memory import no_cycle_collection
from dt_alma.support.processes import ordered_map, process_count
from dt_alma.tasks.budget import Budget
from dt_alma.tasks.episode import Episode
from dt_alma.tasks.reasoner_episode import ReasonerEpisode, start_episodes
from dt_alma.tasks.task import Task
from dt_alma.tasks.viewing.view import Viewer

_MOST_LESSONS = 20_000
_SHARE_OF_AIMING, _SHARE_OF_PROVING = 0.2, 0.2
_ROUNDS_GAINING_SIGHT, _LAST_BLINDNESS = 0.6, 0.2
"""As shares: of all rounds, and of the first round's blind episodes."""
_MOST_TIMES_THE_MEDIAN = 20
_AIMING_HORIZONS = (3, 4, 4, 5, 5, 5, 6, 6, 6, 6, 7, 8)
_VALIDATION_PROBLEMS = 4
"""For each episode of a round."""
_FIRST_VALIDATION_NUMBER = 2**31


class _Harvest(NamedTuple):
    """What one process has of a round."""

    best: list[tuple[int, Lesson]]
    """Each with the place of its episode."""
    aiming: list[Lesson]
    proving: list[Lesson]
    merits: list[float]
    returns: list[float]
    picks: Picks
    engine_steps: int
    was_cut_short: bool


class PolicyIteration(PointerLearner):
    nothing_to_learn = "no choice ever made a difference to the return; raise --steps or --episodes"

    def __init__(self, network: PointerNetwork, task: Task, settings: ImproveSettings) -> None:
        super().__init__(network, settings.learning_rate, settings.seed)
        assert settings.rounds and settings.episodes and settings.updates is not None
        self.task, self.settings, self.episodes = task, settings, max(settings.episodes, process_count())
        self.rounds, self.updates_per_round = settings.rounds, settings.updates
        self.engine_steps = 0
        self._best: deque[Lesson] = deque(maxlen=_MOST_LESSONS)
        self._aiming: deque[Lesson] = deque(maxlen=_MOST_LESSONS // 2)
        self._proving: deque[Lesson] = deque(maxlen=_MOST_LESSONS // 2)

    @abstractmethod
    def unaided(self) -> float:
        """What the network earns with no search."""

    @abstractmethod
    def searched(self) -> float:
        """What the search has earned of late."""

    @abstractmethod
    def _teacher_of(self, episodes: Sequence[ReasonerEpisode]) -> Teacher: ...

    @abstractmethod
    def _gather(self, harvest: _Harvest) -> None: ...

    def play(self, round_number: int, tape: Tape) -> None:
        left = ((self.settings.budget or sys.maxsize) - self.engine_steps) // process_count()
        for harvest in ordered_map(partial(self._harvest, round_number, left), range(process_count())):
            self._gather(harvest)
            self._aiming += harvest.aiming
            self._proving += harvest.proving
            self.engine_steps += harvest.engine_steps
            self.is_spent |= harvest.was_cut_short

    @no_cycle_collection()
    def _harvest(self, round_number: int, engine_steps: int, share: int) -> _Harvest:
        count, budget = self.episodes + self.settings.aiming, Budget(engine_steps)
        numbers = range(round_number * count, (round_number + 1) * count)
        searched = self._start(numbers[: self.episodes][share :: process_count()], budget)
        aimed = self._start(numbers[self.episodes :][share :: process_count()], budget)
        for episode in aimed:
            episode.horizon = min(episode.horizon, episode.rng.choice(_AIMING_HORIZONS))
        aiming = lessons_in_aiming(self.network, [each for each in aimed if not each.denials])
        seeds = [f"{self.seed}/{round_number}/{each}" for each in range(self.settings.proofs)]
        drawn = [drawn_problem(Random(each).getrandbits(62)) for each in seeds[share :: process_count()]]
        proving = lessons_in_proving(self.network, drawn, round_number)
        blindness = max(_LAST_BLINDNESS, 1 - round_number / self.rounds / _ROUNDS_GAINING_SIGHT)
        for episode in searched[: int(self.settings.blind * blindness * len(searched))]:
            episode.notes[Viewer] = Viewer(episode, looks_ahead=False)
        teacher, tape = self._teacher_of(searched), Tape()
        tape.play(teacher, searched)
        merits, returns = list(map(teacher.merit, searched)), [float(each.total) for each in searched]
        places: dict[Episode, int] = {episode: place for place, episode in enumerate(searched)}
        best = [(places[episode], lesson) for episode, lesson in teacher.lessons]
        return _Harvest(best, aiming, proving, merits, returns, tape.picks, budget.spent, teacher.ran_short)

    def _start(self, numbers: Sequence[int], budget: Budget) -> list[ReasonerEpisode]:
        episodes = start_episodes(self.task, numbers, seed=self.seed)
        for episode in episodes:
            episode.budget = budget
        return episodes

    def loss(self, rng: Random) -> Tensor | None:
        size = self.settings.batch_size
        assert size
        batch: list[Lesson] = []
        for lessons, share in ((self._aiming, _SHARE_OF_AIMING), (self._proving, _SHARE_OF_PROVING)):
            batch += rng.sample(lessons, min(len(lessons), round(share * size)))
        batch += rng.sample(self._best, min(len(self._best), size - len(batch)))
        return self.loss_on_my_share(batch) if batch else None

    def trial(self, rounds_done: int) -> dict[str, float]:
        return {"return": self.unaided(), "searched": self.searched(), "engine_steps": self.engine_steps}

    def state_dict(self) -> dict[str, Any]:
        lessons = {
            "best": packed(self._best),
            "aiming": packed(self._aiming),
            "proving": packed(self._proving),
        }
        return lessons | {"engine_steps": self.engine_steps, "is_spent": self.is_spent}

    def load_state_dict(self, state: dict[str, Any]) -> None:
        self._best += unpacked(state["best"])
        self._aiming += unpacked(state["aiming"])
        self._proving += unpacked(state["proving"])
        self.engine_steps, self.is_spent = state["engine_steps"], state["is_spent"]


class OnManyProblems(PolicyIteration):
    """Each episode has a problem of its own. A fixed draw shows progress, too noisily to pick weights."""

    keeps_last = True

    def __init__(self, network: PointerNetwork, task: Task, settings: ImproveSettings) -> None:
        super().__init__(network, task, settings)
        self._returns: list[float] = []

    @no_cycle_collection()
    def unaided(self) -> float:
        first = _FIRST_VALIDATION_NUMBER
        numbers = range(first, first + _VALIDATION_PROBLEMS * self.episodes)
        shares = [numbers[share :: process_count()] for share in range(process_count())]
        return _typical(list(chain.from_iterable(ordered_map(self._validate, shares))))

    def _validate(self, numbers: range) -> list[float]:
        episodes = roll_out(PointerPolicy(self.network), self._start(numbers, Budget()))
        return [float(each.total) for each in episodes]

    def searched(self) -> float:
        returns, self._returns = self._returns, []
        return _typical(returns)

    def _teacher_of(self, episodes: Sequence[ReasonerEpisode]) -> Teacher:
        teacher = Teacher(self.network, self.settings.branches)
        teacher.left_alone = set(episodes[1::2])
        return teacher

    def _gather(self, harvest: _Harvest) -> None:
        self._best += [lesson for _, lesson in harvest.best]
        self._returns += harvest.returns


class OnOneProblem(PolicyIteration):
    """Each search sets out from the best episode so far, and the network learns that episode by heart."""

    def __init__(self, network: PointerNetwork, task: Task, settings: ImproveSettings) -> None:
        super().__init__(network, task, settings)
        self._record: tuple[float, float, Picks] = (-inf, -inf, [])
        """The merit, the return and the choices of the best episode."""
        self._rounds_since_record = 0

    def play(self, round_number: int, tape: Tape) -> None:
        record = self._record
        super().play(round_number, tape)
        self._rounds_since_record = self._rounds_since_record + 1 if self._record is record else 0

    def unaided(self) -> float:
        (episode,) = roll_out(PointerPolicy(self.network), self._start([0], Budget()))
        self.engine_steps += episode.cost
        return float(episode.total)

    def searched(self) -> float:
        return self._record[1]

    def _teacher_of(self, episodes: Sequence[ReasonerEpisode]) -> Teacher:
        """While rounds bring no record, every third one starts afresh, and the others search more widely."""
        restarts, turn = divmod(self._rounds_since_record, 3)
        if turn == 2:
            teacher = Teacher(self.network, self.settings.branches, by_heart=True)
            teacher.opening = 1 + restarts % 2
            return teacher
        teacher = Teacher(self.network, self.settings.branches * (1 + restarts), by_heart=True)
        for episode in episodes if (picks := self._record[2]) else ():
            (episode.notes[teacher],) = Tape(picks).play(teacher, [episode.copy()])
        return teacher

    def _gather(self, harvest: _Harvest) -> None:
        for number, merit in enumerate(harvest.merits):
            if merit > self._record[0]:
                self._record = merit, harvest.returns[number], [harvest.picks[number]]
                self._best.clear()
                self._best += [lesson for source, lesson in harvest.best if source == number]

    def state_dict(self) -> dict[str, Any]:
        return super().state_dict() | {"record": self._record, "since": self._rounds_since_record}

    def load_state_dict(self, state: dict[str, Any]) -> None:
        super().load_state_dict(state)
        self._record, self._rounds_since_record = state["record"], state["since"]


def _typical(returns: Sequence[float]) -> float:
    """A geometric mean of capped returns, so that the few that are huge do not drown the others."""
    cap = _MOST_TIMES_THE_MEDIAN * max(1, median(map(abs, returns)))
    mean = fmean([copysign(log1p(min(abs(each), cap)), each) for each in returns])
    return copysign(expm1(abs(mean)), mean)
