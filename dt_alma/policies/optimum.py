"""Exact search for every return that an episode can still reach."""

from collections.abc import Hashable
from dataclasses import dataclass

from dt_alma.tasks.episode import Episode

DEFAULT_BUDGET = 1_000_000
_MOST_CLAUSES_HELD = 5_000_000


@dataclass(frozen=True)
class Optimum:
    reachable: list[int] | None
    """Every return that some sequence of legal actions earns. None if the budget ran out first."""
    engine_steps: int

    @property
    def optimum(self) -> int | None:
        return max(self.reachable) if self.reachable else None

    def feasible(self, target: int) -> bool | None:
        return None if self.reachable is None else target in self.reachable


def find_optimum(start: Episode, budget: int = DEFAULT_BUDGET) -> Optimum:
    """Try every legal action at every step, within `budget` engine steps.

    The search goes level by level, so it can tell before starting a level that it cannot finish it.
    """
    returns: set[int] = set()
    level = [start]
    spent = 0
    while level:
        cost = sum(len(episode.options) for episode in level)
        steps_left = level[0].steps_left
        # Every state of a level is in memory at once, so a large knowledge base ends the search sooner.
        held = cost * len(level[0].reasoner.beliefs.believed) if steps_left > 1 else 0
        if spent + cost > budget or held > _MOST_CLAUSES_HELD:
            return Optimum(None, spent)
        spent += cost
        if steps_left == 1:
            returns.update(
                each.total + reward for each in level for reward in map(each.preview, each.options)
            )
            break
        children: dict[Hashable, Episode] = {}
        for episode in level:
            for option in episode.options:
                child = episode.copy(episode.seed)
                child.step(option)
                if child.done:
                    returns.add(child.total)
                else:
                    children.setdefault(_identity(child), child)
        level = list(children.values())
    return Optimum(sorted(returns), spent)


def _identity(episode: Episode) -> Hashable:
    """Episodes with the same identity have the same future."""
    outlook = episode.reasoner.outlook
    return (
        episode
        if outlook is None
        else (frozenset(move.choice for move in episode.moves), outlook, episode.total)
    )
