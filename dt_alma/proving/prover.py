"""Search for a proof under any policy, and check it."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from math import inf
from typing import Literal

from dt_alma.policies.loading import load_policy
from dt_alma.policies.policy import Policy, Portfolio
from dt_alma.proving.answers import answers_of
from dt_alma.proving.checker import ProofLine
from dt_alma.proving.clause_set import ClauseSet
from dt_alma.proving.proof import checked_proof
from dt_alma.proving.refutation import Refutation
from dt_alma.proving.search import ProofSearch
from dt_alma.proving.settings import ProveSettings
from dt_alma.proving.tabling import TabledSearch
from dt_alma.support.errors import DtAlmaError
from dt_alma.support.memory import no_cycle_collection
from dt_alma.tasks.budget import Budget

_HEAD_START = 1_000
_WORK_TO_TAKE_UP_A_CLAUSE = 10


@dataclass(frozen=True)
class Outcome:
    status: Literal["proved", "saturated", "budget"]
    szs: str
    """The status in the SZS ontology, which also tells a spent budget from a timeout."""
    inferences: int
    seconds: float
    proof: list[ProofLine] = field(repr=False)
    """Empty unless proved. It has passed the checker."""
    goal: str | None = None
    """As it was written."""
    answer: dict[str, str] | None = None
    """The value of each of the goal's variables. None unless proved, or if a proof by cases names none."""
    answers: list[dict[str, str]] | None = None
    """With `all_answers`, every one that was found."""
    complete: bool | None = None
    """With `all_answers`, whether there are no others."""


def prove(
    problem: ClauseSet, settings: ProveSettings | None = None, policy: Policy | Sequence[Policy] | None = None
) -> Outcome:
    """`policy`, if given, stands in for the one that `settings` names. Several search side by side.

    >>> from dt_alma.proving.loading import problem_from_text
    >>> outcome = prove(problem_from_text("man(socrates). if(man(X), mortal(X)).", "mortal(socrates)"))
    >>> outcome.status, [line.clause for line in outcome.proof[-2:]]
    ('proved', ['~man(socrates)', '$false'])
    """
    settings = settings or ProveSettings()
    if isinstance(policy, Sequence) and not isinstance(policy, str):
        policy = Portfolio(dict.fromkeys(policy, 1))
    policy = load_policy(policy or settings.policy)
    query = problem.query
    if settings.all_answers and not query:
        raise DtAlmaError(f"{problem.name}: --all lists the answers to a query; give --goal or --queries")
    if settings.all_answers and query and query.variables:
        problem = problem.for_every_answer()
    with no_cycle_collection():
        start = time.perf_counter()
        search = search_for_proof(problem, policy, settings.budget, settings.time_limit, settings.seed)
        proof = checked_proof(search)
        answers = list(map(query.bindings, answers_of(search))) if query else []
        return Outcome(
            "proved" if proof else "saturated" if search.ending == "saturated" else "budget",
            _szs_status(search),
            search.cost,
            time.perf_counter() - start,
            proof,
            goal=query.text if query else None,
            answer=answers[0] if answers else None,
            answers=answers if settings.all_answers else None,
            complete=search.ending in ("refuted", "saturated") if settings.all_answers else None,
        )


def start_search(
    problem: ClauseSet, calculus: str, budget: Budget | None = None, deadline: float = inf
) -> Refutation:
    if calculus != "tabled":
        return ProofSearch(problem, calculus, budget, deadline)
    if problem.program:
        return TabledSearch(problem, budget, deadline)
    return ProofSearch(problem, "backward", budget, deadline)


def search_for_proof(
    problem: ClauseSet, policy: Policy, inferences: int | None, seconds: float = inf, seed: int = 0
) -> Refutation:
    """The search that ended it. Of a portfolio's, the one furthest behind its share of the work goes next."""
    policy = policy.prover or policy
    if policy.follows_target:
        raise DtAlmaError(
            "a text model, or a search around a model, plays only in the reasoner, as in `dt-alma reason "
            "--goal`; for proofs, use `auto`, or a pointer model such as `generalist`"
        )
    if policy.on_horn_queries and problem.program:
        policy = policy.on_horn_queries
    budget, deadline = Budget() if inferences is None else Budget(inferences), time.perf_counter() + seconds
    shares = policy.shares if isinstance(policy, Portfolio) else {policy: 1}
    delays = _delays(problem, shares)
    searches: dict[Policy, Refutation] = {}
    behind = delays.copy()
    while True:
        member = min(behind, key=behind.__getitem__)
        if member not in searches:
            searches[member] = start_search(problem, member.calculus, budget, deadline)
            searches[member].seed = seed
        search = searches[member]
        while not search.done:
            search.step(member.choose([search])[0])
            if len(behind) > 1:
                break
        behind[member] = delays[member] + search.work / shares[member]
        if search.ending == "incomplete" and len(behind) > 1:
            del behind[member]
        elif search.ending in ("refuted", "saturated"):
            return search
        elif search.done:
            fullest = max([search, *searches.values()], key=lambda each: len(each.answers))
            fullest.ending, fullest.done = search.ending, True
            return fullest


def _delays(problem: ClauseSet, shares: dict[Policy, int]) -> dict[Policy, float]:
    """How far behind each member starts.

    The first tabled search has a head start, in which it answers most queries. A given-clause search also
    waits for as much work as it would take to load, and is left out where a tabled one is sure to end.
    """
    tabled = [member for member in shares if member.calculus == "tabled"]
    if not (tabled and problem.program):
        return dict.fromkeys(shares, 0.0)
    first, loading = tabled[0], _WORK_TO_TAKE_UP_A_CLAUSE * len(problem.axioms)
    delays = dict.fromkeys(tabled, _HEAD_START / shares[first]) | {first: 0.0}
    if problem.program.is_finite:
        return delays
    return {member: delays.get(member, (_HEAD_START + loading) / shares[first]) for member in shares}


def _szs_status(search: Refutation) -> str:
    asks_goal = search.problem.asks_goal
    return {
        "refuted": "Theorem" if asks_goal else "Unsatisfiable",
        "saturated": "CounterSatisfiable" if asks_goal else "Satisfiable",
        "inferences": "ResourceOut",
        "time": "Timeout",
        "incomplete": "GaveUp",
    }["refuted" if search.answers else str(search.ending)]
