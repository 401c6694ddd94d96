"""`dt-alma heuristic`"""

from pathlib import Path
from typing import Any

import click

from dt_alma.cli.options import (
    json_flag,
    out_options,
    print_json,
    push_option,
    resume_flag,
    settings_options,
    task_options,
)
from dt_alma.heuristics.settings import HeuristicSettings


@click.command()
@click.argument("source", metavar="TASK")
@task_options
@out_options
@resume_flag
@push_option
@json_flag
@settings_options(HeuristicSettings)
def heuristic(
    source: str,
    out: Path,
    overwrite: bool,
    resume: bool,
    push_to_hub: str | None,
    as_json: bool,
    settings: HeuristicSettings,
    **task_changes: Any,
) -> None:
    """Train a network that gives each inference a priority.

    TASK is a built-in name, a task file, or a .pl file with --count or --goal.
    Pass the folder to `reason --policy` or `evaluate`.
    """
    from dt_alma.api.hub import publishing
    from dt_alma.support.folders import claimed
    from dt_alma.support.kinds import HEURISTIC
    from dt_alma.support.processes import is_main
    from dt_alma.tasks.loading import load_task

    task = load_task(source, **task_changes)
    with claimed(out, HEURISTIC, overwrite=overwrite, resume=resume), publishing(out, push_to_hub, "model"):
        # Imported only now, so that a refusal does not wait for torch.
        from dt_alma.heuristics.training import train_heuristic

        train_heuristic(task, out, settings, overwrite=overwrite, resume=resume)
    if as_json and is_main():
        print_json({"out": str(out)})
