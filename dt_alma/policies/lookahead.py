"""Search at decision time, with any policy as its guide."""

from collections.abc import Sequence
from itertools import chain

from dt_alma.policies.policy import Policy, roll_out
from dt_alma.policies.searches import fork
from dt_alma.tasks.episode import Choice, Episode

_WORTH_OF_A_SPARE_STEP = 0.1


class Lookahead(Policy):
    """Before each step, plays `samples` copies to the end and follows the best plan found so far."""

    follows_target = True

    def __init__(self, guide: Policy, samples: int) -> None:
        self.guide, self.samples = guide, samples
        self.batch_size, self.cheap_match = guide.batch_size, guide.cheap_match

    def choose(self, episodes: Sequence[Episode]) -> list[Choice]:
        branches = self.branches(episodes)
        roll_out(self.guide, list(chain.from_iterable(branches)))
        for episode, played in zip(episodes, branches, strict=True):
            self.decide(episode, [episode.notes[self], *played] if self in episode.notes else played)
        return [episode.notes[self].moves[len(episode.moves)].choice for episode in episodes]

    def branches(self, episodes: Sequence[Episode]) -> list[list[Episode]]:
        """For each episode, the copies that the guide is to finish."""
        return [[fork(episode) for _ in range(self.samples)] for episode in episodes]

    def decide(self, episode: Episode, plans: list[Episode]) -> None:
        episode.notes[self] = max(plans, key=self.merit)

    def merit(self, plan: Episode) -> float:
        """The return, and a little for reaching a goal early; or how near the return is to the target."""
        if plan.target is not None:
            return -abs(plan.total - plan.target)
        return plan.total + _WORTH_OF_A_SPARE_STEP * plan.steps_left * plan.finished
