"""The charts of the reports."""

from collections import defaultdict
from statistics import fmean

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from dt_alma.evaluation.comparison import Comparison, Standing
from dt_alma.evaluation.results import Evaluation, NewStarts
from dt_alma.evaluation.tables import by_target, result_of
from dt_alma.support.plots import AMBER, BLUE, GREY, RED, look, panels
from dt_alma.support.returns import places_of, spacing_of

_MOST_STARTS = 60
_ROW_INCHES = 0.06
_UNSEEN = "state not in the data"
_MARKS = {"hit": ("o", BLUE), "miss": ("X", RED), "infeasible": ("s", GREY)}


def charts(evaluation: Evaluation) -> dict[str, Figure]:
    """Those that the evaluation has something for, by description. Apart, they can stack on a phone."""
    has_something = {
        _achieved: any(each.target is not None for each in evaluation.targets),
        _means: evaluation.unaimed_return is not None,
        _data: bool(evaluation.data_returns),
        _loss: any(entry.get("loss") for entry in evaluation.history),
    }
    figures = {}
    for draw in filter(has_something.__getitem__, has_something):
        figure, (axes,) = panels(1)
        draw(axes, evaluation)
        figures[axes.get_title()] = figure
    return figures


def start_chart(new: NewStarts) -> Figure:
    """A row for each start and a mark for each target, grouped by the length of the opening."""
    starts = [*new.drawn[:_MOST_STARTS], *[each for each in new.unseen if each.is_extra][: _MOST_STARTS // 3]]
    starts.sort(key=lambda start: (len(start.opening), start.in_data is False, start.rollouts[-1].target))
    figure, (axes,) = panels(1, width=5)
    figure.set_figheight(2 + _ROW_INCHES * len(starts))
    points = defaultdict(list)
    for row, start in enumerate(starts):
        if start.in_data is False:
            axes.axhspan(row - 0.5, row + 0.5, color="#fef3c7", linewidth=0, label=_UNSEEN)
        for rollout in start.rollouts:
            points[result_of(rollout)].append((rollout.target, row))
    for name, places in sorted(points.items()):
        marker, colour = _MARKS[name]
        axes.plot(
            *zip(*places, strict=True), marker, color=colour, markersize=3 if name == "hit" else 6, label=name
        )
    lengths = [len(start.opening) for start in starts]
    firsts = {length: lengths.index(length) for length in lengths}
    for first in list(firsts.values())[1:]:
        axes.axhline(first - 0.5, color=GREY, linewidth=0.5)
    axes.set_yticks(
        [first + (lengths.count(length) - 1) / 2 for length, first in firsts.items()], list(map(str, firsts))
    )
    axes.set(title="Hits by start and target", xlabel="Requested return", ylim=(len(starts), -1))
    axes.set(ylabel="Starts, by random steps taken")
    is_whole = not places_of(each.target or 0 for start in starts for each in start.rollouts)
    axes.xaxis.set_major_locator(MaxNLocator(integer=is_whole, min_n_ticks=1))
    handles, labels = axes.get_legend_handles_labels()
    legend = dict(zip(labels, handles, strict=True))
    figure.legend(legend.values(), legend, loc="outside lower center", ncols=3, frameon=False)
    return figure


def comparison_charts(comparison: Comparison) -> Figure:
    """The share solved against the budget; or, where there are no goals, the mean return against its cost."""
    figure, row = panels(2)
    for axes, cost in zip(row, ("inferences", "seconds"), strict=True):
        most = max(getattr(attempt, cost) for each in comparison.policies for attempt in each.attempts)
        for place, standing in enumerate(comparison.policies):
            # Matplotlib reads `$` as mathematics, and hides a label that begins with `_`.
            style = {"label": " " + standing.name.replace("$", r"\$"), **look(place)}
            if standing.figures["solved"] is None:
                axes.plot(standing.figures[cost], standing.mean_return, marker="o", **style)
            else:
                axes.step(*_solved_within(standing, cost, most), where="post", **style)
        axes.set(xscale="log", xlabel=f"{cost.capitalize()} a problem")
    has_goals = comparison.policies[0].figures["solved"] is not None
    row[0].set(ylabel="Solved, %" if has_goals else "Mean return")
    figure.legend(*row[0].get_legend_handles_labels(), loc="outside lower center", ncols=4, frameon=False)
    return figure


def _solved_within(standing: Standing, cost: str, most: float) -> tuple[list[float], list[float]]:
    least = 1 if cost == "inferences" else 0  # A logarithmic axis has no room for a free answer.
    costs = sorted(max(least, getattr(each, cost)) for each in standing.attempts if each.solved)
    shares = [100 * count / len(standing.attempts) for count in range(len(costs) + 1)]
    return [*(costs[:1] or [max(least, most)]), *costs, max(least, most)], [*shares, shares[-1]]


def _achieved(axes: Axes, evaluation: Evaluation) -> None:
    groups = {target: group for target, group in by_target(evaluation).items() if target is not None}
    ends = [min(groups), max(groups)]
    axes.plot(ends, ends, color="#d1d5db", zorder=0)
    for name, (marker, colour) in _MARKS.items():
        if points := {(each.target, each.achieved) for each in evaluation.targets if result_of(each) == name}:
            axes.plot(*zip(*points, strict=True), marker, color=colour, markersize=5, label=name)
    if any(len(group) > 1 for group in groups.values()):
        means = [fmean(each.achieved for each in groups[target]) for target in sorted(groups)]
        axes.plot(sorted(groups), means, "_-", color=BLUE, markersize=14, label="mean")
    for (name, mean), style in zip(evaluation.baselines.items(), (":", "--", "-.", "-"), strict=False):
        axes.axhline(mean, color=AMBER, linestyle=style, linewidth=1, label=name, zorder=1)
    axes.set(
        title="Achieved against requested", xlabel="Requested return", ylabel="Return the engine derived"
    )
    axes.xaxis.set_major_locator(MaxNLocator(integer=not places_of(groups), min_n_ticks=1))
    axes.legend(frameon=False, fontsize=8, loc="best")


def _means(axes: Axes, evaluation: Evaluation) -> None:
    means = {"this policy": evaluation.unaimed_return or 0, **evaluation.baselines}
    axes.bar_label(
        axes.bar(list(means), list(means.values()), color=[BLUE, *[AMBER] * len(evaluation.baselines)]),
        fmt="{:,.6g}",
    )
    axes.set(title="Mean return")


def _data(axes: Axes, evaluation: Evaluation) -> None:
    counts = evaluation.data_returns
    axes.bar(list(counts), list(counts.values()), 0.8 * spacing_of(counts), color=GREY, log=True)
    axes.set(title="Returns in the training data", xlabel="Return", ylabel="Trajectories", ylim=(0.5, None))
    axes.xaxis.set_major_locator(MaxNLocator(integer=not places_of(counts)))


def _loss(axes: Axes, evaluation: Evaluation) -> None:
    for key, label, colour in (("loss", "training", BLUE), ("eval_loss", "validation", AMBER)):
        if points := [(entry["step"], entry[key]) for entry in evaluation.history if key in entry]:
            axes.plot(
                *zip(*points, strict=True), color=colour, label=label, marker="." if len(points) < 20 else ""
            )
    axes.set(title="Loss", xlabel="Update", yscale="log")
    axes.legend(frameon=False, fontsize=8)
