"""Lessons in proving: the network's own searches, relabelled with the shortest proofs that are known."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from math import inf
from random import Random

import numpy as np

from dt_alma.logic.clauses import Clause
from dt_alma.pointer.lessons import Lesson
from dt_alma.pointer.network import PointerNetwork
from dt_alma.pointer.proving import Proving
from dt_alma.policies.policy import Policy, roll_out
from dt_alma.policies.ranked import Ranked, oldest
from dt_alma.policies.rankings import Relevant, Smallest, depth_first
from dt_alma.proving.clause_set import ClauseSet
from dt_alma.proving.loading import problem_from_text
from dt_alma.proving.prover import start_search
from dt_alma.proving.refutation import Refutation
from dt_alma.proving.viewing.view import search_viewer
from dt_alma.tasks.budget import Budget
from dt_alma.tasks.builtin.assorted.draft import Draft
from dt_alma.tasks.builtin.assorted.goals import add_goal
from dt_alma.tasks.episode import Choice, Episode
from dt_alma.tasks.viewing.view import MOST_OPTIONS, View
from dt_alma.trajectories.hindsight import Hindsight

Proof = frozenset[Clause]
"""What the steps of a proof conclude."""

_SHARE_POSED_WHOLE = 0.1
_TEMPERATURE = 0.5
_LESSONS_OF_A_SEARCH = 12
_REGRET_OF_A_WASTED_STEP = 0.2


class _RuleOfThumb(Policy):
    def choose(self, episodes: Sequence[Episode]) -> list[Choice]:
        return [search_viewer(each).best(each, 1)[0] for each in episodes if isinstance(each, Refutation)]


_FINDERS: dict[str, list[Policy]] = {
    "tabled": [_RuleOfThumb(), Ranked(oldest, looks=False), Ranked(depth_first, looks=False)],
    "forward": [Ranked({Relevant(): 10, oldest: 1}), Ranked({Smallest(inputs_first=True): 6, oldest: 1})],
}
"""Unlearned searches, which find proofs where the network finds none, or only longer ones."""


def drawn_problem(seed: int) -> ClauseSet:
    """A goal of the family `assorted`. A few are posed whole, as TPTP's are, for a given-clause search."""
    draft = Draft(Random(f"proof {seed}"))
    goal = add_goal(draft)
    texts = [f"{each.text('if')}.\n" for each in draft.rng.sample(draft.sentences, len(draft.sentences))]
    problem = problem_from_text("".join(texts), goal, f"assorted-{seed}")
    return ClauseSet(problem.name, problem.formulas, True) if draft.chance(_SHARE_POSED_WHOLE) else problem


def lessons_in_proving(
    network: PointerNetwork,
    problems: Sequence[ClauseSet],
    seed: int,
    inferences: int = 400,
    tally: Budget | None = None,
    *,
    explores: bool = False,
) -> list[Lesson]:
    """Up to a dozen from each problem that some search proves within so many `inferences`.

    Args:
        tally: is charged for every search.
        explores: whether the network also tries, to the end, the problems that no unlearned search proves.
    """
    lessons, tally = [], tally or Budget()
    for calculus, group in _by_calculus(problems).items():
        player = _Remembering(network, calculus, _TEMPERATURE)
        known = {each: _found_unlearned(each, calculus, inferences, tally) for each in group}
        searches = [
            start_search(each, calculus, Budget(inferences)) for each in known if known[each] or explores
        ]
        for place, search in enumerate(searches):
            search.seed = Random(f"{seed}/{place}").getrandbits(62)
        # A search that has lost its way would only repeat the same lesson.
        patience = {search: 2 * min(map(len, known[search.problem]), default=inf) + 10 for search in searches}
        while playing := [each for each in searches if not each.done and len(each.moves) < patience[each]]:
            for search, choice in zip(playing, player.choose(playing), strict=True):
                search.step(choice)
        for search in searches:
            tally.spent += search.cost
            proofs = known[search.problem] + ([proof_of(search)] if search.finished else [])
            taught = list(lessons_of(search, search.notes.get(View, {}), proofs))
            lessons += search.rng.sample(taught, min(len(taught), _LESSONS_OF_A_SEARCH))
    return lessons


def proof_of(search: Refutation) -> Proof:
    chosen = {clause for move in search.moves for clause in move.conclusions}
    return frozenset(chosen.intersection(Hindsight(search).derivation(Clause.of((), ()))))


def lessons_of(search: Refutation, views: dict[int, View], proofs: Sequence[Proof]) -> Iterator[Lesson]:
    """For the view before each step. An option is right if it is part of the proof with least left to do."""
    left, gives_away = [set(each) for each in proofs], search.problem.held_out.given_away_by
    for step, move in enumerate(search.moves):
        if view := views.get(step):
            conclusions = [
                each.conclusions[0] if each and each.conclusions else None for each in view.options
            ]
            open_ways = [each for each in left if not each.isdisjoint(conclusions)]
            fewest = min(map(len, open_ways), default=0)
            right = [any(each in way for way in open_ways if len(way) == fewest) for each in conclusions]
            shown = [
                clause for each in view.options if each for clause in (*each.premises, *each.conclusions)
            ]
            if any(right) and not all(right) and not any(map(gives_away, shown)):
                regrets = np.full(MOST_OPTIONS, np.inf, np.float32)
                regrets[: len(right)] = np.where(right, 0, _REGRET_OF_A_WASTED_STEP)
                yield Lesson(view.tokens, view.situation, regrets, fewest)
        for way in left:
            way.difference_update(move.conclusions)


class _Remembering(Proving):
    def view(self, search: Refutation) -> View:
        view = search.notes.setdefault(View, {})[len(search.moves)] = search_viewer(search).view(search)
        return view


def _by_calculus(problems: Sequence[ClauseSet]) -> dict[str, list[ClauseSet]]:
    groups = defaultdict(list)
    for problem in problems:
        groups["tabled" if problem.program else "forward"].append(problem)
    return groups


def _found_unlearned(problem: ClauseSet, calculus: str, inferences: int, tally: Budget) -> list[Proof]:
    proofs = []
    for finder in _FINDERS[calculus]:
        (search,) = roll_out(finder, [start_search(problem, calculus, Budget(inferences))])
        tally.spent += search.cost
        proofs += [proof_of(search)] if search.finished else []
    return proofs
