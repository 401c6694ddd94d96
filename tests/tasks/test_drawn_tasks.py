"""Families whose problems draw their own horizon, ration and reward."""

import pytest
from gymnasium.utils.env_checker import check_env

import dt_alma
from dt_alma import DtAlmaError, Task
from dt_alma.evaluation.tables import start_table, title_of
from dt_alma.support.manifest import read_manifest
from dt_alma.tasks.environment import TaskEnvironment
from dt_alma.tasks.loading import carried_tasks
from dt_alma.trajectories.dataset import Dataset

DRAW = """
def draw(rng):
    drawn = {"kb": "p(a). fif(p(X), p(s(X))). fif(p(X), q(X)).", "ration": ["forward"]}
    drawn["steps"] = rng.choice((1, 2, 3, 9))
    if rng.random() < 0.5:
        return drawn | {"goal": "p(s(s(a)))"}
    price = rng.choice((0.5, 2))
    return drawn | {"score": lambda clause: price * (clause.is_fact and clause.literal.name == "q")}
"""
OWN = Task(family="own.py:draw", code={"own.py": DRAW}, steps=4)
TINY = {"network": "pointer", "width": 8, "layers": 3, "max_steps": 2, "batch_size": 8}
both = pytest.mark.parametrize(
    "task", [OWN, dt_alma.load_task("assorted", steps=10)], ids=["own", "assorted"]
)


def horizon_of(task, number, seed=0):
    return task.drawn(number, seed, held_out=True).horizon(task.steps)


def test_a_drawn_horizon_holds_unless_the_tasks_is_shorter():
    episodes = [dt_alma.reason(OWN, policy="greedy", seed=seed).episode for seed in range(20)]
    assert {each.horizon for each in episodes} == {1, 2, 3, 4}
    assert all(each.finished or not each.steps_left for each in episodes)
    assert {0.5, 2} <= {move.reward for each in episodes for move in each.moves}


@both
@pytest.mark.parametrize(
    "settings",
    [{}, {"format": "compact", "hindsight": True}, {"policy": "covering"}, {"policy": "generalist"}],
    ids=str,
)
def test_rows_have_their_problems_horizons_and_teach_a_pointer_model(task, settings, tmp_path):
    if task.name == "assorted":
        settings = settings | {"hindsight": False}  # Too few of its problems have goals.
    data = dt_alma.generate(task, tmp_path / "d", episodes=24, **settings)
    assert dt_alma.check(data, trust_code=True) == 24
    rows = list(Dataset(data).rows("problem", "actions", "finished"))
    for row in rows:
        left = task.problem(row["problem"]).horizon(task.steps) - len(row["actions"])
        assert left == 0 or (left > 0 and row["finished"])
    assert len({len(row["actions"]) for row in rows}) > 1
    model = dt_alma.train([data, *data.glob("data/*")], tmp_path / "m", trust_code=True, **TINY)
    assert carried_tasks(read_manifest(model, "pointer model")) == [task]


@both
def test_evaluation_plays_each_problem_to_its_own_horizon(task, tmp_path):
    evaluation = dt_alma.evaluate("generalist", task=task, episodes=12, starts=8, budget=300)
    for each in evaluation.targets:
        assert each.actions == horizon_of(task, each.episode) or (each.goal and each.achieved)
    assert "up to" in title_of(evaluation)
    for start in evaluation.new_starts.starts:
        assert len(start.opening) <= 2 * horizon_of(task, start.number) // 3
    assert start_table(evaluation.new_starts)["Player"] == [
        "this policy",
        "planner",
        "greedy to target",
        "paced",
    ]
    dt_alma.write_report(evaluation, tmp_path / "report.html")


def test_where_only_some_problems_have_goals_a_comparison_is_by_return():
    (standing,) = dt_alma.evaluate(["greedy"], task=OWN, episodes=12).policies
    assert standing.figures["solved"] is None and standing.mean_return > 0


@both
def test_gymnasium_observes_the_drawn_horizon(task):
    environment = TaskEnvironment(task)
    check_env(environment, skip_render_check=True)
    horizons = {int(environment.reset(seed=seed)[0]["steps_left"]) for seed in range(20)}
    assert len(horizons) > 1 and max(horizons) == task.steps


def test_a_text_model_is_refused_horizons_that_it_would_not_be_told(tmp_path):
    data = dt_alma.generate(OWN, tmp_path / "d", episodes=12)
    for call in (
        lambda: dt_alma.train(data, tmp_path / "m"),
        lambda: dt_alma.run(OWN, tmp_path / "run", network="gpt2"),
    ):
        with pytest.raises(DtAlmaError, match=r"horizons of their own.*--network pointer"):
            call()


@pytest.mark.parametrize(
    ("drawn", "message"),
    [
        ("'steps': 0", ">= 1.*steps"),
        ("'ration': ['all']", "ration"),
        ("'score': 3", "must be a function"),
        ("'score': len, 'goal': 'q'", "no `goal` beside it"),
        ("'score': lambda clause: 1 / 0", r"own\.py:1: ZeroDivisionError"),
    ],
)
def test_a_bad_key_is_named(drawn, message):
    task = Task(
        kb="p. if(p, q).", family="own.py:draw", code={"own.py": f"def draw(rng): return {{{drawn}}}"}
    )
    with pytest.raises(DtAlmaError, match=message):
        dt_alma.reason(task, policy="greedy")
