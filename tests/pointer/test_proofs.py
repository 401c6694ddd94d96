"""Pointer models in the prover, from untrained networks, so that nothing here rests on the generalist."""

import json

import numpy as np
import pytest
import torch
from click.testing import CliRunner
from interrupting import interrupted_in_round
from saved_folders import contents

import dt_alma
from dt_alma import DtAlmaError
from dt_alma.cli import main
from dt_alma.pointer import proving
from dt_alma.pointer.policy import PointerPolicy
from dt_alma.pointer.proof_lessons import drawn_problem, lessons_in_proving, lessons_of, proof_of
from dt_alma.pointer.saving import network_to_train
from dt_alma.pointer.scoring import outputs_of
from dt_alma.policies.loading import load_policy
from dt_alma.proving.dataset import read_searches
from dt_alma.proving.loading import problem_from_text
from dt_alma.proving.problem_sets import for_training
from dt_alma.proving.prover import prove, search_for_proof, start_search
from dt_alma.proving.storing import restored, stored
from dt_alma.proving.viewing.view import search_viewer

PETS = """
pet(X) :- cat(X) ; dog(X) ; fish(X).  fed(X) :- pet(X), owned(X) ; wild(X).
cat(tom). cat(kit). dog(rex). dog(max). fish(nemo). wild(wolf).
owned(tom). owned(kit). owned(rex). owned(max). owned(nemo).
"""
TINY = {"model": "new", "rounds": 3, "episodes": 3, "updates": 2, "batch_size": 8}


@pytest.fixture(scope="module")
def network():
    return network_to_train("new", 0)


@pytest.fixture
def queries(tmp_path):
    (tmp_path / "pets.pl").write_text(PETS)
    (tmp_path / "train.txt").write_text("fed(tom)\nfed(rex)\nfed(nemo)\nfed(nobody)\n")
    (tmp_path / "test.txt").write_text("fed(kit)\npet(rex)\n")
    (path := tmp_path / "pets.yaml").write_text("kb: pets.pl\nqueries: train.txt\ntest_queries: test.txt\n")
    return path


@pytest.fixture
def folder(tmp_path):
    (path := tmp_path / "problems").mkdir()
    for name in "abc":
        clauses = ["p(a)", "p(b)", "p(c)", "~p(X) | q(X) | r(X)", "~r(X) | q(X)", "~p(X) | s(X)"]
        lines = [f"cnf(c{number}, axiom, {each})." for number, each in enumerate(clauses)]
        (path / f"{name}.p").write_text("\n".join([*lines, f"cnf(goal, negated_conjecture, ~q({name}))."]))
    return path


def taught(problem):
    """The lessons of a breadth-first search."""
    search, views = start_search(problem, "tabled"), {}
    while not search.done:
        views[len(search.moves)] = search_viewer(search).view(search)
        search.step(search.options[0])
    return list(lessons_of(search, views, [proof_of(search)]))


@pytest.mark.parametrize(
    ("knowledge", "goal", "status"),
    [
        (PETS, "fed(rex)", "proved"),
        (PETS, "fed(nobody)", "saturated"),
        ("or(a, b). if(a, c). if(b, c).", "c", "proved"),
        ("p(X) :- p(f(X)) ; p(g(X)) ; q(X). q(X) :- r(X). r(a).", "p(a)", "proved"),
    ],
)
def test_any_network_proves_what_follows(network, knowledge, goal, status):
    assert prove(problem_from_text(knowledge, goal), policy=PointerPolicy(network)).status == status


def test_a_long_search_asks_the_network_ever_more_rarely(network, monkeypatch):
    calls, real = [], proving.logits_of
    monkeypatch.setattr(proving, "logits_of", lambda *given: calls.append(1) or real(*given))
    monkeypatch.setattr(proving, "STEPS_ALL_VIEWED", 8)
    edges = " ".join(f"e(n{node}, n{node + 1})." for node in range(400))
    problem = problem_from_text(f"{edges} p(X, Y) :- e(X, Y) ; e(X, Z), p(Z, Y).", "p(n0, n400)")
    search = search_for_proof(problem, PointerPolicy(network), None)
    assert search.finished and search.cost >= 800 and 0 < len(calls) < 25


def test_lessons_count_down_the_steps_of_the_proof_and_not_of_the_search():
    lessons = taught(problem_from_text(PETS, "fed(rex)"))
    steps = [each.steps_to_go for each in lessons]
    assert steps[0] == 4 and steps == sorted(steps, reverse=True)
    assert all(each.regrets.min() == 0 < each.regrets[np.isfinite(each.regrets)].max() for each in lessons)


def test_no_lesson_shows_a_step_to_a_goal_that_is_held_out():
    problem = problem_from_text(PETS, "fed(rex)")
    (wary,) = for_training([problem], [problem_from_text(PETS, "pet(rex)")])
    assert taught(problem) and not taught(wary)


