"""Playing several policies on the same test problems."""

import time
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from dt_alma.evaluation.benches import Bench
from dt_alma.evaluation.comparison import Attempt, Comparison, Standing
from dt_alma.policies.policy import Policy
from dt_alma.support.memory import no_cycle_collection
from dt_alma.support.processes import batched, ordered_map
from dt_alma.support.progress import progress_bar


def compare(policies: Sequence[tuple[str, Policy]], bench: Bench, seed: int, search: int = 0) -> Comparison:
    """`search` is only recorded: the models among the policies have it already."""
    standings = []
    stride = min(bench.tests, _batch_size(policies[0][1]))
    with progress_bar("Evaluating", len(policies) * bench.tests, "episodes", stride=stride) as bar:
        for name, policy in policies:
            attempts: list[Attempt] = []
            count = 1 if policy.is_deterministic and bench.has_one_problem else bench.tests
            bar.note = f"now {name}"
            batches = batched(range(count), _batch_size(policy))
            for played in ordered_map(partial(_attempts, policy, bench), batches):
                attempts += played
                bar.update(len(played))
            attempts += [replace(attempts[0], problem=str(number)) for number in range(count, bench.tests)]
            bar.update(bench.tests - count)
            standings.append(Standing(name, policy.folder is not None, attempts))
        bar.note = ""
    return Comparison(bench.name, bench.engine, bench.limit, seed, standings, search)


def _batch_size(policy: Policy) -> int:
    """Only a transformer gains enough from a batch to be worth sharing the seconds among it."""
    return policy.batch_size if policy.follows_target else 1


@no_cycle_collection()
def _attempts(policy: Policy, bench: Bench, numbers: list[int]) -> list[Attempt]:
    started = time.perf_counter()
    episodes = bench.play(policy, numbers)
    seconds = (time.perf_counter() - started) / len(episodes)
    return [
        Attempt(
            bench.label(number, episode),
            episode.total,
            episode.finished if bench.has_goals else None,
            episode.cost,
            len(episode.moves),
            seconds,
        )
        for number, episode in zip(numbers, episodes, strict=True)
    ]
