"""The half of `improve` that needs no model."""

import pytest

from dt_alma.errors import DtAlmaError
from dt_alma.policies.policy import roll_out
from dt_alma.policies.unlearned import unlearned_policy
from dt_alma.tasks.episode import start_episodes
from dt_alma.tasks.loading import load_task
from dt_alma.trajectories.actions import choice_named
from dt_alma.trajectories.experience import Scripted
from dt_alma.trajectories.record import Step, returns_to_go, steps_of
from dt_alma.transformer.improving.analogy import Analogy, last_derived
from dt_alma.transformer.improving.archive import Archive, Elite
from dt_alma.transformer.improving.exploration import Exploration
from dt_alma.transformer.improving.settings import ImproveSettings


def earning(*rewards, problem=0):
    return Elite(
        problem, None, [Step(time, each, [], []) for time, each in enumerate(returns_to_go(rewards))]
    )


def explored(task, **settings):
    exploration = Exploration(task, ImproveSettings(**settings))
    while not exploration.is_over:
        exploration.play_round()
    return exploration


def test_a_poor_plan_is_kept_if_it_invests_more_than_the_good_ones():
    archive = Archive(2, [earning(0, 0, 1), earning(1, 1, 1), earning(2, 2, 2), earning(3, 3, 3)])
    elites, weights = archive.weighted()
    assert [each.total for each in elites] == [9, 6, 1]
    assert weights == [1, 1 / 2, 1 / 2]


def test_each_problem_has_its_own_champion_and_a_goal_reached_sooner_wins():
    quick, other = earning(0, 1), earning(0, 0, 0, problem=1)
    assert Archive(2, [other, earning(0, 0, 1), quick]).champions() == [quick, other]


def test_analogy_carries_a_changed_step_through_the_rest_of_the_plan():
    parent, child = start_episodes(load_task("k", steps=3), [0, 1])
    f, g = "l(X) --> l(f(X))", "l(X) --> l(g(X))"
    roll_out(Scripted({parent: [f"l(a); {g}", f"l(g(a)); {f}", f"l(f(g(a))); {f}"]}), [parent])
    _, *rest = steps_of(parent)
    child.step(choice_named(f"l(a); {f}", child))
    roll_out(Analogy(rest, {"l(g(a))": last_derived(child)[0]}, unlearned_policy("breadth-first")), [child])
    assert [move.action for move in child.moves[1:]] == [f"l(f(a)); {f}", f"l(f(f(a))); {f}"]


def test_edits_reach_the_optimum_that_greedy_and_random_play_miss():
    exploration = explored(load_task("k", steps=8), budget=15_000)
    assert exploration.curve[0].best < 50 == exploration.best


def test_every_elite_of_a_family_replays_to_its_return_on_its_own_problem():
    task = load_task("bookshelf")
    exploration = explored(task, budget=2_000, problems=3, seed=4)
    assert exploration.has_earned and len(exploration.archive.champions()) == 3
    for elite in exploration.archive:
        (episode,) = start_episodes(task, [elite.problem], seed=4)
        roll_out(Scripted({episode: [step.action for step in elite.steps]}), [episode])
        assert steps_of(episode) == elite.steps and all(move.valid for move in episode.moves)


def test_a_budget_too_small_for_an_episode_is_refused():
    with pytest.raises(DtAlmaError, match="`budget` must be at least 54 "):
        explored(load_task("k"), budget=53)
    assert explored(load_task("k"), budget=54).spent == 6