def test_the_same_seed_gives_the_same_lessons(network):
    first, second = (lessons_in_proving(network, list(map(drawn_problem, range(4))), 0) for _ in range(2))
    assert first and all(np.array_equal(a.tokens, b.tokens) for a, b in zip(first, second, strict=True))


def test_the_steps_to_go_change_the_choice_but_not_the_forecast(network):
    lesson = taught(problem_from_text(PETS, "fed(rex)"))[0]
    with torch.inference_mode():
        logits, forecasts = outputs_of(network, [lesson, lesson.told()])
    assert torch.allclose(*forecasts) and not torch.allclose(*logits)
    search = start_search(problem_from_text(PETS, "fed(rex)"), "tabled")
    assert PointerPolicy(network).forecasts([search]) == pytest.approx([forecasts[0].exp().item()])


def test_stored_problems_come_back_as_they_were():
    compared = problem_from_text("n(1). n(5). big(X) :- n(X), X > 2.", "big(X)")
    problems = for_training(
        [compared, *map(drawn_problem, range(12))], [compared.asking(compared.axioms[0].literal)]
    )
    for old, new in zip(problems, restored(stored(problems)), strict=True):
        assert (old.clauses, old.denials, old.held_out.goals) == (
            new.clauses,
            new.denials,
            new.held_out.goals,
        )
        assert bool(old.program) == bool(new.program)


def test_training_on_searches_teaches_their_proofs(tmp_path):
    problems = [each for each in map(drawn_problem, range(12)) if each.program]
    data = dt_alma.generate(problems, tmp_path / "data", policy="backward")
    assert [each.replayed().finished for each in read_searches(data)] == [True] * len(problems)
    model = dt_alma.train(data, tmp_path / "model", network="pointer", max_steps=40, batch_size=16)
    policies = [model, PointerPolicy(network_to_train("new", 0))]
    trained, untrained = dt_alma.evaluate(policies, task=problems).policies
    assert sum(each.inferences for each in trained.attempts) < sum(
        each.inferences for each in untrained.attempts
    )
    with pytest.raises(DtAlmaError, match="only a pointer model"):
        dt_alma.train(data, tmp_path / "text")


def test_a_query_set_is_searched_without_its_tests(queries, tmp_path):
    searches = read_searches(dt_alma.generate(queries, tmp_path / "data", engine="prover"))
    assert [(each.row.name, each.row.finished) for each in searches] == [
        *((f"fed({name})", True) for name in ("tom", "rex", "nemo")),
        ("fed(nobody)", False),
    ]
    assert list(map(str, searches[0].problem.held_out.goals)) == ["fed(kit)", "pet(rex)"]
    untrue = searches[0]._replace(row=searches[1].row)
    with pytest.raises(DtAlmaError, match=r"row 0: step 0: .* is not a legal action"):
        untrue.replayed()


def test_improving_on_queries_resumes_exactly_and_is_judged_in_the_prover(queries, tmp_path):
    result = dt_alma.improve(queries, tmp_path / "whole", engine="prover", **TINY)
    assert result.at_first <= result.unaided <= result.best_found < 0 < result.engine_steps
    with interrupted_in_round(2):
        dt_alma.improve(queries, tmp_path / "broken", engine="prover", **TINY)
    dt_alma.improve(queries, tmp_path / "broken", engine="prover", resume=True, **TINY)
    assert contents(tmp_path / "broken") == contents(tmp_path / "whole")
    comparison = dt_alma.evaluate([tmp_path / "whole", "planner"])
    assert comparison.engine == "prover" and [each.mean_return for each in comparison.policies] == [1, 1]


def test_the_commands_take_a_folder_of_problems(folder, tmp_path):
    def run(*arguments):
        result = CliRunner().invoke(main.dt_alma, list(map(str, arguments)), catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return result.stdout

    data, model, better = (tmp_path / name for name in ("data", "model", "better"))
    run("generate", folder, "--held-out", folder / "c.p", "--out", data)
    assert [each.row.name for each in read_searches(data)] == ["a.p", "b.p"]
    run("train", data, "--network", "pointer", "--max-steps", 2, "--out", model)
    run("improve", folder, "--model", model, "--rounds", 1, "--updates", 1, "--out", better)
    assert json.loads(run("evaluate", better, "planner", "--task", folder, "--json"))["engine"] == "prover"
    assert prove(read_searches(data)[0].problem, policy=load_policy(better)).status == "proved"


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"engine": "prover", "hindsight": True}, "no use for --hindsight"),
        ({"engine": "prover", "policy": "covering"}, "only in the reasoner"),
        ({"held_out": "tests"}, "pass --engine prover"),
    ],
)
def test_settings_of_the_other_engine_are_refused(queries, tmp_path, changes, message):
    with pytest.raises(DtAlmaError, match=message):
        dt_alma.generate(queries, tmp_path / "data", **changes)
