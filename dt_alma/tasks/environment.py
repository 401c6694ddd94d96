"""Any task as a Gymnasium environment. Importing this module registers `dt_alma/Task-v0`."""

import dataclasses
from collections.abc import Sequence
from pathlib import Path
from typing import Any, ClassVar, Literal

import gymnasium
import numpy as np
from gymnasium import spaces

from dt_alma.reasoner.reasoner import DEFAULT_LIMIT
from dt_alma.support.settings import require_known
from dt_alma.tasks.environment_forms import FORMS, Observation
from dt_alma.tasks.episode import WAIT, Option
from dt_alma.tasks.loading import load_task
from dt_alma.tasks.reasoner_episode import ReasonerEpisode, start_episode
from dt_alma.tasks.session import Session
from dt_alma.tasks.task import Task

ENVIRONMENT_ID = "dt_alma/Task-v0"

Info = dict[str, Any]


class TaskEnvironment(gymnasium.Env[Observation, np.int64]):
    """Action `i` is the `i`th of `legal_actions()`. Any other is invalid and only moves the clock.

    It shows the state as `"text"`, or as the numbers of a pointer model's `"view"`. The action space has a
    fixed size, and `info["actions_left_out"]` counts the legal actions that found no place in it. `held_out`
    draws the problems of a family that training never uses, or goes through a query set's tests in turn.

    >>> environment = TaskEnvironment("k")
    >>> observation, info = environment.reset(seed=0)
    >>> info["legal_actions"][0]
    'l(a); l(X) --> l(f(X))'
    >>> environment.step(0)[1]
    1.0
    """

    metadata: ClassVar[dict[str, Any]] = {"render_modes": ["ansi"], "render_fps": 1}  # type: ignore[misc]

    def __init__(
        self,
        task: str | Path | Task,
        *,
        observation: Literal["text", "view"] = "text",
        max_actions: int | None = None,
        held_out: bool = False,
        limit: int = DEFAULT_LIMIT,
        render_mode: str | None = None,
    ) -> None:
        require_known([str(observation)], FORMS, "kind of observation")
        self.task = load_task(task)
        self._form = FORMS[observation](self.task, max_actions)
        self.max_actions, self.held_out, self.limit = self._form.actions, held_out, limit
        self.render_mode = render_mode
        arguments: dict[str, Any] = {
            "task": self.task,
            "observation": observation,
            "max_actions": max_actions,
        }
        arguments |= {"held_out": held_out, "limit": limit, "render_mode": render_mode}
        self.spec = dataclasses.replace(gymnasium.spec(ENVIRONMENT_ID), kwargs=arguments)
        self.action_space = spaces.Discrete(self.max_actions)
        self.observation_space = self._form.space
        self.episode: ReasonerEpisode | None = None
        self._options: Sequence[Option | None] = []
        self._next_test = 0
        self._drawn: int | None = None
        """The seed of the episode under way. With the actions taken, it is all that a pickle needs of it."""
        self._taken: list[int] = []

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, Info]:
        super().reset(seed=seed)
        drawn = int(self.np_random.integers(2**31))
        if self.held_out and self.task.has_queries:
            drawn = self._next_test if seed is None else seed
            self._next_test = drawn + 1
        return self._start(drawn)

    def step(self, action: np.int64 | int) -> tuple[Observation, float, bool, bool, Info]:
        """The steps left are observed, so running out of them terminates an episode: none is truncated."""
        episode = self.episode
        if episode is None or not self._options:
            raise gymnasium.error.ResetNeeded("no episode is under way; call `reset` first")
        is_listed = bool(0 <= action < len(self._options))
        if episode.done:
            valid, reward = is_listed, episode.total
        else:
            _, valid, reward, _ = episode.step(self._options[int(action)] if is_listed else str(action))
        self._taken.append(int(action))
        observation, info = self._observe(episode)
        info |= {"valid": valid, "goal_reached": episode.finished}
        return observation, float(reward), episode.done, False, info

    def render(self) -> Any:
        return Session(self.episode).listing() if self.render_mode and self.episode else None

    def legal_actions(self) -> tuple[str, ...]:
        return tuple(option.text if option else WAIT for option in self._options)

    def action_masks(self) -> np.ndarray:
        """1 for each legal action, as `action_space.sample(mask)` and maskable agents expect."""
        return (np.arange(self.max_actions) < len(self._options)).astype(np.int8)

    def __getstate__(self) -> dict[str, Any]:
        """An episode holds the user's functions and the engine's memos, so it is played again instead."""
        return vars(self) | {"episode": None, "_options": [], "_taken": self._taken[:]}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        if self._drawn is not None:
            self._start(self._drawn)
            for action in state["_taken"]:
                self.step(action)

    def _start(self, drawn: int) -> tuple[Observation, Info]:
        self.episode = start_episode(self.task, seed=drawn, held_out=self.held_out, limit=self.limit)
        self._drawn, self._taken = drawn, []
        return self._observe(self.episode)

    def _observe(self, episode: ReasonerEpisode) -> tuple[Observation, Info]:
        observation, options, left_out = self._form.sight(episode)
        # An episode cannot end in `reset`, so a query that the knowledge base states gets one step.
        self._options = [None] if episode.done and not self._taken else options
        info: Info = {"legal_actions": self.legal_actions()} if self._form.spells_actions else {}
        return observation, info | {"action_mask": self.action_masks(), "actions_left_out": left_out}


gymnasium.register(ENVIRONMENT_ID, entry_point=f"{__name__}:TaskEnvironment")
