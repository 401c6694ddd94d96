"""Improving a pointer model on a task, into a folder."""

from copy import deepcopy
from dataclasses import asdict
from pathlib import Path
from typing import Any

import msgspec

from dt_alma.learning.loop import History, learn
from dt_alma.pointer.iteration import OnManyProblems, OnOneProblem
from dt_alma.pointer.saving import network_to_train, save_pointer
from dt_alma.pointer.settings import ImproveSettings
from dt_alma.support.folders import result_folder
from dt_alma.support.kinds import IMPROVED_MODEL
from dt_alma.support.paths import as_path, without_path
from dt_alma.support.plots import look, panels
from dt_alma.support.processes import on_main
from dt_alma.support.progress import notice
from dt_alma.support.returns import as_return
from dt_alma.tasks.loading import TaskSource, load_task

RECORD = "improvement.json"
PLOT = "improvement.png"


class Improvement(msgspec.Struct):
    """For a family or a query set, each return is a typical one, over problems that it may train on."""

    engine_steps: int
    at_first: float
    """What the model that it started from earns, in one rollout."""
    best_found: float
    """What the search earned: its record, or on many problems its return in the last rounds."""
    unaided: float
    """What the saved model earns, in one rollout."""
    curve: History
    """The `engine_steps`, the `searched` return and the model's own `return`, at each trial."""


def improve(
    task: TaskSource,
    out: str | Path,
    settings: ImproveSettings | None = None,
    *,
    steps: int | None = None,
    overwrite: bool = False,
    resume: bool = False,
    **changes: Any,
) -> Improvement:
    """Train a pointer model on its own searches, and save it in `out`. `changes` override `settings`."""
    task, out = load_task(task, steps=steps), as_path(out, "`out`")
    settings = ImproveSettings.of(settings, changes).completed(has_many_problems=task.varies)
    task.require_reward()
    network = network_to_train(settings.model, settings.seed)
    learner = (OnManyProblems if task.varies else OnOneProblem)(network, task, settings)
    recorded = asdict(settings) | {"model": without_path(settings.model)}
    with result_folder(out, IMPROVED_MODEL, overwrite=overwrite, resume=resume) as folder:
        at_first, first_weights = learner.unaided(), deepcopy(network.state_dict())
        history = learn(learner, folder, {"task": task.nameless(), **recorded})
        returns, found = [trial["return"] for trial in history], history[-1]["searched"]
        unaided = returns[-1] if learner.keeps_last else max(returns)
        if not task.varies and found == at_first == as_return(-task.step_cost * task.steps):
            notice("No episode earned anything; more --steps may let one.")
        if unaided < at_first:
            notice(f"Training made the model worse, so {settings.model} is saved as it was.")
            network.load_state_dict(first_weights)
        result = Improvement(learner.engine_steps, at_first, found, max(unaided, at_first), history)

        def save() -> None:
            (folder / RECORD).write_bytes(msgspec.json.encode(result))
            _plot(result, folder / PLOT, f"{task.name}, {task.steps} steps, seed {settings.seed}")
            trained = "by policy iteration on the task below"
            save_pointer(folder, network, task, trained, settings=recorded, history=history)

        on_main(save)
    return result


def _plot(result: Improvement, path: Path, title: str) -> None:
    figure, (axes,) = panels(1, width=7)
    steps = [trial["engine_steps"] for trial in result.curve]
    unaided = [result.at_first, *(trial["return"] for trial in result.curve)]
    axes.plot([0, *steps], unaided, label="the model unaided", **look(0))
    axes.plot(steps, [trial["searched"] for trial in result.curve], label="its search", **look(1))
    axes.set(title=title, xlabel="Engine steps", ylabel="Return")
    axes.xaxis.set_major_formatter("{x:,.0f}")
    axes.legend(frameon=False)
    figure.savefig(path, dpi=120)
