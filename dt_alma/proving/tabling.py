"""Tabled resolution on Horn clauses (Earley deduction), as an episode. A step makes one inference.

Each clause selects one literal of its body, its *subgoal*, and waits for facts that meet it. The first
time a subgoal is selected, the rules for it are instantiated, and those clauses do the same. So a subgoal
is worked on once however often it is called, and left recursion and cycles end.
"""

from __future__ import annotations

from collections.abc import Sequence
from math import inf
from typing import Self

from dt_alma.logic.clauses import Clause
from dt_alma.logic.indexing import AtomIndex
from dt_alma.logic.resolution import resolves
from dt_alma.logic.subsumption import is_tautology
from dt_alma.logic.terms import Term
from dt_alma.proving.clause_set import ClauseSet
from dt_alma.proving.conditions import literal_places
from dt_alma.proving.derivation import Derived
from dt_alma.proving.inference import Partners, TabledInference
from dt_alma.proving.query import is_answer
from dt_alma.proving.refutation import MAX_GROWTH, Refutation
from dt_alma.reasoner.beliefs import Change
from dt_alma.tasks.budget import Budget
from dt_alma.tasks.episode import Choice, Move, Option

OFFERED_AT_ONCE = 16
"""Of the partners of one subgoal. Taking the last of them brings the next."""
MAX_CONDITIONS = 16
"""A fact that still hangs on more comparisons than this is dropped, since recursion can pile them up."""
_STEPS_TO_A_CONSTRAINT = 100
_COST_OF_GROWTH = 8


