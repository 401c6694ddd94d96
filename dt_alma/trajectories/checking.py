"""Replaying trajectory text against the engine, which is the only judge of it."""

from collections.abc import Iterator, Mapping
from typing import Annotated, Any

import msgspec

from dt_alma.logic.clauses import Clause
from dt_alma.support.returns import Return, as_return
from dt_alma.tasks.episode import Choice, Episode
from dt_alma.tasks.reasoner_episode import ReasonerEpisode, episode_of
from dt_alma.tasks.task import Task
from dt_alma.trajectories.abridging import abridged_fault, abridged_states, is_abridged
from dt_alma.trajectories.actions import choice_named, clause_or_none, posed_by
from dt_alma.trajectories.formats import PaperFormat, format_of, read_steps
from dt_alma.trajectories.record import Step, TrajectoryError, changed, states_of

_Natural = Annotated[int, msgspec.Meta(ge=0, le=2**63 - 1)]


def check_text(
    text: str, task: Task, problem: int = 0, *, excerpt: bool = False, authors_form: bool = False
) -> ReasonerEpisode:
    """Returns the replayed episode.

    With `authors_form`, paper text may end in a triple with return 0 whose action is never applied.
    """
    text_format = format_of(text)
    steps, offsets = zip(*text_format.read(text), strict=True)
    episode = episode_of(posed_by(steps[0], task.problem(problem)), len(steps))
    is_unapplied = (
        authors_form and text_format is PaperFormat and len(steps) > 1 and not steps[-1].return_to_go
    )
    for time, fault in enumerate(_faults(list(steps), episode, may_end_open=excerpt or is_unapplied)):
        if fault:
            raise TrajectoryError(f"step {time}: {fault}", offsets[time])
    horizon = text_format.horizon_of(text) or len(steps)
    if horizon < len(steps) or (horizon > len(steps) and not (excerpt or episode.finished)):
        raise TrajectoryError(f"it starts with {horizon} steps left, but takes {len(steps)}", offsets[0])
    return episode


def check_row(row: Mapping[str, Any], task: Task) -> ReasonerEpisode:
    """Replay a dataset's row. Only its `text` is needed, but the other columns that it has must agree."""
    if not isinstance(row["text"], str):
        raise TrajectoryError(f"the column `text` holds {row['text']!r:.80}, not a trajectory")
    if task.family and row.get("problem") is None:
        raise TrajectoryError("a row of a family needs the column `problem`, with the seed it was drawn from")
    seed = _column(row, "problem", _Natural) or 0
    episode = check_text(_without_unapplied(row, task, seed), task, seed)
    rewards = _column(row, "rewards", list[Return])
    total = _column(row, "return", Return)
    agrees = {
        "return": total is None or as_return(total) == episode.total,
        "rewards": rewards is None
        or list(map(as_return, rewards)) == [move.reward for move in episode.moves],
        "actions": row.get("actions") in (None, [move.action for move in episode.moves]),
        "opening": (_column(row, "opening", _Natural) or 0) < len(episode.moves),
    }
    if wrong := [column for column, is_right in agrees.items() if not is_right]:
        raise TrajectoryError(f"the column `{wrong[0]}` disagrees with the text")
    return episode


def _without_unapplied(row: Mapping[str, Any], task: Task, seed: int) -> str:
    """The authors' text has one triple more than the task has steps, whose action was never applied."""
    text: str = row["text"]
    if row.get("actions"):
        return text
    horizon = task.problem(seed).horizon(task.steps)
    if text.count("<") == horizon + 1 and format_of(text) is PaperFormat:
        *steps, last = read_steps(text)
        if not last.return_to_go:
            return PaperFormat.write(steps, horizon)
    return text


def _column(row: Mapping[str, Any], column: str, kind: Any) -> Any:
    try:
        return None if row.get(column) is None else msgspec.convert(row[column], kind, strict=False)
    except msgspec.ValidationError as fault:
        raise TrajectoryError(f"the column `{column}` cannot hold {row[column]!r:.80}: {fault}") from None


def state_fault(claimed: list[str], true: list[Clause]) -> str | None:
    """How a written state differs from the engine's. Order and variable names do not count."""
    if claimed == [clause.text for clause in true]:
        return None
    believed = set(true)
    clauses = list(map(clause_or_none, claimed))
    for text, clause in zip(claimed, clauses, strict=True):
        if clause not in believed:
            cause = "the engine does not believe" if clause else "is no clause"
            return f"the state holds `{text[:200]}`, which {cause}"
    if missing := believed.difference(clauses):
        return f"the state lacks `{next(clause for clause in true if clause in missing).text[:200]}`"
    return "the state repeats a clause" if len(claimed) > len(true) else None


def true_states(episode: Episode) -> Iterator[list[Clause]]:
    """The state before each move. It keeps up with an episode that is still being played."""
    state = list(episode.initial)
    yield state
    for move in episode.moves:
        state = changed(state, move.change.added, move.change.removed)
        yield state


def _faults(steps: list[Step], episode: Episode, may_end_open: bool) -> Iterator[str | None]:
    """For each step in turn, what is wrong with it."""
    if is_abridged(steps[0]):
        state_faults, named = map(abridged_fault, states_of(steps), abridged_states(episode)), {}
    else:
        state_faults = map(state_fault, states_of(steps), true_states(episode))
        named = {clause.text: clause for clause in episode.initial}
    for time, (step, fault) in enumerate(zip(steps, state_faults, strict=False)):
        left = steps[0].return_to_go - episode.total
        if step.time != time:
            yield f"the clock says {step.time}"
        elif fault:
            yield fault
        elif step.return_to_go != left:
            yield f"the return-to-go is {step.return_to_go}, but the step before leaves {left}"
        elif episode.finished and step is not steps[-1]:
            yield "the goal has been reached, which ends the episode"
        elif not (move := episode.step(_choice(step.action, named, episode))).valid:
            yield f"`{step.action[:200]}` is not a legal action here"
        elif step is steps[-1] and left != move.reward and not may_end_open:
            yield (
                f"the return-to-go is {left}, but this last action earns {move.reward} "
                "(if the text stops before its episode did, pass --excerpts)"
            )
        else:
            named.update([(clause.text, clause) for clause in move.change.added])
            yield None


def _choice(action: str, named: Mapping[str, Clause], episode: Episode) -> Choice:
    """`choice_named`. Looking the premises up by their text spares spelling out every legal action."""
    premises = tuple(map(named.get, action.split("; ")))
    for inference in episode.legal:
        if inference.premises == premises and inference.text == action:
            return inference
    return choice_named(action, episode)
