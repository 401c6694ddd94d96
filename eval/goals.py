"""A pointer model in the prover, beside the same network untrained and the unlearned policies.

python eval/goals.py simplelogic.json eval/knowledge_bases/goals --bookshelf \\
    --queries access.pl test.txt --queries lubm.pl.gz true.txt --queries lubm.pl.gz false.txt

Arguments are tasks or sets of problems, as `evaluate` takes them. A search that does not end counts as
the whole budget. Seconds are processor time, and include the tables of estimates but not loading. The
shortest proof is the shortest tabled one that any search here finds, or that the goal tasks' own
`shortest.json` records, so a shorter may exist.
"""

import gzip
import json
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from math import inf
from pathlib import Path
from statistics import fmean, median
from tempfile import TemporaryDirectory
from time import process_time
from typing import NamedTuple

from studies import flags, print_table

import dt_alma
from dt_alma.pointer.policy import PointerPolicy
from dt_alma.pointer.proof_lessons import proof_of
from dt_alma.pointer.saving import network_to_train
from dt_alma.policies.ranked import Ranked, oldest
from dt_alma.proving.clause_set import ClauseSet
from dt_alma.proving.knowledge import KnowledgeBase
from dt_alma.proving.loading import load_queries
from dt_alma.proving.problem_sets import load_problems, problems_of
from dt_alma.proving.prover import search_for_proof
from dt_alma.support.memory import no_cycle_collection
from dt_alma.tasks.loading import read_task

BASELINES = ("planner", "backward", "auto", "relevance", "smallest")
GIVEN_CLAUSE = ("relevance", "smallest")
"""They take up every clause anew for each query, so they are left out on a base of over `LARGE` clauses."""
LARGE = 20_000
BREADTH_FIRST = Ranked(oldest, calculus="tabled", looks=False)
SHORTEST = json.loads((Path(__file__).parent / "knowledge_bases/goals/shortest.json").read_text())
RECORDED = {f"{name}.yaml": lengths["prover"] for name, lengths in SHORTEST.items()}
COLUMNS = [
    "Policy",
    "Ended",
    "Mean inferences",
    "Median",
    "Mean ms",
    "Median ms",
    "Within twice the shortest",
]


class Attempt(NamedTuple):
    has_ended: bool
    is_proved: bool
    inferences: int
    seconds: float
    tabled_steps: float
    """Of its proof. Infinite if it has none, or one of another calculus."""


def attempt(problem: ClauseSet, policy: dt_alma.Policy, budget: int) -> Attempt:
    start = process_time()
    search = search_for_proof(problem, policy, budget)
    seconds, has_ended = process_time() - start, search.ending in ("refuted", "saturated")
    steps = len(proof_of(search)) if search.finished and search.calculus == "tabled" else inf
    return Attempt(has_ended, search.finished, search.cost if has_ended else budget, seconds, steps)


@no_cycle_collection()
def attempts(problems: Sequence[ClauseSet], policy: dt_alma.Policy, budget: int) -> list[Attempt]:
    for problem in problems:
        problem.knowledge.prepare()
        vars(problem.knowledge).pop("estimates", None)  # Each policy pays for its own.
    return [attempt(problem, policy, budget) for problem in problems]


def row(name: str, tried: Sequence[Attempt], shortest: Sequence[float]) -> list[str]:
    costs, times = [each.inferences for each in tried], [1_000 * each.seconds for each in tried]
    pairs = zip(tried, shortest, strict=True)
    near = [each.is_proved and each.inferences <= 2 * steps for each, steps in pairs if steps < inf]
    return [
        *(name, str(sum(each.has_ended for each in tried)), f"{fmean(costs):,.1f}", f"{median(costs):,g}"),
        *(f"{fmean(times):,.1f}", f"{median(times):,.1f}", f"{fmean(near):.0%}" if near else ""),
    ]


