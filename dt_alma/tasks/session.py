"""An episode that a user steers and questions: what `dt-alma reason` runs."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from dt_alma.logic.clauses import Clause
from dt_alma.reasoner.derivations import Derivation
from dt_alma.reasoner.language import read_sentence
from dt_alma.reasoner.listing import listing
from dt_alma.support.errors import DtAlmaError
from dt_alma.support.memory import no_cycle_collection
from dt_alma.support.progress import Patience, Progress, notice
from dt_alma.tasks.episode import Choice, Move
from dt_alma.tasks.reasoner_episode import ReasonerEpisode


class Session:
    """Steps are classical, unless `choose` picks each one's inference.

    If it `is_by_model`, the listing tells what each step earned. A model reads the episode's moves, and
    `delete` and `update` act between moves, so they are refused.
    """

    def __init__(
        self,
        episode: ReasonerEpisode,
        choose: Callable[[ReasonerEpisode], Choice] | None = None,
        *,
        is_by_model: bool = False,
    ) -> None:
        self.episode, self.reasoner = episode, episode.reasoner
        self.choose, self.is_by_model = choose, is_by_model

    def advance(self, steps: int = 1) -> list[Move]:
        """Take steps, stopping early on reaching a goal. The task's horizon grows to hold them.

        If they take more than a moment, their progress goes to standard error.
        """
        self.reasoner.watcher = partial(self._report, Patience())
        try:
            with Progress("Reasoning", steps, "steps", stride=1) as bar:
                return self._advance(steps, bar)
        finally:
            self.reasoner.watcher = None

    def _report(self, patience: Patience, count: int, total: int | None) -> None:
        if patience.has_run_out():
            done = (
                f"{count:,} inferences found" if total is None else f"{count:,} of {total:,} inferences made"
            )
            notice(f"Step {self.reasoner.time + 1}: {done}")

    def _advance(self, steps: int, bar: Progress) -> list[Move]:
        episode = self.episode
        episode.horizon = max(episode.horizon, len(episode.moves) + steps)
        episode.done = episode.finished or not episode.steps_left
        moves = []
        for _ in range(steps):
            had_finished = episode.finished
            choice = self.choose(episode) if self.choose else None
            with no_cycle_collection():
                moves.append(episode.step(choice) if self.choose else episode.step_classically())
            bar.update()
            if episode.finished and not had_finished:
                break
        return moves

    def delete(self, clauses: list[Clause]) -> None:
        self._require_editable()
        self.episode.earn(self.reasoner.delete(clauses))

    def update(self, old: Clause, new: Clause) -> None:
        self._require_editable()
        self.episode.earn(self.reasoner.update(old, new))

    @property
    def idle(self) -> bool:
        return self.reasoner.idle and not self.episode.expects_observations

    def state(self) -> dict[str, Any]:
        """The time, the return so far, and the clauses as printed, in order of entry."""
        beliefs = self.reasoner.beliefs
        distrusted = dict.fromkeys(beliefs.clauses[index] for index in sorted(beliefs.distrusted))
        return {
            "time": self.reasoner.time,
            "return": self.episode.total,
            "believed": [str(beliefs.clauses[index]) for index in sorted(beliefs.believed.values())],
            "distrusted": list(map(str, distrusted)),
            "idle": self.idle,
        }

    def listing(self) -> str:
        """The numbered clauses, the goals of backward searches, and the summary."""
        return "\n".join(self.lines())

    def lines(self) -> Iterator[str]:
        """Those of `listing`, for a knowledge base too large to hold twice."""
        yield from listing(self.reasoner.beliefs)
        yield from (f"goal: {goal}" for goal in self.reasoner.goals)
        if self.is_by_model and self.episode.moves:
            yield "rewards by step: " + ", ".join(str(move.reward) for move in self.episode.moves)
        yield self.summary()

    def summary(self) -> str:
        beliefs = self.reasoner.beliefs
        status = "goal reached" if self.episode.finished else "idle" if self.idle else "not idle yet"
        return (
            f"time {self.reasoner.time}, return {self.episode.total}: "
            f"{len(beliefs.believed):,} believed, {len(beliefs.distrusted):,} distrusted, {status}"
        )

    def why(self, belief: int | str | Clause) -> Derivation:
        """The derivation of a clause, named by its number in the listing or as a `.pl` sentence."""
        beliefs = self.reasoner.beliefs
        if isinstance(belief, int):
            if not (0 <= belief < len(beliefs.clauses) and beliefs.on_record(belief)):
                raise DtAlmaError(f"there is no clause number {belief} at time {self.reasoner.time}")
            return Derivation(beliefs, belief)
        clause, *others = [belief] if isinstance(belief, Clause) else read_sentence(belief)
        if others:
            raise DtAlmaError(f"that is several clauses; ask about one, such as `{clause}`")
        if not (indexes := list(filter(beliefs.on_record, beliefs.indexes_of(clause)))):
            raise DtAlmaError(f"`{clause}` is neither believed nor distrusted at time {self.reasoner.time}")
        return Derivation(beliefs, indexes[0])

    def _require_editable(self) -> None:
        if self.is_by_model:
            raise DtAlmaError(
                "the model sees only what steps change, so `del` and `update` would mislead it; "
                "use `add distrust(quote(...)).` or `add update(quote(...), quote(...)).`"
            )
