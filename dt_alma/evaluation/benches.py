"""The test problems that policies are compared on, in either engine, with their training problems."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from math import inf

from dt_alma.evaluation.settings import EvaluateSettings
from dt_alma.policies.policy import Policy, roll_out
from dt_alma.proving.clause_set import ClauseSet
from dt_alma.proving.problem_sets import for_training
from dt_alma.proving.prover import search_for_proof
from dt_alma.tasks.episode import PROOF_BUDGET, Engine, Episode
from dt_alma.tasks.task import Task
from dt_alma.trajectories.outgrowing import require_modest_clauses

FAMILY_PROBLEMS = 100
_AFFORDABLE_STEPS = 4_000


class Bench(ABC):
    name: str
    engine: Engine
    limit: int
    tests: int
    """How many episodes each policy plays."""
    training_problems: int
    has_goals = True
    """Whether every problem has one."""
    has_one_problem = False
    """Whether all the episodes are on the same."""

    @abstractmethod
    def play(self, policy: Policy, numbers: Sequence[int], *, held_out: bool = True) -> Sequence[Episode]:
        """The finished episodes of these test problems, or of these training problems."""

    @abstractmethod
    def label(self, number: int, episode: Episode) -> str:
        """What to call a test problem."""


class InReasoner(Bench):
    engine = "reasoner"

    def __init__(self, task: Task, settings: EvaluateSettings) -> None:
        task.require_reward()
        self.task, self.seed, self.name, self.limit = task, settings.seed, task.name, task.steps
        self.has_goals, self.has_one_problem = task.has_goals, not task.varies
        self.tests = episode_count(task, settings.episodes, FAMILY_PROBLEMS)
        self.training_problems = (
            len(task.query_set.training) if task.query_set else FAMILY_PROBLEMS * task.varies
        )

    def play(self, policy: Policy, numbers: Sequence[int], *, held_out: bool = True) -> Sequence[Episode]:
        episodes = policy.start(self.task, numbers, seed=self.seed, held_out=held_out)
        return roll_out(policy, episodes, require_modest_clauses)

    def label(self, number: int, episode: Episode) -> str:
        return str(self.task.drawn(number, self.seed, held_out=True).goal if self.task.query_set else number)


class InProver(Bench):
    engine = "prover"

    def __init__(
        self, name: str, tests: Sequence[ClauseSet], training: Sequence[ClauseSet], settings: EvaluateSettings
    ) -> None:
        self.name, self.settings = name, settings
        self._tests, self._training = tests[: settings.episodes], for_training(training, tests)
        self.limit = PROOF_BUDGET if settings.budget is None else settings.budget
        self.tests, self.training_problems = len(self._tests), len(self._training)

    def play(self, policy: Policy, numbers: Sequence[int], *, held_out: bool = True) -> Sequence[Episode]:
        problems, seed = self._tests if held_out else self._training, self.settings.seed
        seconds = self.settings.time_limit if held_out else inf
        return [search_for_proof(problems[number], policy, self.limit, seconds, seed) for number in numbers]

    def label(self, number: int, episode: Episode) -> str:
        return self._tests[number].name


def episode_count(task: Task, asked: int | None, repeats: int) -> int:
    """Each test query once; else what was asked; else a family's problems, or `repeats` of the only one."""
    if queries := task.query_set:
        return min(asked or len(queries.tests), len(queries.tests))
    return asked or min(FAMILY_PROBLEMS if task.family else repeats, affordable(task))


def affordable(task: Task) -> int:
    """How many episodes an unlearned policy plays in about a second."""
    return max(1, _AFFORDABLE_STEPS // task.steps)
