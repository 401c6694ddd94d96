"""One self-contained HTML page about an evaluation or a comparison."""

import base64
import io
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from matplotlib.figure import Figure

from dt_alma.evaluation.comparison import Comparison
from dt_alma.evaluation.comparison_table import METHOD, comparison_table, comparison_title, verdicts
from dt_alma.evaluation.plots import charts, comparison_charts, start_chart
from dt_alma.evaluation.results import Evaluation, NewStarts
from dt_alma.evaluation.tables import (
    headlines,
    result_of,
    start_headlines,
    start_method,
    start_table,
    target_table,
    title_of,
)
from dt_alma.evaluation.verdict import answers
from dt_alma.support.errors import DtAlmaError
from dt_alma.support.files import write_whole
from dt_alma.support.paths import as_path

# Past these the page would be too heavy to open; the JSON holds everything.
_MOST_ROLLOUTS = 200
_MOST_STEPS = 100
_MOST_CHARACTERS = 50_000


def write_report(evaluation: Evaluation | Comparison, path: str | Path) -> None:
    if not isinstance(evaluation, Evaluation | Comparison):
        raise DtAlmaError(f"a report is of what `evaluate` returns, not of {evaluation!r:.80}")
    path = as_path(path, "the report")
    if isinstance(evaluation, Comparison):
        page = _page(
            "comparison",
            comparison_title(evaluation),
            picture=_encoded(comparison_charts(evaluation)),
            verdicts=verdicts(evaluation),
            columns=comparison_table(evaluation),
            method=METHOD,
        )
    else:
        page = _page(
            "report",
            title_of(evaluation),
            pictures={name: _encoded(figure) for name, figure in charts(evaluation).items()},
            answers=answers(evaluation),
            **_about_starts(evaluation.new_starts),
            evaluation=evaluation,
            headlines=headlines(evaluation),
            columns=target_table(evaluation),
            result_of=result_of,
            most_rollouts=_MOST_ROLLOUTS,
            most_steps=_MOST_STEPS,
            most_characters=_MOST_CHARACTERS,
        )
    write_whole(path, page)


def _about_starts(new: NewStarts | None) -> dict[str, Any]:
    if not (new and new.drawn):
        return {"start_columns": {}}
    return {
        "start_method": start_method(new),
        "start_headlines": start_headlines(new),
        "start_columns": start_table(new),
        "start_picture": _encoded(start_chart(new)),
    }


def _encoded(figure: Figure) -> str:
    figure.savefig(picture := io.BytesIO(), format="svg", metadata={"Date": None})
    return base64.b64encode(picture.getvalue()).decode()


def _page(template: str, title: str, **values: Any) -> str:
    templates = Environment(
        loader=PackageLoader("dt_alma.evaluation", "."),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
    )
    return templates.get_template(f"{template}.html.jinja").render(title=title, **values)
