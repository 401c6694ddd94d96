"""Searches for one high return within a budget of engine steps. They are what `improve` is measured against.

Each spends `start.budget`, yields the finished episodes that it plays, and draws from `start.rng`.
If `narrow`, it branches on `likely_options` alone.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from heapq import nlargest
from math import log, sqrt

from dt_alma.policies.narrowing import likely_options
from dt_alma.policies.policy import Policy, roll_out
from dt_alma.tasks.episode import Episode, Option, Played


def beam_search(start: Episode, playout: Policy | None = None, *, narrow: bool = False) -> Iterator[Episode]:
    """Keep the children with the highest return: so far, or after a `playout` to the end if one is given.

    The steps that remain share the budget equally, and that sets the beam's width. Ties are broken at
    random, and of children with the same beliefs only one is kept.
    """
    beam, budget = [start], start.budget
    while beam:
        steps_left = beam[0].steps_left
        allowance = budget.spent + budget.left // steps_left
        cost = steps_left if playout else 1
        children = {}
        for parent, option in ((each, option) for each in beam for option in _branches(each, narrow)):
            if budget.spent + cost > allowance:
                break
            child = fork(parent)
            child.step(option)
            judged = roll_out(playout, [fork(child)])[0] if playout else child
            if judged.done:
                yield judged
            if not child.done:
                children[frozenset(child.state)] = (judged.total, start.rng.random()), child
        # No child costs less than one step, so no more than this many can have theirs looked at.
        width = budget.left // steps_left + 1
        beam = [child for _, child in nlargest(width, children.values(), key=lambda pair: pair[0])]


class _Node:
    __slots__ = ("children", "total", "untried", "visits")

    def __init__(self) -> None:
        self.children: dict[Option | None, _Node] = {}
        self.untried: list[Option | None] | None = None
        self.visits, self.total = 0, 0.0

    def most_promising(self, exploration: float) -> Option | None:
        bonus = exploration * sqrt(log(self.visits))
        bounds = {
            option: child.total / child.visits + bonus / sqrt(child.visits)
            for option, child in self.children.items()
        }
        return max(bounds, key=bounds.__getitem__)


def uct(start: Episode, playout: Policy, exploration: float, *, narrow: bool = False) -> Iterator[Episode]:
    """Monte Carlo tree search: follow the highest mean + c √(ln N / n), add one node, and play out.

    c is `exploration` times the largest return so far, so that one value serves rewards of any size.
    """
    root, scale = _Node(), 1.0
    while start.budget.left >= start.steps_left:
        episode, path = fork(start), [root]
        while not episode.done and (len(path) == 1 or path[-1].visits):
            node = path[-1]
            if node.untried is None:
                branches = _branches(episode, narrow)
                node.untried = start.rng.sample(branches, len(branches))
            option = node.untried.pop() if node.untried else node.most_promising(exploration * scale)
            episode.step(option)
            path.append(node.children.setdefault(option, _Node()))
        roll_out(playout, [episode])
        scale = max(scale, abs(episode.total))
        for node in path:
            node.visits += 1
            node.total += episode.total
        yield episode


def _branches(episode: Episode, narrow: bool) -> Sequence[Option | None]:
    return likely_options(episode) if narrow else episode.options


def fork(episode: Played) -> Played:
    """A copy with random draws of its own."""
    return episode.copy(episode.rng.getrandbits(62))
