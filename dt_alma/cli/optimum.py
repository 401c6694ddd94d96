from typing import Any

import click

from dt_alma.cli.options import NATURAL, POSITIVE, json_flag, print_json, task_options
from dt_alma.policies.optimum import DEFAULT_BUDGET


@click.command()
@click.argument("task")
@task_options
@click.option(
    "--budget",
    type=POSITIVE,
    default=DEFAULT_BUDGET,
    show_default=True,
    help="The most engine steps to spend.",
)
@click.option(
    "--seed", type=NATURAL, default=0, show_default=True, help="Which problem of a family, as in `evaluate`."
)
@json_flag
def optimum(task: str, budget: int, seed: int, as_json: bool, **changes: Any) -> None:
    """Find every reachable return by exact search.

    TASK is a built-in name, a task file, or a .pl file with --count or --goal.
    """
    from dt_alma.api import stages
    from dt_alma.support.ranges import ranges_text
    from dt_alma.tasks.loading import load_task

    found = stages.optimum(load_task(task, **changes), budget=budget, seed=seed)
    if found.reachable is None:
        unknown = f"Unknown: this horizon needs more than the budget of {budget:,} engine steps (--budget)."
        click.echo(unknown, err=as_json)
    elif not as_json:
        click.echo(f"Optimum {found.optimum}. Reachable returns: {ranges_text(found.reachable)}.")
    if as_json:
        print_json(
            {"optimum": found.optimum, "reachable": found.reachable, "engine_steps": found.engine_steps}
        )
