"""Self-improvement beside three searches, and beside itself with learning off, at equal engine steps.

python eval/improve.py tune               choose each search's settings, in about five minutes
python eval/improve.py compare            every task and seed, in about half an hour
python eval/improve.py compare k10 mine   only these tasks

`compare` keeps each finished run under --runs, so it can be stopped and started again.
"""

import json
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import fmean
from time import process_time
from typing import Any

import click

import dt_alma
from dt_alma.files import write_whole
from dt_alma.policies.budget import Budget, PayingGreedy
from dt_alma.policies.policy import Policy
from dt_alma.policies.searches import beam_search, random_search, uct
from dt_alma.policies.unlearned import unlearned_policy
from dt_alma.tasks.episode import Episode, start_episodes
from dt_alma.tasks.task import Task
from dt_alma.transformer.improving.exploration import Exploration, Point
from dt_alma.transformer.improving.settings import ImproveSettings

FOLDER = Path(__file__).parent / "knowledge_bases" / "improve"
TASKS = {
    "k10": dt_alma.load_task("k", steps=10),
    "k12": dt_alma.load_task("k", steps=12),
    **{name: dt_alma.load_task(FOLDER / f"{name}.yaml") for name in ("relay", "orchard", "mine")},
}
SEEDS = (0, 1, 2)
# The loop's own defaults were chosen on these tasks too.
TUNING_TASKS = [TASKS["k12"], *map(dt_alma.load_task, sorted(FOLDER.glob("tuning_*.yaml")))]
TUNING_SEED, TUNING_BUDGET = 100, 80_000

SEARCHES: dict[str, Callable[..., Iterator[Episode]]] = {
    "random search": random_search,
    "beam search": beam_search,
    "UCT": uct,
}
GRIDS: dict[str, list[dict[str, Any]]] = {
    "random search": [{"playout": each} for each in ("random", "uniform", "greedy", "focused")],
    "beam search": [{"playout": each} for each in (None, "random", "greedy", "focused")],
    "UCT": [
        {"playout": playout, "exploration": exploration}
        for playout in ("random", "greedy", "focused")
        for exploration in (0.01, 0.03, 0.1, 0.3)
    ],
}
TUNED: dict[str, dict[str, Any]] = {
    "random search": {"playout": "random"},
    "beam search": {"playout": "focused"},
    "UCT": {"playout": "focused", "exploration": 0.03},
}
METHODS = (*SEARCHES, "learning off", "improve")

Curve = list[tuple[int, float]]
"""The engine steps at which each record was set, with the record."""


def playout_named(name: str | None, budget: Budget) -> Policy | None:
    if name in ("greedy", "focused"):
        return PayingGreedy(budget, focused=name == "focused")
    return unlearned_policy(name) if name else None


def records(returns: Iterator[tuple[int, float]]) -> Curve:
    curve = [next(returns)]
    for engine_steps, total in returns:
        if total > curve[-1][1]:
            curve.append((engine_steps, total))
    return curve


def search(method: str, task: Task, seed: int, limit: int, playout: str | None, **options: Any) -> Curve:
    budget, (start,) = Budget(limit), start_episodes(task, [0], seed=seed)
    episodes = SEARCHES[method](start, budget, playout_named(playout, budget), **options)
    return records((budget.spent, episode.total) for episode in episodes)


def loop_records(points: list[Point]) -> dict[str, Any]:
    curve = records((point.engine_steps, point.best) for point in points)
    players = {point.engine_steps: point.player for point in points}
    return {"curve": curve, "set_by": [players[engine_steps] for engine_steps, _ in curve]}


def measure(method: str, task: Task, seed: int, model: Path) -> dict[str, Any]:
    settings = ImproveSettings(seed=seed)
    if method in SEARCHES:
        return {"curve": search(method, task, seed, settings.budget, **TUNED[method])}
    if method == "learning off":
        exploration = Exploration(task, settings)
        while not exploration.is_over:
            exploration.play_round()
        return loop_records(exploration.curve)
    result = dt_alma.improve(task, model, settings, resume=True, overwrite=True)
    unaided = [
        dt_alma.evaluate(model, targets=target, budget=0).targets[0].achieved
        for target in ("best", str(int(result.best_found)))
    ]
    return loop_records(result.curve) | {"random": result.best_random, "unaided": unaided}


