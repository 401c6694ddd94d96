from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from dt_alma.cli.options import PATH, json_flag, print_json, settings_options, task_options, trust_flag
from dt_alma.evaluation.settings import EvaluateSettings
from dt_alma.support.processes import is_main, on_main

if TYPE_CHECKING:
    from dt_alma.evaluation.comparison import Comparison
    from dt_alma.evaluation.results import Evaluation


@click.command()
@click.argument("policies", metavar="POLICY...", nargs=-1, required=True)
@click.option(
    "--task",
    metavar="TASK",
    help="A task, or proof problems as for `guide`.  [default: the one POLICY was made for, or k]",
)
@click.option("--training", metavar="PROBLEMS", help="Proof problems for `lemmas` to learn from.")
@task_options
@click.option("--report", type=PATH, metavar="FILE", help="Also write this HTML page.")
@click.option("--overwrite", is_flag=True, help="Replace an earlier --report.")
@json_flag
@trust_flag
@settings_options(EvaluateSettings, spellings={"targets": ["--targets", "--target"]})
def evaluate(
    policies: tuple[str, ...],
    training: str | None,
    report: Path | None,
    overwrite: bool,
    as_json: bool,
    **options: Any,
) -> None:
    """Judge policies against the engine.

    POLICY is a saved folder, or a built-in policy such as generalist, greedy, relevance, backward or lemmas.
    Several are compared in one table.
    """
    from dt_alma.api import evaluating
    from dt_alma.api.reports import claimed_report, require_free_report

    options |= {
        "policy": policies if len(policies) > 1 else policies[0],
        "training": () if training is None else training,
    }
    if not report:
        show(evaluating.evaluate(**options), as_json)
        return
    with claimed_report(report, overwrite=overwrite):
        from dt_alma.evaluation.report import write_report

        evaluation = evaluating.evaluate(**options)
        show(evaluation, as_json)
        on_main(lambda: require_free_report(report, overwrite=overwrite))
        on_main(lambda: write_report(evaluation, report))


def show(evaluation: Evaluation | Comparison, as_json: bool) -> None:
    from dt_alma.evaluation.printing import print_evaluation

    if is_main() and as_json:
        print_json(evaluation.to_dict())
    elif is_main():
        print_evaluation(evaluation)
