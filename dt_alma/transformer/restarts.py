"""Exploring from the archive: replay the start of an elite, deviate, and let someone else finish."""

from collections.abc import Sequence
from itertools import accumulate
from random import Random

from dt_alma.policies.budget import Budget, PayingGreedy, fresh_options
from dt_alma.policies.policy import Policy
from dt_alma.policies.unlearned import RandomPriorities
from dt_alma.tasks.episode import Episode, start_episodes
from dt_alma.tasks.task import Task
from dt_alma.trajectories.actions import choice_named
from dt_alma.trajectories.record import steps_of
from dt_alma.transformer.archive import Archive, Elite

_DEVIATE_AGAIN = 0.4
_DEVIATE_FRESHLY = 0.7
_FOCUSED = 0.9
_ANALOGY = 0.8
_EDITS = (2, 1, 1)
from dt_alma.transformer.analogy import *

_AMBITION = 0.25
_MODEL_DEVIATES = 0.5


class Explorer:
    """Plays episodes within one budget. Its results depend on `rng` alone, not on the process it runs in."""

    def __init__(self, task: Task, seed: int, archive: Archive, budget: Budget, rng: Random) -> None:
        self.task, self.seed, self.budget, self.rng = task, seed, budget, rng
        self.elites, weights = archive.weighted()
        self.cumulative = list(accumulate(weights))
        self.records = {champion.problem: champion.total for champion in archive.champions()}

    def at_random(self, problems: Sequence[int]) -> list[Elite]:
        """One episode of each problem, played as `generate` would."""
        return self._finish(RandomPriorities(), [(problem, self._start(problem)) for problem in problems])

    def by_lookahead(self) -> list[Elite]:
        found = []
        while self.budget.left >= self.task.steps:
            policy = PayingGreedy(self.budget, focused=self.rng.random() < _FOCUSED)
            if self.rng.random() < _ANALOGY:
                found += self._edit(policy)
            else:
                found += self._finish(policy, [self._restart(deviate=True)])
        return found

    def by_model(self, policy: Policy) -> list[Elite]:
        """The model is asked for the problem's record, or for up to a quarter more."""
        count = self.budget.left // self.task.steps
        restarts = [self._restart(deviate=self.rng.random() > _MODEL_DEVIATES) for _ in range(count)]
        for problem, episode in restarts:
            record = self.records[problem]
            is_goal = episode.problem.reward.ends_episode
            episode.target = 1 if is_goal else record + round(abs(record) * _AMBITION * self.rng.random())
        return self._finish(policy, restarts)

    def _start(self, problem: int) -> Episode:
        return start_episodes(self.task, [problem], seed=self.seed)[0].copy(self.rng.getrandbits(62))

    def _restart(self, *, deviate: bool) -> tuple[int, Episode]:
        rng = self.rng
        (parent,) = rng.choices(self.elites, cum_weights=self.cumulative)
        episode = self._start(parent.problem)
        for step in parent.steps[: rng.randrange(len(parent.steps))]:
            self.budget.step(episode, choice_named(step.action, episode))
        while deviate and not episode.done:
            fresh = fresh_options(episode) if rng.random() < _DEVIATE_FRESHLY else []
            self.budget.step(episode, rng.choice(fresh or episode.options))
            deviate = rng.random() < _DEVIATE_AGAIN
        return parent.problem, episode

    def _finish(self, policy: Policy, started: list[tuple[int, Episode]]) -> list[Elite]:
        self.budget.play(policy, [episode for _, episode in started])
        return [
            Elite(problem, steps_of(episode))
            for problem, episode in started
            # A model that runs out of context cannot act.
            if all(move.valid for move in episode.moves)
        ]

    def _edit(self, fallback):
        rng = self.rng
        (parent,) = rng.choices(self.elites, cum_weights=self.cumulative)
        episode = self._start(parent.problem)
        t = rng.randrange(len(parent.steps))
        for step in parent.steps[:t]:
            self.budget.step(episode, choice_named(step.action, episode))
        (kind,) = rng.choices(("replace", "insert", "delete"), _EDITS)
        plan = parent.steps[t + (kind != "insert") :]
        made = plan[0].added if plan else ()
        if kind == "delete":
            ins = {each: rng.choice(premises_of(parent.steps[t].action)) for each in made}
        else:
            fresh = fresh_options(episode) if rng.random() < _DEVIATE_FRESHLY else []
            self.budget.step(episode, rng.choice(fresh or episode.options))
            if kind == "insert":
                made = [rng.choice(premises_of(episode.moves[-1].action))]
            ins = dict(zip(made, last_derived(episode)))
        return self._finish(Analogy(plan, ins, fallback), [(parent.problem, episode)])
