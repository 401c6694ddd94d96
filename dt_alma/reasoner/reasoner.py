"""The step, and ALMA's commands."""

from __future__ import annotations

from collections.abc import Callable, Collection, Hashable, Iterable, Sequence
from functools import lru_cache
from typing import TypeVar

from dt_alma.logic.clauses import Clause
from dt_alma.logic.kinds import FORWARD
from dt_alma.logic.terms import Term, compound, negation, signed
from dt_alma.reasoner.agenda import Agenda
from dt_alma.reasoner.backward import BackwardSearches, first_goal
from dt_alma.reasoner.beliefs import Beliefs, Change
from dt_alma.reasoner.forward import ForwardRules
from dt_alma.reasoner.inference import (
    BY_RESOLUTION,
    Inference,
    Method,
    Overgrown,
    conclusions_of,
    resolution_inference,
    unifies,
)
from dt_alma.reasoner.pairs import Pairs, successful_pair, unifying_pair
from dt_alma.reasoner.revision import Delayed, is_directive, revise
from dt_alma.reasoner.work import FACTS_TRIED_PER_INFERENCE, glut, work_of
from dt_alma.support.errors import DtAlmaError, LimitError
from dt_alma.support.memory import no_cycle_collection

DEFAULT_LIMIT = 2_000_000

_STAGES = {method: stage for stage, method in enumerate(Method)}
_Matcher = TypeVar("_Matcher", ForwardRules, BackwardSearches)


@lru_cache(4096)
def clock_fact(time: int) -> Clause:
    return Clause.fact(compound("now", (compound(str(time)),)))


