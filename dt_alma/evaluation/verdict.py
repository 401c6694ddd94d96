"""The answer that an evaluation opens with: does the policy generalise, and does it beat the baselines?"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from dt_alma.evaluation.comparison import resampled
from dt_alma.evaluation.results import Evaluation, NewStart, NewStarts, Share, engine_steps_of, hits_of

_YES, _PARTLY = 0.9, 0.6
_FEWEST_STARTS = 5


class Answer(NamedTuple):
    question: str
    word: str
    grounds: str


def answers(evaluation: Evaluation) -> list[Answer]:
    new, is_learned = evaluation.new_starts, evaluation.is_model
    generalises, beats = "Does it generalise?", "Does it beat the best baseline?"
    if evaluation.on_new_problems:
        was_aimed = is_learned and evaluation.unaimed_return is None
        return [Answer(generalises, *_on_new_problems(evaluation))] * was_aimed + [
            Answer(beats, *_against_mean_returns(evaluation))
        ]
    if new and "hits" in new.summary:
        return [Answer(generalises, *_on_new_states(new))] * is_learned + [
            Answer(beats, *_against_baselines(new))
        ]
    if not is_learned:
        return []
    if not evaluation.data_returns:
        return [Answer(beats, *_against_mean_returns(evaluation))] * (evaluation.unaimed_return is not None)
    untested = "From the task's own start, replaying the data hits every return in it. Test with --starts 60."
    return [Answer(generalises, "Not tested", "No target was found from any new start." if new else untested)]


def _grade(share: Share) -> str:
    return (
        "Yes" if share.count >= _YES * share.of else "Partly" if share.count >= _PARTLY * share.of else "No"
    )


def _on_new_states(new: NewStarts) -> tuple[str, str]:
    shares = new.summary
    overall = f"From new starts it hits {shares['hits']} of the returns within reach"
    overall += "." if all(each.is_exact for each in new.starts) else ", as far as sampling found them."
    if "states_in_data" not in shares:
        return _grade(
            shares["hits"]
        ), f"{overall} This model has no record of which states it was trained on."
    overall += f" Its training data holds {shares['states_in_data']} of those starts' states."
    if len(new.unseen) < _FEWEST_STARTS:
        return "Cannot tell", f"{overall} Too few that it lacks were found."
    unseen = shares["hits_on_unseen_states"]
    return _grade(unseen), f"From {len(new.unseen):,} states that its data lacks, it hits {unseen}. {overall}"


def _against_baselines(new: NewStarts) -> tuple[str, str]:
    word, grounds = _against_best(new.drawn)
    if len(new.unseen) < _FEWEST_STARTS or new.unseen == new.drawn:
        return word, f"From new starts, {grounds}"
    unseen_word, unseen_grounds = _against_best(new.unseen)
    if unseen_word == "Yes" != word:
        word = "Only on unseen states"
    return word, f"From new starts, {grounds}\nOn the states that the data lacks, {unseen_grounds}"


def _against_best(starts: Sequence[NewStart]) -> tuple[str, str]:
    """Rollouts from one start are alike, so it is starts that are resampled."""
    name = max(starts[0].baselines, key=lambda name: hits_of(starts, name).count)
    ours, theirs = hits_of(starts), hits_of(starts, name)
    leads = np.array([hits_of([start]).count - hits_of([start], name).count for start in starts])
    sizes = np.array([len(start.rollouts) for start in starts])

    def lead_in_points(places: Any) -> float:
        return float(100 * leads[places.astype(int)].sum() / sizes[places.astype(int)].sum())

    low, high = resampled(range(len(starts)), lead_in_points)
    word = (
        "Yes"
        if low > 0 and len(starts) >= _FEWEST_STARTS
        else "No"
        if ours.count <= theirs.count
        else "Not clearly"
    )
    return word, (
        f"the best baseline is “{name}”, with {theirs} against this policy's {ours}; "
        f"the lead is {low:+.1f} to {high:+.1f} points, at 95% confidence. "
        f"A rollout costs that baseline {engine_steps_of(starts, name):,.0f} engine steps, "
        f"and this policy {engine_steps_of(starts):,.0f}."
    )


def _on_new_problems(evaluation: Evaluation) -> tuple[str, str]:
    aimed = [each for each in evaluation.targets if each.feasible is not False]
    if not aimed:
        return "Cannot tell", "No target could be reached."
    hits = Share(sum(each.hit for each in aimed), len(aimed))
    return _grade(hits), f"On problems that training never draws, it hits {hits}."


def _against_mean_returns(evaluation: Evaluation) -> tuple[str, str]:
    if not evaluation.baselines:
        return "Cannot tell", "No baseline could play this task."
    name = max(evaluation.baselines, key=evaluation.baselines.__getitem__)
    # Asked for several returns, a policy is judged by the best that it earned on each problem.
    # One that was also asked for the best is judged by that alone, as exact search chose its other targets.
    best: dict[int, float] = {}
    for each in [each for each in evaluation.targets if each.target is None] or evaluation.targets:
        if each.feasible is not False or each.episode not in best:
            best[each.episode] = max(each.achieved, best.get(each.episode, each.achieved))
    ours, theirs = sum(best.values()) / len(best), evaluation.baselines[name]
    low, _ = resampled(list(best.values()), lambda values: values.mean())
    is_sure = low > theirs and (len(best) >= _FEWEST_STARTS or not evaluation.on_new_problems)
    word = "Yes" if is_sure else "No" if ours <= theirs else "Not clearly"
    return (
        word,
        f"The best is “{name}”, with a mean return of {theirs:,.4g} against this policy's {ours:,.4g}.",
    )
