"""Keeping a run's progress beside its unfinished folder, so that it can go on after an interruption."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

import torch

from dt_alma.errors import DtAlmaError
from dt_alma.files import begin_folder, opening, partial_folder, require_resume_or_overwrite
from dt_alma.heuristics.run import Run

CHECKPOINT = "checkpoint.pt"


def begin_run(run: Run, out: Path, *, overwrite: bool, resume: bool) -> Path:
    """Make the folder to work in. With `resume`, bring `run` to where an interrupted one stopped."""
    path = partial_folder(out) / CHECKPOINT
    if path.exists():
        require_resume_or_overwrite(out, overwrite=overwrite, resume=resume)
    folder = begin_folder(out, overwrite=overwrite, resume=resume)
    if path.exists():
        with opening(path, "checkpoint (pass --overwrite without --resume to start again)"):
            saved = torch.load(path, weights_only=True)
            if differing := [name for name, value in _identity(run).items() if saved[name] != value]:
                raise DtAlmaError(
                    f"{folder}: cannot resume, because `{differing[0]}` has changed since it began"
                )
            run.load_state_dict(saved["state"])
    return folder


def save_checkpoint(run: Run, folder: Path) -> None:
    """The earlier checkpoint is replaced only by a whole one."""
    unfinished = folder / f"{CHECKPOINT}.new"
    # Written through Python's own file, so that a full disk is reported as such.
    with unfinished.open("wb") as file:
        torch.save({**_identity(run), "state": run.state_dict()}, file)
    unfinished.replace(folder / CHECKPOINT)


def _identity(run: Run) -> dict[str, Any]:
    """What must stay the same. The time limit may be raised, and the task's files may have moved."""
    settings = {name: value for name, value in asdict(run.settings).items() if name != "max_seconds"}
    return {"task": run.task.to_dict() | {"name": None, "kb_name": None}, **settings}
