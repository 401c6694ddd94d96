"""Policies that need no training, by name: the behaviour behind datasets, and the baselines."""

from collections.abc import Callable, Sequence
from importlib import import_module

from dt_alma.policies.backward import Backward
from dt_alma.policies.policy import Policy, Portfolio
from dt_alma.policies.ranked import Ranked, oldest
from dt_alma.policies.rankings import Relevant, Smallest, depth_first, shuffled, unifying
from dt_alma.policies.tiered import Tiered
from dt_alma.tasks.episode import Choice, Episode, Option

DEFAULT_EPSILON = 0.3


class EpsilonGreedy(Policy):
    """With probability ε any legal action; otherwise the best immediate reward, ties broken at random."""

    def __init__(self, epsilon: float) -> None:
        self.epsilon = epsilon

    def choose(self, episodes: Sequence[Episode]) -> list[Choice]:
        return [self._choose(episode) for episode in episodes]

    def _choose(self, episode: Episode) -> Choice:
        options = episode.options
        if episode.rng.random() >= self.epsilon:
            rewards = list(map(episode.preview, options))
            best = max(rewards)
            options = [option for option, reward in zip(options, rewards, strict=True) if reward == best]
        return episode.rng.choice(options)


def _one_tier(option: Option) -> int:
    return 0


def _unification_filter() -> Policy:
    policy = Ranked(unifying)
    policy.cheap_match = True
    return policy


def _relevance() -> Policy:
    return Ranked({Relevant(): 10, oldest: 1}, skips_known=True)


def _by_size(picks: int, calculus: str) -> Policy:
    return Ranked({Smallest(inputs_first=True): picks, oldest: 1}, calculus=calculus)


def _tabled() -> dict[Policy, int]:
    """Depth first is quick, and a little breadth first finds a short proof behind a long failure."""
    shares = {depth_first: 7, oldest: 1}
    return {Ranked(ranking, calculus="tabled", looks=False): share for ranking, share in shares.items()}


def _backward() -> Policy:
    policy = Backward(in_proofs=_by_size(5, "backward"), otherwise=_relevance())
    policy.on_horn_queries = Portfolio(_tabled())
    return policy


def _planner() -> Policy:
    """It reads the prover's tables, so like a saved model it lies in a later layer, and is named."""
    policy: Policy = import_module("dt_alma.proving.planner").in_both_calculi()
    return policy


def _auto() -> Policy:
    shares = {
        _relevance(): 3,
        _by_size(6, "forward"): 2,
        _by_size(5, "ordered"): 1,
        _by_size(5, "backward"): 1,
    }
    policy = Portfolio(shares)
    policy.on_horn_queries = Portfolio(_tabled() | shares)
    return policy


UNLEARNED: dict[str, Callable[[], Policy]] = {
    "random": lambda: Tiered(shuffled, _one_tier, looks=False),
    "uniform": lambda: EpsilonGreedy(1.0),
    "greedy": lambda: EpsilonGreedy(0.0),
    "epsilon-greedy": lambda: EpsilonGreedy(DEFAULT_EPSILON),
    "breadth-first": lambda: Ranked(oldest, looks=False),
    "smallest": lambda: Tiered(Smallest(), Smallest().size),
    "mix": lambda: Ranked({Smallest(): 5, oldest: 1}),
    "planner": _planner,
    "relevance": _relevance,
    "backward": _backward,
    "auto": _auto,
    "unification-filter": _unification_filter,
}
