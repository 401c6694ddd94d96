"""The main job: generate, train and evaluate in one go."""

import dataclasses
import json
from pathlib import Path
from typing import Any

from dt_alma import stages
from dt_alma.errors import DtAlmaError
from dt_alma.evaluation.results import Evaluation
from dt_alma.files import MANIFEST, partial_folder, read_manifest, write_whole
from dt_alma.processes import on_main
from dt_alma.tasks.loading import load_task
from dt_alma.tasks.task import Task
from dt_alma.trajectories.settings import GenerateSettings
from dt_alma.transformer.settings import TrainSettings

_PARTS = ("dataset", "model", "report.html", "evaluation.json")


def run(
    task: str | Path | Task,
    out: str | Path,
    settings: TrainSettings | None = None,
    *,
    episodes: int | None = None,
    policy: str | None = None,
    overwrite: bool = False,
    resume: bool = False,
    **changes: Any,
) -> Evaluation:
    """Write `dataset`, `model`, `report.html` and `evaluation.json` into `out`. One seed serves all three stages.

    `resume` keeps the stages that an interrupted run finished, and goes on from its last checkpoint.
    """
    from dt_alma.evaluation.report import write_report

    task, out, settings = load_task(task), Path(out), TrainSettings.of(settings, changes)
    generating = GenerateSettings(episodes=episodes, policy=policy, seed=settings.seed).for_task(task)
    dataset, model, report, figures = (out / part for part in _PARTS)
    has_dataset, has_model = on_main(lambda: _finished_stages(out, task, generating, overwrite, resume))
    if not has_dataset:
        stages.generate(task, dataset, generating, overwrite=overwrite)
    if not has_model:
        stages.train(dataset, model, settings, overwrite=overwrite, resume=resume)
    evaluation = stages.evaluate(model, task=task, seed=settings.seed)
    on_main(lambda: write_whole(figures, json.dumps(evaluation.to_dict(), indent=1, ensure_ascii=False)))
    on_main(lambda: write_report(evaluation, report))
    return evaluation


def _finished_stages(
    out: Path, task: Task, generating: GenerateSettings, overwrite: bool, resume: bool
) -> tuple[bool, bool]:
    """Whether the dataset and the model are there to keep."""
    earlier = [
        path for path in (*(out / part for part in _PARTS), partial_folder(out / "model")) if path.exists()
    ]
    if earlier and not (overwrite or resume):
        raise DtAlmaError(
            f"{out}: already holds {earlier[0].name}; choose another --out, or pass --resume or --overwrite"
        )
    if overwrite or not (out / "dataset" / MANIFEST).is_file():
        return False, False
    manifest = read_manifest(out / "dataset", "dataset")
    recorded = dataclasses.replace(generating, **manifest["settings"])
    if Task.from_dict(manifest["task"]) != task or recorded != dataclasses.replace(
        generating, policy=recorded.policy
    ):
        raise DtAlmaError(
            f"{out}: cannot resume: its dataset was made for another task, seed or number of episodes"
        )
    return True, (out / "model" / MANIFEST).is_file()
