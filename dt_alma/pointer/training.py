"""From true rows to the folder of a pointer model."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from dt_alma.learning.loop import learn
from dt_alma.pointer.imitation import Imitation
from dt_alma.pointer.proof_learners import OnSearches
from dt_alma.pointer.saving import network_to_train, save_pointer
from dt_alma.pointer.settings import NEW
from dt_alma.pointer.train_settings import recorded_settings, shape_of
from dt_alma.proving.dataset import read_searches
from dt_alma.support.folders import result_folder
from dt_alma.support.kinds import POINTER_MODEL
from dt_alma.support.manifest import MANIFEST, parse_manifest
from dt_alma.support.processes import on_main, process_count
from dt_alma.trajectories.sets import TrajectorySet
from dt_alma.transformer.settings import TrainSettings


def train_model(
    dataset: TrajectorySet, out: Path, settings: TrainSettings, overwrite: bool, resume: bool
) -> None:
    """The code of the dataset's tasks is run. `settings` must have been through `with_network`."""
    network = network_to_train(settings.model or NEW, settings.seed, shape_of(settings))
    learner, origin = Imitation(network, dataset, settings), origin_of(dataset, settings)
    first, *others = dataset.tasks
    record = {"settings": origin["settings"], "origin": origin, "data": dataset.recipes}
    trained = f"on {dataset.size:,} trajectories of the task below"
    if others:
        record["tasks"] = [{"task": task.to_dict()} for task in dataset.tasks]
        trained += f" and of {len(others):,} more tasks or horizons"
    with result_folder(out, POINTER_MODEL, overwrite=overwrite, resume=resume) as folder:
        history = learn(learner, folder, origin | {"processes": process_count()})
        on_main(lambda: save_pointer(folder, network, first, trained, history=history, **record))


def train_on_searches(
    datasets: Sequence[Path], out: Path, settings: TrainSettings, overwrite: bool, resume: bool
) -> None:
    """The same for datasets of proof searches, which carry no code."""
    searches = [each for dataset in datasets for each in read_searches(dataset)]
    network = network_to_train(settings.model or NEW, settings.seed, shape_of(settings))
    origin = {
        "dataset": [parse_manifest(each / MANIFEST)["checksums"] for each in datasets],
        "settings": recorded_settings(settings) | {"engine": "prover"},
    }
    trained = f"on {len(searches):,} proof searches"
    with result_folder(out, POINTER_MODEL, overwrite=overwrite, resume=resume) as folder:
        history = learn(
            OnSearches(network, searches, settings), folder, origin | {"processes": process_count()}
        )
        on_main(lambda: save_pointer(folder, network, None, trained, history=history, **origin))


def origin_of(dataset: TrajectorySet, settings: TrainSettings) -> dict[str, Any]:
    """What was asked for, by which one run can be told from another."""
    return {"dataset": dataset.files, "settings": recorded_settings(settings)}
