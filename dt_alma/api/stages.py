"""The stages, as the Python API and the command line both call them.

Each takes a settings object, keyword arguments that override it, or both. The imports are inside
the functions so that a stage that needs no model loads no torch.
"""

from __future__ import annotations

from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import Any

from dt_alma.policies.covering import COVERING
from dt_alma.policies.loading import load_policy, policy_name
from dt_alma.policies.optimum import DEFAULT_BUDGET, Optimum, find_optimum
from dt_alma.policies.policy import Policy
from dt_alma.policies.reachable import optimum_from
from dt_alma.proving.clause_set import ClauseSet
from dt_alma.proving.problem_sets import is_for_prover, training_problems
from dt_alma.support.errors import DtAlmaError
from dt_alma.support.folders import claimed
from dt_alma.support.kinds import DATASET
from dt_alma.support.paths import as_path
from dt_alma.tasks.episode import Episode
from dt_alma.tasks.loading import TaskSource, load_task
from dt_alma.tasks.reasoner_episode import ReasonerEpisode, start_episodes
from dt_alma.trajectories.settings import GenerateSettings


def generate(
    task: TaskSource | Sequence[ClauseSet],
    out: str | Path,
    settings: GenerateSettings | None = None,
    *,
    policy: str | Path | Policy | None = None,
    held_out: str | Path | Sequence[ClauseSet] = (),
    trust_code: bool = False,
    overwrite: bool = False,
    **changes: Any,
) -> Path:
    """Write a dataset of trajectories to `out`, and return that path. `policy` may be one of your own.

    For a set of problems, or with `engine="prover"`, they are proof searches. Then `held_out` names test
    problems, of which nothing will be taught, and `trust_code` lets the Python of a folder's tasks run.
    """
    out = as_path(out, "`out`")
    if not isinstance(policy, str | PathLike | Policy | None):
        raise DtAlmaError(f"`policy` must be a name, a folder or an instance of `Policy`, not {policy!r:.80}")
    changes |= (
        {} if policy is None else {"policy": policy_name(policy) if isinstance(policy, Policy) else policy}
    )
    settings = GenerateSettings.of(settings, changes)
    options: dict[str, Any] = {"temperature": settings.temperature, "epsilon": settings.epsilon}
    if is_for_prover(task, settings.engine, held_out):
        from dt_alma.proving.dataset import generate_searches

        problems = training_problems(task, held_out, trust_code=trust_code)
        settings = settings.for_proofs(len(problems))
        player = load_policy(policy or str(settings.policy), **options)
        generate_searches(problems, player, out, settings, overwrite)
        return out
    task = load_task(task)  # type: ignore[arg-type]
    settings = settings.for_task(task)
    assert settings.policy
    with claimed(out, DATASET, overwrite=overwrite):
        from dt_alma.trajectories.generating import generate_dataset

        source = policy if isinstance(policy, Policy) else settings.policy
        generate_dataset(
            task, None if source == COVERING else load_policy(source, **options), out, settings, overwrite
        )
    return out


def optimum(task: TaskSource | Episode, *, budget: int = DEFAULT_BUDGET, seed: int = 0) -> Optimum:
    """Every reachable return, by exact search. For a family, of the first problem that `evaluate` draws.

    For an episode, which is left as it is, the returns include what it has earned so far.
    """
    if isinstance(task, Episode):
        if not isinstance(task, ReasonerEpisode):
            raise DtAlmaError("exact search is for episodes of the reasoner, not of the prover")
        return optimum_from(task, budget)
    task = load_task(task)
    task.require_reward()
    return find_optimum(start_episodes(task, [0], seed=seed, held_out=True)[0], budget)
