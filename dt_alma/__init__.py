"""Teach a logical reasoner which inference to make next.

    import dt_alma

    evaluation = dt_alma.run("k", "runs/k")
    print(evaluation.summary["hits_in_data"])

`docs/reference.md` lists the rest. Each name loads on first use, so importing this package costs nothing.
"""

import importlib
from typing import Any

__version__ = "0.2.0"

_HOMES = {
    "run": "api.pipeline",
    "generate": "api.stages",
    "train": "api.training",
    "evaluate": "api.evaluating",
    "optimum": "api.stages",
    "improve": "pointer.improving",
    "train_heuristic": "heuristics.training",
    "prove": "api.proving",
    "load_knowledge": "proving.loading",
    "train_guide": "proving.learning.training",
    "load_problems": "proving.problem_sets",
    "folds": "proving.problem_sets",
    "with_age": "proving.agenda",
    "follow": "heuristics.course",
    "glut_figure": "heuristics.plots",
    "read_knowledge": "reasoner.language",
    "read_clause": "logic.reading",
    "text_of_name": "logic.names",
    "check": "api.checking",
    "convert": "trajectories.formats",
    "reason": "api.reasoning",
    "write_report": "evaluation.report",
    "publish": "api.hub",
    "load_task": "tasks.loading",
    "load_policy": "policies.loading",
    "start_episodes": "tasks.reasoner_episode",
    "roll_out": "policies.policy",
    "Task": "tasks.task",
    "Episode": "tasks.episode",
    "Policy": "policies.policy",
    "Ranked": "policies.ranked",
    "Reasoner": "reasoner.reasoner",
    "GenerateSettings": "trajectories.settings",
    "TrainSettings": "transformer.settings",
    "ImproveSettings": "pointer.settings",
    "HeuristicSettings": "heuristics.settings",
    "ProveSettings": "proving.settings",
    "GuideSettings": "proving.settings",
    "EvaluateSettings": "evaluation.settings",
    "DtAlmaError": "support.errors",
}

__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'dt_alma' has no attribute {name!r}")
    return getattr(importlib.import_module(f"dt_alma.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
