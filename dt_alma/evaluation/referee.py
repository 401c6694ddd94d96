"""What could still be earned at each step of a rollout, and so where a target was lost."""

from dt_alma.policies.reachable import Reachable, reachable_from, unpaid_copy
from dt_alma.tasks.episode import Episode
from dt_alma.tasks.reasoner_episode import ReasonerEpisode

_SAMPLING_BUDGET = 10_000


class Referee:
    """Searches each course of play once. `budget` is the engine steps for one exact search."""

    def __init__(self, budget: int) -> None:
        self.budget = budget
        self._found: dict[object, Reachable] = {}

    def reachable(self, episode: ReasonerEpisode) -> Reachable:
        course = (episode.problem.seed, *(move.action for move in episode.moves))
        if course not in self._found:
            # Seeded alike, so that what sampling finds does not depend on which rollout asked first.
            self._found[course] = reachable_from(episode.copy(0), self.budget, _SAMPLING_BUDGET)
        return self._found[course]

    def lost_at(self, start: ReasonerEpisode, played: Episode) -> int | None:
        """The time of the first action after `start` that was invalid, or left no way to the target."""
        moves = played.moves[len(start.moves) :]
        if played.total == played.target and all(move.valid for move in moves):
            return None
        episode = unpaid_copy(start)
        for time, move in enumerate(moves, len(start.moves)):
            if not episode.step(move.choice).valid or played.target not in self.reachable(episode).returns:
                return time
        return None
