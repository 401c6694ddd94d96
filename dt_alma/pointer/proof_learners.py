"""Learning to drive the prover: from the network's own searches, or from a dataset of anybody's."""

from collections import defaultdict, deque
from collections.abc import Sequence
from functools import lru_cache, partial
from itertools import chain
from math import inf
from random import Random
from statistics import geometric_mean
from typing import Any

from torch import Tensor

from dt_alma.learning.tape import Tape
from dt_alma.pointer.learner import PointerLearner
from dt_alma.pointer.lessons import Lesson, packed, unpacked
from dt_alma.pointer.network import PointerNetwork
from dt_alma.pointer.proof_lessons import Proof, lessons_in_proving, lessons_of, proof_of
from dt_alma.pointer.proving import STEPS_ALL_VIEWED, prover_of
from dt_alma.pointer.settings import ImproveSettings
from dt_alma.policies.policy import Policy
from dt_alma.proving.clause_set import ClauseSet
from dt_alma.proving.dataset import Recorded
from dt_alma.proving.planner import in_both_calculi
from dt_alma.proving.prover import search_for_proof
from dt_alma.proving.refutation import Refutation
from dt_alma.proving.viewing.view import search_viewer
from dt_alma.support.memory import no_cycle_collection
from dt_alma.support.processes import ordered_map, process_count
from dt_alma.tasks.budget import Budget
from dt_alma.tasks.viewing.view import View
from dt_alma.transformer.settings import TrainSettings

_MOST_LESSONS = 10_000
_UPDATES_OF_A_POOL, _SEARCHES_OF_A_POOL, _SEARCHES_REMEMBERED = 16, 64, 512
_LESSONS_OF_A_SEARCH, _PROOFS_OF_A_PROBLEM = 24, 3


class OnProofs(PointerLearner):
    """Its return is minus the geometric mean of the inferences on a fixed draw of the problems.

    A search that runs out of inferences counts double.
    """

    nothing_to_learn = "no search found a proof in which it had a choice to make; raise --inferences"

    def __init__(
        self, network: PointerNetwork, problems: Sequence[ClauseSet], settings: ImproveSettings
    ) -> None:
        super().__init__(network, settings.learning_rate, settings.seed)
        assert settings.rounds and settings.episodes and settings.updates is not None
        self.problems, self.settings = problems, settings
        self.episodes = min(settings.episodes, len(problems))
        self.rounds, self.updates_per_round, self.engine_steps = settings.rounds, settings.updates, 0
        self._lessons: deque[Lesson] = deque(maxlen=_MOST_LESSONS)
        self._trial_problems = Random(self.seed).sample(problems, self.episodes)
        self._records: list[int] = []
        """For each of those, the fewest inferences that the network or `planner` has needed."""

    def play(self, round_number: int, tape: Tape) -> None:
        drawn = Random(f"{self.seed}/{round_number}").sample(self.problems, self.episodes)
        shares = [drawn[share :: process_count()] for share in range(process_count())]
        for lessons, spent in ordered_map(partial(self._harvest, round_number), shares):
            self._lessons += lessons
            self.engine_steps += spent
        self.is_spent = self.engine_steps >= (self.settings.budget or inf)

    def loss(self, rng: Random) -> Tensor | None:
        batch = rng.sample(self._lessons, min(len(self._lessons), self.settings.batch_size or 0))
        return self.loss_on_my_share(batch) if batch else None

    def unaided(self) -> float:
        costs = self._costs(prover_of(self.network))
        self._records = list(map(min, costs, self._records or self._costs(in_both_calculi())))
        return -geometric_mean(costs)

    def trial(self, rounds_done: int) -> dict[str, float]:
        unaided = self.unaided()
        return {
            "return": unaided,
            "searched": -geometric_mean(self._records),
            "engine_steps": self.engine_steps,
        }

    def state_dict(self) -> dict[str, Any]:
        counts = {"engine_steps": self.engine_steps, "is_spent": self.is_spent, "records": self._records}
        return counts | {"lessons": packed(self._lessons)}

    def load_state_dict(self, state: dict[str, Any]) -> None:
        self._lessons += unpacked(state["lessons"])
        self.engine_steps, self.is_spent = state["engine_steps"], state["is_spent"]
        self._records = state["records"]

    @no_cycle_collection()
    def _harvest(self, round_number: int, problems: Sequence[ClauseSet]) -> tuple[list[Lesson], int]:
        seed, tally = self.seed << 32 | round_number, Budget()
        lessons = lessons_in_proving(
            self.network, problems, seed, self.settings.inferences, tally, explores=True
        )
        return lessons, tally.spent

    @no_cycle_collection()
    def _costs(self, policy: Policy) -> list[int]:
        def cost(place: int) -> int:
            search = search_for_proof(self._trial_problems[place], policy, self.settings.inferences)
            return max(1, search.cost) * (2 if search.ending == "inferences" else 1)

        return list(ordered_map(cost, range(self.episodes)))


class OnSearches(PointerLearner):
    """A round is one update. Each search is relabelled with the dataset's shortest proofs of its problem."""

    updates_per_round = 1
    nothing_to_learn = "no search of the dataset found a proof in which it had a choice to make"

    def __init__(
        self, network: PointerNetwork, searches: Sequence[Recorded], settings: TrainSettings
    ) -> None:
        assert settings.max_steps and settings.batch_size and settings.learning_rate is not None
        super().__init__(network, settings.learning_rate, settings.seed)
        self.rounds, self.batch_size = settings.max_steps, settings.batch_size
        self._proved: defaultdict[object, list[Recorded]] = defaultdict(list)
        for each in sorted(searches, key=lambda each: len(each.row.actions)):
            self._proved[_question(each)] += [each] * each.row.finished
        self._searches = [each for each in searches if self._proved[_question(each)]]
        self._lessons = lru_cache(_SEARCHES_REMEMBERED)(self._taught)
        self._proof = lru_cache(_SEARCHES_REMEMBERED)(_proof)
        self._pool_number: int | None = None
        self._pool: list[Lesson] = []

    @no_cycle_collection()
    def play(self, round_number: int, tape: Tape) -> None:
        if (number := round_number // _UPDATES_OF_A_POOL) != self._pool_number:
            count = len(self._searches)
            places = Random(f"{self.seed}/{number}").sample(range(count), min(count, _SEARCHES_OF_A_POOL))
            self._pool_number = number
            self._pool = list(chain.from_iterable(ordered_map(self._lessons, places)))

    def loss(self, rng: Random) -> Tensor | None:
        return self.loss_on_my_share(rng.choices(self._pool, k=self.batch_size)) if self._pool else None

    def trial(self, rounds_done: int) -> dict[str, float]:
        return {}

    def _taught(self, place: int) -> list[Lesson]:
        recorded, views = self._searches[place], dict[int, View]()

        def look(search: Refutation) -> None:
            if len(search.moves) < STEPS_ALL_VIEWED and len(search.agenda.pending) > 1:
                views[len(search.moves)] = search_viewer(search).view(search)

        search = recorded.replayed(look)
        proofs = list(map(self._proof, self._proved[_question(recorded)][:_PROOFS_OF_A_PROBLEM]))
        lessons = list(lessons_of(search, views, proofs + ([proof_of(search)] if search.finished else [])))
        return Random(place).sample(lessons, min(len(lessons), _LESSONS_OF_A_SEARCH))


def _question(recorded: Recorded) -> object:
    return recorded.problem, recorded.row.calculus


def _proof(recorded: Recorded) -> Proof:
    return proof_of(recorded.replayed())
