"""The figures of an evaluation as rows of text, for the terminal and the report alike."""

from collections.abc import Callable, Sequence
from statistics import fmean

from dt_alma.evaluation.results import Evaluation, NewStart, NewStarts, Rollout, engine_steps_of, hits_of
from dt_alma.evaluation.settings import BEST
from dt_alma.support.ranges import ranges_text
from dt_alma.support.returns import Return, places_of

_MOST_LENGTHS = 5
_SUMMARY_LABELS = {
    "hits_in_data": "Hits on returns in the data",
    "hits_outside_data": "Hits on returns not in the data",
    "hits": "Hits",
    "valid_actions": "Valid actions",
    "well_formed": "Well-formed texts",
    "states_right": "Next states right",
    "returns_right": "Returns right",
    "unseen_states_right": "Next states with an unseen clause",
    "best_hits": "Hits on the best return",
    "states_in_data": "Starts that the data holds",
    "hits_on_unseen_states": "Hits from states not in the data",
    "action_quality": "Actions that keep the target",
    "rollouts_in_training": "Rollouts that occur in training",
}


def title_of(evaluation: Evaluation) -> str:
    mode = f", {evaluation.mode} mode" if evaluation.mode else ""
    is_drawn = any(len(each.steps) < evaluation.steps and not each.goal for each in evaluation.targets)
    steps = f"{'up to ' * is_drawn}{evaluation.steps:,} steps"
    return f"{evaluation.policy} on {evaluation.task}: {steps}{mode}, seed {evaluation.seed}"


def headlines(evaluation: Evaluation) -> dict[str, str]:
    places = _places(evaluation)
    lines = {_SUMMARY_LABELS[name]: str(share) for name, share in evaluation.summary.items()}
    if evaluation.infeasible:
        lines["Infeasible targets"] = ranges_text(evaluation.infeasible)
    if len(by_target(evaluation)) == 1:
        lines["Mean return"] = _number(evaluation.mean_return, places)
    elif evaluation.unaimed_return is not None:
        lines["Return when asked for the best"] = _number(evaluation.unaimed_return, places)
    lines["Optimum"] = "unknown" if evaluation.optimum is None else str(evaluation.optimum)
    return lines | {
        f"Mean return of {name}": _number(mean, places) for name, mean in evaluation.baselines.items()
    }


def by_target(evaluation: Evaluation) -> dict[Return | None, list[Rollout]]:
    groups: dict[Return | None, list[Rollout]] = {}
    for rollout in evaluation.targets:
        groups.setdefault(rollout.target, []).append(rollout)
    return groups


def result_of(rollout: Rollout) -> str:
    if rollout.target is None:
        return ""
    return "hit" if rollout.hit else "infeasible" if rollout.feasible is False else "miss"


def target_table(evaluation: Evaluation) -> dict[str, list[str]]:
    """Columns by heading, with a row for each target. A column with nothing to say is left out."""
    groups, places = list(by_target(evaluation).values()), _places(evaluation)

    def means(value: Callable[[Rollout], Return | None]) -> list[str]:
        values = [[each for each in map(value, group) if each is not None] for group in groups]
        return [_number(fmean(each), places) if each else "" for each in values]

    def shares(count: Callable[[Rollout], int], of: Callable[[Rollout], int]) -> list[str]:
        return [
            f"{sum(map(count, group))}/{sum(map(of, group))}" if any(map(of, group)) else ""
            for group in groups
        ]

    columns = {
        "Target": [cell or BEST * evaluation.is_model for cell in means(lambda each: each.target)],
        "Achieved": means(lambda each: each.achieved),
        "Result": list(map(_group_result, groups)),
        "Valid": shares(
            lambda each: each.valid_actions, lambda each: each.actions * (evaluation.mode != "guided")
        ),
        "Regret": means(_regret),
        "In training": shares(lambda each: bool(each.in_training), lambda each: each.in_training is not None),
        "Replay": means(lambda each: each.replay),
        "With search": means(lambda each: each.with_search),
    }
    return {heading: cells for heading, cells in columns.items() if any(cells)}


def _regret(rollout: Rollout) -> Return | None:
    """There is none to speak of where less than the optimum was asked for."""
    if rollout.regret is None or (
        rollout.target is not None and rollout.target < rollout.achieved + rollout.regret
    ):
        return None
    return rollout.regret


def start_headlines(new: NewStarts) -> dict[str, str]:
    return {_SUMMARY_LABELS[name]: str(share) for name, share in new.summary.items()}


def start_method(new: NewStarts) -> str:
    if not new.drawn:
        return f"Search found no target to ask for from any of {len(new.starts):,} new starts."
    lengths = ranges_text(sorted({len(start.opening) for start in new.drawn}))
    opening = "1 random step" if lengths == "1" else f"{lengths} random steps"
    sentences = [f"From {len(new.drawn):,} starts of {opening}, each reachable return was asked for."]
    if thinned := sum(start.reachable > len(start.rollouts) for start in new.drawn):
        sentences.append(f"At {thinned:,} there were too many, so the best and an even spread stand for all.")
    if sampled := sum(not start.is_exact for start in new.drawn):
        sentences.append(
            f"At {sampled:,} exact search was too dear, so the targets are those found by sampling, "
            "and the best may be missing."
        )
    if hopeless := sum(not (start.rollouts or start.is_extra) for start in new.starts):
        sentences.append(f"From {hopeless:,} others no way to the goal was found.")
    if extra := sum(start.is_extra for start in new.unseen):
        sentences.append(f"Another {extra:,} were drawn because the data lacks them, and count only as such.")
    return " ".join(sentences)


def start_table(new: NewStarts) -> dict[str, list[str]]:
    """Columns by heading, with a row for the policy and one for each baseline."""
    if not (drawn := new.drawn):
        return {}
    players = [None, *drawn[0].baselines]

    def hits(starts: list[NewStart], best: bool = False) -> list[str]:
        return [hits_of(starts, name, best=best).percent for name in players]

    lengths = sorted({len(start.opening) for start in drawn})
    return {
        "Player": [name or "this policy" for name in players],
        "Hits": hits(drawn),
        "Best": hits(drawn, best=True),
        **({"Unseen states": hits(new.unseen)} if new.unseen else {}),
        **{
            f"After {length}": hits([start for start in drawn if len(start.opening) == length])
            for length in (lengths if 1 < len(lengths) <= _MOST_LENGTHS else ())
        },
        "Engine steps": [f"{engine_steps_of(drawn, name):,.1f}" for name in players],
    }


def _group_result(group: Sequence[Rollout]) -> str:
    results = list(map(result_of, group))
    if len(group) == 1 or set(results) <= {"", "infeasible"}:
        return results[0]
    return f"{results.count('hit')}/{len(group) - results.count('infeasible')} hit"


def _places(evaluation: Evaluation) -> int:
    """Two more than the returns have, for their means."""
    return 2 + places_of(
        {value or 0 for each in evaluation.targets for value in (each.target, each.achieved)}
    )


def _number(value: float, places: int) -> str:
    return f"{value:.{places}f}".rstrip("0").rstrip(".")
