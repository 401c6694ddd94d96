"""A newly trained guide beside the baselines that a sceptic would ask for."""

from collections.abc import Sequence
from pathlib import Path

from dt_alma.evaluation.benches import InProver
from dt_alma.evaluation.comparing import compare
from dt_alma.evaluation.comparison import Comparison
from dt_alma.evaluation.lemmas import lemma_policy
from dt_alma.evaluation.settings import EvaluateSettings
from dt_alma.policies.loading import LEMMAS, load_policy
from dt_alma.proving.clause_set import ClauseSet
from dt_alma.proving.problem_sets import by_axioms
from dt_alma.proving.settings import GuideSettings
from dt_alma.tasks.episode import MAX_SEED

_BASELINES = ("auto", "planner", "backward", "relevance", "smallest")


def compare_guide(
    folder: Path,
    settings: GuideSettings,
    name: str,
    tests: Sequence[ClauseSet],
    training: Sequence[ClauseSet],
) -> Comparison:
    """Where the two sets share axioms, `lemmas` plays too, and may search as much as the guide could."""
    seed = settings.seed % (MAX_SEED + 1)  # A guide's seeds go higher.
    bench = InProver(name, tests, training, EvaluateSettings(budget=settings.budget, seed=seed))
    policies = [(str(source), load_policy(source)) for source in (folder, *_BASELINES)]
    if not by_axioms(training).keys().isdisjoint(by_axioms(tests)):
        allowance = settings.rounds * settings.round_inferences
        policies.append((LEMMAS, lemma_policy(bench, most_inferences=allowance)))
    return compare(policies, bench, seed)
