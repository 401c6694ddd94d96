"""From true rows to a model folder."""

import dataclasses
import hashlib
import json
from pathlib import Path
from typing import Any

import numpy as np
from transformers import set_seed

from dt_alma.support.folders import result_folder
from dt_alma.support.kinds import MODEL
from dt_alma.support.memory import no_cycle_collection
from dt_alma.support.processes import on_main, process_count
from dt_alma.support.progress import Progress, notice
from dt_alma.trajectories.record import from_step
from dt_alma.trajectories.sets import TrajectorySet
from dt_alma.transformer.building import build_network, open_base
from dt_alma.transformer.checkpoints import checkpoint_to_resume
from dt_alma.transformer.examples import RowOutOfContext, read_trajectories
from dt_alma.transformer.mixing import draw_from_tasks
from dt_alma.transformer.rehearsal import rehearse_dataset, too_long
from dt_alma.transformer.sampling import batched_by_length
from dt_alma.transformer.saving import Model, save_model
from dt_alma.transformer.settings import DEFAULT_FORMAT, TrainSettings
from dt_alma.transformer.sizing import defaults_for
from dt_alma.transformer.splitting import split_dataset
from dt_alma.transformer.trainer import TrajectoryTrainer, require_runnable
from dt_alma.transformer.transcript import Window

_TOKENIZER_SAMPLE = 8_000


@dataclasses.dataclass(frozen=True)
class TrainingPlan:
    model: Model
    examples: list[Window]
    """Every example of the run, in order."""
    validation: list[Window]
    settings: TrainSettings


def train_model(
    dataset: TrajectorySet, out: Path, settings: TrainSettings, overwrite: bool, resume: bool
) -> None:
    require_runnable(settings)
    with Progress("Preparing to train"):
        rehearse_dataset(dataset, settings)
        plan = prepare(dataset, settings)
    recorded = recorded_settings(plan.settings)
    run = recorded | {"dataset": dataset.files, "processes": process_count()}
    del run["save_every"], run["report_to"]
    if settings.model:
        # The same name may by now stand for another model, to which the checkpoints' tokens mean nothing.
        vocabulary = json.dumps(plan.model.layout.tokenizer.get_vocab(), sort_keys=True)
        run["vocabulary of the model"] = hashlib.sha256(vocabulary.encode()).hexdigest()
    with result_folder(out, MODEL, overwrite=overwrite, resume=resume) as folder:
        checkpoint = on_main(lambda: checkpoint_to_resume(folder, run))
        trainer = TrajectoryTrainer(plan.model, plan.examples, plan.validation, plan.settings, folder)
        trainer.train(resume_from_checkpoint=checkpoint and str(checkpoint))
        plan.model.history = trainer.history
        task, origin = dataset.tasks[0], origin_of(dataset, settings)
        on_main(lambda: save_model(plan.model, folder, task, recorded, origin=origin, data=dataset.recipes))


def recorded_settings(settings: TrainSettings) -> dict[str, Any]:
    values = settings.recorded()
    del values["network"]  # The folder's kind tells it.
    return values


def origin_of(dataset: TrajectorySet, settings: TrainSettings) -> dict[str, Any]:
    """What was asked for, by which a finished model can be told from another."""
    usual = DEFAULT_FORMAT if len({task.steps for task in dataset.tasks}) == 1 else None
    asked = recorded_settings(settings) | {"format": settings.format or usual}
    del asked["save_every"], asked["report_to"]
    return {"dataset": dataset.files, "settings": asked}


@no_cycle_collection()
def prepare(dataset: TrajectorySet, settings: TrainSettings) -> TrainingPlan:
    set_seed(settings.seed)
    rng = np.random.default_rng(settings.seed)
    base, settings = open_base(settings)
    split = split_dataset(dataset, settings.withhold, rng, base.experience, base.tasks)
    settings = defaults_for(dataset.tasks, settings, split.distinct, is_covering=bool(split.openings.any()))
    assert settings.max_steps and settings.batch_size
    drawn = draw_from_tasks(split, settings.max_steps * settings.batch_size, rng, settings)
    sample = draw_from_tasks(split, _TOKENIZER_SAMPLE, rng, settings).tolist()
    # Validating ten times over should cost a small share of a short run too.
    validation = split.validation[: max(settings.batch_size, len(drawn) // 100)].tolist()
    trajectories = read_trajectories(dataset, [*drawn.tolist(), *sample, *validation])
    openings = split.openings.tolist()
    split.experience.note_states(
        (trajectories[row].steps, openings[row]) for row in np.unique(drawn).tolist()
    )
    trajectories = {
        row: each._replace(steps=from_step(openings[row], each.steps)) for row, each in trajectories.items()
    }

    try:
        network, layout, windows = build_network(base, settings, dataset.tasks, trajectories, sample)
    except RowOutOfContext as fault:
        raise too_long(dataset.place(fault.row), fault) from None

    if cut := sum(len(each) > 1 for each in windows.values()):
        notice(f"{cut:,} of {len(windows):,} trajectories pass {layout.context:,} tokens: read in windows.")
    examples = [windows[row][rng.integers(len(windows[row]))] for row in drawn.tolist()]
    order = batched_by_length(np.array([len(each.tokens) for each in examples]), settings.batch_size, rng)
    return TrainingPlan(
        Model(network, layout, split.experience, tasks=split.tasks),
        [examples[place] for place in order],
        [window for row in validation for window in windows[row]],
        dataclasses.replace(settings, context=layout.context),
    )
