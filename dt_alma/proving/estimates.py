"""How long a tabled proof is likely to be, from tables that are made once for a knowledge base.

They relax the problem as a planner's heuristic does: each premise of a rule is taken on its own, and no
binding is passed down. So they are hints, and exact only for rules without variables. Every table is
filled on demand, and from a bounded part of the knowledge base.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from heapq import heappop, heappush
from itertools import count, islice
from math import inf

from dt_alma.logic.clauses import Clause
from dt_alma.logic.terms import Term, compound, variable
from dt_alma.logic.unification import unify
from dt_alma.proving.conditions import is_condition
from dt_alma.proving.program import Program

_Column = tuple[str, int]
"""A predicate, and the place of an argument."""

_MOST_RULES, _MOST_RULES_OF_A_PATTERN, _MOST_SOURCES, _MOST_COMPARED = 2_000, 500, 200, 16
_UNEXPLORED_STEPS = 10


class Estimates:
    """A *pattern* is an atom with only the constants that rules speak of, which act as its modes.

    >>> from dt_alma.proving.loading import problem_from_text
    >>> problem = problem_from_text("cat(tom). fish(nemo). pet(X) :- cat(X) ; fish(X) ; elf(X).", "pet(tom)")
    >>> estimates, (goal,) = problem.knowledge.estimates, problem.denials[0].body
    >>> for rule in problem.program.rules_for(goal):
    ...     print(rule.body, estimates.steps(*rule.body), estimates.steps_to_meet(*rule.body, 0, goal.args))
    (cat(X),) 1 1
    (fish(X),) 1 inf
    (elf(X),) inf inf
    """

    def __init__(self, program: Program, clauses: Iterable[Clause]) -> None:
        self._program = program
        self._modes: set[Term] = set()
        self.mentions: defaultdict[Term, list[Term]] = defaultdict(list)
        """The heads in which each ground argument stands."""
        self._open: set[_Column] = set()
        """Those in which a clause builds a term, or allows any."""
        for clause in clauses:
            if clause.body:
                self._modes.update(arg for atom in clause.body + clause.head for arg in atom.args)
            for head in clause.head:
                for place, arg in enumerate(head.args):
                    if not arg.variables:
                        self.mentions[arg].append(head)
                    elif not any(arg in atom.args for atom in clause.body):
                        self._open.add((head.name, place))
        self._by_rules: dict[Term, float] = {}
        self._steps: dict[Term, float] = {}
        self._bodies: dict[Term, list[tuple[Clause, list[Term]]]] = {}
        self._sources: dict[tuple[Term, int], dict[_Column, list[tuple[float, Term]]]] = {}
        self._columns: dict[Term, dict[_Column, list[Term]]] = {}

    def steps(self, atom: Term) -> float:
        """One for a fact, and two for each rule: to instantiate it, and to hand its answer back."""
        if is_condition(atom) or self._program.count_facts(atom):
            return 1
        if (pattern := self.pattern(atom)) not in self._by_rules:
            self._settle(pattern)
        return self._by_rules[pattern]

    def steps_to_meet(self, atom: Term, place: int, constants: Iterable[Term]) -> float:
        """The same, for a proof that draws that argument from a clause that mentions one of `constants`."""
        sources = self._sources_of(self.pattern(atom), place)
        least = min(
            [steps for column in sources.keys() & self._open for steps, _ in sources[column]], default=inf
        )
        for constant in constants:
            for column, heads in self._columns_of(constant).items():
                for steps, pattern in sources.get(column, ()):
                    if steps < least and _meets_any(pattern, heads):
                        least = steps
        return least

    def is_mode(self, term: Term) -> bool:
        return term in self._modes

    def is_open(self, atom: Term) -> bool:
        """Whether it can hold of a term that no fact states."""
        return any((atom.name, place) in self._open for place in range(len(atom.args)))

    def pattern(self, atom: Term) -> Term:
        fresh = map(variable, count(-1, -1))

        def blanked(arg: Term) -> Term:
            if arg in self._modes and not arg.variables:
                return arg
            return compound(arg.name, tuple(islice(fresh, len(arg.args)))) if arg.args else next(fresh)

        return compound(atom.name, tuple(map(blanked, atom.args)))

    def rules_for(self, pattern: Term) -> list[tuple[Clause, list[Term]]]:
        """Each with the patterns of its body."""
        if pattern not in self._bodies:
            rules = islice(self._program.rules_for(pattern), _MOST_RULES_OF_A_PATTERN)
            fitting = [rule for rule in rules if unify(rule.head[0], pattern) is not None]
            self._bodies[pattern] = [(rule, list(map(self.pattern, rule.body))) for rule in fitting]
        return self._bodies[pattern]

    def _settle(self, root: Term) -> None:
        """Knuth's generalisation of Dijkstra's algorithm, over the patterns beneath `root`."""
        users: dict[Term, list[tuple[Term, list[Term]]]] = {root: []}
        reached, explored, rules, heap, order = [root], [], 0, list[tuple[float, int, Term]](), count()
        for pattern in reached:
            if pattern in self._steps or rules > _MOST_RULES:
                heappush(heap, (self._steps.get(pattern, _UNEXPLORED_STEPS), next(order), pattern))
                continue
            explored.append(pattern)
            if is_condition(pattern) or _meets_any(pattern, self._facts_for(pattern)):
                heappush(heap, (1, next(order), pattern))
            for _, body in self.rules_for(pattern):
                rules += 1
                for premise in body:
                    reached += [premise] * (premise not in users)
                    users.setdefault(premise, []).append((pattern, body))
        settled: dict[Term, float] = {}
        self._by_rules |= dict.fromkeys(explored, inf)
        while heap:
            steps, _, pattern = heappop(heap)
            if pattern not in settled:
                settled[pattern] = steps
                for head, body in users[pattern]:
                    total = 2 + sum([settled.get(premise, inf) for premise in body])
                    if total < self._by_rules[head]:
                        self._by_rules[head] = total
                        heappush(heap, (total, next(order), head))
        self._steps |= {pattern: settled.get(pattern, inf) for pattern in explored}

    def _facts_for(self, pattern: Term) -> list[Term]:
        return [fact.head[0] for fact in islice(self._program.facts_for(pattern), _MOST_COMPARED + 1)]

    def _steps_of(self, pattern: Term) -> float:
        if pattern not in self._steps:
            self._settle(pattern)
        return self._steps[pattern]

    def _sources_of(self, root: Term, place: int) -> dict[_Column, list[tuple[float, Term]]]:
        """Where an argument can come from, and the steps of the shortest proof that takes it from there."""
        if (root, place) not in self._sources:
            sources = self._sources[root, place] = defaultdict(list)
            heap: list[tuple[float, int, Term, int]] = [(0, 0, root, place)]
            order, seen = count(1), set[tuple[Term, int]]()
            while heap and len(seen) < _MOST_SOURCES:
                around, _, pattern, at = heappop(heap)
                if (pattern, at) not in seen and (steps := self._steps_of(pattern)) < inf:
                    seen.add((pattern, at))
                    sources[pattern.name, at].append((around + steps, pattern))
                    for more, premise, there in self._passed_down(pattern, at):
                        heappush(heap, (around + more, next(order), premise, there))
        return self._sources[root, place]

    def _passed_down(self, pattern: Term, place: int) -> Iterator[tuple[float, Term, int]]:
        """Each premise that a rule takes that argument from, after the steps of the rest of the rule."""
        for rule, body in self.rules_for(pattern):
            arg, steps = rule.head[0].args[place], list(map(self._steps_of, body))
            for atom, premise, own in zip(rule.body, body, steps, strict=True) if inf not in steps else ():
                if arg.variables and arg in atom.args:
                    yield 2 + sum(steps) - own, premise, atom.args.index(arg)

    def _columns_of(self, constant: Term) -> dict[_Column, list[Term]]:
        if constant not in self.mentions:
            return {}
        if constant not in self._columns:
            columns = self._columns[constant] = defaultdict(list)
            for head in self.mentions[constant]:
                for place, arg in enumerate(head.args):
                    if arg is constant:
                        columns[head.name, place].append(head)
        return self._columns[constant]


def _meets_any(pattern: Term, heads: Collection[Term]) -> bool:
    """Too many to compare are taken to."""
    return len(heads) > _MOST_COMPARED or any(unify(head, pattern) is not None for head in heads)
