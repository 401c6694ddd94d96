"""The figures of docs/heuristics.md. Networks are trained into --runs, and reused if they are there.

python eval/heuristics.py distance
python eval/heuristics.py k --seed 0    one seed instead of 0, 1 and 2
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import fmean
from time import perf_counter
from typing import Any

import click
from k_optimum import bound

from dt_alma.files import read_manifest
from dt_alma.heuristics.course import Course, follow
from dt_alma.heuristics.plots import History, draw_runs, glut_figure, learning_figure, panels
from dt_alma.heuristics.settings import HeuristicSettings
from dt_alma.heuristics.training import train_heuristic
from dt_alma.loading import load_policy
from dt_alma.policies.policy import Policy, roll_out
from dt_alma.policies.unlearned import RandomPriorities
from dt_alma.tasks.episode import start_episodes
from dt_alma.tasks.loading import load_task
from dt_alma.tasks.task import Task

PAPER_RECIPE = Path(__file__).parents[1] / "train" / "heuristic_paper.yaml"


class RandomAmongAllPairs(RandomPriorities):
    """The paper's baseline. The built-in `random` is stronger: it is offered only pairs that unify."""

    cheap_match = True


@dataclass(frozen=True)
class Contender:
    """A policy under one seed."""

    policy: Policy
    seed: int
    training_seconds: float = 0.0
    history: History = ()


@dataclass(frozen=True)
class Bench:
    runs: Path
    images: Path
    seeds: Sequence[int]

    def trained(
        self, name: str, task: Task, settings: HeuristicSettings | None = None, **changes: Any
    ) -> list[Contender]:
        contenders = []
        for seed in self.seeds:
            folder, timing = self.runs / f"{name}-{seed}", self.runs / f"{name}-{seed}.seconds"
            if not timing.exists():
                started = perf_counter()
                train_heuristic(task, folder, settings, seed=seed, overwrite=True, **changes)
                timing.write_text(f"{perf_counter() - started:.1f}")
            history = read_manifest(folder, "heuristic")["history"]
            contenders.append(Contender(load_policy(folder), seed, float(timing.read_text()), history))
        return contenders

    def unlearned(self, policy: str | Policy) -> list[Contender]:
        return [Contender(load_policy(policy), seed) for seed in self.seeds]


def report(label: str, contenders: Sequence[Contender], **columns: Iterable[float]) -> None:
    """One line, with each figure for each seed."""
    if contenders[0].history:
        columns["episodes"] = [each.history[-1]["episodes"] for each in contenders]
        columns["training_seconds"] = [round(each.training_seconds) for each in contenders]
    cells = (
        f"{name} {' / '.join(f'{round(each, 1):,.9g}' for each in row)}" for name, row in columns.items()
    )
    click.echo(f"{label}: {'; '.join(cells).replace('_', ' ')}")


def report_filtering(
    label: str, contenders: Sequence[Contender], task: Task, problems: int, early: int
) -> list[Course]:
    """Means over each seed's problems. Returns the course of each seed's first."""
    groups = [
        [follow(each.policy, task, number, each.seed) for number in range(problems)] for each in contenders
    ]

    def means(measure: Callable[[Course], float]) -> list[float]:
        return [fmean(map(measure, group)) for group in groups]

    report(
        label,
        contenders,
        **{f"conclusions_in_{early}_steps": means(lambda course: course.returns[early - 1])},
        conclusions=means(lambda course: course.returns[-1]),
        fewest_conclusions=[min(course.returns[-1] for course in group) for group in groups],
        pairs_offered=means(lambda course: course.offered),
        pairs_tried=means(lambda course: course.made),
        microseconds_a_pair=means(lambda course: 1e6 * course.choosing_seconds / course.offered),
        seconds=means(lambda course: course.seconds),
    )
    return [group[0] for group in groups]


def distance(bench: Bench) -> None:
    task = load_task("distance")
    field = {
        "graph network": bench.trained("distance-graph", task, method="supervised", network="graph"),
        "paper's network": bench.trained("distance-mlp", task, method="supervised"),
        "random priorities": bench.unlearned(RandomAmongAllPairs()),
        "unification filter": bench.unlearned("unification-filter"),
    }
    courses = {
        name: report_filtering(name, each, task.with_steps(5000), 10, 400) for name, each in field.items()
    }
    glut_figure(courses, "Conclusions").savefig(bench.images / "heuristic-distance.png", dpi=110)


def crowded(bench: Bench) -> None:
    task = load_task("distance")
    larger = replace(task, steps=4000, settings={"times": 500})
    graph = bench.trained("distance-graph", task, method="supervised", network="graph")
    report_filtering("graph network", graph, larger, 1, 4000)
    report_filtering("unification filter", bench.unlearned("unification-filter"), larger, 1, 4000)


