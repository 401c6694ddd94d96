import os
import pickle
import subprocess
import sys
import warnings
from contextlib import closing

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env, data_equivalence
from stable_baselines3.common import env_checker as sb3

from dt_alma.support.errors import DtAlmaError
from dt_alma.tasks.environment import ENVIRONMENT_ID, TaskEnvironment
from dt_alma.tasks.loading import builtin_names
from dt_alma.tasks.task import Task
from dt_alma.tasks.viewing import columns
from dt_alma.tasks.viewing.view import MOST_OPTIONS, view_of

OWN_TASKS = [
    Task(
        kb="été(a). fif(été(X), not(hiver(X))).",
        reward={"goal": "not(hiver(a))"},
        ration=["forward"],
        steps=1,
    ),
    Task(kb="p. bif(p, q).", reward={"count": "q"}, search=["q"], observations={1: ["not(p)"]}),
    Task(kb="p. if(p, q).", reward={"python": "r.py:score"}, code={"r.py": "def score(clause): return 1"}),
]


@pytest.mark.parametrize("task", [*builtin_names(), *OWN_TASKS])
def test_gymnasiums_checker_has_no_complaint(task):
    with warnings.catch_warnings(action="error"):
        check_env(TaskEnvironment(task))


@pytest.mark.parametrize("task", [*builtin_names(), *OWN_TASKS])
def test_neither_checker_complains_of_the_view(task):
    with warnings.catch_warnings(action="error"):
        check_env(TaskEnvironment(task, observation="view"))
        sb3.check_env(TaskEnvironment(task, observation="view"))


def test_the_listed_actions_are_the_ones_taken():
    environment = gymnasium.make(ENVIRONMENT_ID, task="k", render_mode="ansi")
    observation, info = environment.reset(seed=0)
    assert observation == {"state": "l(a); l(X) --> l(f(X)); l(X) --> l(g(X)); now(0)", "steps_left": 6}
    outcomes = []
    for depth in range(6):
        assert info["action_mask"].sum() == len(info["legal_actions"])
        action = info["legal_actions"].index(f"l({'f(' * depth}a{')' * depth}); l(X) --> l(f(X))")
        observation, reward, terminated, truncated, info = environment.step(action)
        assert observation in environment.observation_space
        outcomes.append((reward, terminated, truncated, info["valid"]))
    assert outcomes == [(reward, reward == 6, False, True) for reward in range(1, 7)]
    assert "time 6, return 21" in environment.render()
    with pytest.raises(gymnasium.error.ResetNeeded):
        environment.step(0)


@pytest.mark.parametrize("action", [3, -1])
def test_an_unlisted_action_is_invalid_and_costs_its_step(action):
    environment = TaskEnvironment("k", max_actions=3)
    assert environment.reset()[1]["actions_left_out"] == 1
    observation, reward, _, _, info = environment.step(action)
    assert (observation["steps_left"], reward, info["valid"]) == (5, 0, False)


def test_environments_in_other_processes_report_true_states_or_refuse_to_start():
    def make(**options):
        return gymnasium.make_vec(ENVIRONMENT_ID, 2, "async", options, task="k")

    with pytest.raises(ValueError, match="shared_memory=False"):
        make()
    with closing(make(shared_memory=False)) as environments:
        environments.reset(seed=0)
        first, second = environments.step(np.array([0, 1]))[0]["state"]
    assert first.endswith("l(f(a)); now(1)")
    assert second.endswith("l(g(a)); now(1)")


def test_a_seed_fixes_the_problem_and_held_out_ones_differ():
    def first_state(seed, **options):
        return TaskEnvironment("distance", **options).reset(seed=seed)[0]["state"]

    assert first_state(1) == first_state(1)
    assert len({first_state(1), first_state(2), first_state(1, held_out=True)}) == 3


def test_a_view_keeps_every_token_and_each_action_takes_the_option_of_its_row():
    environment = TaskEnvironment("assorted", observation="view")
    environment.action_space.seed(0)
    for seed in range(12):
        observation, info = environment.reset(seed=seed)
        while not (episode := environment.episode).done:
            view = view_of(episode)
            options, context = (
                observation[key].reshape(-1, columns.COLUMNS) for key in ("options", "context")
            )
            assert np.array_equal(options.any(1), info["action_mask"]) and len(options) == MOST_OPTIONS
            rows = np.concatenate([options[options.any(1)], context[context.any(1)]])
            assert np.allclose(
                np.expm1(rows[:, columns.HEAD_SIZE]), view.tokens[:, columns.HEAD_SIZE], rtol=1e-4
            )
            action = environment.action_space.sample(info["action_mask"])
            observation, _, _, _, info = environment.step(action)
            assert info["valid"] and episode.moves[-1].choice == view.options[action]
        assert not info["action_mask"].any()


