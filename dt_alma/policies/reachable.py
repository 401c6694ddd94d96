"""The returns that an episode can still reach: by exact search, or else as many as sampling finds."""

from typing import NamedTuple

from dt_alma.policies.optimum import Optimum, find_optimum
from dt_alma.policies.survey import Survey
from dt_alma.support.memory import no_cycle_collection
from dt_alma.support.returns import Return
from dt_alma.tasks.budget import Budget
from dt_alma.tasks.reasoner_episode import ReasonerEpisode


class Reachable(NamedTuple):
    returns: list[Return]
    is_exact: bool
    """If not, each of them can be earned, but others may be too."""


def optimum_from(episode: ReasonerEpisode, budget: int) -> Optimum:
    """Exact search from any step, at no cost to the episode. Returns include what it has earned so far."""
    return Optimum([episode.total], 0) if episode.done else find_optimum(unpaid_copy(episode), budget)


@no_cycle_collection()
def reachable_from(episode: ReasonerEpisode, exact_budget: int, sampling_budget: int) -> Reachable:
    if (exact := optimum_from(episode, exact_budget).reachable) is not None:
        return Reachable(exact, is_exact=True)
    survey = Survey()
    state = survey.explore(unpaid_copy(episode), plays=max(1, sampling_budget), engine_steps=sampling_budget)
    survey.conclude()
    return Reachable(sorted(episode.total + rest for rest in state.ways), is_exact=False)


def unpaid_copy(episode: ReasonerEpisode) -> ReasonerEpisode:
    """A copy with a budget of its own, so that the episode is not charged for it."""
    twin = episode.copy()
    twin.budget = Budget()
    return twin
