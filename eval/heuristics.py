"""The figures of docs/results/heuristics.md. Networks are trained into --out, and reused if they are there.

python eval/heuristics.py distance
python eval/heuristics.py k --seeds 0    one seed instead of 0, 1 and 2
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from statistics import fmean
from time import process_time
from typing import Any

from k_optimum import bound
from matplotlib.figure import Figure
from studies import flags, print_table

from dt_alma import evaluate
from dt_alma.heuristics.course import Course, follow
from dt_alma.heuristics.plots import draw_runs, glut_figure
from dt_alma.heuristics.settings import HeuristicSettings
from dt_alma.heuristics.training import train_heuristic
from dt_alma.learning.loop import History
from dt_alma.policies.loading import load_policy
from dt_alma.policies.policy import Policy
from dt_alma.policies.ranked import Ranked
from dt_alma.policies.rankings import shuffled
from dt_alma.support.manifest import read_manifest
from dt_alma.support.plots import panels
from dt_alma.tasks.loading import load_task
from dt_alma.tasks.task import Task

PAPER_RECIPE = Path(__file__).parents[1] / "train" / "heuristic_paper.yaml"


class RandomAmongAllPairs(Ranked):
    """The paper's baseline. The built-in `random` is stronger: it is offered only pairs that unify."""

    cheap_match = True

    def __init__(self) -> None:
        super().__init__(shuffled, looks=False)


@dataclass(frozen=True, eq=False)
class Contender:
    """A policy under one seed."""

    policy: Policy
    seed: int
    training_seconds: float = 0.0
    history: History | None = None


@dataclass(frozen=True)
class Bench:
    runs: Path
    seeds: Sequence[int]

    def trained(
        self, name: str, task: Task, settings: HeuristicSettings | None = None, **changes: Any
    ) -> list[Contender]:
        contenders = []
        for seed in self.seeds:
            folder, timing = self.runs / f"{name}-{seed}", self.runs / f"{name}-{seed}.seconds"
            if not timing.exists():
                started = process_time()
                train_heuristic(task, folder, settings, seed=seed, overwrite=True, **changes)
                timing.write_text(f"{process_time() - started:.1f}")
            history = read_manifest(folder, "heuristic")["history"]
            contenders.append(Contender(load_policy(folder), seed, float(timing.read_text()), history))
        return contenders

    def unlearned(self, policy: str | Policy) -> list[Contender]:
        return [Contender(load_policy(policy), seed) for seed in self.seeds]


Field = Mapping[str, Sequence[Contender]]
Figures = Mapping[str, float]


def report(field: Field, measure: Callable[[Contender], Figures]) -> None:
    """A row for each policy. A cell has a figure for each seed, or one where all agree."""
    rows = {}
    for name, contenders in field.items():
        seeds = [
            {**measure(each), "Seconds of training": round(each.training_seconds)} for each in contenders
        ]
        rows[name] = {heading: by_seed([figures[heading] for figures in seeds]) for heading in seeds[0]}
    headings = next(iter(rows.values()))
    print_table(["Policy", *headings], ([name, *row.values()] for name, row in rows.items()))


def by_seed(figures: Sequence[float]) -> str:
    texts = [f"{round(each, 1):,.9g}" for each in figures]
    return " / ".join(texts if len(set(texts)) > 1 else texts[:1])


def report_filtering(field: Field, task: Task, problems: int, early: int) -> dict[str, list[Course]]:
    """Means over each seed's problems. Returns the course of each seed's first."""

    @cache
    def course_of(contender: Contender, number: int) -> Course:
        return follow(contender.policy, task, number, contender.seed)

    def measure(contender: Contender) -> Figures:
        courses = [course_of(contender, number) for number in range(problems)]
        return {
            f"Conclusions in {early:,} steps": fmean(each.returns[early - 1] for each in courses),
            f"In {task.steps:,}": fmean(each.returns[-1] for each in courses),
            "Fewest": min(each.returns[-1] for each in courses),
            "Pairs offered": fmean(each.offered for each in courses),
            "Pairs tried": fmean(each.made for each in courses),
            "Microseconds to judge a pair": fmean(
                1e6 * each.choosing_seconds / each.offered for each in courses
            ),
            "Seconds in all": fmean(each.seconds for each in courses),
        }

    report(field, measure)
    return {name: [course_of(each, 0) for each in contenders] for name, contenders in field.items()}


def distance(bench: Bench) -> None:
    task = load_task("distance")
    field = {
        "graph network": bench.trained("distance-graph", task, method="supervised", network="graph"),
        "paper's network": bench.trained("distance-mlp", task, method="supervised"),
        "random priorities": bench.unlearned(RandomAmongAllPairs()),
        "unification filter": bench.unlearned("unification-filter"),
    }
    courses = report_filtering(field, task.with_steps(5000), 10, 400)
    glut_figure(courses, "Conclusions").savefig(bench.runs / "heuristic-distance.png", dpi=110)


def crowded(bench: Bench) -> None:
    task = load_task("distance")
    field = {
        "graph network": bench.trained("distance-graph", task, method="supervised", network="graph"),
        "unification filter": bench.unlearned("unification-filter"),
    }
    report_filtering(field, replace(task, steps=4000, settings={"times": 500}), 1, 400)