def k(bench: Bench) -> None:
    task = load_task("k", steps=10)
    field = {
        "graph network": bench.trained("k-graph", task, network="graph"),
        "paper's network": bench.trained("k-mlp", task),
    }
    for name, contenders in field.items():
        report(name, contenders, in_10_steps=[follow(each.policy, task).returns[-1] for each in contenders])
    tests = {"paper's network": long_test("paper's network", field["paper's network"])}
    tests["greedy"] = [Course(returns=list(map(greedy_on_k, range(1, 1025))))]
    histories = {name: [each.history for each in contenders] for name, contenders in field.items()}
    learning_figure(histories, tests).savefig(bench.images / "heuristic-k.png", dpi=110)


def long_test(label: str, contenders: Sequence[Contender]) -> list[Course]:
    courses = [follow(each.policy, load_task("k", steps=1024)) for each in contenders]
    report(
        label,
        contenders,
        in_1024_steps=[course.returns[-1] for course in courses],
        seconds=[course.seconds for course in courses],
    )
    return courses


def paper(bench: Bench) -> None:
    """The paper's recipe, with every schedule shrunk to 20,000 episodes."""
    task = load_task("k", steps=10)
    contenders = bench.trained("k-paper", task, HeuristicSettings.from_recipe(PAPER_RECIPE, rounds=200))
    for steps in (10, 100):
        returns = [follow(each.policy, task.with_steps(steps)).returns[-1] for each in contenders]
        report(f"paper's recipe, {steps} steps", contenders, earned=returns)


def greedy_on_k(steps: int) -> int:
    return bound(steps, compositions=0)


def optimum_of_k(steps: int) -> int:
    return max(bound(steps, compositions) for compositions in range(steps))


def horizons(bench: Bench) -> None:
    task, span = load_task("k", steps=12), range(6, 13)
    shares = {}
    for label, sees in (("with steps left", True), ("without", False)):
        name = "horizons" if sees else "horizons-blind"
        contenders = bench.trained(name, task, network="graph", min_steps=6, sees_steps_left=sees)
        earned = {
            steps: [follow(each.policy, task.with_steps(steps)).returns[-1] for each in contenders]
            for steps in span
        }
        report(label, contenders, **{f"at_{steps}": row for steps, row in earned.items()})
        shares[label] = list(zip(*earned.values(), strict=True))
    shares["greedy"] = [tuple(map(greedy_on_k, span))]
    click.echo(f"optimum: {[optimum_of_k(steps) for steps in span]}")
    figure, (axes,) = panels(1)
    draw_runs(
        axes,
        shares,
        lambda row: [(n, 100 * each / optimum_of_k(n)) for n, each in zip(span, row, strict=True)],
    )
    axes.set(xlabel="Horizon", ylabel="Return, % of the optimum", ylim=(-3, 103))
    axes.legend(frameon=False)
    figure.savefig(bench.images / "heuristic-horizons.png", dpi=110)


def bookshelf(bench: Bench) -> None:
    task = load_task("bookshelf")
    report_rooms("graph network", bench.trained("bookshelf", task, network="graph"), task)
    for name in ("random", "uniform", "breadth-first"):
        report_rooms(name, bench.unlearned(name), task)


def no_hindsight(bench: Bench) -> None:
    task = load_task("bookshelf")
    report_rooms("no hindsight", bench.trained("no-hindsight", task, network="graph", hindsight=False), task)


def report_rooms(label: str, contenders: Sequence[Contender], task: Task, rooms: int = 200) -> None:
    """The percentage of new rooms whose book is found within twice the shortest derivation."""
    columns = {}
    for depth, distractors in ((2, 6), (2, 60), (3, 9)):
        sized = replace(task, steps=4 * depth, settings={"depth": depth, "distractors": distractors})
        played = (
            roll_out(each.policy, start_episodes(sized, range(rooms), seed=each.seed, held_out=True))
            for each in contenders
        )
        columns[f"depth_{depth}_with_{distractors}"] = [
            100 * fmean(e.finished for e in each) for each in played
        ]
    report(label, contenders, **columns)


STUDIES = {
    study.__name__: study for study in (distance, crowded, k, paper, horizons, bookshelf, no_hindsight)
}


@click.command(help=__doc__)
@click.argument("studies", nargs=-1, required=True, type=click.Choice(list(STUDIES)))
@click.option("--seed", "seeds", multiple=True, default=(0, 1, 2), type=int)
@click.option("--runs", type=click.Path(path_type=Path), default="runs/heuristics")
@click.option("--images", type=click.Path(path_type=Path, exists=True), default="docs/images")
def main(studies: Sequence[str], seeds: Sequence[int], runs: Path, images: Path) -> None:
    for study in studies:
        STUDIES[study](Bench(runs, images, seeds))


if __name__ == "__main__":
    main()
