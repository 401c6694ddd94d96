from pathlib import Path
from typing import Any

import click

from dt_alma.cli.options import out_options, push_option, resume_flag, settings_options, task_options
from dt_alma.transformer.improve_settings import ImproveSettings


@click.command()
@click.argument("task")
@task_options
@out_options
@resume_flag
@push_option
@settings_options(ImproveSettings)
def improve(
    task: str,
    out: Path,
    overwrite: bool,
    resume: bool,
    push_to_hub: str | None,
    settings: ImproveSettings,
    **changes: Any,
) -> None:
    """Let a model train on the best of its own play.

    It starts from random episodes alone. TASK is a built-in name, a task file, or a .pl file with
    --count or --goal.
    """
    from dt_alma.hub import publishing
    from dt_alma.tasks.loading import load_task
    from dt_alma.transformer import improving

    with publishing(out, push_to_hub):
        improving.improve(load_task(task, **changes), out, settings, overwrite=overwrite, resume=resume)
