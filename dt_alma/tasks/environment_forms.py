"""The two forms in which the Gymnasium environment shows an episode: as text, and as numbers."""

import json
import string
import unicodedata
from collections.abc import Sequence
from typing import Any, NamedTuple, NoReturn

import gymnasium
import numpy as np
from gymnasium import spaces
from gymnasium.vector.utils import create_shared_memory

from dt_alma.support.errors import DtAlmaError
from dt_alma.tasks.episode import Option
from dt_alma.tasks.reasoner_episode import ReasonerEpisode, start_episodes
from dt_alma.tasks.task import Task
from dt_alma.tasks.viewing import columns
from dt_alma.tasks.viewing.view import MOST_OPTIONS, MOST_TOKENS, view_of

Observation = dict[str, Any]

_USUAL_ACTIONS = 1024
_LONGEST_STATE = 10_000_000
_LARGEST_LOG = 89
"""Just above the logarithm of the largest number in single precision."""


class Sight(NamedTuple):
    observation: Observation
    options: Sequence[Option | None]
    """Those that actions stand for. There are none once the episode is done."""
    left_out: int


class _State(spaces.Text):
    """Text that refuses shared memory, where `AsyncVectorEnv` would read it once and never update it."""


@create_shared_memory.register(_State)
def _refuse_shared_memory(space: _State, **_: Any) -> NoReturn:
    # Gymnasium answers this by telling the user to pass `shared_memory=False`.
    raise gymnasium.error.CustomSpaceError("a state's text cannot be kept in shared memory")


class TextForm:
    """The whole state. Past `max_actions`, the newest legal actions wait their turn."""

    spells_actions = True

    def __init__(self, task: Task, max_actions: int | None) -> None:
        self.actions = _USUAL_ACTIONS if max_actions is None else max_actions
        if self.actions < 1:
            raise DtAlmaError(f"`max_actions` must be at least 1, not {max_actions}")
        self.space = spaces.Dict(
            state=_State(_LONGEST_STATE, min_length=0, charset="".join(sorted(set(_characters(task))))),
            steps_left=spaces.Discrete(task.steps + 1),
        )

    def sight(self, episode: ReasonerEpisode) -> Sight:
        options = [] if episode.done else episode.options
        state = "; ".join(clause.text for clause in (*episode.state, episode.reasoner.clock))
        observation = {"state": state, "steps_left": np.int64(episode.steps_left)}
        return Sight(observation, options[: self.actions], max(0, len(options) - self.actions))


class ViewForm:
    """The pointer model's view, in flat vectors that are padded with zeros, as an MLP wants them."""

    actions = MOST_OPTIONS
    spells_actions = False
    """An agent that learns to double its clauses soon has some that take long to write out."""

    def __init__(self, task: Task, max_actions: int | None) -> None:
        if max_actions is not None:
            raise DtAlmaError(f"a view shows up to {MOST_OPTIONS} actions, so `max_actions` is only for text")
        (episode,) = start_episodes(task, [0], held_out=task.has_queries)
        self._sizes = {
            "options": MOST_OPTIONS * columns.COLUMNS,
            "context": (MOST_TOKENS - MOST_OPTIONS) * columns.COLUMNS,
            "situation": len(view_of(episode).situation),
        }
        self.space = spaces.Dict(
            {name: spaces.Box(-_LARGEST_LOG, _LARGEST_LOG, (size,)) for name, size in self._sizes.items()}
        )

    def sight(self, episode: ReasonerEpisode) -> Sight:
        observation = {name: np.zeros(size, np.float32) for name, size in self._sizes.items()}
        if episode.done:
            return Sight(observation, [], 0)
        view = view_of(episode)
        shown = len(view.options)
        tokens = _linked_by_place(view.tokens, shown)
        parts = {"options": tokens[:shown], "context": tokens[shown:], "situation": view.situation}
        for name, numbers in parts.items():
            observation[name][: numbers.size] = signed_log(numbers.ravel())
        return Sight(observation, view.options, len(episode.agenda.pending) + episode.may_wait - shown)


FORMS: dict[str, type[TextForm | ViewForm]] = {"text": TextForm, "view": ViewForm}


def signed_log(numbers: np.ndarray) -> np.ndarray:
    """sign(x) ln(1 + |x|), since rewards and sizes can double at every step.

    >>> signed_log(np.array([-np.inf, -1, 0, 1e6])).round(1).tolist()
    [-89.0, -0.7, 0.0, 13.8]
    """
    return np.sign(numbers) * np.minimum(np.log1p(np.abs(numbers)), _LARGEST_LOG)


def _linked_by_place(tokens: np.ndarray, options: int) -> np.ndarray:
    """A clause's identity only counts the clauses met before it, which would be noise to an MLP.

    So it is dropped, and a premise is named by its row of the context, from 1. It is 0 if it has none.
    """
    linked = tokens.copy()
    context, premises = tokens[options:, columns.ID], tokens[:, columns.PREMISE_IDS]
    is_there = (premises[..., None] == context) & (context != 0)
    linked[:, columns.PREMISE_IDS] = (is_there * np.arange(1, len(context) + 1)).max(-1, initial=0)
    linked[:, columns.ID] = 0
    return linked


def _characters(task: Task) -> str:
    """Those of the task's text and code, and those that its names spell with escapes."""
    written = unicodedata.normalize("NFC", json.dumps(task.to_dict(), ensure_ascii=False))
    return string.printable + written + "".join(task.drawn(0, held_out=task.has_queries).derivable.names)
