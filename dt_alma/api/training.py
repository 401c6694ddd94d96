"""From the datasets that a user names to a model folder."""

from pathlib import Path
from typing import Any

from dt_alma.api.networks import network_of
from dt_alma.pointer.train_settings import kind_of, with_network
from dt_alma.support.errors import DtAlmaError
from dt_alma.support.folders import claimed
from dt_alma.support.kinds import PROOF_DATASET
from dt_alma.support.manifest import MANIFEST, parse_manifest
from dt_alma.support.paths import as_path
from dt_alma.tasks.loading import TaskSource, load_task
from dt_alma.trajectories.sources import Source, locate
from dt_alma.transformer.settings import TrainSettings


def train(
    dataset: Any,
    out: str | Path,
    settings: TrainSettings | None = None,
    *,
    task: TaskSource | None = None,
    trust_code: bool = False,
    overwrite: bool = False,
    resume: bool = False,
    **changes: Any,
) -> Path:
    """Train a decision transformer into `out`, and return that path.

    Args:
        dataset: a folder, a Parquet or JSON Lines file, a name on the Hub, a `datasets.Dataset` or
            `DatasetDict`; or a list of these, of any tasks and horizons.
        task: that of the rows which do not name their own.
        trust_code: lets the Python run that came with rows, so that they can be checked or replayed.
        resume: continues a stopped run.
    """
    from dt_alma.trajectories.importing import training_set

    settings, out = with_network(TrainSettings.of(settings, changes)), as_path(out, "`out`")
    given = dataset if isinstance(dataset, list | tuple) and dataset else [dataset]
    sources = [locate(each, f"dataset {number}") for number, each in enumerate(given, 1)]
    if any(each.path and each.path.resolve().is_relative_to(out.resolve()) for each in sources):
        raise DtAlmaError(f"{out}: holds the dataset, which the model would replace; choose another --out")
    with claimed(out, kind_of(settings), overwrite=overwrite, resume=resume):
        if proofs := [each.path for each in sources if each.path and _holds_proofs(each)]:
            if settings.network != "pointer" or len(proofs) < len(sources) or task or settings.withhold:
                raise DtAlmaError(
                    f"{proofs[0]}: proof searches train only a pointer model, with no other kind of dataset, "
                    "no --task and no --withhold; pass --model generalist or --network pointer"
                )
            from dt_alma.pointer.training import train_on_searches

            train_on_searches(proofs, out, settings, overwrite, resume)
            return out
        named = load_task(task) if task else None
        rows = training_set(sources, named, trust_code)
        network = network_of(settings)
        network.require_trainable(rows, named, trust_code)
        network.train(rows, out, settings, overwrite, resume)
    return out


def _holds_proofs(source: Source) -> bool:
    return bool(
        source.path
        and source.has_manifest
        and parse_manifest(source.path / MANIFEST)["kind"] == PROOF_DATASET
    )
