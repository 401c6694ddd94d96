"""Proving one goal, or answering many queries on a knowledge base that is loaded once."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from dt_alma.policies.loading import load_policy
from dt_alma.policies.policy import Policy
from dt_alma.proving import prover
from dt_alma.proving.knowledge import KnowledgeBase
from dt_alma.proving.loading import Files, load_knowledge, load_problem, load_queries
from dt_alma.proving.settings import ProveSettings
from dt_alma.support.errors import DtAlmaError
from dt_alma.support.progress import Progress, tracking
from dt_alma.tasks.task import Task


def prove(
    source: Files | Task | KnowledgeBase,
    settings: ProveSettings | None = None,
    *,
    goal: str | None = None,
    queries: str | Path | Iterable[str] | None = None,
    policy: str | Path | Policy | None = None,
    **changes: Any,
) -> Any:
    """Derive `goal`, or a task's own goal, or settle a TPTP problem, and return the `Outcome`.

    Args:
        source: files, a task, or what `load_knowledge` has read and indexed.
        queries: a file with one literal to a line, or a list of them. The result is then a list, in order.
    """
    settings = ProveSettings.of(settings, changes)
    chooser = load_policy(policy or settings.policy)
    if queries is None:
        problem = load_problem(source, goal, settings.seed)
        with Progress("Searching", most_seconds=settings.time_limit):
            return prover.prove(problem, settings, chooser)
    if goal is not None:
        raise DtAlmaError("give `goal` or `queries`, not both")
    asked, knowledge = load_queries(queries), load_knowledge(source, seed=settings.seed)
    with tracking(asked, "Answering", len(asked), "queries") as in_turn:
        return [prover.prove(knowledge.problem(query), settings, chooser) for query in in_turn]
