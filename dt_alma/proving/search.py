"""The given-clause loop, as an episode.

Clauses wait on an agenda. A step takes the *given* clause from it, and drops that if an active clause
subsumes it. Otherwise it becomes active, and all its inferences with the active clauses join the agenda.
"""

from collections.abc import Callable, Iterator
from functools import partial
from math import inf
from typing import Self

from dt_alma.logic.clauses import Clause
from dt_alma.logic.factoring import factor
from dt_alma.logic.indexing import AtomIndex
from dt_alma.logic.resolution import resolve
from dt_alma.logic.subsumption import SubsumptionIndex, is_tautology
from dt_alma.logic.terms import Term
from dt_alma.proving.calculus import CALCULI, eligible_literals
from dt_alma.proving.clause_set import ClauseSet
from dt_alma.proving.derivation import Derived, Rule
from dt_alma.proving.query import is_answer
from dt_alma.proving.refutation import MAX_GROWTH, Refutation
from dt_alma.reasoner.beliefs import Change
from dt_alma.support.errors import LimitError
from dt_alma.tasks.budget import Budget
from dt_alma.tasks.episode import Choice, Move


class ProofSearch(Refutation):
    """It costs every resolvent and factor that it makes.

    >>> from dt_alma.proving.loading import problem_from_text
    >>> search = ProofSearch(problem_from_text("rain. if(rain, wet).", "wet"))
    >>> [search.step(search.options[0]).change.added for _ in range(2)], search.ending, search.cost
    ([[], [<wet>, <[]>]], 'refuted', 2)
    """

    def __init__(
        self,
        problem: ClauseSet,
        calculus: str = "forward",
        budget: Budget | None = None,
        deadline: float = inf,
    ) -> None:
        super().__init__(problem, problem.clauses, budget, deadline)
        self.given: list[Clause] = []
        """The clauses that became active, in that order."""
        self.calculus, self._calculus = calculus, CALCULI[calculus]
        self._complete = self._calculus.complete
        self._max_size = MAX_GROWTH + max((clause.size for clause in self.initial), default=0)
        self._active = SubsumptionIndex()
        self._partners: AtomIndex[tuple[Clause, int]] = AtomIndex()
        self._units: AtomIndex[Clause] = AtomIndex()
        self._new: list[Derived] = []
        for clause in self.initial:
            if self._may_go_on():
                self._keep(Derived(clause, "input"))
        self._offer_new()

    def copy(self, seed: int | None = None) -> Self:
        twin = super().copy(seed)
        twin.given, twin._new, twin._active = self.given[:], [], self._active.copy()
        twin._partners, twin._units = self._partners.copy(), self._units.copy()
        return twin

    @property
    def state(self) -> tuple[Clause, ...]:
        return tuple(self.derived)

    @property
    def work(self) -> int:
        return self._effort + 2 * self._active.comparisons

    def step(self, choice: Choice) -> Move:
        valid = isinstance(choice, Derived) and choice in self._agenda.pending
        if not isinstance(choice, Derived) or not valid:
            self._pay()
        elif self._may_go_on():
            self._agenda.remove([choice])
            self._effort += 10 + choice.clause.size
            if not (self._active.covers(choice.clause) or self._shorten(choice.clause)):
                self._activate(choice.clause)
        earned_before = self.total
        change = Change(self._offer_new(), [])
        self.moves.append(move := Move(choice, valid, self.total - earned_before, change))
        return move

    def _offer_new(self) -> list[Clause]:
        new, self._new = self._new, []
        self._agenda.extend(new)
        self._end_if_exhausted()
        return [each.clause for each in new]

    def _shorten(self, given: Clause) -> bool:
        """Cut a literal that an active fact denies. What is left subsumes `given`, and so replaces it."""
        for positive, atom, place in given.literals:
            if unit := self._active.unit_covering(not positive, atom):
                self._resolve(positive, given, place, unit, 0)
                return True
        return False

    def _activate(self, given: Clause) -> None:
        for clause in self._active.covered_by(given):
            self._active.remove(clause)
            for positive, place, atom in self._literals(clause):
                self._partners.discard(positive, atom, (clause, place))
        self._active.add(given)
        self.given.append(given)
        for positive, place, atom in self._literals(given):
            self._partners.add(positive, atom, (given, place))
            for partner, partner_place in self._partners.candidates(not positive, atom):
                self._resolve(positive, given, place, partner, partner_place)
            # Factors of negative literals are not needed for completeness.
            for other in given.head if positive else ():
                if other is not atom and other.name == atom.name:
                    self._infer(partial(factor, given, atom, other), "factoring", (given,))

    def _literals(self, clause: Clause) -> Iterator[tuple[bool, int, Term]]:
        body, head = eligible_literals(self._calculus, clause)
        yield from ((False, place, clause.body[place]) for place in body)
        yield from ((True, place, clause.head[place]) for place in head)

    def _resolve(self, positive: bool, first: Clause, place: int, second: Clause, second_place: int) -> None:
        if not positive:
            first, place, second, second_place = second, second_place, first, place
        resolvent = partial(resolve, first, place, second, second_place)
        self._infer(resolvent, "resolution", (first, second), (place, second_place))

    def _infer(
        self,
        conclude: Callable[[], Clause | None],
        rule: Rule,
        premises: tuple[Clause, ...],
        places: tuple[int, ...] = (),
    ) -> None:
        """Once the search has ended, the rest of the step's inferences are passed over."""
        if not self._may_go_on():
            return
        self._effort += 2
        try:
            clause = conclude()
        except LimitError:
            self._pay()
            self._complete = False
            return
        if clause is None or not self._pay():
            return
        if clause.size > self._max_size:
            self._complete = False
            return
        self._effort += clause.size + 6 * (len(clause.body) + len(clause.head))
        self._keep(Derived(clause, rule, premises, places))

    def _keep(self, derived: Derived) -> None:
        clause = derived.clause
        if clause in self.derived or is_tautology(clause):
            return
        self.derived[clause] = derived
        if self._has_conditions and self._is_settled(clause):
            return
        self._new.append(derived)
        if clause.is_empty:
            self.ending = "refuted"
        elif not clause.body and is_answer(clause.head[0]) and all(map(is_answer, clause.head)):
            self.answers.append(clause)
        elif clause.is_fact:
            # Two facts that clash end the search at once, even if neither has had its turn.
            positive, (atom,) = bool(clause.head), clause.head or clause.body
            self._units.add(positive, atom, clause)
            for other in self._units.candidates(not positive, atom):
                self._resolve(positive, clause, 0, other, 0)
