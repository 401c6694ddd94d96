"""Finding the checkpoint to resume from, and making sure that it is whole and belongs to this run."""

import json
import shutil
from pathlib import Path
from typing import Any

import torch
from safetensors import safe_open
from transformers.trainer_pt_utils import safe_globals

from dt_alma.errors import DtAlmaError
from dt_alma.files import begin_folder, opening, partial_folder, read_text, require_resume_or_overwrite
from dt_alma.processes import process_count

_RUN = "run.json"
# Trainer writes this last, so a checkpoint without it was interrupted.
_STATE = "trainer_state.json"


def begin_run(out: Path, run: dict[str, Any], *, overwrite: bool, resume: bool) -> Path | None:
    """Make the folder to train in. Returns the checkpoint to go on from, if resuming and there is one."""
    checkpoint = begin_resumable(out, run, _STATE, overwrite=overwrite, resume=resume)
    if checkpoint:
        _require_whole(checkpoint)
    return checkpoint


def begin_resumable(
    out: Path, run: dict[str, Any], last_file: str, *, overwrite: bool, resume: bool
) -> Path | None:
    """The same for any run that writes folders `checkpoint-N`, each with `last_file` once it is finished."""
    partial = partial_folder(out)
    checkpoints = sorted(
        partial.glob(f"checkpoint-*/{last_file}"), key=lambda path: int(path.parent.name.split("-")[1])
    )
    if checkpoints:
        require_resume_or_overwrite(out, overwrite=overwrite, resume=resume)
    if not (checkpoints and resume):
        (begin_folder(out, overwrite=overwrite) / _RUN).write_text(json.dumps(run), encoding="utf-8")
        return None
    begin_folder(out, overwrite=overwrite, resume=True)
    with opening(partial / _RUN, "record of the interrupted run"):
        earlier = json.loads(read_text(partial / _RUN))
    for key, value in run.items():
        if earlier.get(key) != value:
            raise DtAlmaError(
                f"{partial}: cannot resume: `{key}` was {earlier.get(key)!r} and is now {value!r}"
            )
    return checkpoints[-1].parent


def discard_checkpoints(partial: Path) -> None:
    for checkpoint in partial.glob("checkpoint-*"):
        shutil.rmtree(checkpoint)
    (partial / _RUN).unlink()


def _require_whole(checkpoint: Path) -> None:
    """Trainer would carry on without a missing random state, and the run would silently differ."""
    ranks = [f"_{rank}" for rank in range(process_count())] if process_count() > 1 else [""]
    with opening(checkpoint, "checkpoint (delete it to resume from the one before)"), safe_globals():
        json.loads(read_text(checkpoint / _STATE))
        for path in sorted(checkpoint.glob("*.safetensors")) or [checkpoint / "model.safetensors"]:
            safe_open(path, "pt")
        for name in ("optimizer.pt", "scheduler.pt", *(f"rng_state{rank}.pth" for rank in ranks)):
            torch.load(checkpoint / name, map_location="cpu", weights_only=True)
