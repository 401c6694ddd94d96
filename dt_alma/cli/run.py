from pathlib import Path
from typing import Any

import click

from dt_alma.cli.options import json_flag, out_options, resume_flag, settings_options, task_options
from dt_alma.evaluation.settings import RUN_STARTS
from dt_alma.transformer.settings import TrainSettings


@click.command()
@click.argument("task", default="k")
@task_options
@out_options
@resume_flag
@json_flag
@click.option("--episodes", type=int, help="Trajectories to generate.  [default: follows from the task]")
@click.option(
    "--policy",
    help="Who chooses their actions; the paper's is random.  "
    "[default: covering; smallest with hindsight; for a comparison, planner to goals and else generalist]",
)
@click.option(
    "--starts", type=int, help=f"New starts to evaluate from.  [default: {RUN_STARTS}; none in a comparison]"
)
@click.option(
    "--mode", type=click.Choice(["closed", "free", "guided"]), default="closed", help="As for `evaluate`."
)
@click.option("--targets", default="", help="As for `evaluate`.")
@settings_options(TrainSettings)
def run(
    task: str,
    count: str | None,
    goal: str | None,
    steps: int | None,
    step_cost: float | None,
    as_json: bool,
    **options: Any,
) -> None:
    """Generate, train and evaluate, with the network that suits the task.

    Small states get the 2022 paper's text model, and a test of whether it generalises. For large ones the
    generalist is fine-tuned, and compared with the baselines. --network, --model, or any flag that only
    the text model has, makes the choice instead.

    TASK is a built-in name (default: k), a task file, or a .pl file with --count or --goal.
    """
    from dt_alma.api import pipeline
    from dt_alma.cli.evaluate import show
    from dt_alma.support.progress import notice
    from dt_alma.tasks.loading import load_task

    loaded = load_task(task, count=count, goal=goal, steps=steps, step_cost=step_cost)
    show(pipeline.run(loaded, **options), as_json)
    notice(f"Report: {Path(options['out']) / 'report.html'}")
