"""The kinds of result, as far as their folders must be known before the work begins."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from dt_alma.support.integrity import CARD
from dt_alma.support.manifest import MANIFEST, own_files


@dataclass(frozen=True)
class Kind:
    writes: tuple[str, ...] = ()
    """The files that it will write, so that a user's file of the same name is met before the work."""
    checkpoints: str | None = None
    """Matches the files in the working folder that an interrupted run can go on from."""
    own_files: Callable[[Path], set[str]] = own_files
    """The files in a folder that dt-alma wrote."""
    needs_own_folder: bool = True
    """Whether a folder is refused that holds other things and no result."""


CHECKPOINT = "checkpoint.pt"
POINTER_WEIGHTS = "pointer.safetensors"
PROOF_DATASET, PROOF_PROBLEMS = "proof dataset", "problems.json"
"""What the manifest of a dataset of proof searches calls it, and the file that holds its problems."""
DATASET_INFO = "dataset_infos.json"
"""The file whose description `datasets.load_dataset` gives to the rows."""

FINGERPRINTS, SEEN_STATES = "fingerprints.npy", "states.json.gz"
FINISHED = "finished"
"""An empty file that marks a text model's whole checkpoint. A kill can cut Trainer's own last file short."""
HEURISTIC_WEIGHTS, GUIDE_WEIGHTS = "network.safetensors", "weights.safetensors"

_NETWORK = ("config.json", "generation_config.json", "model.safetensors")
_TOKENIZER = ("tokenizer.json", "tokenizer_config.json")

DATASET = Kind((MANIFEST, CARD, DATASET_INFO, "data/train-HASH.parquet"))
MODEL = Kind((MANIFEST, CARD, *_NETWORK, *_TOKENIZER, FINGERPRINTS, SEEN_STATES), f"checkpoint-*/{FINISHED}")
POINTER_MODEL = Kind((MANIFEST, CARD, POINTER_WEIGHTS), CHECKPOINT)
IMPROVED_MODEL = Kind((*POINTER_MODEL.writes, "improvement.json", "improvement.png"), CHECKPOINT)
HEURISTIC = Kind((MANIFEST, CARD, HEURISTIC_WEIGHTS), CHECKPOINT)
GUIDE = Kind((MANIFEST, CARD, GUIDE_WEIGHTS), CHECKPOINT)
