from pathlib import Path
from typing import Any

import click

from dt_alma.cli.options import (
    held_out_option,
    json_flag,
    out_options,
    print_json,
    push_option,
    resume_flag,
    settings_options,
    task_options,
    task_or_problems,
    trust_flag,
)
from dt_alma.pointer.settings import ImproveSettings


@click.command()
@click.argument("task")
@task_options
@held_out_option
@trust_flag
@out_options
@resume_flag
@push_option
@json_flag
@settings_options(ImproveSettings)
def improve(
    task: str,
    held_out: str | None,
    trust_code: bool,
    out: Path,
    overwrite: bool,
    resume: bool,
    push_to_hub: str | None,
    as_json: bool,
    settings: ImproveSettings,
    **changes: Any,
) -> None:
    """Fit the generalist to a task, by training it on its own searches.

    TASK is a built-in name, a task file, or a .pl file with --count or --goal.
    For the prover it may also be a folder of problems, or a SimpleLogic or Principia JSON file.
    """
    import msgspec

    from dt_alma.api.hub import publishing
    from dt_alma.proving.problem_sets import is_for_prover
    from dt_alma.support.folders import claimed
    from dt_alma.support.kinds import IMPROVED_MODEL
    from dt_alma.support.processes import is_main
    from dt_alma.support.progress import Progress

    loaded = task_or_problems(task, settings.engine, changes)
    with (
        claimed(out, IMPROVED_MODEL, overwrite=overwrite, resume=resume),
        publishing(out, push_to_hub, "model"),
    ):
        from dt_alma.pointer import improving

        with Progress("Improving"):
            result = improving.improve(
                loaded,
                out,
                settings,
                held_out=held_out or (),
                trust_code=trust_code,
                overwrite=overwrite,
                resume=resume,
            )
    if not is_main():
        return
    if as_json:
        print_json(msgspec.to_builtins(result))
        return
    if is_for_prover(task, settings.engine):
        click.echo(
            "Each figure is minus the typical inferences of a search, on a draw of the training problems."
        )
    click.echo(
        f"The model at first: {result.at_first:,.10g}\n"
        f"Best found in {result.engine_steps:,} engine steps: {result.best_found:,.10g}\n"
        f"The model unaided: {result.unaided:,.10g}\n"
        f"The model is in {out}, with a plot in {improving.PLOT}."
    )
