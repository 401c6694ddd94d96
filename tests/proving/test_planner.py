"""The view of a proof search, and the rule of thumb that orders it."""

from random import Random

import numpy as np
import pytest
from horn_programs import LISTS, NUMBERS, ask, chain, random_atom, random_program, values

from dt_alma.policies.loading import load_policy
from dt_alma.proving.inference import TabledInference
from dt_alma.proving.loading import problem_from_text
from dt_alma.proving.prover import start_search
from dt_alma.proving.viewing.view import search_viewer
from dt_alma.tasks.builtin.assorted.draft import Draft
from dt_alma.tasks.builtin.assorted.goals import add_goal

PLANNER = load_policy("planner")
PATHS = "path(X, Y) :- edge(X, Y) ; edge(X, Z), path(Z, Y)."


def drawn(seed):
    draft = Draft(Random(seed))
    goal = add_goal(draft)
    return " ".join(f"{each.text('if')}." for each in draft.sentences), goal


def views(knowledge, goal, calculus):
    search = start_search(problem_from_text(knowledge, goal), calculus)
    while not search.done and len(search.moves) < 40:
        yield search, (view := search_viewer(search).view(search))
        search.step(view.options[0])


def test_every_drawn_goal_follows():
    assert {ask(*drawn(seed), budget=20_000, policy=PLANNER).status for seed in range(150)} == {"proved"}


@pytest.mark.parametrize("seed", range(12))
def test_it_finds_the_answers_that_depth_first_search_does(seed):
    rng = Random(seed)
    (knowledge, _), goal = random_program(rng), random_atom(rng, [*"XY", *NUMBERS])
    ours, theirs = (
        ask(knowledge, goal, each, all_answers=True) for each in (PLANNER, load_policy("backward"))
    )
    assert (ours.status, values(ours)) == (theirs.status, values(theirs))


@pytest.mark.parametrize("rivals", ["", "a{0}(ann)."], ids=["at the predicate", "through the argument"])
def test_it_wastes_no_step_on_dead_ends(rivals):
    dead = " ".join(f"g(X) :- b{n}(X). b{n}(X) :- a{n}(X). {rivals.format(n)}" for n in range(9))
    knowledge = f"{dead} g(X) :- c(X). c(X) :- d(X). d(X) :- e(X). e(bob)."
    assert ask(knowledge, "g(bob)", PLANNER).inferences == 4


def test_it_heads_for_the_constant_that_is_wanted():
    roads = " ".join(f"edge(n{n}, {side}{n}). edge({side}{n}, end)." for n in range(6) for side in "abc")
    assert ask(f"{roads} {chain(6)} {PATHS}", "path(n0, n6)", PLANNER).inferences == 12


def test_the_oldest_option_has_its_turn_where_a_search_may_never_end():
    endless = "g(X) :- p(X, Y), r(X, Y). p(a, a). p(X, Y) :- p(X, Z), q(Z, Y). q(X, f(X)). r(X, h(X, Y))."
    far = " ".join(f"c{n}(X) :- c{n + 1}(X)." for n in range(30))
    knowledge = f"{endless} g(X) :- c0(X). {far} c30(a)."
    assert ask(knowledge, "g(a)", PLANNER, budget=5_000).status == "proved"
    assert values(ask(LISTS, "reverse([a, b], X)", PLANNER, all_answers=True)) == {("[b, a]",)}


@pytest.mark.parametrize("calculus", ["tabled", "forward"])
def test_a_view_is_short_finite_and_legal(calculus):
    for seed in range(12):
        for search, view in views(*drawn(seed), calculus):
            assert len(view.options) + 1 == len(view.tokens) <= 17 and np.isfinite(view.tokens).all()
            assert all(option in search.agenda.pending for option in view.options)


def test_a_view_reads_no_conclusion_of_a_tabled_search(monkeypatch):
    made, conclude = [], TabledInference._conclude
    monkeypatch.setattr(TabledInference, "_conclude", lambda self: made.append(self) or conclude(self))
    for seed in range(12):
        made.clear()
        assert all(len(made) == search.cost for search, _ in views(*drawn(seed), "tabled"))


def test_no_name_reaches_a_view():
    knowledge = f"{chain(4)} edge(n1, n7). edge(n7, n0). {PATHS}"
    renamed = knowledge.replace("edge", "arc").replace("path", "way").replace("n", "k")
    pairs = zip(
        views(knowledge, "path(n0, n4)", "tabled"), views(renamed, "way(k0, k4)", "tabled"), strict=True
    )
    assert all(np.array_equal(one.tokens, other.tokens) for (_, one), (_, other) in pairs)
