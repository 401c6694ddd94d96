"""The generalist beside greedy play and tuned searches, on knowledge bases that it was not developed on.

python eval/generalist.py returns       one rollout and --search, against engine steps and seconds
python eval/generalist.py targets       hits on each reachable return, at 5 and 6 steps
python eval/generalist.py improve       `improve` with learning on and off, against the beam
python eval/generalist.py steps         the time of a step beside 100, 10,000 and 100,000 facts
python eval/generalist.py tune          choose each search's settings, on the development tasks

Name tasks after the study to use only those, which may be development tasks.
"""

import json
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import pairwise
from pathlib import Path
from random import Random
from statistics import fmean, median, quantiles
from time import process_time
from typing import Any

from studies import flags, print_table, run_all

import dt_alma
from dt_alma.pointer.policy import PointerPolicy
from dt_alma.pointer.saving import network_to_train
from dt_alma.policies.narrowing import ThriftyGreedy
from dt_alma.policies.reachable import reachable_from
from dt_alma.policies.searches import beam_search, uct
from dt_alma.support.files import write_whole
from dt_alma.support.plots import look, panels
from dt_alma.support.returns import as_return
from dt_alma.tasks.budget import Budget

FOLDER = Path(__file__).parent / "knowledge_bases"
UNSEEN, DEVELOPMENT = (
    {path.stem: path for path in sorted(FOLDER.glob(f"{name}/*.yaml"))} for name in ("unseen", "development")
)
BUDGET, SMALLER_BUDGETS = 150_000, (500, 3_000, 20_000)
TUNING_SEED, TUNING_BUDGET = 100, 75_000
GREEDY_EPISODES = 20

SEARCHES: dict[str, Callable[..., Iterator[dt_alma.Episode]]] = {"beam": beam_search, "UCT": uct}
# Tuning starts from the first value of each setting, which is the one that it chose.
PLAYOUTS = ("facts", "focused", "greedy", "random")
CHOICES: dict[str, dict[str, Sequence[Any]]] = {
    "beam": {"narrow": (True, False), "playout": (*PLAYOUTS, None)},
    "UCT": {"narrow": (True, False), "playout": PLAYOUTS, "exploration": (0.3, 0.01, 0.03, 0.1, 1)},
}
TUNED = {search: {name: values[0] for name, values in each.items()} for search, each in CHOICES.items()}

Run = dict[str, float]
"""A `return`, and the `engine_steps` and `seconds` that it took."""


def task_named(name: str, steps: int | None = None) -> dt_alma.Task:
    if name[0] == "k" and name[1:].isdecimal():
        return dt_alma.load_task("k", steps=steps or int(name[1:]))
    return dt_alma.load_task((UNSEEN | DEVELOPMENT)[name], steps=steps)


@cache
def generalist() -> Any:
    """Its first use loads parts of torch, which is no more a part of its time than the import is."""
    policy = dt_alma.load_policy("generalist")
    dt_alma.roll_out(policy, dt_alma.start_episodes(dt_alma.load_task("k"), [0]))
    return policy


def playout_named(name: str | None) -> dt_alma.Policy | None:
    if name in ("greedy", "focused", "facts"):
        return ThriftyGreedy(focused=name != "greedy", facts_only=name == "facts")
    return dt_alma.load_policy(name) if name else None


def play(name: str, method: str, effort: int, seed: int, options: dict[str, Any], folder: Path) -> Run:
    """`effort` is a search's budget, or the generalist's `--search`."""
    task, policy = task_named(name), generalist() if method == "generalist" else None
    if method == "untrained":
        policy = PointerPolicy(network_to_train("new", seed))
    began = process_time()
    if method in ("improve", "learning off"):
        result = dt_alma.improve(task, folder, seed=seed, overwrite=True, **options)
        run = {"return": result.best_found, "unaided": result.unaided, "engine_steps": result.engine_steps}
        return run | {"seconds": process_time() - began}
    episodes = dt_alma.start_episodes(task, range(GREEDY_EPISODES if method == "greedy" else 1), seed=seed)
    if method in SEARCHES:
        episodes[0].budget = Budget(effort)
        options = options | {"playout": playout_named(options["playout"])}
        total = max((each.total for each in SEARCHES[method](episodes[0], **options)), default=0)
    else:
        policy = policy.searching(effort) if policy and effort else policy or dt_alma.load_policy(method)
        total = fmean(each.total for each in dt_alma.roll_out(policy, episodes))
    seconds = (process_time() - began) / len(episodes)
    return {"return": float(total), "engine_steps": fmean(each.cost for each in episodes), "seconds": seconds}


