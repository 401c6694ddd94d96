"""Working backwards from a goal, to tell which forward inferences it needs."""

from collections import deque
from collections.abc import Iterable, Iterator
from math import inf

from dt_alma.logic.clauses import Clause
from dt_alma.logic.implications import implications
from dt_alma.logic.indexing import AtomIndex
from dt_alma.logic.resolution import most_specific, resolve
from dt_alma.logic.terms import Term
from dt_alma.logic.unification import unify
from dt_alma.reasoner.procedures import is_procedure

# With function symbols the subgoals may never end, so they are worked out a few at a time.
_GOALS_AT_A_TIME = 1_000
_LARGEST_GOAL = 200

_Place = tuple[Clause, int]
"""A clause, and where a literal stands on its side of it."""


class Subgoals:
    """The literals that a derivation of the goal may need. Each is pursued once, so recursion ends.

    A conjunction waits on its most specific literal, and goes on when a fact meets that.

    >>> from dt_alma.reasoner.language import read_knowledge
    >>> denial, *knowledge = read_knowledge("not(g(a)). e(a, b). if(and(e(X, Y), g(Y)), g(X)).")
    >>> [atom for _, atom in Subgoals([denial], knowledge).advance()]
    [g(a), e(a, X), g(b), e(b, X)]
    """

    def __init__(self, denials: Iterable[Clause], knowledge: Iterable[Clause]) -> None:
        # Each index is by the sign of what is believed or wanted, never by that of its denial.
        self._facts: AtomIndex[_Place] = AtomIndex()
        self._rules: AtomIndex[_Place] = AtomIndex()
        self._waiting: AtomIndex[_Place] = AtomIndex()
        self._subgoals: AtomIndex[_Place] = AtomIndex()
        self._goals = deque(denials)
        self._seen, self._pursued = set(self._goals), set[Clause]()
        self._resolvents = 0
        self._sources: dict[Clause, Clause] = {}
        """The forward or backward rule that each implication was read from."""
        self._used: dict[Clause, None] = {}
        self.believe(knowledge)

    def believe(self, clauses: Iterable[Clause]) -> None:
        for source, clause in (
            (rule, each) for rule in clauses if not rule.is_goal for each in implications(rule)
        ):
            if clause is not source:
                self._sources[clause] = source
            index, goals = (self._facts, self._waiting) if clause.is_fact else (self._rules, self._subgoals)
            for positive, atom, place in clause.literals:
                index.add(positive, atom, (clause, place))
                for goal in goals.candidates(positive, atom):
                    self._resolve(positive, (clause, place), goal)

    def want(self, positive: bool, atom: Term) -> bool:
        """Whether a subgoal unifies with a literal, which must be renamed apart."""
        denials = self._subgoals.candidates(positive, atom)
        return any(unify(denial.literals[0][1], atom) is not None for denial, _ in denials)

    def advance(self, most_resolvents: float = inf) -> Iterator[tuple[bool, Term]]:
        """The new subgoals. Facts that would pass `most_resolvents` are left out for good."""
        for _ in range(_GOALS_AT_A_TIME):
            if not self._goals or self._resolvents >= most_resolvents:
                return
            goal = self._goals.popleft()
            literals = [literal for literal in goal.literals if not is_procedure(literal[1])]
            if not literals:
                continue
            denied, atom, place = literals[most_specific([atom for _, atom, _ in literals])]
            positive = not denied
            self._waiting.add(positive, atom, (goal, place))
            for fact in self._facts.candidates(positive, atom):
                if self._resolvents >= most_resolvents:
                    break
                self._resolve(positive, fact, (goal, place))
            denial = Clause.of([atom], []) if positive else Clause.of([], [atom])
            if denial not in self._pursued:
                self._pursued.add(denial)
                self._subgoals.add(positive, atom, (denial, 0))
                for rule in self._rules.candidates(positive, atom):
                    self._resolve(positive, rule, (denial, 0))
                yield positive, denial.literals[0][1]

    def take_resolvents(self) -> int:
        """How many were made since the last call."""
        made, self._resolvents = self._resolvents, 0
        return made

    def take_used(self) -> list[Clause]:
        """The beliefs that have met a subgoal since the last call."""
        used, self._used = list(self._used), {}
        return used

    def _resolve(self, positive: bool, believed: _Place, goal: _Place) -> None:
        resolvent = resolve(*believed, *goal) if positive else resolve(*goal, *believed)
        if resolvent:
            self._resolvents += 1
            self._used[self._sources.get(believed[0], believed[0])] = None
        if resolvent and resolvent.size <= _LARGEST_GOAL and resolvent not in self._seen:
            self._seen.add(resolvent)
            self._goals.append(resolvent)
