"""The inferences that a look ahead could follow, and the order in which it pays for them."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable
from heapq import heappop, heappush
from itertools import count
from operator import attrgetter, ge
from typing import NamedTuple

from dt_alma.logic.clauses import Clause
from dt_alma.logic.terms import signed
from dt_alma.reasoner.inference import Inference
from dt_alma.tasks.viewing.effects import Effects

_LARGEST_RULE, _LARGEST_FACT = 500, 5_000
_CHAIN, _LOOP = "joining rules into a chain", "joining rules into a loop"
_JOINS = _CHAIN, _LOOP
"""The two queues that are no rule's own."""
_TURNS_OF_A_JOIN = 2


class Trail(NamedTuple):
    """The first way that was found to a clause."""

    steps: frozenset[Inference]
    earned: float
    source: Hashable
    """The rule of which it is the rest, or its outline if it joins two rules."""


class Lead(NamedTuple):
    inference: Inference
    trail: Trail
    """With the inference, but without what that earns."""
    promise: float
    queue: Hashable
    likeness: Hashable


class Leads:
    """Each rule has a queue, and they take turns. Within one the newest go first, and then the unlike."""

    def __init__(self, steps_left: int, effects: Effects, is_idle: Callable[[Clause], bool]) -> None:
        """`is_idle` tells whether a rule seems to lead to no reward."""
        self._steps_left, self._effects, self._is_idle = steps_left, effects, is_idle
        self.trails: dict[Clause, Trail] = {}
        self._queues: defaultdict[Hashable, list[tuple[tuple[float, ...], Lead]]] = defaultdict(list)
        self._turns = Counter[Hashable]()
        self._numbers = count()
        self._joined: defaultdict[Hashable, list[tuple[float, ...]]] = defaultdict(list)

    def __bool__(self) -> bool:
        return any(self._queues.values())

    def add(self, offered: Iterable[Inference], round_number: int) -> None:
        leads = filter(None, map(self._lead, offered))
        alike = Counter[Hashable]()
        for lead in sorted(leads, key=self._precedence):
            source = lead.trail.source
            is_hopeless = not lead.promise and isinstance(source, Clause) and self._is_idle(source)
            if not (is_hopeless and lead.queue in self._queues):
                alike[lead.likeness] += 1
                rank = -round_number, alike[lead.likeness], -lead.promise, next(self._numbers)
                heappush(self._queues[lead.queue], (rank, lead))

    def take(self, most: int) -> list[Lead]:
        taken: list[Lead] = []
        while len(taken) < most and (names := [name for name, queue in self._queues.items() if queue]):
            names.sort(key=lambda name: (self._turns[name], self._queues[name][0][0]))
            for name in names:
                self._turns[name] += 1
                for _ in range(_TURNS_OF_A_JOIN if name in _JOINS else 1):
                    if self._queues[name] and len(taken) < most:
                        taken.append(heappop(self._queues[name])[1])
                if len(taken) == most:
                    break
        return taken

    def is_worth_following(self, lead: Lead, conclusion: Clause) -> bool:
        """A joined rule is not, if an earlier one did as much between the same states in as few steps."""
        if lead.queue not in _JOINS:
            return True
        effect = self._effects[conclusion]
        merits, rivals = (effect.adds, effect.copies, -len(lead.trail.steps)), self._joined[lead.likeness]
        if any(all(map(ge, rival, merits)) for rival in rivals):
            return False
        rivals.append(merits)
        return True

    def trail_from(self, premises: Iterable[Clause], source: Hashable, *steps: Inference) -> Trail:
        taken, earned = frozenset(steps), 0.0
        for trail in filter(None, map(self.trails.get, premises)):
            taken, earned = taken | trail.steps, earned + trail.earned
        return Trail(taken, earned, source)

    def _precedence(self, lead: Lead) -> tuple[float, ...]:
        """Sizes settle most ties, which would otherwise fall by the order of the sentences."""
        premises = lead.inference.premises
        sizes = [each.size for each in premises]
        return (
            -lead.promise,
            len(lead.trail.steps),
            sum(sizes),
            *sizes,
            *[self._effects[each].adds for each in premises],
        )

    def _lead(self, inference: Inference) -> Lead | None:
        rule, *others = sorted(inference.premises, key=attrgetter("is_fact"))
        if rule.size > _LARGEST_RULE or any(each.size > _LARGEST_FACT for each in others):
            return None
        if others and not (others[0].is_fact or inference.search):
            return self._joining(inference)
        source = self.trails[rule].source if rule in self.trails else rule
        trail = self.trail_from(inference.premises, source, inference)
        if (spare := self._steps_left - len(trail.steps)) < 0:
            return None
        given = sum([self._effects[each].adds for each in others])
        promise, queue = (
            trail.earned + self._effects[rule].promise(given, 1 + spare),
            (source, len(rule.body)),
        )
        return Lead(inference, trail, promise, queue, (queue, *map(_outline, others)))

    def _joining(self, inference: Inference) -> Lead | None:
        """A joined rule pays by being used again. So chains grow link by link, and loops join only loops."""
        first, second = inference.premises
        if len(first.body) + len(second.body) > 2 or second.size > _LARGEST_RULE:
            return None
        before, after = self._effects[first], self._effects[second]
        effect = before.then(after)
        if not effect.loops and (second in self.trails or before.loops or after.loops):
            return None
        outline = effect.takes, effect.gives
        trail = self.trail_from(inference.premises, outline if effect.loops else _CHAIN, inference)
        if (spare := self._steps_left - len(trail.steps)) < 1:
            return None
        return Lead(inference, trail, effect.promise(0, spare), _LOOP if effect.loops else _CHAIN, outline)


def _outline(premise: Clause) -> Hashable:
    if not premise.is_fact:
        return premise
    atom = signed(premise.literal)[1]
    return atom.name, *[each.name for each in atom.args]
