"""Sampled play that remembers every state it meets, and the simplest way found from each to each return.

It is the teacher behind covering data, and it stands in for exact search where that is too dear.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Sequence
from random import Random
from typing import NamedTuple

from dt_alma.policies.narrowing import fresh_options
from dt_alma.policies.openings import modest, size_of
from dt_alma.policies.searches import fork
from dt_alma.policies.unlearned import UNLEARNED
from dt_alma.support.returns import Return
from dt_alma.tasks.episode import Episode, Option
from dt_alma.tasks.reasoner_episode import ReasonerEpisode

_EPSILONS = (0.0, 0.2, 0.5, 1.0)
_MOST_PREVIEWS = 96
_GUIDED_SHARE = 0.5
# A state does not show which inferences were spent on deriving nothing new, so those are a last resort.
_SIZE_OF_A_DUPLICATE = 1_000


class Way(NamedTuple):
    """The first step of a way to the end. Of two ways, the lesser is the simpler."""

    size: int
    """The symbols in the premises of all its steps."""
    first_size: int
    first_text: str
    option: Option | None
    reward: Return


class State:
    """One state, however it was reached."""

    __slots__ = ("next", "unsettled", "ways")

    def __init__(self) -> None:
        self.unsettled: list[Way] = []
        """The steps that still lead to something unknown, simplest first."""
        self.next: dict[Way, State | None] = {}
        """Where each step that was taken leads; None where it ends the episode."""
        self.ways: dict[Return, Way] = {}
        """For each return that can still be earned, as far as is known, the simplest way."""


class Survey:
    """Call `explore` from any number of episodes, then `conclude`, and then read the ways."""

    def __init__(self) -> None:
        self._states: defaultdict[int, dict[Hashable, State]] = defaultdict(dict)
        """By steps left."""
        self._guide = UNLEARNED["relevance"]()

    def explore(self, start: ReasonerEpisode, plays: int, engine_steps: int) -> State:
        """Play on from `start`, which pays, `plays` times or until `engine_steps` are spent.

        No play goes into a part that is wholly known, so that given enough the search is complete.
        """
        allowance = start.cost + engine_steps
        state = self._state_of(start)
        for _ in range(plays):
            if state.unsettled:
                self._play(fork(start), state)
            if not state.unsettled or start.cost >= allowance:
                break
        return state

    def conclude(self) -> None:
        """Work the ways out backwards, so that each state gains from every play that passed below it."""
        for steps_left in sorted(self._states):
            for state in self._states[steps_left].values():
                for step, after in state.next.items():
                    rests = {total: way.size for total, way in after.ways.items()} if after else {0: 0}
                    for total, size in rests.items():
                        _keep_simpler(state.ways, step.reward + total, step._replace(size=step.size + size))

    def _play(self, episode: ReasonerEpisode, state: State | None) -> None:
        rng, trail = episode.rng, []
        epsilon = rng.choice(_EPSILONS)
        # Until a goal is reached every step earns the same, so greed alone would be blind.
        is_guided = episode.problem.reward.ends_episode and rng.random() < _GUIDED_SHARE
        while state and state.unsettled:
            if rng.random() < epsilon:
                step = _any_step(state.unsettled, rng)
            else:
                step = self._guided_step(episode) if is_guided else max(state.unsettled, key=_reward)
            episode.step(step.option)
            if step not in state.next:
                state.next[step] = None if episode.done else self._state_of(episode)
            trail.append((state, step))
            state = state.next[step]
        for state, step in reversed(trail):
            after = state.next[step]
            if not (after and after.unsettled) and step in state.unsettled:
                state.unsettled.remove(step)

    def _guided_step(self, episode: ReasonerEpisode) -> Way:
        (choice,) = self._guide.choose([episode])
        assert not isinstance(choice, list | str)
        return _step(episode, choice)

    def _state_of(self, episode: ReasonerEpisode) -> State:
        states, key = self._states[episode.steps_left], _key(episode)
        if key not in states:
            state = states[key] = State()
            steps = sorted([_step(episode, option) for option in considered(episode)], key=_simplicity)
            if episode.steps_left > 1:
                state.unsettled = steps
            else:
                state.ways = {step.reward: step for step in reversed(steps)}
        return states[key]


def options_to(total: Return, state: State | None) -> tuple[Option | None, ...]:
    """The simplest known way to earn `total` more."""
    options = []
    while state:
        way = state.ways[total]
        options.append(way.option)
        state, total = state.next.get(way._replace(size=way.first_size)), total - way.reward
    return tuple(options)


def _key(episode: ReasonerEpisode) -> Hashable:
    """Equal for episodes with the same future. Only a hash of the beliefs is kept, as they may be many."""
    choices, state_key = [move.choice for move in episode.moves], episode.reasoner.state_key
    future = tuple(choices) if state_key is None else (frozenset(choices), state_key)
    return episode.problem.seed, hash(future)


def considered(episode: Episode) -> Sequence[Option | None]:
    """Of a wide agenda, some of what the last step made possible and some of the rest."""
    options = episode.options
    if len(options) > _MOST_PREVIEWS:
        fresh = fresh_options(episode)
        fresh = episode.rng.sample(fresh, min(len(fresh), _MOST_PREVIEWS // 2))
        options = list(dict.fromkeys([*fresh, *episode.rng.sample(options, _MOST_PREVIEWS - len(fresh))]))
    return modest(options)


def _step(episode: ReasonerEpisode, option: Option | None) -> Way:
    reward, size = episode.preview(option), size_of(option)
    if option and reward <= -episode.step_cost and not episode.is_news(option):
        size += _SIZE_OF_A_DUPLICATE
    return Way(size, size, option.text if option else "", option, reward)


def _any_step(steps: list[Way], rng: Random) -> Way:
    """As often as not, the simplest step with some reward, since most steps tend to earn the same."""
    if rng.random() < 0.5:
        return rng.choice(steps)
    return rng.choice(list({step.reward: step for step in reversed(steps)}.values()))


def _keep_simpler(ways: dict[Return, Way], total: Return, way: Way) -> None:
    if total not in ways or _simplicity(way) < _simplicity(ways[total]):
        ways[total] = way


def _simplicity(way: Way) -> tuple[int, int, str]:
    return way[:3]


def _reward(step: Way) -> Return:
    return step.reward