def measured(runs: Path, name: str, method: str, seed: int) -> dict[str, Any]:
    path = runs / f"{name}-{method.replace(' ', '_')}-{seed}.json"
    if not path.exists():
        began = process_time()
        result = measure(method, TASKS[name], seed, path.with_suffix(""))
        write_whole(path, json.dumps(result | {"seconds": process_time() - began}))
    return json.loads(path.read_text())


def plot(results: dict[str, dict[str, list[dict[str, Any]]]], path: Path) -> None:
    from matplotlib.figure import Figure

    colours = ("#9ca3af", "#059669", "#7c3aed", "#d97706", "#2563eb")
    figure = Figure(figsize=(max(7, 2.6 * len(results)), 3.2), layout="constrained")
    panels = figure.subplots(1, len(results), squeeze=False)[0]
    grid = range(0, ImproveSettings.budget + 1, 500)
    for axes, (name, methods) in zip(panels, results.items(), strict=True):
        for (method, runs), colour in zip(methods.items(), colours, strict=True):
            means = [
                fmean(max((total for at, total in run["curve"] if at <= steps), default=0) for run in runs)
                for steps in grid
            ]
            axes.plot([steps / 1_000 for steps in grid], means, color=colour, label=method)
        axes.set(title=name, xlabel="Engine steps (thousands)")
        axes.spines[["top", "right"]].set_visible(False)
    panels[0].set(ylabel="Best return, mean of seeds")
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside lower center", ncols=5, frameon=False)
    figure.savefig(path, dpi=100)


@click.group(help=__doc__)
def main() -> None:
    pass


@main.command()
@click.argument("methods", nargs=-1, type=click.Choice(list(GRIDS)))
def tune(methods: tuple[str, ...]) -> None:
    """Rank each search's settings by their mean share of the best that any of them found."""
    for method in methods or GRIDS:
        grid = GRIDS[method]
        table = [
            [search(method, task, TUNING_SEED, TUNING_BUDGET, **each)[-1][1] for task in TUNING_TASKS]
            for each in grid
        ]
        bests = [max(column) for column in zip(*table, strict=True)]
        shares = [fmean(total / best for total, best in zip(row, bests, strict=True)) for row in table]
        for share, row, each in sorted(zip(shares, table, grid, strict=True), key=lambda entry: -entry[0]):
            click.echo(f"{method:14} {share:.2f} {row} {each}")


@main.command()
@click.argument("names", nargs=-1, type=click.Choice(list(TASKS)))
@click.option("--runs", type=click.Path(path_type=Path), default="runs/improve", show_default=True)
def compare(names: tuple[str, ...], runs: Path) -> None:
    """Print each seed's best return with the engine steps at which it came, and draw the curves."""
    results: dict[str, dict[str, list[dict[str, Any]]]] = {name: {} for name in names or TASKS}
    for name, methods in results.items():
        for method in METHODS:
            methods[method] = seeds = [measured(runs, name, method, seed) for seed in SEEDS]
            bests = ", ".join("{1:g} at {0:,}".format(*run["curve"][-1]) for run in seeds)
            click.echo(f"{name:6} {method:14} {bests}; at most {max(run['seconds'] for run in seeds):.0f} s")
        set_by = [player for run in seeds for player in run["set_by"] if player != "random"]
        click.echo(f"{name:6} best at random {[run['random'] for run in seeds]}")
        click.echo(f"{name:6} unaided, asked for `best` and by number {[run['unaided'] for run in seeds]}")
        click.echo(f"{name:6} the model set {set_by.count('model')} of {len(set_by)} records")
    plot(results, runs / "comparison.png")


if __name__ == "__main__":
    main()