class TabledSearch(Refutation):
    """Its tables start empty. The knowledge base is only read, so starting costs nothing however large it is.

    >>> from dt_alma.proving.loading import problem_from_text
    >>> search = TabledSearch(problem_from_text("e(a, b). p(X, Y) :- e(X, Y) ; p(X, Z), e(Z, Y).", "p(a, b)"))
    >>> [search.step(search.options[0]).change.added for _ in range(3)], search.ending
    ([[<~e(a, b)>], [<~e(X, b) \\/ ~p(a, X)>], [<[]>]], 'refuted')
    """

    calculus = "tabled"

    def __init__(self, problem: ClauseSet, budget: Budget | None = None, deadline: float = inf) -> None:
        assert problem.shared and problem.program
        super().__init__(problem, problem.shared.clauses, budget, deadline)
        self._program, self._given = problem.program, problem.shared.sources
        self._largest_input = max(problem.shared.largest, *[clause.size for clause in self.denials])
        self._taken_up: set[Clause] = set()
        self._called: set[Clause] = set()
        """The denial of each subgoal that has a table."""
        self.calls: list[tuple[Clause, Clause, int]] = []
        """That denial, a clause that waits for the table's answers, and the subgoal's place in it."""
        self._denied: set[Term] = set()
        """Ground atoms that a clause denies outright. To derive one would end the search."""
        self._waiting: AtomIndex[tuple[Clause, int]] = AtomIndex()
        self._found: AtomIndex[Clause] = AtomIndex()
        """Every table's answers, together."""
        self._known: set[Term] = set()
        self._options_for: dict[Term, list[TabledInference]] = {}
        """What has been offered towards each ground atom, and is of no use once that is known."""
        self._assumed = {denial for denial in self.denials if not denial.body}
        """The denial of a negative goal, which is a fact, and what has been derived from it."""
        self._paid_for: set[Option] = set()
        self._new: list[Clause] = []
        self._constraints_tried = 0
        self._has_grown = False
        for denial in self.denials if self._may_go_on() else ():
            self._keep(Derived(denial, "input"))
        self._try_constraints()

    def copy(self, seed: int | None = None) -> Self:
        twin = super().copy(seed)
        twin._taken_up, twin._called, twin._denied = set(self._taken_up), set(self._called), set(self._denied)
        twin._known, twin._assumed, twin._paid_for = set(self._known), set(self._assumed), set(self._paid_for)
        twin._waiting, twin._found, twin._new = self._waiting.copy(), self._found.copy(), self._new[:]
        twin.calls = self.calls[:]
        twin._options_for = {atom: options[:] for atom, options in self._options_for.items()}
        return twin

    @property
    def state(self) -> tuple[Clause, ...]:
        return (*self.initial, *(clause for move in self.moves for clause in move.change.added))

    @property
    def work(self) -> int:
        return self._effort

    def knows(self, atom: Term) -> bool:
        """Whether it has derived this ground atom."""
        return atom in self._known

    def look_at(self, options: Sequence[Option]) -> None:
        for option in options:
            if option not in self._paid_for and self._pay():
                self._paid_for.add(option)

    def step(self, choice: Choice) -> Move:
        valid = isinstance(choice, TabledInference) and choice in self._agenda.pending
        if not isinstance(choice, TabledInference) or not valid:
            self._pay()
        elif self._may_go_on() and (choice in self._paid_for or self._pay()):
            self._agenda.remove([choice])
            if choice.later:
                self._offer(choice.later, choice.caller, choice.place, choice.instantiates)
            self._infer(choice)
        earned_before = self.total
        self._try_constraints()
        change, self._new = Change(self._new, []), []
        self.moves.append(move := Move(choice, valid, self.total - earned_before, change))
        return move

    def _try_constraints(self) -> None:
        """Contradictory axioms prove anything, so a goal is false only if no constraint can be broken.

        They wait until the goal's own search is over, or take turns with it if it may never be.
        """
        constraints = self._program.constraints
        is_due = not self._program.is_finite and (len(self.moves) + 1) % _STEPS_TO_A_CONSTRAINT == 0
        while self._constraints_tried < len(constraints) and (is_due or not self._agenda.pending):
            if not self._may_go_on():
                break
            self._keep(Derived(constraints[self._constraints_tried], "input"))
            self._constraints_tried, is_due = self._constraints_tried + 1, False
        self._end_if_exhausted()

    def _infer(self, inference: TabledInference) -> None:
        if not inference.conclusions:
            self._complete = False
            return
        (clause,) = inference.conclusions
        effort = 20 + clause.size + 6 * len(clause.body)
        # A search whose subgoals grow may well be lost, so a portfolio should give it a smaller share.
        self._effort += _COST_OF_GROWTH * effort if self._has_grown else effort
        most_symbols = MAX_GROWTH + 2 * self._largest_input
        if clause.size > most_symbols and any(atom.size > most_symbols for atom in clause.body + clause.head):
            self._complete = False
        elif inference.instantiates:
            self._keep(Derived(clause, "instantiation", (inference.partner,)))
        else:
            self._keep(Derived(clause, "resolution", inference.premises, inference.places))

    def _keep(self, derived: Derived) -> None:
        clause = derived.clause
        if clause in self._taken_up or self._is_useless(clause):
            return
        self._taken_up.add(clause)
        if not self._assumed.isdisjoint(derived.premises):
            self._assumed.add(clause)
        for premise in derived.premises:
            if premise not in self.derived:
                self.derived[premise] = Derived(premise, "input")
        if clause not in self.derived:
            is_new = bool(derived.premises) and clause not in self._given
            self.derived[clause] = derived if is_new else Derived(clause, "input")
            if is_new:
                self._new.append(clause)
        if self._has_conditions and self._is_settled(clause):
            return
        if places := literal_places(clause):
            self._call(clause, self._select(clause, places))
        elif clause.head:
            self._answer(clause)
        else:
            self.ending = "refuted"

    def _is_useless(self, clause: Clause) -> bool:
        if clause.head and (clause.head[0] in self._known or (not clause.body and clause in self._given)):
            return True
        return is_tautology(clause) or not self._denied.isdisjoint(clause.body)

    def _select(self, clause: Clause, places: list[int]) -> int:
        """The literal with the fewest answers to go through."""

        def answers(place: int) -> float:
            atom = clause.body[place]
            return 1 if atom in self._known else self._program.expected_answers(atom)

        return places[0] if len(places) == 1 else min(places, key=answers)

    def _call(self, caller: Clause, place: int) -> None:
        atom = caller.body[place]
        facts = [*self._found.candidates(True, atom), *self._program.facts_for(atom)]
        same = [] if atom.variables else [fact for fact in facts if fact.head[0] is atom and not fact.body]
        if same:
            self._offer(Partners(same[:1]), caller, place)
            return
        self._offer(Partners(facts), caller, place)
        rules = self._program.rules_for(atom)
        if not rules:
            return
        subgoal = Clause.of([atom], [])
        self._has_grown = self._has_grown or atom.size > self._largest_input
        if subgoal in self._called:
            self._wait(subgoal, caller, place)
        elif _is_last_call(caller):
            self._offer(Partners(list(rules)), caller, place)
            if not (caller.head or (self._has_conditions and atom.variables)):
                # Any answer would end the search, so other callers may as well wait for one.
                self._called.add(subgoal)
                self._denied.update([] if atom.variables else [atom])
        else:
            self._called.add(subgoal)
            self._wait(subgoal, caller, place)
            self._offer(Partners(list(rules)), subgoal, 0, instantiates=True)

    def _wait(self, subgoal: Clause, caller: Clause, place: int) -> None:
        self._waiting.add(False, caller.body[place], (caller, place))
        self.calls.append((subgoal, caller, place))

    def _answer(self, fact: Clause) -> None:
        """The body, if there is one, holds conditions, which each caller takes over."""
        (atom,) = fact.head
        if len(fact.body) > MAX_CONDITIONS:
            self._complete = False
            return
        if not (atom.variables or fact.body):
            self._known.add(atom)
            self._agenda.remove(self._options_for.pop(atom, ()))
        if is_answer(atom):
            self.answers.append(fact)
            return
        self._has_grown = self._has_grown or (bool(atom.variables) and atom.size > self._largest_input)
        self._found.add(True, atom, fact)
        for caller, place in self._waiting.candidates(False, atom):
            self._offer(Partners([fact]), caller, place)
        if fact in self._assumed and self._program.has_constraints:
            # Only a constraint can contradict it. Going forwards finds that one without trying them all.
            for user, place in self._program.uses_of(atom):
                if self._program.is_finite or not user.head:
                    self._offer(Partners([fact]), user, place)

    def _offer(self, partners: Partners, caller: Clause, place: int, instantiates: bool = False) -> None:
        aim = caller.body[0] if instantiates else caller.head[0] if caller.head else None
        if aim in self._known:
            return
        options: list[TabledInference] = []
        for position in range(partners.start, len(partners.clauses)):
            if len(options) == OFFERED_AT_ONCE:
                options[-1].later = Partners(partners.clauses, position)
                break
            if resolves(partner := partners.clauses[position], 0, caller, place):
                options.append(TabledInference(partner, caller, place, instantiates))
        self._agenda.extend(options)
        if aim and not aim.variables:
            self._options_for.setdefault(aim, []).extend(options)


def _is_last_call(caller: Clause) -> bool:
    """Whether all that is left of the query is one literal, and nothing has been bound of its answer.

    Such a clause resolves with rules directly. That spares the way back, and keeps right recursion linear,
    where a table for each node of a chain would hold all the nodes after it.
    """
    if len(caller.body) > 1:
        return False
    return all(is_answer(atom) and not any(arg.name for arg in atom.args) for atom in caller.head)