def test_a_premise_is_named_by_its_row_of_the_context():
    task = Task(kb="p(s(s(a))). q(b). if(p(X), r). if(q(X), t(X, X, X, X)).", reward={"count": "t"})
    environment = TaskEnvironment(task, observation="view")
    observation, _ = environment.reset()
    options, context = (
        np.expm1(observation[key]).round().astype(int).reshape(-1, columns.COLUMNS)
        for key in ("options", "context")
    )
    sizes = {
        action: {context[place - 1, columns.HEAD_SIZE] for place in row[columns.PREMISE_IDS] if place}
        for action, row in zip(environment.legal_actions(), options, strict=False)
    }
    assert sizes == {"p(s(s(a))); p(X) --> r": {4, 1}, "q(b); q(X) --> t(X, X, X, X)": {2, 5}}


def test_huge_clauses_give_small_numbers():
    task = Task(kb="p(f(a)). fif(p(X), p(g(X, X))).", reward={"count": "f"}, steps=18)
    environment = TaskEnvironment(task, observation="view")
    environment.reset()
    for _ in range(17):
        observation, reward, *_ = environment.step(0)
    assert reward == 2**17 and observation in environment.observation_space
    assert 10 < observation["options"].max() < 20


def played_on(environment):
    """Across two resets, so that the draws to come are compared too."""
    outcomes, rng = [], np.random.default_rng(0)
    for _ in range(2):
        while legal := environment.unwrapped.action_masks().sum():
            outcomes.append(environment.step(rng.integers(legal)))
        outcomes.append(environment.reset())
    return outcomes


def under_way(task, observation):
    environment = gymnasium.make(ENVIRONMENT_ID, task=task, observation=observation)
    environment.reset(seed=3)
    for action in (0, -1, 1):
        environment.step(action)
    return environment


@pytest.mark.parametrize("observation", ["text", "view"])
@pytest.mark.parametrize("task", ["k", "bookshelf", OWN_TASKS[-1]])
def test_a_pickle_goes_on_from_the_middle_of_its_episode(task, observation):
    unused = pickle.loads(pickle.dumps(TaskEnvironment(task, observation=observation)))
    assert unused.reset()[0] in unused.observation_space
    environment = under_way(task, observation)
    twin = pickle.loads(pickle.dumps(environment))
    assert len(twin.unwrapped.episode.moves) == 3
    assert data_equivalence(played_on(twin), played_on(environment), exact=True)


def test_a_pickled_view_is_the_same_in_another_process():
    environment = under_way("assorted", "view")
    script = "import pickle, sys; pickle.dump(pickle.load(sys.stdin.buffer).step(0), sys.stdout.buffer)"
    result = subprocess.run(
        [sys.executable, "-c", script],
        input=pickle.dumps(environment),
        capture_output=True,
        check=True,
        env=os.environ | {"PYTHONHASHSEED": "1"},
    )
    assert data_equivalence(pickle.loads(result.stdout), environment.step(0), exact=True)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"observation": "veiw"}, "did you mean `view`"),
        ({"observation": "view", "max_actions": 8}, "only for text"),
        ({"max_actions": 0}, "at least 1"),
    ],
)
def test_a_bad_option_is_named(options, message):
    with pytest.raises(DtAlmaError, match=message):
        TaskEnvironment("k", **options)


def test_a_view_gives_a_stated_query_its_one_step():
    task = Task(kb="p(a). fif(p(X), q(X)).", test_queries=["p(a)", "q(a)"])
    environment = TaskEnvironment(task, observation="view", held_out=True)
    assert environment.reset(seed=0)[1]["action_mask"].sum() == 1
    assert pickle.loads(pickle.dumps(environment)).step(0)[1:3] == (1, True)


def test_resets_go_through_the_test_queries_once_each_even_one_that_is_given():
    tests = ["q(a)", "p(a)", "q(b)", "q(c)", "q(d)"]
    task = Task(kb="p(a). fif(p(X), q(X)).", test_queries=tests, steps=1)
    environment, earned = gymnasium.make(ENVIRONMENT_ID, task=task, held_out=True), {}
    for seed in (3, None, None, None, None):
        asked = environment.reset(seed=seed)[0]["state"].split("; ")[0]
        _, earned[asked], terminated, _, info = environment.step(0)
        assert terminated and info["valid"]
    assert earned == {"?q(a)": 1, "?p(a)": 1, "?q(b)": 0, "?q(c)": 0, "?q(d)": 0}
