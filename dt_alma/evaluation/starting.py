"""New starts: some uniform steps, and then every return that is still reachable is asked for."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import count, islice
from math import ceil
from random import Random
from typing import NamedTuple

from dt_alma.evaluation.playing import Player
from dt_alma.evaluation.referee import Referee
from dt_alma.evaluation.results import BaselineScore, NewStart, NewStarts
from dt_alma.evaluation.settings import EvaluateSettings
from dt_alma.evaluation.target_baselines import GreedyToTarget, NearestReplay
from dt_alma.policies.loading import PLANNER, POINTER, load_policy
from dt_alma.policies.openings import opened
from dt_alma.policies.policy import Policy, roll_out
from dt_alma.policies.reachable import unpaid_copy
from dt_alma.support.errors import DtAlmaError, LimitError
from dt_alma.support.processes import batched, ordered_map, process_count
from dt_alma.support.progress import Progress, progress_bar
from dt_alma.support.ranges import parse_ranges
from dt_alma.support.returns import Return, as_return
from dt_alma.tasks.reasoner_episode import ReasonerEpisode
from dt_alma.trajectories.outgrowing import require_modest_clauses

MOST_TARGETS = 64

_STARTS_TOGETHER = 12
_UNSEEN_SHARE = 3
_DRAWS_FOR_EACH_UNSEEN = 250


class _Drawn(NamedTuple):
    number: int
    episode: ReasonerEpisode
    in_data: bool | None


def opening_lengths(settings: EvaluateSettings, horizon: int) -> list[int]:
    """By default, the middle third of the horizon.

    >>> opening_lengths(EvaluateSettings(), 6), opening_lengths(EvaluateSettings(), 2)
    ([2, 3, 4], [1])
    """
    lengths = parse_ranges(settings.openings) or range(-(-horizon // 3), 2 * horizon // 3 + 1)
    if not lengths or any(each not in range(1, horizon) for each in lengths):
        raise DtAlmaError(
            f"a new start takes at least one step and leaves at least one, but the task has {horizon}; "
            "change --openings or --steps"
        )
    return list(map(int, lengths))


def from_new_starts(player: Player, referee: Referee) -> NewStarts:
    with Progress("Drawing new starts"):
        drawn = _starts(player)
    starts: list[NewStart] = []
    with progress_bar("New starts", len(drawn), "starts", stride=_STARTS_TOGETHER * process_count()) as bar:
        for played in ordered_map(partial(_play, player, referee), batched(drawn, _STARTS_TOGETHER)):
            starts += played
            bar.update(len(played))
    return NewStarts(starts, is_guided=player.settings.mode == "guided" and bool(player.model))


def _starts(player: Player) -> list[_Drawn]:
    """Good data may hold nearly every start, so more are drawn until there are some that it lacks."""
    asked, draws = player.settings.starts, _draws(player)
    drawn = list(islice(draws, asked))
    wanted = asked // _UNSEEN_SHARE - sum(each.in_data is not True for each in drawn)
    further = islice(draws, max(0, wanted) * _DRAWS_FOR_EACH_UNSEEN)
    return [*drawn, *islice((each for each in further if not each.in_data), max(0, wanted))]


def _draws(player: Player) -> Iterator[_Drawn]:
    task, seed = player.task, player.settings.seed
    for number in count():
        (episode,) = player.policy.start(task, [number], seed=seed, held_out=True)
        # A stream of its own, so that it does not repeat the openings of data made with the same seed.
        rng = Random(f"start {number} of seed {seed}")
        episode = episode.copy(rng.getrandbits(62))
        if not episode.done and episode.horizon > 1:
            # A family may draw a horizon too short for the openings asked for, which `opened` then cuts.
            lengths = opening_lengths(
                player.settings, task.steps if player.settings.openings else episode.horizon
            )
            episode = opened(episode, lengths[number % len(lengths)])
        yield _Drawn(number, episode, player.seen.has_state(episode) if player.seen else None)


def _play(player: Player, referee: Referee, drawn: Sequence[_Drawn]) -> list[NewStart]:
    found = [referee.reachable(each.episode) for each in drawn]
    wanted = [_wanted(each.episode, reachable.returns) for each, reachable in zip(drawn, found, strict=True)]
    targets = list(map(_thinned, wanted))
    trials = [
        (each, target) for each, its_targets in zip(drawn, targets, strict=True) for target in its_targets
    ]
    rollouts = []
    for batch in batched(trials, player.policy.batch_size):
        episodes = [_aimed(each.episode, target) for each, target in batch]
        played = player.play(episodes, [each.number for each, _ in batch])
        for rollout, episode, (each, _) in zip(played, episodes, batch, strict=True):
            rollout.feasible, rollout.lost_at = True, referee.lost_at(each.episode, episode)
        rollouts += played
    return [
        NewStart(
            number=each.number,
            opening=[move.action for move in each.episode.moves],
            in_data=each.in_data,
            is_extra=each.number >= player.settings.starts,
            is_exact=reachable.is_exact,
            reachable=len(returns),
            rollouts=[rollout for rollout in rollouts if rollout.episode == each.number],
            baselines={
                name: _score(policy, each.episode, its_targets) for name, policy in _baselines(player).items()
            },
        )
        for each, reachable, returns, its_targets in zip(drawn, found, wanted, targets, strict=True)
    ]


def _wanted(episode: ReasonerEpisode, reachable: list[Return]) -> list[Return]:
    """Nobody asks for a goal to be missed."""
    if episode.done:
        return []
    if episode.problem.reward.ends_episode:
        return [each for each in reachable if each > as_return(-episode.step_cost * episode.horizon)]
    return reachable


def _thinned(returns: list[Return]) -> list[Return]:
    """The best, and an even spread of the rest.

    >>> len(_thinned(list(range(64)))), len(_thinned(list(range(129)))), _thinned(list(range(129)))[-2:]
    (64, 43, [125, 128])
    """
    stride = max(1, ceil(len(returns) / MOST_TARGETS))
    return sorted(returns[::-stride])


def _aimed(start: ReasonerEpisode, target: Return) -> ReasonerEpisode:
    episode = unpaid_copy(start)
    episode.target = target
    return episode


def _baselines(player: Player) -> dict[str, Policy]:
    baselines: dict[str, Policy] = {"replay": NearestReplay(player.seen)} if player.seen else {}
    if player.policy.kind == POINTER:
        baselines[PLANNER] = load_policy(PLANNER)
    if player.task.has_goals:
        return baselines | {name: load_policy(name) for name in ("relevance", "backward")}
    return baselines | {"greedy to target": GreedyToTarget(paced=False), "paced": GreedyToTarget(paced=True)}


def _score(policy: Policy, start: ReasonerEpisode, targets: list[Return]) -> BaselineScore:
    hits, engine_steps = [], 0
    for target in targets:
        episode = _aimed(start, target)
        try:
            roll_out(policy, [episode], require_modest_clauses)
            hits.append(episode.total == target)
        except LimitError:
            hits.append(False)
        engine_steps += episode.cost
    return BaselineScore(hits, engine_steps)
