"""The main job: generate, train and evaluate in one go."""

import json
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, Literal, NamedTuple

from dt_alma.api import stages
from dt_alma.api.choosing import choose_network
from dt_alma.api.contest import compare_with_rivals, with_teacher
from dt_alma.api.evaluating import evaluate
from dt_alma.api.networks import Network
from dt_alma.api.reports import is_own_evaluation, is_own_report
from dt_alma.api.training import train
from dt_alma.evaluation.comparison import Comparison
from dt_alma.evaluation.results import Evaluation
from dt_alma.evaluation.settings import RUN_STARTS, EvaluateSettings
from dt_alma.evaluation.starting import opening_lengths
from dt_alma.policies.covering import COVERING
from dt_alma.policies.loading import POINTER, TEXT, policy_name
from dt_alma.policies.policy import Policy
from dt_alma.support.errors import DtAlmaError
from dt_alma.support.files import write_whole
from dt_alma.support.folders import (
    discard_work,
    is_interrupted,
    require_free,
    require_no_clash,
    result_folder,
)
from dt_alma.support.kinds import DATASET, MODEL, POINTER_WEIGHTS, Kind
from dt_alma.support.locking import locked
from dt_alma.support.manifest import MANIFEST, own_files, parse_manifest, read_manifest
from dt_alma.support.paths import as_path, without_path
from dt_alma.support.processes import on_main
from dt_alma.support.progress import notice
from dt_alma.support.swapping import lies_within
from dt_alma.tasks.loading import carried_task, load_task
from dt_alma.tasks.task import Task
from dt_alma.trajectories.settings import GenerateSettings
from dt_alma.transformer.settings import TrainSettings

_STAGES = {"dataset": DATASET, "model": MODEL}
_REPORTS = {"report.html": is_own_report, "evaluation.json": is_own_evaluation}


def _own_files(out: Path) -> set[str]:
    """A run has no manifest of its own, since other commands may replace each of its parts."""
    files = {f"{stage}/{name}" for stage in _STAGES for name in own_files(out / stage)}
    files |= {name for name, is_own in _REPORTS.items() if is_own(out / name)}
    return {name for name in files if lies_within(out, name)}


_RUN = Kind(
    writes=(
        *(f"{stage}/{name}" for stage, kind in _STAGES.items() for name in kind.writes),
        f"model/{POINTER_WEIGHTS}",
        *_REPORTS,
    ),
    checkpoints=f"dataset/{MANIFEST}",
    own_files=_own_files,
    needs_own_folder=False,
)


class _Job(NamedTuple):
    task: Task
    policy: str | Path | Policy | None
    generating: GenerateSettings
    network: Network
    training: TrainSettings
    """As the user gave them."""
    evaluating: EvaluateSettings
    is_compared: bool
    """Whether the model is set beside other policies, as against being asked for each target."""


def run(
    task: str | Path | Task,
    out: str | Path,
    settings: TrainSettings | None = None,
    *,
    episodes: int | None = None,
    policy: str | Path | Policy | None = None,
    starts: int | None = None,
    mode: Literal["closed", "free", "guided"] = "closed",
    targets: Any = "",
    overwrite: bool = False,
    resume: bool = False,
    **changes: Any,
) -> Any:
    """Write `dataset`, `model`, `report.html` and `evaluation.json` into `out`.

    Unless the settings ask for one network, it trains a text model where the task's states are small,
    and otherwise fine-tunes the generalist. A pointer model, or any model of a query set, gives a
    `Comparison` with the baselines. Other runs give an `Evaluation`, as does any with `starts` or `targets`.

    `episodes` and `policy` are `generate`'s, and `starts`, `mode` and `targets` are `evaluate`'s. For an
    `Evaluation` the policy is `covering` unless the task draws its goals, and there are 60 new starts.
    One seed serves all three stages. `resume` keeps the stages that an interrupted run finished,
    and goes on from its last checkpoint. `overwrite` keeps the earlier run until the new one is whole.
    """
    task, out, given = load_task(task), as_path(out, "`out`"), TrainSettings.of(settings, changes)
    evaluating = EvaluateSettings(starts=starts or 0, mode=mode, targets=targets, seed=given.seed)
    network, reason = choose_network(task, given, mode)
    settings = network.settled(given)
    network.require_able(task, mode)
    name = None if policy is None else policy_name(policy)
    asked = GenerateSettings(episodes=episodes, policy=name, seed=settings.seed)
    is_compared = network.is_compared_on(task) and not (starts or evaluating.targets or mode == "free")
    if is_compared:
        asked = with_teacher(asked, task)
    elif starts is None and task.steps > 1:
        evaluating = replace(evaluating, starts=RUN_STARTS)
    if evaluating.starts:
        opening_lengths(evaluating, task.steps)
    with locked(out):
        generating = asked.for_task(task, "random" if resume and _began_with_random(out) else COVERING)
        job = _Job(task, policy, generating, network, given, evaluating, is_compared)
        is_replacing = on_main(lambda: _is_replacing(out, overwrite, resume))
        network.require_runnable(settings)
        notice(f"Training {network.title(settings)}: {reason}.")
        if not is_replacing:
            return _run_in(out, job)
        with result_folder(out, _RUN, overwrite=overwrite, resume=resume) as folder:
            evaluation = _run_in(folder, job)
            for stage in _STAGES:
                on_main(partial(discard_work, out / stage))
        return evaluation


