"""A run whose question is whether its model beats the baselines: who teaches it, and whom it meets."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from dt_alma.api.evaluating import evaluate
from dt_alma.evaluation.comparison import Comparison
from dt_alma.evaluation.settings import EvaluateSettings
from dt_alma.policies.loading import GENERALIST, LEMMAS, PLANNER
from dt_alma.tasks.task import Task
from dt_alma.trajectories.settings import GenerateSettings

TRAINED = "the new model"
_STEPS_TO_GOALS, _STEPS_TO_REWARDS = 60_000, 20_000
"""Fine-tuning sees about 20,000 steps, and the way to a goal is much shorter than its horizon."""
_FEWEST_EPISODES, _MOST_EPISODES = 16, 2_000


def with_teacher(settings: GenerateSettings, task: Task) -> GenerateSettings:
    """What is left open is filled in with the strongest play that needs no training.

    Of the generalist's samples, the best is learnt as the best.
    """
    teacher, steps = (PLANNER, _STEPS_TO_GOALS) if task.has_goals else (GENERALIST, _STEPS_TO_REWARDS)
    episodes = min(max(steps // task.steps, _FEWEST_EPISODES), _MOST_EPISODES)
    return settings.with_defaults({"policy": teacher, "episodes": episodes})


def compare_with_rivals(
    model: Path, earlier_selves: Sequence[str], task: Task, settings: EvaluateSettings
) -> Comparison:
    """Rows are named without their paths, since reports are shared."""
    rivals = [*earlier_selves, *_baselines(task)]
    comparison: Comparison = evaluate([model, *rivals], settings, task=task)
    names = [TRAINED, *(Path(rival).name for rival in rivals)]
    rows = [replace(row, name=name) for row, name in zip(comparison.policies, names, strict=True)]
    return replace(comparison, policies=rows)


def _baselines(task: Task) -> list[str]:
    if not task.has_goals:
        return [PLANNER, "greedy", "smallest", "breadth-first"]
    return [PLANNER, "backward", "relevance", *[LEMMAS] * task.has_queries, "smallest", "breadth-first"]
