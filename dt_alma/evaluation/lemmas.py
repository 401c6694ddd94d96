"""The baseline for problems that share their axioms: it remembers which clauses earlier proofs used."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import cycle, islice
from random import Random

from dt_alma.evaluation.benches import Bench
from dt_alma.logic.clauses import Clause
from dt_alma.policies.loading import LEMMAS
from dt_alma.policies.policy import Policy
from dt_alma.policies.ranked import Ranked, Ranking, Scorer, oldest
from dt_alma.policies.rankings import Relevant
from dt_alma.support.errors import DtAlmaError
from dt_alma.support.progress import progress_bar
from dt_alma.tasks.episode import Episode, Option
from dt_alma.trajectories.hindsight import Hindsight

_PASSES = 3
_MOST_INFERENCES = 400_000
"""What a guide spends on its training searches, by default."""
_LEAD = 1_000


@dataclass(frozen=True, eq=False)
class LemmasFirst:
    lemmas: set[Clause]
    otherwise: Ranking

    def __call__(self, episode: Episode) -> Scorer:
        scorer = self.otherwise(episode)

        def score(options: Sequence[Option]) -> list[float]:
            are_lemmas = [not self.lemmas.isdisjoint(option.conclusions) for option in options]
            return [own - _LEAD * is_lemma for own, is_lemma in zip(scorer(options), are_lemmas, strict=True)]

        return score


def lemma_policy(
    bench: Bench,
    ranking: Ranking | None = None,
    picks: int = 10,
    calculus: str = "forward",
    most_inferences: int = _MOST_INFERENCES,
) -> Policy:
    """`relevance`, but the steps of its own proofs of the training problems go first.

    It tries each problem several times, since the lemmas of one proof open the way to others.
    """
    if not bench.training_problems:
        raise DtAlmaError(
            f"`{LEMMAS}` needs training problems: a task with `queries`, or --training PROBLEMS"
        )
    lemmas: set[Clause] = set()
    first = LemmasFirst(lemmas, ranking or Relevant())
    policy = Ranked({first: picks, oldest: 1}, calculus=calculus, skips_known=True)
    order, spent = Random(0).sample(range(bench.training_problems), bench.training_problems), 0
    with progress_bar("Gathering lemmas", _PASSES * len(order), "problems", stride=1) as bar:
        bar.may_end_early = True
        for number in islice(cycle(order), _PASSES * len(order)):
            (episode,) = bench.play(policy, [number], held_out=False)
            if episode.finished:
                lemmas.update(_lemmas_of(episode))
            bar.update()
            if (spent := spent + episode.cost) >= most_inferences:
                break
    return policy


def _lemmas_of(episode: Episode) -> list[Clause]:
    hindsight, origins = Hindsight(episode), episode.origins
    ends = [clause for clause in origins if clause.is_empty] or filter(episode.problem.reward.worth, origins)
    return [clause for end in ends for step in hindsight.steps_to(end) for clause in step.conclusions]
