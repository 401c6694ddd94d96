"""Training a heuristic into a folder."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

from dt_alma.heuristics.q_learning import QLearning
from dt_alma.heuristics.saving import save_heuristic
from dt_alma.heuristics.settings import HeuristicSettings
from dt_alma.heuristics.supervised import Supervised
from dt_alma.learning.loop import History, learn
from dt_alma.support.folders import result_folder
from dt_alma.support.kinds import HEURISTIC
from dt_alma.support.paths import as_path
from dt_alma.support.processes import on_main
from dt_alma.support.progress import notice
from dt_alma.support.returns import as_return, places_of
from dt_alma.tasks.loading import TaskSource, load_task
from dt_alma.tasks.task import Task


def train_heuristic(
    task: TaskSource,
    out: str | Path,
    settings: HeuristicSettings | None = None,
    *,
    overwrite: bool = False,
    resume: bool = False,
    **changes: Any,
) -> Path:
    """Train a priority network into `out`, and return that path. `changes` override `settings`.

    With `resume`, an interrupted run goes on from its last checkpoint and ends with the same weights.
    """
    out, task, settings = as_path(out, "`out`"), load_task(task), HeuristicSettings.of(settings, changes)
    learner = (QLearning if settings.method == "dqn" else Supervised)(task, settings)
    # The time limit may be raised on resuming, and the task's files may have moved.
    identity = {"task": task.nameless(), **asdict(settings), "time_limit": None}
    with result_folder(out, HEURISTIC, overwrite=overwrite, resume=resume) as folder:
        history = learn(learner, folder, identity)
        on_main(lambda: save_heuristic(learner.heuristic(settings.width), folder, task, settings, history))
    _sum_up(history, task, settings, out)
    return out


def _sum_up(history: History, task: Task, settings: HeuristicSettings, out: Path) -> None:
    earned = max(trial["return"] for trial in history)
    if settings.method == "dqn" and earned <= as_return(-task.step_cost * task.steps):
        hints = [
            *(["a higher --threshold"] if settings.threshold else []),
            "more --rounds" if settings.network == "graph" else "--network graph",
            "more --steps",
        ]
        notice(f"The heuristic earned nothing in any trial; try {' or '.join(hints)}.")
    if settings.method == "dqn" or earned:
        notice(f"Saved {out}. Its best trial earned {round(earned, 2 + places_of([task.step_cost])):,.15g}.")
    else:
        notice(f"Saved {out}. Its loss ended at {history[-1]['loss']:.2g}.")
