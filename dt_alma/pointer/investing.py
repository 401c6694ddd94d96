"""Branches of a search that earn nothing for a while.

Many plans pay only after several such steps, so no single change to a greedy plan would find them.
"""

from collections.abc import Sequence
from enum import Enum, auto

import numpy as np

from dt_alma.pointer.policy import Finishing
from dt_alma.tasks.episode import Choice, Episode
from dt_alma.tasks.viewing.columns import BEGINS_PLAN, BORN, GAIN, IS_KNOWN, ROLE, STEP, Role
from dt_alma.tasks.viewing.view import Action, View


class Investment(Enum):
    BUILD = auto()
    """Whatever uses the last step's conclusion."""
    PLAN = auto()
    """Whatever the look ahead has planned."""


class Investing(Finishing):
    """A branch invests if its notes hold an `Investment`, and the steps left at which it is to stop."""

    def choose(self, episodes: Sequence[Episode]) -> Sequence[Choice]:
        investing = [each for each in episodes if Investing in each.notes]
        chosen: dict[Episode, Choice] = {}
        for episode, (view, options, _) in zip(investing, self.preferences(investing, 0), strict=True):
            (kind, stop), rows = episode.notes[Investing], _rows(view)
            fresh = [each for each in options if rows[each][BORN] == view.situation[STEP]]
            next_steps = investments(view, fresh) if kind is Investment.BUILD else planned_steps(view)
            if not next_steps or episode.steps_left <= stop + 1:
                del episode.notes[Investing]
            chosen[episode] = (next_steps or options)[0]
        others = [each for each in episodes if each not in chosen]
        chosen.update(zip(others, super().choose(others), strict=True))
        return [chosen[each] for each in episodes]


def investments(view: View, options: Sequence[Action]) -> list[Action]:
    """Those that conclude something new and earn nothing."""
    rows = _rows(view)
    return [
        each
        for each in options
        if rows[each][ROLE] == Role.CANDIDATE and rows[each][GAIN] <= 0 and not rows[each][IS_KNOWN]
    ]


def planned_steps(view: View) -> list[Action]:
    """The first step of the view's own plan, if it has one."""
    return [each for each, row in _rows(view).items() if row[BEGINS_PLAN]]


def _rows(view: View) -> dict[Action, np.ndarray]:
    return dict(zip(view.options, view.tokens, strict=False))