@cache
def on_k(contender: Contender, steps: int) -> Course:
    return follow(contender.policy, load_task("k", steps=steps))


def report_returns(field: Field, horizons: Sequence[int]) -> None:
    report(field, lambda each: {f"{steps:,} steps": on_k(each, steps).returns[-1] for steps in horizons})


def learning_figure(
    histories: Mapping[str, Sequence[History]], tests: Mapping[str, Sequence[Course]]
) -> Figure:
    """Figure 5: the return of each trial during training, and the course of a test afterwards."""
    figure, (learning, testing) = panels(2)
    draw_runs(learning, histories, lambda trials: [(each["episodes"], each["return"]) for each in trials])
    learning.set(title="Training", xlabel="Episodes played", ylabel="Return without exploration")
    # Labels with no runs here still take their colours, so that the two panels agree.
    draw_runs(
        testing, {**dict.fromkeys(histories, ()), **tests}, lambda course: list(enumerate(course.returns, 1))
    )
    testing.set(title="Test", xlabel="Step", ylabel="Return")
    for axes in (learning, testing):
        axes.legend(frameon=False)
    return figure


def k(bench: Bench) -> None:
    task = load_task("k", steps=10)
    mlp = {"paper's network": bench.trained("k-mlp", task)}
    field = {"graph network": bench.trained("k-graph", task, network="graph"), **mlp}
    report_returns(field, [10])
    report(mlp, lambda each: {"1,024 steps": on_k(each, 1024).returns[-1], "s": on_k(each, 1024).seconds})
    tests = {name: [on_k(each, 1024) for each in contenders] for name, contenders in mlp.items()}
    tests["greedy"] = [Course(returns=list(map(greedy_on_k, range(1, 1025))))]
    histories = {name: [each.history for each in contenders] for name, contenders in field.items()}
    learning_figure(histories, tests).savefig(bench.runs / "heuristic-k.png", dpi=110)


def paper(bench: Bench) -> None:
    """The paper's recipe, with every schedule shrunk to 20,000 episodes."""
    settings = HeuristicSettings.from_recipe(PAPER_RECIPE, rounds=200)
    contenders = bench.trained("k-paper", load_task("k", steps=10), settings)
    report_returns({"paper's recipe": contenders}, [10, 100])


def greedy_on_k(steps: int) -> int:
    return bound(steps, compositions=0)


def optimum_of_k(steps: int) -> int:
    return max(bound(steps, compositions) for compositions in range(steps))


def horizons(bench: Bench) -> None:
    task, span = load_task("k", steps=12), range(6, 13)
    field = {
        label: bench.trained(name, task, network="graph", min_steps=6, sees_steps_left=sees)
        for label, name, sees in (("with steps left", "horizons", True), ("without", "horizons-blind", False))
    }
    report_returns(field, span)
    print_table(["Steps", *map(str, span)], [["Optimum", *map(optimum_of_k, span)]])
    shares = {
        label: [[on_k(each, steps).returns[-1] for steps in span] for each in contenders]
        for label, contenders in field.items()
    }
    shares["greedy"] = [list(map(greedy_on_k, span))]
    figure, (axes,) = panels(1)
    draw_runs(
        axes,
        shares,
        lambda row: [(n, 100 * each / optimum_of_k(n)) for n, each in zip(span, row, strict=True)],
    )
    axes.set(xlabel="Horizon", ylabel="Return, % of the optimum", ylim=(-3, 103))
    axes.legend(frameon=False)
    figure.savefig(bench.runs / "heuristic-horizons.png", dpi=110)


def bookshelf(bench: Bench) -> None:
    field = {
        name: bench.unlearned(name)
        for name in ("random", "uniform", "breadth-first", "relevance", "backward")
    }
    graph = bench.trained("bookshelf", load_task("bookshelf"), network="graph")
    report({"graph network": graph, **field}, books_found)


def no_hindsight(bench: Bench) -> None:
    graph = bench.trained("no-hindsight", load_task("bookshelf"), network="graph", hindsight=False)
    report({"no hindsight": graph}, books_found)


def books_found(contender: Contender, rooms: int = 200) -> Figures:
    """The percentage of new rooms whose book is found within twice the shortest derivation."""
    figures = {}
    for depth, distractors in ((2, 6), (2, 60), (3, 9)):
        settings = {"depth": depth, "distractors": distractors}
        task = replace(load_task("bookshelf"), steps=4 * depth, settings=settings)
        (standing,) = evaluate([contender.policy], task=task, episodes=rooms, seed=contender.seed).policies
        figures[f"Depth {depth}, {distractors} distractors"] = 100 * standing.figures["solved"]
    return figures


STUDIES = {
    study.__name__: study for study in (distance, crowded, k, paper, horizons, bookshelf, no_hindsight)
}


def main() -> None:
    parser = flags(__doc__, "heuristics")
    parser.add_argument("studies", nargs="+", choices=STUDIES)
    options = parser.parse_args()
    for study in options.studies:
        STUDIES[study](Bench(options.out, options.seeds))


if __name__ == "__main__":
    main()
