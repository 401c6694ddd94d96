"""Guides against tuned baselines, on problems that neither was trained or tuned on.

python eval/proving.py simplelogic.json --rounds 4 --out runs/simplelogic
python eval/proving.py principia.json --calculus ordered --rounds 15 --seeds 0 1 --out runs/principia

Each half of the problems is attempted by guides trained, and by baselines tuned, on the other half.
"""

import json
import math
from collections.abc import Callable, Sequence
from dataclasses import asdict
from functools import partial
from pathlib import Path

import torch
from shortest_derivation import shortest_derivation
from studies import flags, print_table

import dt_alma
from dt_alma.evaluation.benches import InProver
from dt_alma.evaluation.comparing import compare
from dt_alma.evaluation.comparison import Attempt, Comparison, Standing
from dt_alma.evaluation.lemmas import lemma_policy
from dt_alma.evaluation.plots import comparison_charts
from dt_alma.evaluation.printing import print_evaluation
from dt_alma.policies.rankings import Relevant
from dt_alma.proving.agenda import with_age
from dt_alma.proving.clause_set import ClauseSet
from dt_alma.proving.problem_sets import by_axioms

NAMED = ("breadth-first", "smallest", "backward", "auto", "planner", "generalist")
RELEVANCE = [
    (Relevant(0.9, 2), 4, "forward"),
    (Relevant(0.5, 0.5), 50, "forward"),
    (Relevant(0.9, 2), 2, "ordered"),
    (Relevant(0.5, 1), 4, "ordered"),
    (Relevant(0.5, 0.25), 20, "ordered"),
    (Relevant(0.3, 0.25), 100, "ordered"),
]
"""The candidates for tuning: a ranking, its picks for each oldest clause, and the calculus."""


class Half:
    """One half's tests. Every result is saved as it comes, so an interrupted study can go on."""

    def __init__(self, tests: Sequence[ClauseSet], training: Sequence[ClauseSet], folder: Path) -> None:
        self.tests, self.training, self.folder = tests, training, folder
        self.bench = InProver(folder.name, tests, training, dt_alma.EvaluateSettings())
        folder.mkdir(parents=True, exist_ok=True)

    def attempts(self, name: str, policy: Callable[[], dt_alma.Policy]) -> list[Attempt]:
        if not (path := self.folder / f"{name}.json").exists():
            (standing,) = compare([(name, policy())], self.bench, seed=0).policies
            path.write_text(json.dumps(list(map(asdict, standing.attempts))))
        return [Attempt(**each) for each in json.loads(path.read_text())]

    def relevance(self, number: int) -> list[Attempt]:
        return self.attempts(f"relevance {number}", partial(with_age, *RELEVANCE[number]))

    def best_relevance(self) -> int:
        """The candidate that proves most here, and among equals does so soonest."""

        def merit(number: int) -> tuple[int, float]:
            costs = [each.inferences for each in self.relevance(number) if each.solved]
            return len(costs), -sum(map(math.log1p, costs))

        return max(range(len(RELEVANCE)), key=merit)

    def guide(self, settings: dt_alma.GuideSettings) -> dt_alma.Policy:
        if not (path := self.folder / f"guide-{settings.seed}").exists():
            dt_alma.train_guide(self.training, path, settings, held_out=self.tests, resume=True)
        return dt_alma.load_policy(path)

    def pointer(self, settings: dt_alma.ImproveSettings) -> dt_alma.Policy:
        if not (path := self.folder / f"pointer-{settings.seed}").exists():
            dt_alma.improve(self.training, path, settings, held_out=self.tests, resume=True)
        return dt_alma.load_policy(path)

    def rows(
        self,
        other: "Half",
        guides: Sequence[dt_alma.GuideSettings],
        pointers: Sequence[dt_alma.ImproveSettings],
    ) -> dict[str, list[Attempt]]:
        rows = {name: self.attempts(name, partial(dt_alma.load_policy, name)) for name in NAMED}
        rows["relevance, tuned"] = self.relevance(tuned := other.best_relevance())
        if not by_axioms(self.tests).keys().isdisjoint(by_axioms(self.training)):
            rows["lemmas"] = self.attempts("lemmas", partial(lemma_policy, self.bench, *RELEVANCE[tuned]))
        for settings in guides:
            name = f"guide, seed {settings.seed}"
            rows[name] = self.attempts(name, partial(self.guide, settings))
        for improving in pointers:
            name = f"improved, seed {improving.seed}"
            rows[name] = self.attempts(name, partial(self.pointer, improving))
        return rows


def print_within(comparison: Comparison, problems: Sequence[ClauseSet]) -> None:
    """Against the shortest derivation where that can be computed, which is for ground Horn problems."""
    try:
        fewest = [shortest_derivation(problem) or 0 for problem in problems]
        limits = {"By the shortest derivation": fewest, "Within twice that": [2 * each for each in fewest]}
    except dt_alma.DtAlmaError:
        limits = {f"In {limit:,}": [limit] * len(problems) for limit in (100, 500, comparison.limit)}

    def within(standing: Standing, most: list[int]) -> int:
        pairs = zip(standing.attempts, most, strict=True)
        return sum(bool(attempt.solved) and attempt.inferences <= limit for attempt, limit in pairs)

    rows = [[each.name, *(within(each, most) for most in limits.values())] for each in comparison.policies]
    print_table(["Proved", *limits], rows)


def main() -> None:
    parser = flags(__doc__, "proving")
    parser.add_argument("source", type=Path)
    parser.add_argument("--calculus", default="forward")
    parser.add_argument("--rounds", type=int, default=10, help="of a guide's training; 0 trains none")
    parser.add_argument("--improve", type=int, default=0, help="rounds for which to improve the generalist")
    given = parser.parse_args()
    torch.set_num_threads(1)
    guides = [
        dt_alma.GuideSettings(calculus=given.calculus, rounds=given.rounds, seed=each)
        for each in given.seeds
        if given.rounds
    ]
    pointers = [
        dt_alma.ImproveSettings(rounds=given.improve, episodes=24, updates=30, seed=each)
        for each in given.seeds
        if given.improve
    ]
    even, odd = dt_alma.folds(dt_alma.load_problems(given.source))
    first, second = Half(even, odd, given.out / "first"), Half(odd, even, given.out / "second")
    rows, more = first.rows(second, guides, pointers), second.rows(first, guides, pointers)
    standings = [
        Standing(name, name.startswith(("guide", "generalist", "improved")), rows[name] + more[name])
        for name in rows
    ]
    comparison = Comparison(given.source.stem, "prover", first.bench.limit, 0, standings)
    print_evaluation(comparison)
    print_within(comparison, even + odd)
    comparison_charts(comparison).savefig(given.out / "solved.png", dpi=110)


if __name__ == "__main__":
    main()