class Reasoner:
    """An Active Logic machine at one moment in time.

    Args:
        clauses: the knowledge base at time 0.
        questions: literals to search backwards for, whose first goals exist at time 0.
        rationed: the methods whose inferences wait to be chosen. The others are all made at once.
        cheap_match: also offer pairs that will fail to unify, as the 2021 paper's queue does.
        limit: the most potential inferences and partial matches to hold, and the most work for one step.

    >>> from dt_alma.reasoner.language import read_knowledge
    >>> reasoner = Reasoner(read_knowledge("rain. if(rain, wet)."))
    >>> reasoner.step().added
    [<wet>]
    """

    def __init__(
        self,
        clauses: Iterable[Clause] = (),
        *,
        questions: Iterable[Term] = (),
        rationed: Collection[Method] = (Method.RESOLUTION,),
        cheap_match: bool = False,
        limit: int = DEFAULT_LIMIT,
    ) -> None:
        self.time = 0
        self.beliefs = Beliefs()
        self.goals: dict[Clause, None] = {}
        """The goals of all backward searches, which are not beliefs."""
        self.rationed, self.cheap_match, self.limit = frozenset(rationed), cheap_match, limit
        self.watcher: Callable[[int, int | None], None] | None = None
        """Told how many inferences a step has made of how many; or, with None, how many it has found."""
        self.withholds: Callable[[Clause], bool] | None = None
        """An inference is not made, rationed or not, if this is true of one of its conclusions."""
        self._agenda: Agenda[Inference] = Agenda()
        self._automatic: list[Inference] = []
        """Copies share this list, so it is replaced and never changed."""
        self._pairs = Pairs(cheap_match)
        # These two index every fact or clause, so they exist only once there is a rule or a search.
        self._forward: ForwardRules | None = None
        self._backward: BackwardSearches | None = None
        self._matchers: tuple[ForwardRules | BackwardSearches, ...] = ()
        self._discovered = False
        self._is_glutted = False
        """Whether looking for inferences was ever stopped, and so should be checked before it goes on."""
        self._queued: Delayed = []
        self._delayed: Delayed = []
        # One search for all: two that reached the same goal would offer two inferences with the same text.
        self._new_goals = [(1, first_goal(question)) for question in questions]
        self._searches = 1
        self._produced = True
        self.clock = clock_fact(0)
        for clause in clauses:
            self.beliefs.add(clause, 0)
        self._finish_step([])

    def copy(self) -> Reasoner:
        """An independent reasoner in the same state."""
        twin = object.__new__(Reasoner)
        # Copying `__dict__` would be shorter, but it slows every later attribute access on both.
        twin.time, twin.clock, twin._searches, twin.watcher = self.time, self.clock, self._searches, None
        twin.rationed, twin.cheap_match, twin.limit = self.rationed, self.cheap_match, self.limit
        twin.withholds = self.withholds
        twin._discovered, twin._produced, twin._delayed = self._discovered, self._produced, self._delayed
        twin.beliefs, twin.goals, twin._agenda = self.beliefs.copy(), self.goals.copy(), self._agenda.copy()
        twin._is_glutted = self._is_glutted
        twin._automatic, twin._queued = self._automatic, self._queued[:]
        twin._new_goals, twin._pairs = self._new_goals[:], self._pairs.copy()
        twin._forward = self._forward and self._forward.copy()
        twin._backward = self._backward and self._backward.copy()
        twin._matchers = self._matchers and tuple(filter(None, (twin._forward, twin._backward)))
        return twin

    def asked(self, questions: Iterable[Term]) -> Reasoner:
        """At time 0, a copy as if it had been made with `questions`, and its agenda had been read.

        It shares this one's indexes. This one is then good for nothing but being asked again.
        """
        self.agenda  # noqa: B018
        self._backward = self._backward or self._engage(BackwardSearches(self.cheap_match))
        twin = self.copy()
        twin._new_goals = [(1, first_goal(question)) for question in questions]
        twin._pursue_new_goals()
        assert twin._backward
        twin._discover_backward(twin._backward, sift=not self.cheap_match)
        return twin

    @property
    def agenda(self) -> Agenda[Inference]:
        """The rationed inferences that could be made now. Without `cheap_match`, all of them succeed.

        Those whose conclusions would pass a limit are not offered.
        """
        if not self._discovered:
            self._discover(offering=True)
        return self._agenda

    @property
    def idle(self) -> bool:
        """Whether the last step produced no clause, not even a duplicate, and nothing is waiting."""
        return not (self._produced or self._is_expecting or self._agenda.pending)

    @property
    def state_key(self) -> frozenset[Hashable] | None:
        """Equal for two reasoners that made the same inferences and have the same future.

        None once the order of past steps could matter: after distrust, a procedure or a backward search.
        """
        if self._backward or self.beliefs.distrusted or self._delayed:
            return None
        if self._forward:
            pending = self.agenda.pending
            if self._forward.has_computed:
                return None
            return frozenset([*self.beliefs.believed, *pending, *self._automatic])
        return frozenset(self.beliefs.believed)

    def step(self, chosen: Iterable[Inference] | None = None) -> Change:
        """Move on one time, trying the `chosen` inferences of the agenda and those that are not rationed.

        Choosing none still moves the clock. Leaving `chosen` out chooses all: the classical step.
        The change returned leaves out `now`, and lists new goals after new beliefs.
        """
        if chosen is None:
            return self._step_classically()
        if not self._discovered:
            self._discover(offering=True)
        chosen = list(chosen)
        # What can fail comes first, so that a refused step changes nothing.
        results = self._results(chosen, is_classical=False)
        self._agenda.remove(chosen)
        return self._conclude(results)

    @no_cycle_collection()
    def _step_classically(self) -> Change:
        if not self._discovered:
            self._discover(offering=False)
        results = self._results(list(self._agenda.pending), is_classical=True)
        self._agenda.clear()
        return self._conclude(results)

    def _conclude(self, results: list[tuple[Inference, Clause]]) -> Change:
        self._automatic = []
        self.time += 1
        return self._finish_step(self._insert(results))

    def preview(self, inference: Inference | None) -> Change:
        """What a step would change that chose this inference, or none, without taking it."""
        chosen = [inference] if inference else []
        if not self._discovered:
            return self.copy().step(chosen)
        if inference and not (self._automatic or self._is_expecting):
            coming: Sequence[Clause] = inference.matched or conclusions_of(inference)
        else:
            coming = [clause for clause, _ in self._queued + self._delayed]
            coming += [goal for _, goal in self._new_goals]
            coming += [clause for _, clause in self._results(chosen, is_classical=False)]
        added, goals = [], []
        for clause in coming if len(coming) == 1 else dict.fromkeys(coming):
            if clause.is_goal:
                goals += [] if clause in self.goals else [clause]
            elif not clause.size or is_directive(clause):
                return self.copy().step(chosen)  # What revision does can only be seen by doing it.
            elif clause not in self.beliefs.believed and clause is not self.clock:
                added.append(clause)
        return Change(added + goals, [])

    def add(self, clauses: Iterable[Clause]) -> None:
        """Queue clauses: they enter during the next step and are used in the one after."""
        self._queued += [(clause, None) for clause in clauses]

    def withdraw_queued(self) -> None:
        self._queued = []

    def observe(self, literal: Term) -> None:
        """Queue a literal with the next time appended as a last argument."""
        positive, atom = signed(literal)
        stamped = compound(atom.name, (*atom.args, compound(str(self.time + 1))))
        self.add([Clause.fact(stamped if positive else negation(stamped))])

    def delete(self, clauses: Iterable[Clause]) -> Change:
        """At once remove those of `clauses` that are believed. Their consequences stay."""
        clauses = list(dict.fromkeys(clauses))
        present = [clause for clause in clauses if clause in self.beliefs.believed]
        if not present:
            raise DtAlmaError(f"`{'; '.join(map(str, clauses))}` is not believed")
        for clause in present:
            self.beliefs.delete(clause)
        return self._announce(self.beliefs.take_change())

    def update(self, old: Clause, new: Clause) -> Change:
        """At once replace a clause, keeping its index, time, derivations and children."""
        if FORWARD in (old.kind, new.kind):
            raise DtAlmaError("a `fif` rule cannot be updated; delete it and add the new one")
        if old not in self.beliefs.believed:
            raise DtAlmaError(f"`{old}` is not believed")
        if new in self.beliefs.believed:
            raise DtAlmaError(f"`{new}` is already believed")
        self.beliefs.replace(old, new)
        self._produced = True
        return self._announce(self.beliefs.take_change())

    def search(self, question: Term) -> None:
        """Start a backward search for a literal. Its first goal appears at the end of the next step."""
        self._searches += 1
        self._new_goals.append((self._searches, first_goal(question)))

    @property
    def _is_expecting(self) -> bool:
        return bool(self._queued or self._delayed or self._new_goals)

    def _results(self, chosen: list[Inference], is_classical: bool) -> list[tuple[Inference, Clause]]:
        """What a step concludes: by resolution, then by forward rules, then by backward search."""
        for inference in () if is_classical else chosen:
            if inference not in self._agenda.pending:
                raise DtAlmaError(f"`{inference.text}` is not a pending inference at time {self.time}")
        if self._automatic:
            chosen = sorted(chosen + self._automatic, key=lambda inference: _STAGES[inference.method])
        if len(chosen) > 1 and (work := work_of(chosen)) > self.limit:
            raise glut(
                f"the step to time {self.time + 1} has {len(chosen):,} inferences, whose long clauses make "
                f"them as much work as {work:,} plain ones, and the limit is {self.limit:,}"
            )
        results = []
        for made, inference in enumerate(chosen):
            if self.watcher and not inference.matched:
                self.watcher(made, len(chosen))
            conclusions = inference.matched or conclusions_of(inference)
            if isinstance(conclusions, Overgrown) and (is_classical or inference not in self._agenda.pending):
                raise LimitError(conclusions.cause)
            if self.withholds and any(map(self.withholds, conclusions)):
                continue
            for clause in conclusions:
                results.append((inference, clause))
        return results

    def _insert(self, results: list[tuple[Inference, Clause]]) -> list[tuple[Clause, ...]]:
        """Believe what was queued, delayed and concluded. Returns the facts that contradict each other."""
        beliefs, time = self.beliefs, self.time
        self._produced = bool(results) or self._is_expecting
        if self._queued or self._delayed:
            for clause, support in self._queued + self._delayed:
                beliefs.add(clause, time, support)
            self._queued = []
        contradictions, believed = [], beliefs.believed
        for inference, clause in results:
            if clause.is_goal:
                self._new_goals.append((inference.search, clause))
            elif inference.search:
                beliefs.add(clause, time, ())
            elif clause.size:
                parents: tuple[int, ...] = ()
                for premise in inference.premises:
                    parents += (believed[premise],)
                beliefs.add(clause, time, parents)
            else:
                contradictions.append(inference.premises)
        return contradictions

    def _finish_step(self, contradictions: list[tuple[Clause, ...]]) -> Change:
        beliefs = self.beliefs
        must_revise = contradictions or any(map(is_directive, beliefs.recently_added()))
        self._delayed = revise(beliefs, self.time, contradictions) if must_revise else []
        change = self._announce(beliefs.take_change())
        self._tick()
        if self._new_goals:
            change.added.extend(self._pursue_new_goals())
        return change

    def _tick(self) -> None:
        """Replace `now(t-1)` by `now(t)`. What uses the clock never waits, so none of it is left to drop."""
        beliefs, stale, time = self.beliefs, self.clock, self.time
        clock = self.clock = clock_fact(time)
        if time and beliefs.believed.pop(stale, None) is not None:
            for matcher in self._matchers:
                matcher.leave(stale)
        if clock in beliefs.believed:
            # A sentence asserted it early. From now on it is the clock, which is paired afresh.
            self._pairs.leave(clock)
            self._drop({clock})
            beliefs.add(clock, time)
            return
        beliefs.add_clock(clock, time)
        for matcher in self._matchers:
            matcher.enter([clock])

    def _announce(self, change: Change) -> Change:
        """Tell the parts that look for inferences what has changed, and take the clock out of `change`."""
        self._discovered = False
        added, removed = change
        if removed:
            self._drop(set(removed))
            for matcher in (self._pairs, *self._matchers):
                for clause in removed:
                    matcher.leave(clause)
        self._pairs.enter(added)
        for matcher in self._matchers:
            matcher.enter(added)
        for clause in added:
            if clause.kind is FORWARD and not self._forward:
                self._forward = self._engage(ForwardRules())
        if self.clock in added or self.clock in removed:
            self._pairs.leave(self.clock)
            return Change(*([each for each in clauses if each is not self.clock] for clauses in change))
        return change

    def _drop(self, gone: set[Clause]) -> None:
        """Forget the inferences that would use any of these clauses."""
        self._agenda.remove([each for each in self._agenda.pending if not gone.isdisjoint(each.premises)])
        self._automatic = [each for each in self._automatic if gone.isdisjoint(each.premises)]

    def _engage(self, matcher: _Matcher) -> _Matcher:
        self._matchers += (matcher,)
        matcher.enter(self.beliefs.believed)
        return matcher

    def _pursue_new_goals(self) -> list[Clause]:
        if self._backward is None:
            self._backward = self._engage(BackwardSearches(self.cheap_match))
        new_goals, self._new_goals = self._new_goals, []
        unseen = [goal for goal in dict.fromkeys(goal for _, goal in new_goals) if goal not in self.goals]
        self.goals.update(dict.fromkeys(unseen))
        for search, goal in new_goals:
            self._backward.pursue(search, goal)
        return unseen

    def _discover(self, offering: bool) -> None:
        """When `offering` a choice, what would fail is left out now. A classical step tries all anyway."""
        if self._is_glutted:
            self._require_room()
        self._automatic = self._automatic.copy()
        sift = offering and not self.cheap_match
        # Pairs are by far the commonest inferences and are all filed alike, so they go in whole batches.
        file: Callable[[list[Inference]], None]
        if BY_RESOLUTION in self.rationed:
            file, sieve = self._agenda.extend, successful_pair
        else:
            file, sieve = self._automatic.extend, unifying_pair
        for pairs in self._pairs.discover(sieve if sift else resolution_inference):
            file(pairs)
            self._require_room()
        if self._forward:
            for matches in self._forward.discover(self.beliefs, self.time):
                self._file(matches, offering)
                self._require_room()
        if self._backward:
            self._discover_backward(self._backward, sift)
        if self._pairs.awaits_clock and self.clock in self.beliefs.believed:
            self._automatic += self._pairs.with_clock(self.clock)
        self._discovered = True

    def _discover_backward(self, searches: BackwardSearches, sift: bool) -> None:
        for pairs in searches.discover():
            self._file(filter(unifies, pairs) if sift else pairs, sift)
            self._require_room()

    def _file(self, inferences: Iterable[Inference], offering: bool) -> None:
        offered = []
        for inference in inferences:
            # `now(t)` is about to go, so what uses it cannot wait to be chosen.
            if inference.method not in self.rationed or self.clock in inference.premises:
                self._automatic.append(inference)
            elif not offering or inference.conclusions:
                offered.append(inference)
        self._agenda.extend(offered)

    def _require_room(self) -> None:
        found = held = len(self._agenda.pending) + len(self._automatic)
        if forward := self._forward:
            found, held = found + forward.found, held + forward.held
        if self.watcher:
            self.watcher(found, None)
        if held > self.limit:
            self._is_glutted = True
            raise glut(f"at time {self.time} there are more than {self.limit:,} potential inferences")
        if forward and forward.facts_tried > (most := FACTS_TRIED_PER_INFERENCE * self.limit):
            self._is_glutted = True
            raise LimitError(
                f"at time {self.time} forward rules have tried more than {most:,} facts against their "
                "premises; give the rules premises that match less, or raise --limit"
            )
