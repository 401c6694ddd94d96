"""`dt-alma prove`"""

from __future__ import annotations

import dataclasses
from pathlib import Path
from typing import TYPE_CHECKING

import click

from dt_alma.cli.options import PATH, json_flag, print_json, settings_options
from dt_alma.proving.settings import ProveSettings
from dt_alma.support.errors import DtAlmaError
from dt_alma.support.progress import Progress, aside, notice, tracking

if TYPE_CHECKING:
    from dt_alma.proving.clause_set import ClauseSet
    from dt_alma.proving.prover import Outcome

_OF_EACH_QUERY = ("goal", "status", "inferences", "seconds", "answer")
_OF_ALL_ANSWERS = ("answers", "complete")


@click.command()
@click.argument("files", metavar="FILE...", type=PATH, nargs=-1, required=True)
@click.option("--goal", metavar="LITERAL", help="What to derive.")
@click.option(
    "--queries", type=PATH, metavar="FILE", help="A file of goals, one to a line, each answered on its own."
)
@click.option(
    "--check",
    "proof_file",
    type=PATH,
    metavar="FILE",
    help="Do not search: check the printed proof in this file.",
)
@settings_options(ProveSettings, spellings={"all_answers": ["--all"]})
@json_flag
def prove(
    files: tuple[Path, ...],
    goal: str | None,
    queries: Path | None,
    proof_file: Path | None,
    settings: ProveSettings,
    as_json: bool,
) -> None:
    """Derive a goal, answer queries, or settle a TPTP problem.

    The files are one knowledge base: .pl, or TPTP in cnf or fof. A task file stands alone.
    An independent checker verifies every inference of a proof before it is reported.
    """
    from dt_alma.policies.loading import load_policy
    from dt_alma.proving import prover
    from dt_alma.proving.loading import load_knowledge, load_problem, load_queries

    if queries and (goal is not None or proof_file):
        raise DtAlmaError("--queries cannot be given with --goal or --check")
    if proof_file:
        _check(proof_file, load_problem(files, goal, settings.seed), as_json)
        return
    policy, warned = load_policy(settings.policy), set[str]()

    def outcome_of(problem: ClauseSet) -> Outcome:
        with Progress("Searching", most_seconds=settings.time_limit):
            outcome = prover.prove(problem, settings, policy)
        for warning in _warnings(problem, outcome):
            if warning not in warned:
                warned.add(warning)
                notice(f"Warning: {warning}")
        return outcome

    if not queries:
        with Progress("Loading"):
            problem = load_problem(files, goal, settings.seed)
        _print_whole(outcome_of(problem), problem.name, as_json)
        return
    with Progress("Loading"):
        asked, knowledge = load_queries(queries), load_knowledge(files, seed=settings.seed)
    with tracking(asked, "Answering", len(asked), "queries") as in_turn:
        for query in in_turn:
            outcome = outcome_of(knowledge.problem(query))
            with aside():
                _print_line(outcome, as_json)


def _check(proof_file: Path, problem: ClauseSet, as_json: bool) -> None:
    from dt_alma.proving.proof import check_proof_file, verification_text

    steps = check_proof_file(proof_file, problem)
    unverified = [line.id for line in steps if not line.verified]
    if as_json:
        print_json({"valid": True, "steps": len(steps), "unverified": unverified})
    else:
        click.echo(f"The proof is valid: {len(steps)} steps. {verification_text(steps)}")


def _warnings(problem: ClauseSet, outcome: Outcome) -> list[str]:
    from dt_alma.logic.tptp import GOAL_ROLE
    from dt_alma.proving.clause_set import doubt_about_goal

    warnings = [doubt] if (doubt := doubt_about_goal(problem)) else []
    if outcome.szs == "Theorem" and all(line.role != GOAL_ROLE for line in outcome.proof):
        warnings.append("the axioms contradict each other, so anything follows from them")
    return warnings


def _print_line(outcome: Outcome, as_json: bool) -> None:
    if as_json:
        keys = _OF_EACH_QUERY if outcome.answers is None else _OF_EACH_QUERY + _OF_ALL_ANSWERS
        print_json({key: getattr(outcome, key) for key in keys})
        return
    click.echo(f"{outcome.goal}: {_summary(outcome)}")
    for line in _answer_lines(outcome):
        click.echo(f"  {line}")


def _print_whole(outcome: Outcome, name: str, as_json: bool) -> None:
    from dt_alma.proving.proof import proof_text, verification_text

    if as_json:
        left_out = _OF_ALL_ANSWERS if outcome.answers is None else ()
        print_json({key: value for key, value in dataclasses.asdict(outcome).items() if key not in left_out})
        return
    click.echo(f"% SZS status {outcome.szs} for {name}")
    for line in (_summary(outcome), *_answer_lines(outcome)):
        click.echo(f"% {line}")
    if outcome.proof and outcome.answers is None:
        click.echo(f"% SZS output start CNFRefutation for {name}")
        click.echo(proof_text(outcome.proof))
        click.echo(f"% SZS output end CNFRefutation for {name}")
    if outcome.proof:
        click.echo(f"% {verification_text(outcome.proof)}")


def _summary(outcome: Outcome) -> str:
    return f"{outcome.status}: {outcome.inferences:,} inferences in {outcome.seconds:.2f} s"


def _answer_lines(outcome: Outcome) -> list[str]:
    answers = outcome.answers or [outcome.answer or {}]
    lines = [", ".join(f"{name} = {value}" for name, value in each.items()) for each in answers if each]
    if outcome.answers is not None:
        ending = "and there are no others" if outcome.complete else "but there may be others"
        lines.append(f"{len(outcome.answers):,} found, {ending}")
    return lines
