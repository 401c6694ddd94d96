"""A pointer model wherever a policy is named. Nothing here depends on how well it plays."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
from saved_folders import contents

import dt_alma
from dt_alma import DtAlmaError, Task
from dt_alma.api.reasoning import open_session
from dt_alma.evaluation.printing import print_evaluation
from dt_alma.evaluation.verdict import answers
from dt_alma.policies.loading import with_search
from dt_alma.policies.optimum import find_optimum
from dt_alma.tasks.commands import Interpreter
from dt_alma.trajectories import generating

PACKAGE = str(Path(dt_alma.__file__).parent)
MINE = "ore(a). if(ore(X), ore(gold(X))). if(ore(X), ore(slag(X)))."


def played(policy, steps, target=None, number=0):
    (episode,) = dt_alma.start_episodes(dt_alma.load_task("k", steps=steps), [number])
    episode.target = target
    return dt_alma.roll_out(policy, [episode])[0]


def test_by_default_it_is_asked_for_each_reachable_return_of_k_and_for_the_best(tmp_path, capsys):
    evaluation = dt_alma.evaluate(dt_alma.load_policy("generalist"), steps=3, starts=3)
    assert (evaluation.policy, evaluation.task, evaluation.optimum) == ("generalist", "k", 6)
    episodes = dt_alma.start_episodes(dt_alma.load_task("k", steps=3), [0] * 8)
    for episode, target in zip(episodes, [*range(7), None], strict=True):
        episode.target = target
    expected = [
        (each.target, each.total) for each in dt_alma.roll_out(dt_alma.load_policy("generalist"), episodes)
    ]
    assert [(each.target, each.achieved) for each in evaluation.targets] == expected
    assert set(evaluation.summary) == {"hits", "valid_actions"} and evaluation.summary["hits"].of == 7
    assert evaluation.new_starts.summary["hits"].of >= 3

    print_evaluation(evaluation)
    dt_alma.write_report(evaluation, tmp_path / "report.html")
    printed, page = capsys.readouterr().out, (tmp_path / "report.html").read_text()
    assert "asked for the best" in printed and "dt-alma evaluate generalist --task" in page
    for text in (printed, page, json.dumps(evaluation.to_dict())):
        assert PACKAGE not in text and "training data" not in text and "in the data" not in text


def test_for_the_best_alone_exact_search_is_brief_and_the_verdict_is_against_the_baselines(monkeypatch):
    budgets, find = [], find_optimum
    monkeypatch.setattr(
        "dt_alma.evaluation.evaluating.find_optimum", lambda *given: budgets.append(given[1]) or find(*given)
    )
    evaluation = dt_alma.evaluate("generalist", steps=12)
    assert budgets == [20_000] and [each.target for each in evaluation.targets] == [None]
    (answer,) = answers(evaluation)
    assert answer.word == ("Yes" if evaluation.mean_return > max(evaluation.baselines.values()) else "No")
    assert evaluation.baselines["planner"] > evaluation.baselines["greedy"]


@pytest.mark.parametrize("target", [None, 7])
def test_search_is_reported_apart_and_is_the_same_in_every_command(target):
    searched = played(dt_alma.load_policy("generalist").searching(2), 5, target)
    (rollout,) = dt_alma.evaluate("generalist", steps=5, targets=target or "best", search=2, budget=0).targets
    assert (rollout.with_search, rollout.search_engine_steps) == (searched.total, searched.cost - 5)
    assert searched.cost > rollout.inferences
    session = dt_alma.reason("k", steps=5, policy="generalist", target=target, search=2)
    assert session.episode.moves == searched.moves


def test_in_a_comparison_the_models_search_and_the_baselines_do_not(small_model):
    policies = [dt_alma.load_policy("generalist"), "greedy", small_model]
    plain, searching = (
        dt_alma.evaluate(policies, search=each, episodes=3, targets="best") for each in (0, 2)
    )
    assert [each.name for each in searching.policies[:2]] == ["generalist", "greedy"] and searching.limit == 3
    costs = [[each.figures["inferences"] for each in table.policies] for table in (plain, searching)]
    assert [after > before for before, after in zip(*costs, strict=True)] == [True, False, True]
    assert [each.learned for each in searching.policies] == [True, False, True]
    assert [each.problem for each in searching.policies[0].attempts] == ["0", "1", "2"]


def test_it_is_deterministic_as_a_comparison_assumes_unless_it_has_a_temperature():
    cold, hot = (dt_alma.load_policy("generalist", temperature=each) for each in (0, 50))
    for policy in (cold, with_search(cold, 2), hot):
        courses = {tuple(move.action for move in played(policy, 5, number=each).moves) for each in range(4)}
        assert (len(courses) == 1) == policy.is_deterministic == (policy is not hot)
    assert (
        len(
            {
                each.text
                for each in dt_alma.evaluate("generalist", targets="best", temperature=50, episodes=4).targets
            }
        )
        > 1
    )


def test_on_a_query_set_it_is_compared_with_the_baselines_and_not_graded_on_targets():
    task = Task(kb="p(a). p(b). fif(p(X), q(X)).", queries=["q(a)"], test_queries=["q(b)"], steps=2)
    evaluation = dt_alma.evaluate("generalist", task=task)
    assert evaluation.mean_return == 1
    assert [each.question for each in answers(evaluation)] == ["Does it beat the best baseline?"]


def test_a_first_run_says_what_each_step_earned_and_loads_only_torch(tmp_path):
    (tmp_path / "my.pl").write_text(MINE)
    arguments = ["reason", "my.pl", "--count", "gold", "--steps", "4", "--policy", "generalist"]
    command = [sys.executable, "-X", "importtime", "-m", "dt_alma", *arguments]
    result = subprocess.run(command, capture_output=True, text=True, check=True, cwd=tmp_path)
    *_, rewards, summary = result.stdout.splitlines()
    earned = list(map(int, rewards.removeprefix("rewards by step: ").split(", ")))
    assert len(earned) == 4 and summary.startswith(f"time 4, return {sum(earned)}:")
    loaded = {line.split()[-1].partition(".")[0] for line in result.stderr.splitlines()}
    assert "torch" in loaded and loaded.isdisjoint({"transformers", "datasets", "matplotlib", "pyarrow"})


@pytest.mark.parametrize("search", [0, 2])
@pytest.mark.parametrize("reward", [{"count": "gold"}, {"goal": "ore(gold(a))"}])
def test_a_session_goes_on_past_its_horizon_and_its_goal_and_takes_additions(search, reward):
    session = open_session(Task(kb=MINE, reward=reward, steps=3), policy="generalist", search=search)
    interpreter = Interpreter(session)
    for line in ("step", "add ore(gold(gold(b))).", "step", "step 3", "bs ore(gold(X)).", "step", "step 2"):
        interpreter.execute(line)
    assert len(session.episode.moves) >= 5 and all(move.valid for move in session.episode.moves)
    with pytest.raises(DtAlmaError, match="would mislead it"):
        interpreter.execute("del ore(a).")


def test_a_text_model_searches_in_a_session_too(small_model):
    session = dt_alma.reason("k", steps=3, policy=small_model, search=3)
    assert session.episode.total == 6 and session.episode.cost > 3
    assert all(move.valid for move in session.advance(1))


def test_generated_rows_are_true_and_do_not_depend_on_the_workers(tmp_path, monkeypatch):
    monkeypatch.setattr(generating, "_STEPS_PER_CHUNK", 20)
    task, settings = dt_alma.load_task("k", steps=2), {"episodes": 160, "temperature": 30}
    one = dt_alma.generate(
        task, tmp_path / "one", policy=dt_alma.load_policy("generalist", temperature=30), **settings
    )
    two = dt_alma.generate(task, tmp_path / "two", policy="generalist", workers=2, **settings)
    assert contents(one) == contents(two) and dt_alma.check(two) == 160
    record = json.loads(contents(two)["dt_alma.json"])
    assert record["settings"]["policy"] == "generalist" and len(record["returns"]) > 2


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: dt_alma.evaluate("generalist", mode="free"), "only a text model"),
        (lambda: dt_alma.evaluate("greedy", search=2), "needs a decision transformer"),
        (lambda: dt_alma.evaluate(["greedy", "random"], search=2), "needs a decision transformer"),
        (lambda: dt_alma.evaluate(["greedy", "generalist"], targets=3), "one model at a time"),
        (
            lambda: dt_alma.evaluate("generalist", task="bookshelf", engine="prover", search=2),
            "only in the reasoner",
        ),
        (lambda: dt_alma.reason(Task(kb=MINE), policy="generalist"), "no reward.*--count"),
        (lambda: dt_alma.reason("k", policy="generalsit"), "did you mean `generalist`"),
        (lambda: dt_alma.reason("k", search=2), "needs a model"),
        (lambda: dt_alma.reason("k", policy="greedy", search=2), "needs a decision transformer"),
        (lambda: dt_alma.reason("k", policy="generalist", search=-1), "whole number"),
    ],
)
def test_what_it_cannot_do_is_refused(call, message):
    with pytest.raises(DtAlmaError, match=message):
        call()
