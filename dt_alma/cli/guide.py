"""`dt-alma guide`"""

from functools import partial
from pathlib import Path

import click

from dt_alma.cli.options import (
    POSITIVE,
    announce,
    json_flag,
    out_options,
    push_option,
    resume_flag,
    settings_options,
    trust_flag,
)
from dt_alma.proving.settings import GuideSettings
from dt_alma.support.progress import Progress, notice


@click.command()
@click.argument("sources", metavar="PROBLEMS...", nargs=-1, required=True)
@click.option(
    "--held-out",
    metavar="PROBLEMS",
    multiple=True,
    help="Test problems: never trained on, and judged at the end.  [default: a task's test queries]",
)
@click.option(
    "--draws", type=POSITIVE, default=200, show_default=True, help="Problems to draw from a family."
)
@trust_flag
@out_options
@resume_flag
@push_option
@json_flag
@settings_options(GuideSettings)
def guide(
    sources: tuple[str, ...],
    held_out: tuple[str, ...],
    draws: int,
    trust_code: bool,
    as_json: bool,
    out: Path,
    overwrite: bool,
    resume: bool,
    push_to_hub: str | None,
    settings: GuideSettings,
) -> None:
    """Learn from a set of problems which clause to choose next.

    PROBLEMS is a TPTP file, a task with a goal or queries, a folder of those, or a SimpleLogic or Principia
    JSON file. Pass the folder to `prove --policy`.
    """
    from dt_alma.api.hub import publishing
    from dt_alma.proving.loading import names_task
    from dt_alma.proving.problem_sets import load_problems
    from dt_alma.support.folders import claimed
    from dt_alma.support.kinds import GUIDE
    from dt_alma.tasks.loading import read_task

    load = partial(load_problems, draws=draws, trust_code=trust_code)
    with Progress("Loading"):
        problems = [problem for source in sources for problem in load(source)]
        test_sources = held_out or [
            each for each in sources if names_task(each) and read_task(each).has_queries
        ]
        unseen = [problem for source in test_sources for problem in load(source, held_out=True)]
    with claimed(out, GUIDE, overwrite=overwrite, resume=resume), publishing(out, push_to_hub, "model"):
        # Imported only now, so that a refusal does not wait for torch.
        from dt_alma.proving.learning.training import train_guide

        with Progress("Making a guide"):
            train_guide(problems, out, settings, held_out=unseen, overwrite=overwrite, resume=resume)
    if not unseen:
        announce(out, as_json)
        return
    from dt_alma.cli.evaluate import show
    from dt_alma.evaluation.guides import compare_guide

    notice(f"Saved {out}")
    name = ", ".join(Path(source).resolve().name for source in test_sources)
    show(compare_guide(out, settings, name, unseen, problems), as_json)