def report(
    title: str, problems: Sequence[ClauseSet], policies: dict[str, dt_alma.Policy], budget: int
) -> None:
    is_large = any(len(each.axioms) > LARGE for each in problems)
    playing = {name: each for name, each in policies.items() if not (is_large and name in GIVEN_CLAUSE)}
    tried = {name: attempts(problems, policy, budget) for name, policy in playing.items()}
    shortest = [min(each.tabled_steps for each in column) for column in zip(*tried.values(), strict=True)]
    shortest = [
        min(steps, RECORDED.get(each.name, inf)) for each, steps in zip(problems, shortest, strict=True)
    ]
    provable = [place for place, steps in enumerate(shortest) if steps < inf]
    for place in provable:
        shortest[place] = min(shortest[place], attempt(problems[place], BREADTH_FIRST, budget).tabled_steps)
    parts = {title: list(range(len(problems)))}
    if 0 < len(provable) < len(problems):
        parts[f"{title}, those proved"] = provable
    for label, places in parts.items():
        least = [shortest[place] for place in places]
        known = [steps for steps in least if steps < inf]
        print(
            f"{label}: {len(places)} problems" + (f", shortest proof {fmean(known):.1f}\n" if known else "\n")
        )
        print_table(COLUMNS, [row(name, [each[at] for at in places], least) for name, each in tried.items()])


@cache
def knowledge_in(path: Path) -> KnowledgeBase:
    if path.suffix != ".gz":
        return dt_alma.load_knowledge(path)
    with TemporaryDirectory() as folder:
        (unpacked := Path(folder, path.stem)).write_bytes(gzip.decompress(path.read_bytes()))
        return dt_alma.load_knowledge(unpacked)


def problem_sets(
    sources: Sequence[Path], queries: Sequence[tuple[Path, Path]], bookshelf: bool, most: int
) -> Iterator[tuple[str, list[ClauseSet]]]:
    for source in sources:
        yield source.name, load_problems(source, most, held_out=True)
    for base, file in queries:
        yield f"{base.name}, {file.name}", list(map(knowledge_in(base).problem, load_queries(file)))
    if bookshelf:
        task = replace(read_task("bookshelf"), settings={"depth": 6, "distractors": 60})
        yield "bookshelf, depth 6, 60 distractors", problems_of(task, most, held_out=True)


def in_reasoner(folder: Path, policies: dict[str, dt_alma.Policy]) -> None:
    """Each task's horizon is twice its shortest derivation. What is only looked at takes no step."""
    tasks, rows = list(map(dt_alma.load_task, sorted(folder.glob("*.yaml")))), []
    for name, policy in policies.items():
        start = process_time()
        episodes = [dt_alma.roll_out(policy, dt_alma.start_episodes(task, [0]))[0] for task in tasks]
        seconds, costs = (process_time() - start) / len(tasks), [each.cost for each in episodes]
        rows.append([name, sum(each.finished for each in episodes), f"{median(costs):,g}", f"{seconds:.2f}"])
    print(f"{folder.name}, in the reasoner: {len(tasks)} problems\n")
    print_table(["Policy", "Solved", "Median engine steps", "Mean seconds"], rows)


def main() -> None:
    parser = flags(__doc__)
    parser.add_argument("sources", type=Path, nargs="*")
    parser.add_argument("--queries", type=Path, nargs=2, action="append", default=[], metavar=("KB", "FILE"))
    parser.add_argument("--bookshelf", action="store_true", help="also draw from that family")
    parser.add_argument("--reasoner", type=Path, help="a folder of tasks to play in the reasoner too")
    parser.add_argument("--model", default="generalist")
    parser.add_argument("--most", type=int, default=100, help="problems of a set, at even intervals")
    parser.add_argument("--budget", type=int, default=2_000, help="inferences for each search")
    options = parser.parse_args()
    untrained = PointerPolicy(network_to_train("new", 0))
    policies = {options.model: dt_alma.load_policy(options.model), "untrained": untrained}
    policies |= {name: dt_alma.load_policy(name) for name in BASELINES}
    for title, problems in problem_sets(options.sources, options.queries, options.bookshelf, options.most):
        count = min(options.most, len(problems))
        chosen = [problems[place * len(problems) // count] for place in range(count)]
        report(title, chosen, policies, options.budget)
    if options.reasoner:
        in_reasoner(options.reasoner, {name: each for name, each in policies.items() if name != "auto"})


if __name__ == "__main__":
    main()
