"""A problem is a set of clauses to refute. A goal takes part as its negation."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from dt_alma.logic.clauses import Clause
from dt_alma.logic.kinds import Kind, clause_parts
from dt_alma.logic.terms import Term, negation, signed
from dt_alma.logic.tptp import GOAL_ROLE, Formula


@dataclass(frozen=True)
class Problem:
    name: str
    formulas: tuple[Formula, ...]
    asks_goal: bool = False
    """Whether it was posed as a goal to derive, not as clauses to refute. Only the SZS status differs."""

    @staticmethod
    def of(name: str, knowledge: Iterable[Clause], goal: Term) -> "Problem":
        """Does `goal` follow from `knowledge`? Its variables mean "for some"."""
        axioms = dict.fromkeys(clause for rule in knowledge for clause in _implications(rule))
        formulas = [Formula(f"kb{number}", "axiom", clause) for number, clause in enumerate(axioms, 1)]
        return Problem(name, (*formulas, Formula("goal", GOAL_ROLE, Clause.fact(negation(goal)))), True)

    @property
    def axioms(self) -> tuple[Clause, ...]:
        return tuple(formula.clause for formula in self.formulas if formula.role != GOAL_ROLE)

    @property
    def goals(self) -> tuple[Clause, ...]:
        """The clauses that deny the goal."""
        return tuple(formula.clause for formula in self.formulas if formula.role == GOAL_ROLE)

    @property
    def question(self) -> tuple[frozenset[Clause], frozenset[Clause]]:
        """Equal for problems that differ only in their names and in the order of their clauses."""
        return frozenset(self.axioms), frozenset(self.goals)

    @property
    def asked(self) -> Clause | None:
        """The goal as a fact, if it is one literal."""
        goals = self.goals
        return Clause.fact(negation(goals[0].literal)) if len(goals) == 1 and goals[0].is_fact else None


def _implications(rule: Clause) -> Iterator[Clause]:
    """Forward and backward rules say what `if` says; their direction only steers ALMA."""
    if rule.kind is not Kind.FORWARD:
        yield Clause.of(rule.body, rule.head)
        return
    pending: list[tuple[tuple[Term, ...], Term]] = [((), rule.term)]
    while pending:
        premises, conclusion = pending.pop()
        if conclusion.name == Kind.FORWARD:
            _, more, conclusions = clause_parts(conclusion)
            pending += [(premises + more, each) for each in reversed(conclusions)]
        else:
            atoms = [signed(literal) for literal in (*map(negation, premises), conclusion)]
            yield Clause.of(
                [atom for positive, atom in atoms if not positive],
                [atom for positive, atom in atoms if positive],
            )