def measure(out: Path, name: str, method: str, effort: int, seed: int, options: dict[str, Any]) -> Run:
    label = "-".join(map(str, (name, method.replace(" ", "_"), effort, seed, *options.values())))
    path = out / f"{label}.json"
    if not path.exists():
        write_whole(path, json.dumps(play(name, method, effort, seed, options, out / label)))
    return json.loads(path.read_text())


def measure_all(options: Any, method: str, effort: int = 0, **settings: Any) -> dict[str, Run]:
    """For each task, the mean over seeds. The generalist and the planner draw nothing, so one does."""
    seeds = options.seeds[:1] if method in ("generalist", "planner") else options.seeds
    settings = TUNED.get(method, {}) | settings
    jobs = [(options.out, name, method, effort, seed, settings) for name in options.names for seed in seeds]
    runs = iter(run_all(measure, jobs, options.jobs))
    by_task = {name: [next(runs) for _ in seeds] for name in options.names}
    return {name: {key: fmean(run[key] for run in runs) for key in runs[0]} for name, runs in by_task.items()}


def mean_of(runs: dict[str, Run], key: str) -> float:
    return fmean(run[key] for run in runs.values())


def shares_of(runs: dict[str, Run], beam: dict[str, Run], key: str = "return") -> list[float]:
    return [run[key] / beam[name]["return"] for name, run in runs.items()]


def summary(shares: list[float]) -> list[str]:
    """The mean with its 95% bootstrap interval over tasks, and the mean if no task may count for over 1."""
    rng = Random(0)
    low, *_, high = quantiles([fmean(rng.choices(shares, k=len(shares))) for _ in range(4_000)], n=40)
    return [f"{fmean(shares):.2f} ({low:.2f} to {high:.2f})", f"{fmean(min(1, each) for each in shares):.2f}"]


def costs(runs: dict[str, Run]) -> list[str]:
    return [f"{mean_of(runs, 'engine_steps'):,.0f}", f"{mean_of(runs, 'seconds'):.3f}"]


def returns(options: Any) -> None:
    efforts = {"generalist": (0, 1, 4)} | dict.fromkeys(("planner", "untrained", "greedy"), (0,))
    efforts |= dict.fromkeys(SEARCHES, (*SMALLER_BUDGETS, BUDGET))
    results = {(method, n): measure_all(options, method, n) for method in efforts for n in efforts[method]}
    beam = results["beam", BUDGET]
    shown = [
        ("greedy", 0),
        ("beam", 500),
        ("UCT", BUDGET),
        ("beam", BUDGET),
        ("planner", 0),
        ("generalist", 0),
        ("generalist", 4),
    ]
    print_table(
        ["Return", "Steps", *(f"{method} {n:,}" if n else method for method, n in shown)],
        (
            [name, task_named(name).steps, *(f"{results[each][name]['return']:,.0f}" for each in shown)]
            for name in beam
        ),
    )
    print_table(
        ["", "Share of the beam's return", "Capped at 1", "Engine steps", "Seconds"],
        (
            [f"{method} {n:,}", *summary(shares_of(runs, beam)), *costs(runs)]
            for (method, n), runs in results.items()
        ),
    )
    figure, row = panels(2)
    for axes, cost in zip(row, ("engine_steps", "seconds"), strict=True):
        for place, method in enumerate(each for each in efforts if each != "untrained"):
            line = [results[method, n] for n in efforts[method]]
            shares = [fmean(min(1, each) for each in shares_of(runs, beam)) for runs in line]
            axes.plot([mean_of(runs, cost) for runs in line], shares, marker="o", label=method, **look(place))
        axes.set(xscale="log", xlabel=cost.replace("_", " ").capitalize(), ylim=(0, 1.05))
    row[0].set(ylabel="Share of the beam's return, capped at 1")
    row[0].legend(frameon=False)
    figure.savefig(options.out / "generalist.png", dpi=100)


def reachable(out: Path, name: str, steps: int) -> tuple[list[float], bool]:
    path = out / f"{name}-reachable-{steps}.json"
    if not path.exists():
        (start,) = dt_alma.start_episodes(task_named(name, steps), [0])
        found = reachable_from(start, exact_budget=1_000_000, sampling_budget=100_000)
        write_whole(path, json.dumps([list(map(float, found.returns)), found.is_exact]))
    return json.loads(path.read_text())


