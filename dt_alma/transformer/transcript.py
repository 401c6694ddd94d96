"""Trajectories as tokens. Training and play both go through here, so they split text at the same places."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from itertools import chain
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from dt_alma.support.errors import LimitError
from dt_alma.tasks.episode import Episode
from dt_alma.tasks.reasoner_episode import task_of
from dt_alma.trajectories.formats import END, FormatName, Writer
from dt_alma.trajectories.record import Step
from dt_alma.trajectories.renaming import writer_for
from dt_alma.transformer.tokenizing import keeps_clauses_apart

Tokens = tuple[int, ...]
Heading = Literal["reward", "steps"]

# Splitting longer text into words takes seconds, and one long clause makes the regex engine panic.
_LONGEST_PROMPT = 1_000_000


class OutOfContext(LimitError):
    """One step alone is longer than the model can read."""


def heading_of(headings: Sequence[Heading], reward: str, horizon: int) -> str:
    """
    >>> heading_of(["reward", "steps"], "count f", 6)
    'count f; 6 steps; '
    """
    words = {"reward": reward, "steps": f"{horizon} steps"}
    return "".join(f"{words[each]}; " for each in headings)


class Layout:
    """How one model sees text.

    Args:
        context: the most tokens it reads at once.
        action_room: the tokens kept free after each prompt, for the action and the closing `]`.
        rename: whether it reads symbols by order of appearance instead of by name.
        headings: what each window says before its text, where the training rows differ in it and
            their text does not show it.
        opens_anywhere: whether it learnt from texts that begin in mid-episode, without their past.
    """

    def __init__(
        self,
        tokenizer: Any,
        text_format: FormatName,
        context: int,
        action_room: int,
        rename: bool = False,
        headings: Sequence[Heading] = (),
        opens_anywhere: bool = False,
    ) -> None:
        self.tokenizer, self.format, self.context, self.action_room = (
            tokenizer,
            text_format,
            context,
            action_room,
        )
        self.rename, self.headings = rename, tuple(headings)
        self.opens_anywhere = opens_anywhere
        self._remembered = lru_cache(2**16)(self._encode)
        self.encode: Callable[[str], Tokens] = (
            self._encode_by_clause if keeps_clauses_apart(tokenizer) else self._remembered
        )
        self.ending = (*self.encode(END), tokenizer.eos_token_id)

    def writer(self, horizon: int) -> Writer:
        return writer_for(self.format, horizon, rename=self.rename)

    def _encode(self, piece: str) -> Tokens:
        return tuple(self.tokenizer.backend_tokenizer.encode(piece, add_special_tokens=False).ids)

    def _encode_by_clause(self, piece: str) -> Tokens:
        """A prompt repeats the whole state, so few prompts recur, but nearly all their clauses do."""
        *clauses, rest = piece.split("; ")
        return (
            *chain.from_iterable([self._remembered(each + "; ") for each in clauses]),
            *self._remembered(rest),
        )

    def decode(self, tokens: Iterable[int]) -> str:
        return str(self.tokenizer.backend_tokenizer.decode(list(tokens), skip_special_tokens=True))


class Transcript:
    """One trajectory, a piece at a time.

    When a step would overflow the context, a new window opens at that step with the whole
    state. So no step is cut in half, and every window reads as a trajectory of its own.
    """

    def __init__(self, layout: Layout, horizon: int, reward: str = "") -> None:
        self.layout = layout
        self.heading = layout.encode(heading_of(layout.headings, reward, horizon))
        self.writer = layout.writer(horizon)
        self.length = 0
        """Tokens in the current window."""

    @classmethod
    def of(cls, episode: Episode, layout: Layout) -> Transcript:
        task = task_of(episode)
        return cls(layout, episode.horizon, task.reward_name if task else "")

    def prompt(self, step: Step) -> tuple[Tokens, bool]:
        """The tokens that lead up to the step's action, and whether they open a window."""
        layout = self.layout
        room = layout.context - layout.action_room
        tokens, opens = self._encode(self.writer.prompt(step), step), not self.length
        if self.length + len(tokens) > room or (opens and step.time):
            tokens, opens, self.length = self._encode(self.writer.first_prompt(step), step), True, 0
        if opens:
            tokens = self.heading + tokens
        if len(tokens) > room:
            raise OutOfContext(
                f"step {step.time} needs {len(tokens) + layout.action_room:,} tokens "
                f"but the model reads {layout.context:,}"
            )
        self.length += len(tokens)
        return tokens, opens

    def action(self, action: str) -> Tokens:
        tokens = self.layout.encode(self.writer.spell(action))
        self.length += len(tokens)
        return tokens

    def _encode(self, prompt: str, step: Step) -> Tokens:
        if len(prompt) > _LONGEST_PROMPT:
            self.length = 0
            raise OutOfContext(
                f"step {step.time} has {len(prompt):,} characters "
                f"but the model reads {self.layout.context:,} tokens"
            )
        return self.layout.encode(prompt)


class Window(NamedTuple):
    """One training example."""

    tokens: NDArray[np.int32]
    in_action: NDArray[np.bool_]
    given: int = 0
    """How many of the first tokens are only read, since nothing could have foretold them."""


def windows_of(steps: Sequence[Step], horizon: int, layout: Layout, reward: str = "") -> list[Window]:
    transcript = Transcript(layout, horizon, reward)
    windows: list[list[Tokens]] = []
    for step in steps:
        prompt, opens = transcript.prompt(step)
        if opens:
            windows.append([])
        windows[-1] += (prompt, transcript.action(step.action))
    windows[-1].append(layout.ending)
    first, *later = map(window_of, windows)
    return [first._replace(given=len(windows[0][0])) if steps[0].time else first, *later]


def window_of(pieces: list[Tokens]) -> Window:
    """Pieces alternate: a prompt, then an action."""
    tokens = np.fromiter(chain.from_iterable(pieces), np.int32)
    return Window(tokens, np.repeat(np.arange(len(pieces)) % 2 == 1, list(map(len, pieces))))
