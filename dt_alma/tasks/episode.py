"""Something to play: the interface that the reasoner and the prover both meet."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Hashable, Mapping, Sequence
from random import Random
from typing import Any, ClassVar, Literal, NamedTuple, Protocol, Self, TypeVar

from dt_alma.logic.clauses import Clause
from dt_alma.reasoner.agenda import Agenda
from dt_alma.reasoner.beliefs import Change
from dt_alma.support.returns import Return, as_return
from dt_alma.tasks.budget import Budget
from dt_alma.tasks.held_out import HeldOut
from dt_alma.tasks.rewards import Reward

WAIT = "wait"
MAX_SEED = 2**29

Engine = Literal["reasoner", "prover"]
PROOF_BUDGET = 2_000
"""The inferences that a proof search gets in training and evaluation, unless the user says otherwise."""


class Option(Hashable, Protocol):
    """Something to choose: an inference for the reasoner to make, or a clause for the prover to take up."""

    @property
    def premises(self) -> tuple[Clause, ...]: ...
    @property
    def places(self) -> tuple[int, ...]: ...
    @property
    def conclusions(self) -> tuple[Clause, ...]: ...
    @property
    def text(self) -> str: ...


class Posed(Protocol):
    """What the problems of both engines have in common."""

    @property
    def reward(self) -> Reward: ...
    @property
    def held_out(self) -> HeldOut: ...
    @property
    def seed(self) -> int | None: ...


Choice = Option | list[Option] | str | None
"""An option; several, for a queue wider than 1; None, to wait; or text that names no legal action."""


class Move(NamedTuple):
    choice: Choice
    valid: bool
    reward: Return
    change: Change

    @property
    def conclusions(self) -> tuple[Clause, ...]:
        """Those of its choice, if that is one option."""
        return getattr(self.choice, "conclusions", ())

    @property
    def action(self) -> str:
        choice = self.choice
        if isinstance(choice, list):
            return " + ".join([each.text for each in choice]) or WAIT
        return WAIT if choice is None else choice if isinstance(choice, str) else choice.text


class Episode(ABC):
    """One attempt at a problem. `start_episodes` begins those of a task."""

    __slots__ = (
        *("_initial", "_rng", "budget", "done", "horizon", "moves"),
        *("notes", "problem", "seed", "steps_asked", "target", "total"),
    )

    engine: ClassVar[Engine]

    def __init__(self, problem: Posed, initial: tuple[Clause, ...], horizon: int) -> None:
        self.problem, self.horizon = problem, horizon
        self._initial = initial
        self.moves: list[Move] = []
        self.total: Return = 0
        """The return so far."""
        self.target: Return | None = None
        """The return asked for, if any."""
        self.steps_asked: int | None = None
        """In how many steps from the start a pointer model is asked to reach the goal, if it is."""
        self.done = False
        self.budget = Budget()
        """Copies share it, so a policy pays for what it tries out in them."""
        self.notes: dict[object, Any] = {}
        """What each policy has worked out about this episode. A copy starts with none."""
        self.seed = 0
        self._rng: Random | None = None

    def copy(self, seed: int | None = None) -> Self:
        """An episode in the same state, with the same random draws unless given a new `seed`."""
        twin = object.__new__(type(self))
        twin.problem, twin.horizon, twin._initial = self.problem, self.horizon, self._initial
        twin.total, twin.target, twin.done = self.total, self.target, self.done
        twin.steps_asked = self.steps_asked
        twin.moves, twin.budget, twin.notes = self.moves[:], self.budget, {}
        twin.seed, twin._rng = self.seed if seed is None else seed, None
        if seed is None and self._rng:
            twin.rng.setstate(self._rng.getstate())
        return twin

    @property
    def initial(self) -> tuple[Clause, ...]:
        """The first state. Each move's `change` leads from it to the next."""
        return self._initial

    @property
    def rng(self) -> Random:
        """The episode's own random stream, so that its course does not depend on its batch or its worker."""
        if self._rng is None:
            self._rng = Random(self.seed)
        return self._rng

    @property
    def steps_left(self) -> int:
        return self.horizon - len(self.moves)

    @property
    def step_cost(self) -> Return:
        """What is taken from each step's reward."""
        return 0

    @property
    def steps_to_go(self) -> int:
        """What is left of the steps asked for, or of those that the target implies. 0 if neither says."""
        asked = self.steps_asked or 0
        if not asked and self.target is not None and self.step_cost > 0 and self.denials:
            asked = min(self.horizon, round(max(0, 1 - self.target) / self.step_cost))
        return max(0, asked - len(self.moves))

    def goal_return(self, steps: int) -> Return:
        """The return for reaching a goal in so many steps."""
        return 1 - as_return(steps * self.step_cost)

    @property
    def cost(self) -> int:
        """The engine steps spent on it."""
        return self.budget.spent

    @property
    def legal(self) -> list[Option]:
        """The options that a step may take, oldest first."""
        return list(self.agenda.pending)

    @property
    def may_wait(self) -> bool:
        return not self.agenda.pending

    @property
    def options(self) -> Sequence[Option | None]:
        """Every legal action: `legal`, and None if waiting is allowed. Never empty."""
        return [*self.legal, None] if self.may_wait else self.legal

    def look_at(self, options: Sequence[Option]) -> None:  # noqa: B027
        """Pay for reading and keeping their conclusions, if those are not yet paid for."""

    def is_news(self, option: Option) -> bool:
        """Whether it concludes anything that the state lacks."""
        return True

    @property
    @abstractmethod
    def agenda(self) -> Agenda[Option]:
        """What is on offer, for policies to read."""

    @property
    @abstractmethod
    def state(self) -> tuple[Clause, ...]: ...

    @property
    @abstractmethod
    def denials(self) -> tuple[Clause, ...]:
        """The clauses that deny the goal, if there is one."""

    @property
    @abstractmethod
    def origins(self) -> Mapping[Clause, Option]:
        """The option that first concluded each clause, oldest first."""

    @property
    @abstractmethod
    def finished(self) -> bool:
        """Whether it reached its goal, as against running out of steps or budget."""

    @abstractmethod
    def preview(self, option: Option | None) -> Return:
        """The reward that a legal action would earn now."""

    @abstractmethod
    def step(self, choice: Choice) -> Move:
        """Take one step. An invalid choice infers nothing, but is paid for all the same."""


Played = TypeVar("Played", bound=Episode)
