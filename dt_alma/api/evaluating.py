"""From the policies and the problems that a user names to an evaluation or a comparison."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from dt_alma.evaluation.benches import FAMILY_PROBLEMS, Bench, InProver, InReasoner
from dt_alma.evaluation.comparing import compare
from dt_alma.evaluation.evaluating import evaluate_policy
from dt_alma.evaluation.lemmas import lemma_policy
from dt_alma.evaluation.results import Evaluation
from dt_alma.evaluation.settings import BEST, EvaluateSettings
from dt_alma.policies.loading import LEMMAS, is_generalist, load_policy, policy_name, with_search
from dt_alma.policies.policy import Policy
from dt_alma.proving.clause_set import ClauseSet
from dt_alma.proving.problem_sets import as_problems, names_problem_set, problems_of
from dt_alma.support.errors import DtAlmaError
from dt_alma.support.manifest import MANIFEST, parse_manifest
from dt_alma.support.paths import as_path
from dt_alma.tasks.loading import TaskSource, builtin_names, carried_task, carried_tasks, load_task, read_task
from dt_alma.tasks.task import Task

PolicySource = str | Path | Policy
Problems = TaskSource | Sequence[ClauseSet]


def evaluate(
    policy: PolicySource | Sequence[PolicySource],
    settings: EvaluateSettings | None = None,
    *,
    task: Problems | None = None,
    training: str | Path | Sequence[ClauseSet] = (),
    count: str | None = None,
    goal: str | None = None,
    steps: int | None = None,
    step_cost: float | None = None,
    trust_code: bool = False,
    **changes: Any,
) -> Any:
    """Judge policies against the engine: saved folders, built-in names or a `Policy` of your own.

    One policy in the reasoner gives an `Evaluation`. A list of policies, or any in the prover, gives a
    `Comparison`.

    Args:
        task: a task or a set of proof problems. By default the task that the first folder carries, or `k`,
            as for `generalist`.
        training: the proof problems that `lemmas` may learn from, if `task` has none of its own.
        trust_code: lets the Python run that came with a folder.
    """
    settings = EvaluateSettings.of(settings, changes)
    if isinstance(task, str | list | tuple) and not task:
        raise DtAlmaError("`task` is empty; name a task or some proof problems, or leave it out")
    sources: list[Any] = list(policy) if isinstance(policy, list | tuple) and policy else [policy]
    loaded = [None if source == LEMMAS else _loaded(source, settings) for source in sources]
    policies = list(filter(None, loaded))
    task = _by_name(task, policies, trust_code) if task is not None else _carried(policies, trust_code)

    bench: Bench
    if (
        names_problem_set(task)
        and settings.engine != "reasoner"
        and not (count or goal or steps or step_cost)
    ):
        name = Path(task).name if isinstance(task, str | Path) else "problems"
        tests = as_problems(task, held_out=True, trust_code=trust_code)
        bench = InProver(name, tests, as_problems(training, trust_code=trust_code), settings)
    elif _is_for_prover(posed := read_task(task, count=count, goal=goal), policies, settings):  # type: ignore[arg-type]
        known = as_problems(training, trust_code=trust_code) or (problems_of(posed) if None in loaded else [])
        bench = InProver(
            posed.name,
            problems_of(posed, settings.episodes or FAMILY_PROBLEMS, held_out=True),
            known,
            settings,
        )
    else:
        bench = InReasoner(load_task(posed, steps=steps, step_cost=step_cost), settings)
    if isinstance(bench, InProver) and (step_cost or steps is not None):
        raise DtAlmaError(
            "the prover counts inferences, not steps; limit it with --budget, or with "
            f"{'--step-cost' if step_cost else '--steps'} pass --engine reasoner"
        )
    if isinstance(bench, InReasoner) and training:
        raise DtAlmaError(
            "--training names problems for the prover, but these policies play in the reasoner; "
            "drop it, or pass --engine prover"
        )

    names, players = _names(sources), [each or lemma_policy(bench) for each in loaded]
    if isinstance(bench, InReasoner) and not isinstance(policy, list | tuple):
        return _alone(names[0], players[0], bench.task, settings)
    if settings.targets not in ("", BEST) or settings.starts or settings.mode == "free":
        raise DtAlmaError("--targets, --starts and free mode are for one model at a time, in the reasoner")
    if settings.search:
        players = _searching(players, settings.search)
    return compare(list(zip(names, players, strict=True)), bench, settings.seed, settings.search)


def _names(sources: Sequence[PolicySource]) -> list[str]:
    """A user's own policies are called by their class, and so are numbered if they share one."""
    names = list(map(policy_name, sources))
    return [
        f"{name} {names[: place + 1].count(name)}"
        if names.count(name) > 1 and isinstance(source, Policy)
        else name
        for place, (name, source) in enumerate(zip(names, sources, strict=True))
    ]


def _searching(policies: Sequence[Policy], samples: int) -> list[Policy]:
    if not any(each.follows_target for each in policies):
        raise DtAlmaError("--search needs a decision transformer among the policies, such as `generalist`")
    return [with_search(each, samples) if each.follows_target else each for each in policies]


def _alone(name: str, policy: Policy, task: Task, settings: EvaluateSettings) -> Evaluation:
    record = parse_manifest(policy.folder / MANIFEST) if policy.folder else None
    return evaluate_policy(policy, task, settings, name=name, record=record)


def _loaded(source: Any, settings: EvaluateSettings) -> Policy:
    # A loaded model is opened again, so that it plays in the mode that will be reported.
    if isinstance(source, Policy) and source.follows_target and source.folder:
        source = source.folder
    mode: Any = "guided" if settings.mode == "guided" else "closed"
    return load_policy(source, mode=mode, temperature=settings.temperature)


def _carried(policies: Sequence[Policy], trust_code: bool) -> Task | str:
    """The generalist's family is only what it practised on."""
    records = [
        parse_manifest(each.folder / MANIFEST) for each in policies if each.folder and not is_generalist(each)
    ]
    for record in records:
        if "task" in record:
            return carried_task(record, trust_code=trust_code)
    if records:
        raise DtAlmaError(
            f"{records[0].path.parent}: what was trained on proofs carries no problems; name some with --task"
        )
    return "k"


def _by_name(task: Problems, policies: Sequence[Policy], trust_code: bool) -> Problems:
    """A name that is neither a file nor built in may be that of a task which a policy carries."""
    if isinstance(task, str) and task not in builtin_names() and not as_path(task, "a task").exists():
        for record in (parse_manifest(policy.folder / MANIFEST) for policy in policies if policy.folder):
            if "task" in record and task in [each.name for each in carried_tasks(record)]:
                return carried_task(record, trust_code=trust_code, name=task)
    return task


def _is_for_prover(task: Task, policies: Sequence[Policy], settings: EvaluateSettings) -> bool:
    """All the policies of one table play in one engine, or their inferences could not be compared."""
    if settings.engine != "auto":
        return settings.engine == "prover"
    may_prove = not settings.search and all(each.prover or not each.follows_target for each in policies)
    if not (may_prove and any(each.made_for_proofs for each in policies)):
        return False
    return task.for_proofs.has_goals
