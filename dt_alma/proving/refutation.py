"""What every search for a proof has: an agenda, the clauses met, a budget and a deadline."""

import time
from abc import abstractmethod
from typing import Literal, Self

from dt_alma.logic.clauses import Clause
from dt_alma.proving.clause_set import ClauseSet
from dt_alma.proving.conditions import has_false_condition, literal_places, without_true_conditions
from dt_alma.proving.derivation import Derived
from dt_alma.proving.query import is_answer
from dt_alma.reasoner.agenda import Agenda
from dt_alma.support.returns import Return
from dt_alma.tasks.budget import Budget
from dt_alma.tasks.episode import Episode, Option

MAX_GROWTH = 5_000
"""What is this many symbols larger than the inputs is dropped, which makes the search incomplete."""
_NO_HORIZON = 10**9

Ending = Literal["refuted", "saturated", "inferences", "time", "incomplete"]


class Refutation(Episode):
    """It earns 1 for the empty clause, and costs every inference that it makes, kept or not."""

    engine = "prover"
    problem: ClauseSet
    calculus: str

    def __init__(
        self, problem: ClauseSet, initial: tuple[Clause, ...], budget: Budget | None, deadline: float
    ) -> None:
        super().__init__(problem, initial, _NO_HORIZON)
        self.budget, self.deadline = budget or self.budget, deadline
        self.ending: Ending | None = None
        self.derived: dict[Clause, Derived] = {}
        """Every clause met, tautologies aside, oldest first."""
        self.answers: list[Clause] = []
        """If every answer is wanted, the clauses that hold only answer literals."""
        self._agenda: Agenda[Option] = Agenda()
        self._complete = True
        self._has_conditions = problem.has_conditions
        self._effort = 0

    def copy(self, seed: int | None = None) -> Self:
        twin = super().copy(seed)
        vars(twin).update(vars(self))
        twin.derived, twin.answers, twin._agenda = self.derived.copy(), self.answers[:], self._agenda.copy()
        return twin

    @property
    def agenda(self) -> Agenda[Option]:
        return self._agenda

    @property
    def denials(self) -> tuple[Clause, ...]:
        return self.problem.denials

    @property
    def origins(self) -> dict[Clause, Derived]:
        return self.derived

    @property
    def finished(self) -> bool:
        return self.ending == "refuted"

    @property
    @abstractmethod
    def work(self) -> int:
        """Roughly proportional to the time spent, but the same in every run."""

    def preview(self, option: Option | None) -> Return:
        return self.copy().step(option).reward if self._has_time() else 0

    @abstractmethod
    def _keep(self, derived: Derived) -> None:
        """Take in a clause, unless it is known or useless."""

    def _is_settled(self, clause: Clause) -> bool:
        """Compute the conditions that can be, and say whether the clause has no further use as it is."""
        if has_false_condition(clause):
            return True
        if (shorter := without_true_conditions(clause)) is not clause:
            if self._pay():
                self._keep(Derived(shorter, "evaluation", (clause,)))
            return True
        if clause.body and not literal_places(clause) and all(map(is_answer, clause.head)):
            # Nothing is left to bind its variables, and we do not solve for them.
            self._complete = False
            return True
        return False

    def _end_if_exhausted(self) -> None:
        if not (self.ending or self._agenda.pending):
            self.ending = "saturated" if self._complete else "incomplete"
        self.done, self.total = self.ending is not None, int(self.ending == "refuted")

    def _pay(self) -> bool:
        """Count one inference, if the budget allows it."""
        if self.budget.spent >= self.budget.limit:
            self.ending = self.ending or "inferences"
        elif self._may_go_on():
            self.budget.spent += 1
        return not self.ending

    def _may_go_on(self) -> bool:
        if not self.ending and time.perf_counter() > self.deadline:
            self.ending = "time"
        return not self.ending

    def _has_time(self) -> bool:
        return time.perf_counter() <= self.deadline
