"""Playing a policy at each target, beside the baselines and the exact optimum."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path
from statistics import fmean
from typing import TYPE_CHECKING

from dt_alma.evaluation.benches import affordable, episode_count
from dt_alma.evaluation.playing import Player, play_out
from dt_alma.evaluation.provenance import command_line, provenance, task_argument
from dt_alma.evaluation.referee import Referee
from dt_alma.evaluation.results import Evaluation, Rollout
from dt_alma.evaluation.settings import BEST, QUICK_BUDGET, START_BUDGET, EvaluateSettings
from dt_alma.evaluation.starting import from_new_starts, opening_lengths
from dt_alma.policies.loading import PLANNER, POINTER, TEXT, load_policy
from dt_alma.policies.optimum import DEFAULT_BUDGET, Optimum, find_optimum
from dt_alma.policies.policy import Policy, roll_out
from dt_alma.support.errors import DtAlmaError, LimitError
from dt_alma.support.manifest import Manifest
from dt_alma.support.processes import batched, ordered_map, process_count
from dt_alma.support.progress import progress_bar, tracking
from dt_alma.support.ranges import parse_ranges
from dt_alma.support.returns import Return, spacing_of
from dt_alma.tasks.episode import Episode
from dt_alma.tasks.loading import carried_tasks
from dt_alma.tasks.reasoner_episode import ReasonerEpisode, start_episodes
from dt_alma.tasks.task import Task
from dt_alma.trajectories.experience import replay_policy

if TYPE_CHECKING:
    from dt_alma.transformer.saving import Model

_MOST_DEFAULT_TARGETS = 128
_MOST_STEPS_SEARCHED = 6
_PROBLEMS_SHARING_A_BUDGET = 25
_LARGEST_BASELINE_CLAUSE = 5_000

_Trial = tuple[Return | None, int]
"""A target, and the number of the episode to try it in."""


def evaluate_policy(
    policy: Policy, task: Task, settings: EvaluateSettings, *, name: str, record: Manifest | None
) -> Evaluation:
    """`record` is the manifest of the policy's folder, or None for a built-in one."""
    task.require_reward()
    model: Model | None = policy.model if policy.kind == TEXT else None  # type: ignore[attr-defined]
    if model and model.tasks:
        model = replace(model, experience=model.experience_of(task, task.steps))
    if model is None and settings.mode == "free":
        raise DtAlmaError(f"{name}: in free mode a model writes the whole text, which only a text model can")
    search = policy.searching(settings.search) if settings.search else None
    if settings.starts:
        opening_lengths(settings, task.steps)
    player, referee = Player(policy, model, task, settings), Referee(_start_budget(task, settings))
    episodes = episode_count(task, settings.episodes, repeats=1)
    problems = range(episodes if task.varies else 1)
    budget = _exact_budget(policy, task, settings) // len(problems)
    searches = ordered_map(partial(_search, task, settings.seed, budget), problems)
    with tracking(searches, "Searching", len(problems), "problems") as found:
        optima = list(found)
    trials = [(target, number) for target in _targets(player, optima[0]) for number in range(episodes)]
    size = min(policy.batch_size, -(-len(trials) // process_count()))
    rollouts: list[Rollout] = []
    with progress_bar("Evaluating", len(trials), "rollouts", stride=size * process_count()) as bar:
        for played in ordered_map(partial(_play, player, search, referee, optima), batched(trials, size)):
            rollouts += played
            bar.update(len(played))

    on_its_own_task = model and record and task.key in [each.key for each in carried_tasks(record)]
    for rollout in rollouts:
        if model and on_its_own_task and rollout.target is not None:
            rollout.target_in_data = rollout.target in model.experience.returns
    command = command_line("evaluate", Path(name).name, task=task_argument(task), **settings.changed())
    return Evaluation(
        task=task.name,
        steps=task.steps,
        policy=Path(name).name,
        mode=settings.mode if model else None,
        seed=settings.seed,
        targets=rollouts,
        optimum=None if task.varies else optima[0].optimum,
        baselines=_baselines(task, settings, episodes, is_pointer=policy.kind == POINTER),
        data_returns=dict(sorted(model.experience.returns.items())) if model else {},
        history=record.get("history", []) if record else [],
        new_starts=from_new_starts(player, referee) if settings.starts else None,
        on_new_problems=task.varies,
        is_model=policy.kind in (TEXT, POINTER),
        provenance=provenance(task, command, record),
    )


def _targets(player: Player, exact: Optimum) -> Sequence[Return | None]:
    """None leaves the target to the policy."""
    settings, model, task = player.settings, player.model, player.task
    if named := _named_targets(settings):
        return named
    if _asks_each_reachable(player.policy, task, settings) and exact.reachable:
        return [*_spread(exact.reachable), None]
    if settings.targets == BEST or model is None:
        return [None]
    if task.has_goals and not task.step_cost:
        return [1]
    if task.has_goals and task.varies:
        return [None]  # How soon a goal can be reached differs from problem to problem.
    seen = sorted(model.experience.returns)
    best = max([seen[-1], *(exact.reachable or ())])
    return sorted({*_spread(seen), best, best + spacing_of(seen)})


def _named_targets(settings: EvaluateSettings) -> list[Return]:
    return [] if settings.targets == BEST else parse_ranges(settings.targets)


def _asks_each_reachable(policy: Policy, task: Task, settings: EvaluateSettings) -> bool:
    """A pointer model has no data whose returns it could be asked for."""
    return policy.kind == POINTER and settings.targets != BEST and not (task.varies or task.has_goals)


def _spread(returns: list[Return]) -> list[Return]:
    return sorted({*returns[:: -(-len(returns) // _MOST_DEFAULT_TARGETS)], returns[-1]})


def _start(
    policy: Policy, task: Task, settings: EvaluateSettings, trials: Sequence[_Trial]
) -> list[ReasonerEpisode]:
    episodes = policy.start(task, [number for _, number in trials], seed=settings.seed, held_out=True)
    for episode, (target, _) in zip(episodes, trials, strict=True):
        episode.target = target
    return episodes


def _play(
    player: Player,
    search: Policy | None,
    referee: Referee,
    optima: Sequence[Optimum],
    trials: Sequence[_Trial],
) -> list[Rollout]:
    task, settings = player.task, player.settings
    episodes = _start(player.policy, task, settings, trials)
    starts = [episode.copy() for episode in episodes]
    rollouts = player.play(episodes, [number for _, number in trials])
    if player.model:
        _add_replays(rollouts, episodes, player, player.model)
    if search:
        searches = play_out(search, _start(search, task, settings, trials), watch=None)
        for rollout, searched in zip(rollouts, searches, strict=True):
            rollout.with_search = searched.total
            rollout.search_engine_steps = searched.cost - len(searched.moves)
    for rollout, start, episode in zip(rollouts, starts, episodes, strict=True):
        _set_feasibility(rollout, optima[rollout.episode if task.varies else 0])
        if rollout.feasible:
            rollout.lost_at = referee.lost_at(start, episode)
    return rollouts


def _add_replays(rollouts: list[Rollout], episodes: Sequence[Episode], player: Player, model: Model) -> None:
    trials = [(rollout.target, rollout.episode) for rollout in rollouts]
    replays = _start(player.policy, player.task, player.settings, trials)
    roll_out(replay_policy(model.experience, replays), replays)
    for rollout, episode, replay in zip(rollouts, episodes, replays, strict=True):
        rollout.in_training, rollout.replay = model.experience.includes(episode), replay.total
        if replay.total == rollout.target and all(move.valid for move in replay.moves):
            rollout.feasible = True


def _search(task: Task, seed: int, budget: int, number: int) -> Optimum:
    (start,) = start_episodes(task, [number], seed=seed, held_out=True)
    return find_optimum(start, budget)


def _exact_budget(policy: Policy, task: Task, settings: EvaluateSettings) -> int:
    """For the searches from the start, together. A pointer model's one rollout should not wait for them."""
    if settings.budget is not None:
        return settings.budget
    if task.has_queries:
        return 0  # What a query can earn is plain, and a search for it would be too wide to finish.
    may_find_targets = _asks_each_reachable(policy, task, settings) and task.steps <= _MOST_STEPS_SEARCHED
    is_worth_it = policy.kind != POINTER or may_find_targets or _named_targets(settings)
    return DEFAULT_BUDGET if is_worth_it else QUICK_BUDGET


def _start_budget(task: Task, settings: EvaluateSettings) -> int:
    """For each exact search from mid-episode. Where every problem differs, none can be used twice."""
    if settings.budget is not None:
        return settings.budget
    return 0 if task.has_queries else START_BUDGET // (_PROBLEMS_SHARING_A_BUDGET if task.varies else 1)


def _set_feasibility(rollout: Rollout, exact: Optimum) -> None:
    if exact.optimum is not None:
        rollout.regret = exact.optimum - rollout.achieved
    if rollout.target is not None:
        rollout.feasible = rollout.hit or rollout.feasible or exact.feasible(rollout.target)


def _baselines(task: Task, settings: EvaluateSettings, episodes: int, is_pointer: bool) -> dict[str, float]:
    """On the same problems as the policy, or on as many episodes as take about a second."""
    count = episodes if task.has_queries else min(episodes, affordable(task))
    if not task.varies:
        count = max(1, affordable(task) // (task.steps // 6 + 1))
    baselines = {}
    names = ["random", "greedy", *["relevance", "backward"] * task.has_goals, *[PLANNER] * is_pointer]
    for name in names:
        policy = load_policy(name)
        played = 1 if name == PLANNER and not task.varies else count
        batches = batched(range(played), policy.batch_size)
        returns = chain.from_iterable(ordered_map(partial(_returns, policy, task, settings), batches))
        with suppress(LimitError), tracking(returns, f"Playing {name}", played, "episodes") as counted:
            baselines[name] = fmean(counted)
    return baselines


def _returns(policy: Policy, task: Task, settings: EvaluateSettings, numbers: list[int]) -> list[Return]:
    started = _start(policy, task, settings, [(None, number) for number in numbers])
    return [episode.total for episode in roll_out(policy, started, _require_small_clauses)]


def _require_small_clauses(episodes: Sequence[Episode]) -> None:
    """Random play can double a clause at every step. Such a baseline is left out rather than waited for."""
    if any(
        clause.size > _LARGEST_BASELINE_CLAUSE for each in episodes for clause in each.moves[-1].change.added
    ):
        raise LimitError("a baseline's clauses grew too large")
