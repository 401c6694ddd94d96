"""Where each option of a tabled search stands, told from its premises: its conclusion would cost a step."""

from collections import Counter
from collections.abc import Collection, Sequence
from math import inf
from typing import NamedTuple

from dt_alma.logic.clauses import Clause
from dt_alma.logic.terms import Term
from dt_alma.proving.inference import TabledInference
from dt_alma.proving.links import Links
from dt_alma.proving.tabling import TabledSearch

_MOST_LEVELS, _MOST_CALLS_COMPARED, _MOST_LITERALS, _MOST_LANDMARKS = 32, 16, 12, 3
_MOST_STEPS, _FAR, _LONGEST_DETOUR = 10_000, 40, 8
# What each of these adds to the steps that an option is expected to leave.
_A_DEAD_END, _A_MISS, _NOT_NEEDED, _A_HOP = 1_000, 200, 500, 6

_Call = tuple[Clause, int]
"""A clause, and the place of its subgoal."""


class _Trail(NamedTuple):
    """How a clause was come by."""

    table: Clause | None = None
    """The denial of the subgoal that it works on. None for the query itself."""
    born: int = 0
    depth: int = 0
    detours: float = 0


_START = _Trail()


class _Work(NamedTuple):
    """What proving some literals is expected to take."""

    steps: float = 0
    dead_ends: int = 0
    """Literals that nothing can prove."""
    misses: int = 0
    """Literals whose proofs rest on no clause that mentions the constants at hand."""
    checks: int = 0
    """Arguments that were looked up to tell that."""

    def plus(self, other: "_Work") -> "_Work":
        return _Work(self[0] + other[0], self[1] + other[1], self[2] + other[2], self[3] + other[3])

    def weight(self) -> float:
        return self.steps + _A_DEAD_END * self.dead_ends + _A_MISS * self.misses


class _Bearing(NamedTuple):
    """In facts between constants. Each is 0 where there is nothing to measure."""

    hops: float = 0
    """From where the option leads to where the search must get, with all facts pointing the same way."""
    hops_either_way: float = 0
    detour: float = 0
    """How much longer the way is through the option."""
    detour_either_way: float = 0
    span: float = 0
    """How far a rule can reach."""

    def weight(self) -> float:
        return self.detour if self.hops < _FAR else self.detour_either_way + min(1, self.detour)


class _Outlook(NamedTuple):
    """What does not change about an option."""

    own: _Work
    """The partner's body."""
    rest: _Work
    """The caller's other literals."""
    bearing: _Bearing
    nesting: int
    """Symbols beneath the arguments of the subgoal, which a rule must still take apart."""
    growth: int
    fewest_answers: float


