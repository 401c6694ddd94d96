from pathlib import Path
from typing import Any

import click

from dt_alma.cli.options import (
    announce,
    held_out_option,
    json_flag,
    out_options,
    push_option,
    settings_options,
    task_options,
    task_or_problems,
    trust_flag,
)
from dt_alma.trajectories.settings import GenerateSettings


@click.command()
@click.argument("task")
@task_options
@held_out_option
@trust_flag
@out_options
@push_option
@json_flag
@settings_options(GenerateSettings)
def generate(
    task: str,
    held_out: str | None,
    trust_code: bool,
    out: Path,
    overwrite: bool,
    push_to_hub: str | None,
    as_json: bool,
    settings: GenerateSettings,
    **changes: Any,
) -> None:
    """Write a dataset of trajectories.

    TASK is a built-in name, a task file, or a .pl file with --count or --goal.
    For the prover it may also be a folder of problems, or a SimpleLogic or Principia JSON file.
    """
    from dt_alma.api import stages
    from dt_alma.api.hub import publishing
    from dt_alma.support.folders import claimed
    from dt_alma.support.kinds import DATASET

    loaded = task_or_problems(task, settings.engine, changes)
    with claimed(out, DATASET, overwrite=overwrite), publishing(out, push_to_hub, "dataset"):
        stages.generate(
            loaded, out, settings, held_out=held_out or (), trust_code=trust_code, overwrite=overwrite
        )
    announce(out, as_json)
