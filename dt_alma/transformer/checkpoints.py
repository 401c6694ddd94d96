"""Finding the checkpoint to resume from, and making sure that it is whole and belongs to this run."""

import json
from pathlib import Path
from typing import Any

import torch
from safetensors import safe_open
from transformers.trainer_pt_utils import safe_globals

from dt_alma import __version__
from dt_alma.support.files import loading, read_text, write_whole
from dt_alma.support.kinds import FINISHED
from dt_alma.support.manifest import RUN_RECORD
from dt_alma.support.processes import process_count
from dt_alma.support.resuming import require_same_run

_STATE = "trainer_state.json"


def checkpoint_to_resume(folder: Path, run: dict[str, Any]) -> Path | None:
    """The checkpoint of Trainer's to go on from, if the working folder holds one."""
    run = {"version of dt-alma": __version__, **run}  # Another release may tokenise otherwise.
    checkpoints = [path.parent for path in folder.glob(f"checkpoint-*/{FINISHED}")]
    if not checkpoints:
        write_whole(folder / RUN_RECORD, json.dumps(run))
        return None
    with loading(folder / RUN_RECORD, "record of the interrupted run"):
        require_same_run(folder, json.loads(read_text(folder / RUN_RECORD)), run)
    latest = max(checkpoints, key=lambda path: int(path.name.split("-")[1]))
    _require_whole(latest)
    return latest


def _require_whole(checkpoint: Path) -> None:
    """Trainer would carry on without a missing random state, and the run would silently differ."""
    ranks = [f"_{rank}" for rank in range(process_count())] if process_count() > 1 else [""]
    with loading(checkpoint, "checkpoint (delete it to resume from the one before)"), safe_globals():
        json.loads(read_text(checkpoint / _STATE))
        for path in sorted(checkpoint.glob("*.safetensors")) or [checkpoint / "model.safetensors"]:
            safe_open(path, "pt")
        for name in ("optimizer.pt", "scheduler.pt", *(f"rng_state{rank}.pth" for rank in ranks)):
            torch.load(checkpoint / name, map_location="cpu", weights_only=True)