def _began_with_random(out: Path) -> bool:
    """That was the default in the releases that wrote format 1, so their runs resume without naming it."""
    path = out / "dataset" / MANIFEST
    if not path.is_file() or is_interrupted(out):
        return False
    manifest = parse_manifest(path)
    return manifest["format_version"] == 1 and manifest.get("settings", {}).get("policy") == "random"


def _is_replacing(out: Path, overwrite: bool, resume: bool) -> bool:
    """Whether the run is made aside and swapped in, as against stage by stage in `out`. Or else a refusal."""
    ours = _own_files(out)
    is_training = is_interrupted(out / "model")
    if (ours or is_training) and not (overwrite or resume):
        raise DtAlmaError(
            f"{out}: already holds a run; choose another --out, or pass --resume or --overwrite"
        )
    for stage, kind in _STAGES.items():
        if not (out / stage / MANIFEST).is_file():
            require_free(out / stage, kind, overwrite=True)
    require_no_clash(out, _REPORTS, ours)
    is_first_run_resumed = resume and is_training and not (out / "model").exists()
    if is_interrupted(out) or (overwrite and not is_first_run_resumed):
        require_free(out, _RUN, overwrite=overwrite, resume=resume)
        return True
    return False


def _run_in(folder: Path, job: _Job) -> Evaluation | Comparison:
    """Do whatever is not yet done in `folder`."""
    from dt_alma.evaluation.report import write_report
    from dt_alma.trajectories.dataset import Dataset

    task, policy, generating, network, given, evaluating, is_compared = job
    settings = network.settled(given)
    dataset, model = folder / "dataset", folder / "model"
    if not on_main(lambda: _has_dataset(folder, task, generating)):
        network.rehearse(task, generating, settings)
        stages.generate(task, dataset, generating, policy=policy)
    origin = network.origin(Dataset(dataset), settings)
    if not on_main(lambda: _has_model(folder, origin)):
        train(dataset, model, settings, task=task, resume=True)
    if is_compared:
        evaluation: Any = compare_with_rivals(model, network.earlier_selves(settings), task, evaluating)
    else:
        evaluation = evaluate(model, evaluating, task=task)
        evaluation.provenance["Command"] = _command(job)

    def report() -> None:
        require_no_clash(folder, _REPORTS, _own_files(folder))
        write_whole(
            folder / "evaluation.json", json.dumps(evaluation.to_dict(), indent=1, ensure_ascii=False)
        )
        write_report(evaluation, folder / "report.html")

    on_main(report)
    return evaluation


def _command(job: _Job) -> str:
    """With every choice spelt out that a later release might make otherwise."""
    from dt_alma.evaluation.provenance import command_line, task_argument

    recorded = job.generating.recorded()
    options = {
        "policy": recorded["policy"],
        "episodes": recorded["episodes"],
        **job.training.changed(),
    }
    options |= job.evaluating.changed() | {"starts": job.evaluating.starts}
    if "model" in options:
        options["model"] = without_path(options["model"])
    return command_line("run", task_argument(job.task), **options, out="runs/again")


def _has_dataset(folder: Path, task: Task, generating: GenerateSettings) -> bool:
    """Whether there is one to keep."""
    if not (folder / "dataset" / MANIFEST).is_file():
        return False
    manifest = read_manifest(folder / "dataset", "dataset")
    # The task is only compared, so none of its code runs.
    earlier = carried_task(manifest, trust_code=True)
    if earlier.nameless() != task.nameless() or manifest["settings"] != generating.recorded():
        raise _cannot_resume(folder, "its dataset was made for another task, or with other settings")
    return True


def _has_model(folder: Path, origin: dict[str, Any]) -> bool:
    if not (folder / "model" / MANIFEST).is_file() or is_interrupted(folder / "model"):
        return False
    if read_manifest(folder / "model", TEXT, POINTER).get("origin") != origin:
        raise _cannot_resume(folder, "its model was trained on other data, or with other settings")
    return True


def _cannot_resume(folder: Path, cause: str) -> DtAlmaError:
    return DtAlmaError(f"{folder}: cannot resume: {cause}; pass --overwrite without --resume to start again")
