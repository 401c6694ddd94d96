import click

from dt_alma.cli.options import json_flag, print_json, reward_options, trust_flag
from dt_alma.support.errors import DtAlmaError


@click.command()
@click.argument("source", metavar="FILE|DATASET")
@click.option("--task", metavar="TASK", help="The task that the text is about.  [default: a dataset's own]")
@reward_options
@click.option(
    "--problem",
    type=int,
    default=0,
    show_default=True,
    help="For a family, the seed that the problem was drawn from.",
)
@click.option(
    "--excerpts", is_flag=True, help="Accept texts that stop with some of their return still to earn."
)
@click.option("--workers", type=int, default=1, show_default=True, help="Processes to check in.")
@json_flag
@trust_flag
def check(
    source: str,
    task: str | None,
    count: str | None,
    goal: str | None,
    step_cost: float | None,
    problem: int,
    excerpts: bool,
    workers: int,
    as_json: bool,
    trust_code: bool,
) -> None:
    """Replay trajectory text against the engine.

    FILE is a text file of trajectories in either format, and DATASET is any that `train` takes.
    """
    from dt_alma.api import checking
    from dt_alma.tasks.loading import load_task

    if (count or goal or step_cost is not None) and not task:
        raise DtAlmaError("--count, --goal and --step-cost give the reward of a --task; name one")
    loaded = load_task(task, count=count, goal=goal, step_cost=step_cost) if task else None
    checked = checking.check(
        source, loaded, problem=problem, excerpts=excerpts, trust_code=trust_code, workers=workers
    )
    if as_json:
        print_json({"trajectories": checked})
    else:
        noun = "trajectory" if checked == 1 else "trajectories"
        click.echo(f"Every action, state and return is right in {checked:,} {noun}.")