class TabledReader:
    most_ranked = 48
    """New options that one view looks through."""

    def __init__(self, search: TabledSearch) -> None:
        assert search.problem.program
        self._program, self._estimates = search.problem.program, search.problem.knowledge.estimates
        self._ends = self._constants([atom for each in search.denials for atom in each.body])
        self._trails: dict[Clause, _Trail] = {}
        self._callers: dict[Clause | None, _Call] = {}
        """For each table, the waiting clause that is nearest to answering the query."""
        self._tries: Counter[Clause | None] = Counter()
        """Steps with each clause as a premise."""
        self._spent: Counter[Clause | None] = Counter()
        self._moves_read = self._calls_read = 0
        self._outlooks: dict[TabledInference, _Outlook] = {}
        self._rests: dict[_Call, _Work] = {}
        self._outsides: dict[Clause | None, tuple[_Work, bool]] = {}
        self._links, self._knows = Links(self._estimates), search.knows

    def catch_up(self, search: TabledSearch) -> None:
        calls, trails = search.calls[self._calls_read :], self._trails
        for table, caller, place in calls:
            self._callers.setdefault(table, (caller, place))
        for step, move in enumerate(search.moves[self._moves_read :], self._moves_read + 1):
            if move.valid and isinstance(option := move.choice, TabledInference):
                served, _, depth, detours = self._trail(option)
                if outlook := self._outlooks.get(option):
                    detours += outlook.bearing.weight()
                self._tries[option.partner] += 1
                self._tries[option.caller] += 1
                self._spent[served] += 1
                for clause in (*option.conclusions, *move.change.added):
                    trails.setdefault(clause, _Trail(served, step, depth + 1, detours))
        self._moves_read, self._calls_read, self._outsides = len(search.moves), len(search.calls), {}
        for table, caller, place in calls[-_MOST_CALLS_COMPARED:]:
            held, new = self._callers[table], (caller, place)
            if held != new and _weight(*self._beyond(new)) < _weight(*self._beyond(held)):
                self._callers[table], self._outsides = new, {}

    def shown(self, option: TabledInference) -> tuple[Clause, int]:
        """The clause that stands for it, and the step at which it was offered."""
        return option.partner, max(self._trail(option).born, self._trails.get(option.partner, _START).born)

    def priority(self, option: TabledInference) -> float:
        """The steps that it is expected to leave."""
        (own, rest, bearing, nesting, growth, _), trail = self._outlook(option), self._trail(option)
        steps = own.weight() + rest.weight() + _weight(*self._outside(trail.table)) + nesting + growth
        return steps + _A_HOP * (trail.detours + bearing.weight())

    def numbers(self, option: TabledInference, shortlist: Sequence[TabledInference]) -> list[float]:
        own, rest, bearing, nesting, growth, fewest_answers = self._outlook(option)
        table, _, depth, detours = self._trail(option)
        (outside, is_needed), near = self._outside(table), own.plus(rest)
        return [
            *(1, option.instantiates, option.partner in self._trails),
            *(own.steps, rest.steps, outside.steps, near.dead_ends, near.misses, near.checks),
            *(outside.dead_ends + outside.misses, not is_needed, *bearing, detours),
            *(nesting, growth, fewest_answers, len(option.caller.body[option.place].variables)),
            *(depth, self._tries[option.caller], self._tries[option.partner], self._spent[table]),
            sum([each.caller is option.caller for each in shortlist]),
        ]

    def _trail(self, option: TabledInference) -> _Trail:
        if not option.instantiates:
            return self._trails.get(option.caller, _START)
        return _Trail(option.caller, *self._trails.get(self._callers[option.caller][0], _START)[1:])

    def _outside(self, table: Clause | None) -> tuple[_Work, bool]:
        if table not in self._outsides:
            self._outsides[table] = self._beyond(self._callers[table]) if table else (_Work(), True)
        return self._outsides[table]

    def _beyond(self, call: _Call | None) -> tuple[_Work, bool]:
        """What is left of the query once a call is answered, and whether that answer is still needed."""
        work, is_needed = _Work(), True
        for _ in range(_MOST_LEVELS):
            if not call:
                break
            caller, place = call
            if call not in self._rests:
                self._rests[call] = self._work(_others(caller, place)).plus(_Work(1))
            work = work.plus(self._rests[call])
            is_needed = is_needed and not any(map(self._knows, caller.head))
            call = self._call_above(caller)
        return work, is_needed

    def _outlook(self, option: TabledInference) -> _Outlook:
        if option not in self._outlooks:
            self._outlooks[option] = self._worked_out(option)
        return self._outlooks[option]

    def _worked_out(self, option: TabledInference) -> _Outlook:
        subgoal, (head,), body = option.caller.body[option.place], option.partner.head, option.partner.body
        others = _others(option.caller, option.place)
        given = [place for place, arg in enumerate(subgoal.args) if not arg.variables]
        found = [place for place, arg in enumerate(head.args) if not (arg.variables or place in given)]
        own = self._work(body, [head.args[at] for at in given], [subgoal.args[at] for at in given])
        rest = self._work(others, [subgoal.args[at] for at in found], [head.args[at] for at in found])
        if body:
            bearing, falls_short = self._across(subgoal, option.partner)
            own = own.plus(_Work(misses=falls_short))
            nesting, growth = _nesting(subgoal), max(map(_nesting, body)) - _nesting(head)
        else:
            bearing, nesting, growth = self._onwards(option, given, found), 0, 0
        answers = min(map(self._program.expected_answers, (body or others)[:_MOST_LITERALS]), default=0)
        return _Outlook(own, rest, bearing, nesting, growth, min(answers, _MOST_STEPS))

    def _across(self, subgoal: Term, rule: Clause) -> tuple[_Bearing, bool]:
        """Between two constants of a subgoal; and whether they are too far apart for the rule."""
        if len(ends := self._constants([subgoal])) < 2:
            return _Bearing(), False
        # The goal's constants come up again and again, and so their neighbourhoods are at hand.
        centre, other, direction = (
            (ends[0], ends[-1], 1) if ends[0] in self._ends else (ends[-1], ends[0], -1)
        )
        one_way, (hops, horizon) = self._links.around(centre, direction).hops, self._links.around(centre, 0)
        span, apart = self._links.span(rule), hops.get(other, _FAR)
        bearing = _Bearing(one_way.get(other, _FAR) + 1, apart + 1, span=min(span, _FAR))
        return bearing, min(apart, horizon) > span

    def _onwards(self, option: TabledInference, given: list[int], found: list[int]) -> _Bearing:
        """From the constants that a fact brings to the next ones that are wanted."""
        args, links = option.partner.head[0].args, self._links
        given, found = ([at for at in places if links.is_link(args[at])] for places in (given, found))
        if not (given and found and (landmarks := self._landmarks(option))):
            return _Bearing()

        def hops(places: list[int], direction: int) -> int:
            nearby = [links.around(each, direction).hops for each in landmarks]
            return 1 + min([each.get(args[at], _FAR) for each in nearby for at in places])

        directions = (1 if found[-1] < given[-1] else -1), 0
        after = [hops(found, each) for each in directions]
        before = [hops(given, each) for each in directions]
        detours = [
            min(_LONGEST_DETOUR, max(0, new - old + (new <= _FAR)))
            for new, old in zip(after, before, strict=True)
        ]
        return _Bearing(*after, *detours)

    def _work(
        self, atoms: Sequence[Term], variables: Collection[Term] = (), constants: Sequence[Term] = ()
    ) -> _Work:
        """Some of the `constants` are going to take the places of the `variables`."""
        estimates, work = self._estimates, _Work(max(0, len(atoms) - _MOST_LITERALS))
        for atom in atoms[:_MOST_LITERALS]:
            if (steps := 1 if self._knows(atom) else estimates.steps(atom)) == inf:
                work = work.plus(_Work(dead_ends=1))
                continue
            ways = [
                estimates.steps_to_meet(atom, place, constants if arg.variables else [arg])
                for place, arg in enumerate(atom.args)
                if (arg in variables if arg.variables else steps > 1 and not estimates.is_mode(arg))
            ]
            steps = max([steps, *(each for each in ways if each < inf)])
            work = work.plus(_Work(min(steps, _MOST_STEPS), 0, inf in ways, len(ways)))
        return work

    def _landmarks(self, option: TabledInference) -> list[Term]:
        """The constants to get to next: in the literals that wait, or else in their few facts."""
        call: _Call | None = option.caller, option.place
        left_behind, waiting = option.caller.body[option.place].args, list[Term]()
        for _ in range(_MOST_LANDMARKS + 1):
            if call:
                waiting += _others(*call)[:_MOST_LITERALS]
                call = self._call_above(call[0])
        few = [facts for facts in map(self._program.facts_for, waiting) if len(facts) <= _MOST_LANDMARKS]
        stated = [fact.head[0] for facts in few for fact in facts]
        for atoms in (*([atom] for atom in waiting), stated):
            if constants := [each for each in self._constants(atoms) if each not in left_behind]:
                return constants[:_MOST_LANDMARKS]
        return []

    def _call_above(self, clause: Clause) -> _Call | None:
        return self._callers.get(self._trails.get(clause, _START).table)

    def _constants(self, atoms: Sequence[Term]) -> list[Term]:
        args = [arg for atom in atoms for arg in atom.args]
        return [arg for arg in args if not (arg.variables or self._estimates.is_mode(arg))]


def _weight(outside: _Work, is_needed: bool) -> float:
    return outside.weight() + _NOT_NEEDED * (not is_needed)


def _others(caller: Clause, place: int) -> tuple[Term, ...]:
    return caller.body[:place] + caller.body[place + 1 :]


def _nesting(atom: Term) -> int:
    return atom.size - 1 - len(atom.args)
