from pathlib import Path
from typing import Any

import click

from dt_alma.cli.options import (
    announce,
    json_flag,
    out_options,
    push_option,
    resume_flag,
    settings_options,
    task_options,
    trust_flag,
)
from dt_alma.support.errors import DtAlmaError
from dt_alma.transformer.settings import TrainSettings


@click.command()
@click.argument("datasets", metavar="DATASET...", nargs=-1, required=True)
@click.option("--task", metavar="TASK", help="The task of the rows that do not name their own.")
@task_options
@trust_flag
@out_options
@resume_flag
@push_option
@json_flag
@settings_options(TrainSettings)
def train(
    datasets: tuple[str, ...],
    task: str | None,
    trust_code: bool,
    out: Path,
    overwrite: bool,
    resume: bool,
    push_to_hub: str | None,
    as_json: bool,
    settings: TrainSettings,
    **changes: Any,
) -> None:
    """Train a decision transformer on datasets of any tasks and horizons.

    DATASET is a folder, a Parquet or JSON Lines file, or USER/NAME on the Hugging Face Hub.
    The model is a new GPT-2 sized to the data, unless --model names one to fine-tune.
    With --network pointer, or --model generalist, it is a pointer model, which plays on any knowledge base.
    """
    from dt_alma.api import training
    from dt_alma.api.hub import publishing
    from dt_alma.pointer.train_settings import kind_of, with_network
    from dt_alma.support.folders import claimed
    from dt_alma.tasks.loading import load_task

    if not task and any(value is not None for value in changes.values()):
        raise DtAlmaError("--count, --goal, --step-cost and --steps change a --task; name one")
    loaded = load_task(task, **changes) if task else None
    settings = with_network(settings)
    with (
        claimed(out, kind_of(settings), overwrite=overwrite, resume=resume),
        publishing(out, push_to_hub, "model"),
    ):
        training.train(
            datasets, out, settings, task=loaded, trust_code=trust_code, overwrite=overwrite, resume=resume
        )
    announce(out, as_json)
