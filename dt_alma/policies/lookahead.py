"""Search at decision time, with any policy as its guide."""

from collections.abc import Sequence

from dt_alma.policies.policy import Policy, roll_out
from dt_alma.policies.searches import fork
from dt_alma.tasks.episode import Choice, Episode


class Lookahead(Policy):
    """Before each step, plays `samples` copies to the end and follows the best plan found so far.

    Best is the highest return if `maximise`, and otherwise the return nearest the episode's target.
    """

    follows_target = True

    def __init__(self, guide: Policy, samples: int, *, maximise: bool) -> None:
        self.guide, self.samples, self.maximise = guide, samples, maximise
        self.engine_steps: dict[Episode, int] = {}
        """The steps taken in copies of each episode."""
        self._plans: dict[Episode, Episode] = {}

    def choose(self, episodes: Sequence[Episode]) -> list[Choice]:
        return [self._plan(episode).moves[len(episode.moves)].choice for episode in episodes]

    def _plan(self, episode: Episode) -> Episode:
        copies = roll_out(self.guide, [fork(episode) for _ in range(self.samples)])
        spent = sum(len(copy.moves) - len(episode.moves) for copy in copies)
        self.engine_steps[episode] = self.engine_steps.get(episode, 0) + spent
        plans = [self._plans[episode], *copies] if episode in self._plans else copies
        self._plans[episode] = max(plans, key=self._merit)
        return self._plans[episode]

    def _merit(self, plan: Episode) -> int:
        return plan.total if self.maximise or plan.target is None else -abs(plan.total - plan.target)
