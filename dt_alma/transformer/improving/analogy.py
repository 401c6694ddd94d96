"""Following the rest of a plan after one of its steps was changed."""

from collections.abc import Sequence

from dt_alma.policies.policy import Policy
from dt_alma.tasks.episode import WAIT, Choice, Episode
from dt_alma.trajectories.record import Step


class Analogy(Policy):
    """Plays one episode by `plan`, using whatever a step derives now in place of what it derived then.

    If the plan made rule A and later applied it, and the same step has now made rule B, it applies B.
    Where the plan has run out, or its inference is not legal, `fallback` chooses.

    Args:
        stand_ins: for clauses of the plan, by their text, the clause to use instead.
    """

    def __init__(self, plan: Sequence[Step], stand_ins: dict[str, str], fallback: Policy) -> None:
        self.plan, self.stand_ins, self.fallback = plan, stand_ins, fallback
        self.place = 0

    def choose(self, episodes: Sequence[Episode]) -> Sequence[Choice]:
        (episode,) = episodes
        place, self.place = self.place, self.place + 1
        if place >= len(self.plan):
            return self.fallback.choose(episodes)
        step = self.plan[place]
        if place:
            self.stand_ins.update(zip(step.added, last_derived(episode), strict=False))
        if step.action == WAIT and episode.may_wait:
            return [None]
        believed = {clause.text: clause for clause in episode.state}
        premises = tuple(believed.get(self.stand_ins.get(each, each)) for each in premises_of(step.action))
        alike = [inference for inference in episode.legal if inference.premises == premises]
        return [episode.rng.choice(alike)] if alike else self.fallback.choose(episodes)


def last_derived(episode: Episode) -> list[str]:
    return [clause.text for clause in episode.moves[-1].change.added]


def premises_of(action: str) -> list[str]:
    """
    >>> premises_of("p(a); p(X), p(Y) --> q(X, Y) @ 1, 2")
    ['p(a)', 'p(X), p(Y) --> q(X, Y)']
    """
    return action.partition(" @ ")[0].split("; ")
