"""Progress and notices. They go to standard error, from the main process only.

A bar keeps time by itself, so one slow unit of work cannot silence it. A terminal has it redrawn in place,
and a log gets whole lines, ever further apart. A bar that can estimate hides those inside it.
"""

from __future__ import annotations

import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import KW_ONLY, dataclass
from functools import cache
from math import inf
from threading import RLock, Thread
from time import monotonic, sleep
from typing import Self, TypeVar

from dt_alma.support.processes import is_main

Item = TypeVar("Item")

FIRST_NOTICE_SECONDS = 2.0
NOTICE_SECONDS = 5.0
_REDRAW_SECONDS = 0.2
_MOST_SECONDS_BETWEEN_LINES = 30.0

_open: list[Progress] = []
"""Outermost first."""
_writing = RLock()
if sys.platform != "win32":
    # A worker that was forked in the middle of a line would wait for ever for the stream.
    os.register_at_fork(
        before=_writing.acquire, after_in_parent=_writing.release, after_in_child=_writing.release
    )


@dataclass(eq=False)
class Progress:
    """A bar, for use in `with`. Without a `total` it tells only that the work goes on."""

    label: str
    total: int | None = None
    unit: str = ""
    done: int = 0
    _: KW_ONLY
    stride: int | None = None
    """The units that are done together. Knowing it gives an estimate before the first of them is."""
    most_seconds: float = inf
    may_end_early: bool = False
    is_patient: bool = True
    """Whether it says nothing unless the work takes more than a moment."""
    note: str = ""

    def __post_init__(self) -> None:
        self._done_before, self._is_shown, self._columns_drawn = self.done, False, 0

    def __enter__(self) -> Self:
        if is_main() and not any(outer._can_estimate for outer in _open):
            self._stream, self._started = sys.stderr, monotonic()
            self._due = self._started + FIRST_NOTICE_SECONDS * self.is_patient
            with _writing:
                _open.append(self)
                self._draw_if_due()
                _clock.wind()
        return self

    def __exit__(self, *_: object) -> None:
        if self in _open:
            with _writing:
                self._erase()
                _open.remove(self)
                if self._is_shown and self.total is not None:
                    self._write(self.line(monotonic() - self._started, has_ended=True) + "\n")

    def update(self, units: int = 1) -> None:
        self.done += units

    def line(self, seconds: float, *, has_ended: bool = False) -> str:
        """
        >>> Progress("Training", 30, "rounds", stride=1).line(4)
        'Training: 0/30 rounds in 00:04, over 01:56 left at this pace'
        """
        from tqdm import tqdm

        taken = tqdm.format_interval(seconds)
        count = (
            f"{taken} so far"
            if self.total is None
            else f"{self.done:,}/{self.total:,} {self.unit} in {taken}"
        )
        wording, left = ("", 0.0) if has_ended else self._estimate(seconds)
        parts = (count, wording.format(tqdm.format_interval(left)), self.note)
        return f"{self.label}: {', '.join(filter(None, parts))}"

    @property
    def _can_estimate(self) -> bool:
        """If not, a bar inside it is more use."""
        return self.total is not None and self.total - self._done_before > (self.stride or 1)

    def _estimate(self, seconds: float) -> tuple[str, float]:
        wording, left, allowed = "", 0.0, max(0.0, self.most_seconds - seconds)
        if self.total is not None and self._done_before < self.done < self.total:
            wording = "up to {} left" if self.may_end_early else "about {} left"
            left = seconds * (self.total - self.done) / (self.done - self._done_before)
        elif self.total and self.done < self.total and self.stride and self._can_estimate and seconds >= 1:
            wording = "over {} left at this pace"
            left = seconds * ((self.total - self.done) / self.stride - 1)
        return ("up to {} left", allowed) if allowed < (left if wording else inf) else (wording, left)

    def _draw_if_due(self) -> None:
        now = monotonic()
        if any(inner._is_shown for inner in _open[_open.index(self) + 1 :]):
            self._due = now + FIRST_NOTICE_SECONDS
        elif now >= self._due:
            seconds, self._is_shown = now - self._started, True
            for outer in _open[: _open.index(self)]:
                outer._erase()
            if columns := self._terminal_columns():
                line = self.line(seconds)[: columns - 1]
                self._write("\r" + line.ljust(self._columns_drawn))
                self._columns_drawn = len(line)
            else:
                self._write(self.line(seconds) + "\n")
                self._due = now + min(max(seconds, FIRST_NOTICE_SECONDS), _MOST_SECONDS_BETWEEN_LINES)

    def _terminal_columns(self) -> int:
        """0 for a log. Some terminals do not know their width."""
        with suppress(OSError, ValueError):
            if self._stream.isatty():
                return os.get_terminal_size(self._stream.fileno()).columns or 80
        return 0

    def _erase(self) -> None:
        if self._columns_drawn:
            self._write("\r" + " " * self._columns_drawn + "\r")
            self._columns_drawn = 0

    def _write(self, text: str) -> None:
        # A job must not fail because nobody reads its progress any more.
        with suppress(OSError, ValueError):
            print(text, end="", file=self._stream, flush=True)


class _Clock:
    """Redraws the open bars. One thread serves many, since starting it takes longer than a brief job."""

    def __init__(self) -> None:
        self._thread: Thread | None = None

    def wind(self) -> None:
        if not (self._thread and self._thread.is_alive()):
            self._thread = Thread(target=self._run, daemon=True)
            self._thread.start()

    def _run(self) -> None:
        while True:
            sleep(_REDRAW_SECONDS)
            with _writing:
                for bar in reversed(_open):
                    bar._draw_if_due()
                if not _open:
                    self._thread = None
                    return


_clock = _Clock()


def progress_bar(label: str, total: int, unit: str, done: int = 0, *, stride: int | None = None) -> Progress:
    """For a command's main work, which is shown at once."""
    return Progress(label, total, unit, done, stride=stride, is_patient=False)


@contextmanager
def tracking(items: Iterable[Item], label: str, total: int, unit: str) -> Iterator[Iterator[Item]]:
    """The items, counted on a patient bar as each is finished with."""

    def counted(bar: Progress) -> Iterator[Item]:
        for item in items:
            yield item
            bar.done += 1

    with Progress(label, total, unit, stride=1) as bar:
        yield counted(bar)


@contextmanager
def aside() -> Iterator[None]:
    """Takes any bar off the terminal, so that something else can be printed."""
    with _writing:
        for bar in _open:
            bar._erase()
        yield


def notice(message: str) -> None:
    if is_main():
        with aside():
            print(message, file=sys.stderr)


@cache
def warn_once(message: str) -> None:
    """For what is found in reading something, which one command may do several times."""
    notice(f"Warning: {message}")


class Patience:
    """Says when work that is mostly instant has gone on for long enough to deserve a notice."""

    def __init__(self) -> None:
        self._due = monotonic() + FIRST_NOTICE_SECONDS

    def has_run_out(self) -> bool:
        if (now := monotonic()) < self._due:
            return False
        self._due = now + NOTICE_SECONDS
        return True
