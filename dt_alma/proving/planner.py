"""The policy `planner`: the pointer model's view, with a fixed rule in the place of its network."""

from collections.abc import Callable

from dt_alma.policies.planning import FollowingPlans
from dt_alma.policies.policy import Policy, Portfolio
from dt_alma.policies.ranked import Ranked
from dt_alma.policies.rankings import depth_first
from dt_alma.proving.refutation import Refutation
from dt_alma.proving.viewing.view import search_viewer
from dt_alma.tasks.episode import Choice, Episode

_TURN_OF_THE_OLDEST = {"tabled": 32, "forward": 11}
_TABLED_SHARE = 8
_MOST_STEPS_ESTIMATED = 2_000


class Planner(FollowingPlans):
    """In the prover it takes the option that is expected to leave the fewest steps.

    A tabled search that grows long goes on depth first, since an estimate takes longer than an inference.
    """

    def __init__(self, calculus: str) -> None:
        self.calculus, self._later = calculus, Ranked(depth_first, looks=False)

    def _choose(self, episode: Episode) -> Choice:
        if not isinstance(episode, Refutation):
            return super()._choose(episode)
        if is_turn_of_the_oldest(episode, self.calculus):
            return next(iter(episode.agenda.pending))
        if self.calculus == "tabled" and len(episode.moves) >= _MOST_STEPS_ESTIMATED:
            return self._later.choose([episode])[0]
        return search_viewer(episode).best(episode, 1)[0]


def is_turn_of_the_oldest(search: Refutation, calculus: str) -> bool:
    """A search that could go on for ever is complete only if every option has its turn."""
    must_end = calculus == "tabled" and (program := search.problem.program) and program.is_finite
    return not must_end and (len(search.moves) + 1) % _TURN_OF_THE_OLDEST[calculus] == 0


def in_both_calculi(policy_for: Callable[[str], Policy] = Planner) -> Policy:
    """Tabled on Horn queries, with a given-clause search beside it where terms can grow."""
    policy = policy_for("forward")
    policy.on_horn_queries = Portfolio({policy_for("tabled"): _TABLED_SHARE, policy: 1})
    return policy
