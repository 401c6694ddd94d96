"""Hindsight: whatever an attempt derived is a solved problem with that goal, even if the attempt failed."""

from collections.abc import Sequence
from dataclasses import replace

from dt_alma.logic.clauses import Clause
from dt_alma.logic.terms import Term, signed
from dt_alma.policies.policy import Policy, roll_out
from dt_alma.reasoner.inference import Inference
from dt_alma.tasks.episode import Choice, Episode
from dt_alma.tasks.problem import Problem
from dt_alma.tasks.rewards import Goal


def derived_facts(episode: Episode) -> dict[Clause, list[int]]:
    """For each fact that the chosen inferences derived, the times of the moves that it needed, in order."""
    needs: dict[Clause, set[int]] = {}
    for time, move in enumerate(episode.moves):
        if isinstance(move.choice, Inference):
            times = {time}.union(*(needs.get(premise, ()) for premise in move.choice.premises))
            for clause in filter(move.choice.conclusions.__contains__, move.change.added):
                needs.setdefault(clause, times)
    return {clause: sorted(times) for clause, times in needs.items() if clause.is_fact}


def with_goal(problem: Problem, goal: Term) -> Problem:
    return replace(problem, goal=goal, reward=Goal(goal), shortest=None)


def solved_in_hindsight(attempt: Episode, horizon: int) -> Episode:
    """A new episode of the attempt's problem that goes straight to a fact which the attempt derived.

    That is its own goal if it got there. Otherwise facts of the goal's predicate come first, and long
    derivations before short. If none fits the horizon, the result is the attempt's start: a failure.
    """
    problem, rng = attempt.problem, attempt.rng
    assert problem.goal
    predicate = signed(problem.goal)[1].name
    facts = {fact: times for fact, times in derived_facts(attempt).items() if len(times) <= horizon}

    def rank(fact: Clause) -> tuple[int, bool, float]:
        return (
            problem.reward.worth(fact),
            signed(fact.literal)[1].name == predicate,
            rng.random() ** len(facts[fact]) ** -2,
        )

    for fact in sorted(facts, key=rank, reverse=True):
        posed = problem if problem.reward.worth(fact) else with_goal(problem, fact.literal)
        script = _InOrder([attempt.moves[time].choice for time in facts[fact]])
        (episode,) = roll_out(script, [Episode(posed, horizon)])
        if episode.finished and all(move.valid for move in episode.moves):
            return episode
    return roll_out(_InOrder([move.choice for move in attempt.moves]), [Episode(problem, horizon)])[0]


class _InOrder(Policy):
    """The first of its choices that can be made. If none can, it waits for observations."""

    def __init__(self, choices: list[Choice]) -> None:
        self.choices = choices

    def choose(self, episodes: Sequence[Episode]) -> list[Choice]:
        (episode,) = episodes
        pending = episode.reasoner.agenda.pending
        ready = (each for each in self.choices if not isinstance(each, Inference) or each in pending)
        choice = next(ready, None)
        if choice in self.choices:
            self.choices.remove(choice)
        return [choice]
