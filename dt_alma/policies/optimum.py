"""Exact search for every return that an episode can still reach."""

from array import array
from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from math import inf
from numbers import Real

from dt_alma.support.errors import DtAlmaError
from dt_alma.support.memory import no_cycle_collection
from dt_alma.support.progress import Progress
from dt_alma.support.returns import Return
from dt_alma.tasks.episode import Option
from dt_alma.tasks.reasoner_episode import ReasonerEpisode

DEFAULT_BUDGET = 1_000_000
_MOST_CLAUSES_COMPARED = 5_000_000

_Path = tuple[Option | None, ...]
"""The actions that lead from the start to a state."""


@dataclass(frozen=True)
class Optimum:
    reachable: list[Return] | None
    """Every return that some sequence of legal actions earns. None if the budget ran out first."""
    engine_steps: int

    @property
    def optimum(self) -> Return | None:
        return max(self.reachable) if self.reachable else None

    def feasible(self, target: Return) -> bool | None:
        return None if self.reachable is None else target in self.reachable


@no_cycle_collection()
def find_optimum(start: ReasonerEpisode, budget: int = DEFAULT_BUDGET) -> Optimum:
    """Try every legal action at every step, within `budget` engine steps.

    The search goes level by level, and gives up as soon as the next level is seen to cost too much.
    A level is held as paths, which take a hundredth of the memory of its episodes.
    """
    if not isinstance(budget, Real):
        raise DtAlmaError(f"`budget` must be a number of engine steps, not {budget!r:.80}")
    most = int(budget) if budget < inf else None
    with Progress("Searching", most, "engine steps", may_end_early=True) as bar:
        return _search(start, budget, bar)


def _search(start: ReasonerEpisode, budget: int, bar: Progress) -> Optimum:
    returns: set[Return] = set()
    level: list[_Path] = [()]
    spent, cost = 0, len(start.options)
    if cost > _affordable(start, budget):
        return Optimum(None, spent)
    for depth in range(1, start.steps_left):
        bar.note = f"at step {depth:,} of {start.steps_left:,}"
        states, next_level, next_cost = _States(start), [], 0
        promised = spent + cost
        for path, episode in _replayed(start, level):
            for option in episode.options:
                child = _child(episode, option)
                spent += 1
                if child.done:
                    returns.add(child.total)
                elif states.add(child):
                    next_level.append((*path, option))
                    next_cost += len(child.options)
                    if next_cost > _affordable(child, budget - promised):
                        return Optimum(None, spent)
            bar.done = spent
        level, cost = next_level, next_cost
    bar.total, bar.may_end_early, bar.note = spent + cost, False, "at the last step"
    for _, episode in _replayed(start, level):
        options = episode.options
        returns.update([episode.total + reward for reward in set(map(episode.preview, options))])
        bar.update(len(options))
    return Optimum(sorted(returns), spent + cost)


def _affordable(episode: ReasonerEpisode, steps: int) -> int:
    """Each state but the last is compared with the start, so a large one ends the search sooner."""
    if episode.steps_left == 1:
        return steps
    return min(steps, _MOST_CLAUSES_COMPARED // max(1, len(episode.reasoner.beliefs.believed)))


def _child(episode: ReasonerEpisode, option: Option | None) -> ReasonerEpisode:
    child = episode.copy(episode.seed)
    child.step(option)
    return child


def _replayed(start: ReasonerEpisode, level: list[_Path]) -> Iterator[tuple[_Path, ReasonerEpisode]]:
    """Neighbouring paths mostly differ in their last action alone, so each takes about one step."""
    trail = [start]
    previous: _Path = ()
    for path in level:
        shared = 0
        while shared < len(previous) and previous[shared] is path[shared]:
            shared += 1
        del trail[shared + 1 :]
        for option in path[shared:]:
            trail.append(_child(trail[-1], option))
        previous = path
        yield path, trail[-1]


class _States:
    """The states of one level, each as the numbers of what sets it apart from the start."""

    def __init__(self, start: ReasonerEpisode) -> None:
        self._common = start.reasoner.state_key or frozenset()
        self._numbers: dict[Hashable, int] = {}
        self._seen: set[tuple[Return, bytes]] = set()

    def add(self, episode: ReasonerEpisode) -> bool:
        """False if an episode with the same future was added before."""
        state_key = episode.reasoner.state_key
        if state_key is None:
            return True
        marks = [*(state_key ^ self._common), *{("made", move.choice) for move in episode.moves}]
        numbers = sorted([self._numbers.setdefault(mark, len(self._numbers)) for mark in marks])
        state = (episode.total, array("I", numbers).tobytes())
        is_new = state not in self._seen
        self._seen.add(state)
        return is_new
