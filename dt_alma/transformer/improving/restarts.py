"""The three ways to play: at random, by editing an elite, and by letting the model finish one."""

from itertools import accumulate
from random import Random

from dt_alma.policies.budget import Budget, PayingGreedy, fresh_options
from dt_alma.policies.policy import Policy
from dt_alma.policies.unlearned import RandomPriorities
from dt_alma.tasks.episode import Episode, start_episodes
from dt_alma.tasks.task import Task
from dt_alma.trajectories.actions import choice_named
from dt_alma.transformer.improving.analogy import Analogy, last_derived, premises_of
from dt_alma.transformer.improving.archive import Archive, Elite

_EDITS = {"replace": 2, "insert": 1, "delete": 1, "branch": 1}
_FRESH_DEVIATIONS = 0.7
_BRANCH_AGAIN = 0.4
_FOCUSED_LOOKAHEAD = 0.9
_PUSHED_RESTARTS = 0.5
_AMBITION = 0.25
# Rows are padded to the longest, so a few of like length decode faster than many.
_ROWS = 32


class Explorer:
    """Spends one budget. What it finds depends on `rng` and the archive, not on the process it runs in."""

    def __init__(self, task: Task, seed: int, archive: Archive, budget: Budget, rng: Random) -> None:
        self.task, self.seed, self.budget, self.rng = task, seed, budget, rng
        self.elites, weights = archive.weighted()
        self.cumulative = list(accumulate(weights))
        self.records = {champion.problem: champion.total for champion in archive.champions()}

    def at_random(self, problems: int) -> list[Elite]:
        """Whole episodes, played as `generate` plays them."""
        drawn = [self.rng.randrange(problems) for _ in range(self.budget.left // self.task.steps)]
        return self._finish(RandomPriorities(), [(problem, self._start(problem)) for problem in drawn])

    def by_editing(self) -> list[Elite]:
        found = []
        while self.budget.left >= self.task.steps:
            parent, episode = self._restart()
            found += self._finish(self._edit(parent, episode), [(parent.problem, episode)])
        return found

    def by_model(self, policy: Policy) -> list[Elite]:
        """Ask for the record or up to a quarter more. Half the restarts first take a random step."""
        restarts = []
        for _ in range(self.budget.left // self.task.steps):
            parent, episode = self._restart()
            if self.rng.random() < _PUSHED_RESTARTS:
                self._deviate(episode)
            record = self.records[parent.problem]
            ambitious = record + round(abs(record) * _AMBITION * self.rng.random())
            episode.target = 1 if episode.problem.reward.ends_episode else ambitious
            restarts.append((parent.problem, episode))
        restarts.sort(key=lambda restart: len(restart[1].moves))
        batches = (restarts[start : start + _ROWS] for start in range(0, len(restarts), _ROWS))
        return [elite for batch in batches for elite in self._finish(policy, batch)]

    def _start(self, problem: int) -> Episode:
        return start_episodes(self.task, [problem], seed=self.seed)[0].copy(self.rng.getrandbits(62))

    def _restart(self) -> tuple[Elite, Episode]:
        """An elite, and an episode that has replayed it up to some step."""
        (parent,) = self.rng.choices(self.elites, cum_weights=self.cumulative)
        episode = self._start(parent.problem)
        for step in parent.steps[: self.rng.randrange(len(parent.steps))]:
            self.budget.step(episode, choice_named(step.action, episode))
        return parent, episode

    def _deviate(self, episode: Episode) -> None:
        """One random step, most often one that builds on the last."""
        fresh = fresh_options(episode) if self.rng.random() < _FRESH_DEVIATIONS else []
        self.budget.step(episode, self.rng.choice(fresh or episode.options))

    def _edit(self, parent: Elite, episode: Episode) -> Policy:
        """Change the parent's plan at the step that `episode` has reached. Returns the policy to finish with.

        replace  a random step, whose result stands in for the old step's
        insert   a random step, whose result stands in for one of its own premises
        delete   no step; one of the old step's premises stands in for its result
        branch   a few random steps, and the plan is dropped for lookahead
        """
        rng = self.rng
        lookahead = PayingGreedy(self.budget, focused=rng.random() < _FOCUSED_LOOKAHEAD)
        edited, *rest = parent.steps[len(episode.moves) :]
        results = rest[0].added if rest else ()
        (edit,) = rng.choices(list(_EDITS), list(_EDITS.values()))
        if edit == "delete":
            return Analogy(rest, dict.fromkeys(results, rng.choice(premises_of(edited.action))), lookahead)
        self._deviate(episode)
        if edit == "replace":
            return Analogy(rest, dict(zip(results, last_derived(episode), strict=False)), lookahead)
        if edit == "insert":
            premise = rng.choice(premises_of(episode.moves[-1].action))
            return Analogy(
                [edited, *rest], dict(zip([premise], last_derived(episode), strict=False)), lookahead
            )
        while not episode.done and rng.random() < _BRANCH_AGAIN:
            self._deviate(episode)
        return lookahead

    def _finish(self, policy: Policy, started: list[tuple[int, Episode]]) -> list[Elite]:
        self.budget.play(policy, [episode for _, episode in started])
        # A model makes no legal move once its context is full.
        return [Elite.of(*each) for each in started if all(move.valid for move in each[1].moves)]
