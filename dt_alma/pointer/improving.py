"""Improving a pointer model on a task, into a folder."""

from collections.abc import Sequence
from copy import deepcopy
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import msgspec

from dt_alma.learning.loop import History, learn
from dt_alma.pointer.iteration import OnManyProblems, OnOneProblem
from dt_alma.pointer.proof_learners import OnProofs
from dt_alma.pointer.saving import network_to_train, save_pointer
from dt_alma.pointer.settings import ImproveSettings
from dt_alma.proving.clause_set import ClauseSet
from dt_alma.proving.loading import names_task
from dt_alma.proving.problem_sets import digest, is_for_prover, training_problems
from dt_alma.support.errors import DtAlmaError
from dt_alma.support.folders import result_folder
from dt_alma.support.kinds import IMPROVED_MODEL
from dt_alma.support.paths import as_path, without_path
from dt_alma.support.plots import look, panels
from dt_alma.support.processes import on_main
from dt_alma.support.progress import notice
from dt_alma.support.returns import as_return
from dt_alma.tasks.loading import TaskSource, load_task, read_task
from dt_alma.tasks.task import Task

RECORD = "improvement.json"
PLOT = "improvement.png"


class Improvement(msgspec.Struct):
    """For a family or a query set, each return is a typical one, over problems that it may train on.

    In the prover it is minus the inferences of a search.
    """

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
    task: TaskSource | Sequence[ClauseSet],
    out: str | Path,
    settings: ImproveSettings | None = None,
    *,
    steps: int | None = None,
    held_out: str | Path | Sequence[ClauseSet] = (),
    trust_code: bool = False,
    overwrite: bool = False,
    resume: bool = False,
    **changes: Any,
) -> Improvement:
    """Train a pointer model on its own searches, and save it in `out`. `changes` override `settings`.

    For a set of problems, or with `engine="prover"`, they are proof searches. Then `held_out` names test
    problems, of which nothing is learnt, and `trust_code` lets the Python of a folder's tasks run.
    """
    out, settings = as_path(out, "`out`"), ImproveSettings.of(settings, changes)
    learner: OnProofs | OnManyProblems | OnOneProblem
    identity: dict[str, Any]
    if is_for_prover(task, settings.engine, held_out):
        if steps is not None:
            raise DtAlmaError("`steps` is for the reasoner; limit a proof search with `inferences`")
        problems = training_problems(task, held_out, trust_code=trust_code)
        settings = replace(settings.completed(has_many_problems=True), engine="prover")
        learner = OnProofs(network_to_train(settings.model, settings.seed), problems, settings)
        posed = _task_in(task)
        identity, title, nothing = {"problems": digest(problems)}, f"{len(problems):,} proof problems", None
        trained = f"on its own searches of {title}"
    else:
        posed = load_task(task, steps=steps)  # type: ignore[arg-type]
        settings = settings.completed(has_many_problems=posed.varies)
        posed.require_reward()
        network = network_to_train(settings.model, settings.seed)
        learner = (OnManyProblems if posed.varies else OnOneProblem)(network, posed, settings)
        identity, title = {"task": posed.nameless()}, f"{posed.name}, {posed.steps} steps"
        nothing = None if posed.varies else as_return(-posed.step_cost * posed.steps)
        trained = "by policy iteration on the task below"
    network = learner.network
    recorded = asdict(settings) | {"model": without_path(settings.model)}
    with result_folder(out, IMPROVED_MODEL, overwrite=overwrite, resume=resume) as folder:
        at_first, first_weights = learner.unaided(), deepcopy(network.state_dict())
        history = learn(learner, folder, identity | recorded)
        returns, found = [trial["return"] for trial in history], history[-1]["searched"]
        unaided = returns[-1] if learner.keeps_last else max(returns)
        if found == at_first == nothing:
            notice("No episode earned anything; more --steps may let one.")
        if unaided < at_first:
            notice(f"Training made the model worse, so {settings.model} is saved as it was.")
            network.load_state_dict(first_weights)
        result = Improvement(learner.engine_steps, at_first, found, max(unaided, at_first), history)

        def save() -> None:
            (folder / RECORD).write_bytes(msgspec.json.encode(result))
            _plot(result, folder / PLOT, f"{title}, seed {settings.seed}")
            save_pointer(folder, network, posed, trained, settings=recorded, history=history)

        on_main(save)
    return result


def _task_in(source: object) -> Task | None:
    """A set of problems is no task, and so the model's folder carries none."""
    if isinstance(source, str | Path) and names_task(source):
        return read_task(source)
    return source if isinstance(source, Task) else None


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
