"""Which inferences could serve a goal, judged by their premises, so that the others are never paid for."""

from collections import defaultdict
from collections.abc import Iterable

from dt_alma.logic.clauses import Clause
from dt_alma.reasoner.inference import Inference
from dt_alma.tasks.reasoner_episode import ReasonerEpisode
from dt_alma.tasks.subgoals import Subgoals


class Relevance:
    """A premise is relevant once it has met a subgoal. So is what is left of a rule after relevant facts."""

    def __init__(self, episode: ReasonerEpisode) -> None:
        self._budget = episode.budget
        self._subgoals = Subgoals(episode.denials, episode.reasoner.beliefs.believed)
        self._relevant: set[Clause] = set(episode.reasoner.goals)
        self._waiting: defaultdict[Clause, list[Inference]] = defaultdict(list)
        """Under a premise that is not yet relevant."""

    def among(self, offered: Iterable[Inference], added: list[Clause], allowance: int) -> list[Inference]:
        """Of these and of earlier ones, those that have become relevant. Each resolvent is an engine step."""
        subgoals, due = self._subgoals, list(offered)
        self._relevant.update([clause for clause in added if not clause.is_fact])
        subgoals.believe([clause for clause in added if clause.is_fact])
        for _ in subgoals.advance(allowance):
            pass
        self._budget.spent += subgoals.take_resolvents()
        for clause in subgoals.take_used():
            self._relevant.add(clause)
            due += self._waiting.pop(clause, ())
        relevant = []
        for inference in due:
            if lacking := [each for each in inference.premises if each not in self._relevant]:
                self._waiting[min(lacking, key=lambda each: not each.is_fact)].append(inference)
            elif inference.search or any(each.is_fact for each in inference.premises):
                relevant.append(inference)
        return relevant