def hits(out: Path, name: str, steps: int) -> tuple[int, int, int, int, bool]:
    """By the planner, in one rollout, with `--search 4`, out of how many, and whether there are no others."""
    wanted, is_exact = reachable(out, name, steps)
    counts = []
    for policy in (dt_alma.load_policy("planner"), generalist(), generalist().searching(4)):
        episodes = dt_alma.start_episodes(task_named(name, steps), range(len(wanted)))
        for episode, target in zip(episodes, wanted, strict=True):
            episode.target = as_return(target)
        counts.append(sum(each.total == each.target for each in dt_alma.roll_out(policy, episodes)))
    return counts[0], counts[1], counts[2], len(wanted), is_exact


def targets(options: Any) -> None:
    for steps in (5, 6):
        counts = run_all(hits, [(options.out, name, steps) for name in options.names], options.jobs)
        rows = [[name, *row] for name, row in zip(options.names, counts, strict=True)]
        rows.append(["All", *map(sum, zip(*counts, strict=True))])
        rows.append(["Mean share", *(f"{fmean(row[at] / row[3] for row in counts):.3f}" for at in range(3))])
        print_table(
            [f"{steps} steps", "planner", "Hits", "With --search 4", "Reachable", "Exact search"], rows
        )


def improve(options: Any) -> None:
    beam = measure_all(options, "beam", BUDGET)
    on, off = measure_all(options, "improve"), measure_all(options, "learning off", updates=0)
    untrained = measure_all(options, "learning off", updates=0, model="new")
    columns = {
        "Beam": (beam, "return"),
        "Untrained, learning off": (untrained, "return"),
        "Learning off": (off, "return"),
        "improve": (on, "return"),
        "Its model unaided": (on, "unaided"),
    }
    rows = [[name, *(f"{runs[name][key]:,.0f}" for runs, key in columns.values())] for name in beam]
    rows.append(["Share", *(summary(shares_of(runs, beam, key))[0] for runs, key in columns.values())])
    for cost in ("engine_steps", "seconds"):
        rows.append([cost, *(f"{mean_of(runs, cost):,.0f}" for runs, _ in columns.values())])
    print_table(["Return", *columns], rows)


def steps(options: Any) -> None:
    """`k` at 12 steps, beside facts that a rule could use to no purpose."""
    rows = []
    for arrow in ("if", "fif"):
        for facts in (100, 10_000, 100_000):
            noise = "".join(f"near(a{number}, b{number % 97}).\n" for number in range(facts))
            kb = f"{dt_alma.load_task('k').kb}{noise}{arrow}(near(X, Y), seen(Y, X))."
            policy, began = generalist(), process_time()
            task = dt_alma.Task(kb=kb, reward={"count": "f"}, steps=12, ration=["resolution", "forward"])
            (episode,) = dt_alma.start_episodes(task, [0])
            times = [began, process_time()]
            dt_alma.roll_out(policy, [episode], lambda _, times=times: times.append(process_time()))
            loading, first, *later = [1_000 * (end - start) for start, end in pairwise(times)]
            rows.append([arrow, f"{facts:,}", f"{loading:,.0f}", f"{first:,.0f}", f"{median(later):.1f}"])
            rows[-1] += [f"{max(later):.1f}", episode.total, episode.cost]
    headings = [
        "Rule",
        "Facts",
        "Loading, ms",
        "First step",
        "Later: median",
        "Slowest",
        "Return",
        "Engine steps",
    ]
    print_table(headings, rows)


def tune(options: Any) -> None:
    """Settle one setting after another, by the mean share of the best return that any of its values found."""
    options.seeds = [TUNING_SEED]
    for method, choices in CHOICES.items():
        chosen = dict(TUNED[method])
        for setting, values in choices.items():
            runs = [
                measure_all(options, method, TUNING_BUDGET, **chosen | {setting: each}) for each in values
            ]
            best = {
                name: max((each[name] for each in runs), key=lambda run: run["return"]) for name in runs[0]
            }
            shares = {value: fmean(shares_of(each, best)) for value, each in zip(values, runs, strict=True)}
            chosen[setting] = max(shares, key=shares.__getitem__)
            print_table([f"{method}: {setting}", "Share"], ([each, f"{shares[each]:.3f}"] for each in values))
        print(f"{method}: {chosen}\n")


def main() -> None:
    studies = {study.__name__: study for study in (returns, targets, improve, steps, tune)}
    parser = flags(__doc__, "generalist")
    parser.add_argument("study", choices=studies)
    parser.add_argument("names", nargs="*", help="tasks, such as relay or k20")
    options = parser.parse_args()
    options.names = options.names or (["k12", *DEVELOPMENT] if options.study == "tune" else list(UNSEEN))
    options.out.mkdir(parents=True, exist_ok=True)
    studies[options.study](options)


if __name__ == "__main__":
    main()
