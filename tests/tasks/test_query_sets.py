import json
from collections import Counter

import pytest

import dt_alma
from dt_alma.logic.reading import read_clause
from dt_alma.proving.learning import learner as guide_learner
from dt_alma.trajectories.dataset import Dataset
from dt_alma.trajectories.hindsight import solved_in_hindsight

CHAIN = "".join(f"link(n{each}, n{each + 1}). " for each in range(6))
RULES = "fif(link(X, Y), path(X, Y)). fif(and(path(X, Y), link(Y, Z)), path(X, Z))."
PATHS = [f"path(n{start}, n{end})" for start in range(6) for end in range(start + 1, 7)]
TESTS = ["path(n0, n2)", "path(n1, n4)", "path(n3, n4)", "path(n2, n6)"]
SECRETS = set(map(read_clause, TESTS))


@pytest.fixture
def write_task(tmp_path):
    def write(more="test_queries: test.txt", rules=RULES, queries=PATHS, tests=TESTS):
        (tmp_path / "kb.pl").write_text(CHAIN + rules)
        (tmp_path / "train.txt").write_text("\n".join(queries))
        (tmp_path / "test.txt").write_text("\n".join(tests))
        (tmp_path / "task.yaml").write_text(f"kb: kb.pl\nqueries: train.txt\nsteps: 8\n{more}")
        return tmp_path / "task.yaml"

    return write


def goals(task, count, **options):
    return [str(each.problem.goal) for each in dt_alma.start_episodes(task, range(count), **options)]


def test_training_draws_every_query_but_the_tests(write_task):
    assert set(goals(dt_alma.load_task(write_task()), 300)) == set(PATHS) - set(TESTS)


def test_without_test_queries_the_same_fifth_is_held_out_in_every_run(write_task):
    task = dt_alma.load_task(write_task(""))
    tests = set(goals(task, 50, held_out=True))
    assert len(tests) == len(PATHS) // 5 and tests == set(goals(task, 50, held_out=True, seed=7))
    assert set(goals(task, 300, seed=7)) == set(PATHS) - tests


@pytest.mark.parametrize("engine", ["reasoner", "prover"])
@pytest.mark.parametrize("seed", [0, 3])
def test_each_policy_is_judged_on_each_test_query_exactly_once(write_task, engine, seed):
    task = write_task(tests=[*TESTS, "% again", "", "path(n0,n2).", "link(n0, n1)", "path(n4, n0)"])
    frame = dt_alma.evaluate(
        ["backward", "lemmas"], task=task, engine=engine, seed=seed, episodes=99
    ).to_frame()
    asked = [*TESTS, "link(n0, n1)", "path(n4, n0)"]
    for _, rows in frame.groupby("policy"):
        assert Counter(rows.problem) == Counter(asked)
    assert set(frame[(frame.policy == "backward") & frame.solved].problem) == set(asked[:-1])


def test_one_policy_is_judged_beside_goal_aware_baselines(write_task):
    evaluation = dt_alma.evaluate("smallest", task=write_task(tests=[*TESTS, "link(n0, n1)"]))
    assert len(evaluation.to_frame()) == 5 and evaluation.baselines["backward"] == 1


@pytest.mark.parametrize("hindsight", [True, False])
def test_no_row_asks_for_or_derives_a_test_query(write_task, tmp_path, hindsight):
    folder = dt_alma.generate(write_task(), tmp_path / "rows", episodes=150, hindsight=hindsight)
    texts = [row["text"] for row in Dataset(folder).rows("text")]
    assert not [query for query in TESTS for text in texts if query in text]
    assert sum("?path(n4, n6)" in text for text in texts) and dt_alma.check(folder) == 150


def test_a_guide_is_taught_no_test_query_as_a_goal_a_step_or_a_rival(write_task, tmp_path, monkeypatch):
    taught, examples_from = set(), guide_learner.examples_from

    def noting(search, solved, rng):
        taught.update(clause for problem, proof in solved for clause in (problem.asked, *proof))
        return examples_from(search, solved, rng)

    monkeypatch.setattr(guide_learner, "examples_from", noting)
    dt_alma.train_guide(write_task(), tmp_path / "guide", rounds=1, updates=1, width=8, layers=1)
    assert read_clause("path(n0, n3)") in taught and not taught & SECRETS


def test_a_model_carries_its_queries(write_task, tmp_path):
    folder = dt_alma.train_heuristic(write_task(), tmp_path / "out", network="graph", rounds=1, updates=1)
    for name in ("train.txt", "test.txt", "kb.pl"):
        (tmp_path / name).unlink()
    assert [each.problem for each in dt_alma.evaluate([folder]).policies[0].attempts] == TESTS


def test_a_query_starts_a_backward_search_where_those_are_rationed(write_task):
    rules = RULES.replace("fif", "bif")
    task = dt_alma.load_task(write_task("test_queries: test.txt\nration: [backward]", rules), steps=60)
    (episode,) = dt_alma.start_episodes(task, [0], held_out=True)
    assert {each.method for each in episode.legal} == {"backward"}
    assert dt_alma.roll_out(dt_alma.load_policy("backward"), [episode])[0].finished


def test_forward_rules_are_rationed_when_there_is_nothing_else_to_choose():
    def methods(kb, **fields):
        (episode,) = dt_alma.start_episodes(dt_alma.Task(kb=kb, **fields), [0])
        return {each.method for each in episode.legal}

    assert methods("p. fif(p, q).") == {"forward"}
    assert methods("p. fif(p, q). if(p, r).") == {"resolution"}
    assert methods("p. fif(p, q).", ration=["resolution"]) == set()


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"queries": ["path(n0, n1)", "", "path(n0,"]}, r"train\.txt:3:\d+: expected"),
        ({"tests": ["or(a, b)"]}, r"test\.txt:1: expected one literal"),
        ({"tests": ["% none"]}, "holds no queries"),
        ({"more": "reward: {count: path}"}, "no `reward` or `family`"),
        ({"tests": ["path(X, Y)"]}, "no query is left to train on"),
    ],
)
def test_a_faulty_query_set_gets_one_message(write_task, tmp_path, changes, message):
    with pytest.raises(dt_alma.DtAlmaError, match=message):
        dt_alma.generate(write_task(**changes), tmp_path / "rows", episodes=1)


def test_guide_ends_with_a_table_of_the_test_queries(write_task, tmp_path, cli):
    printed = cli(
        "guide", write_task(), "--out", tmp_path / "g", "--rounds", 1, "--updates", 1, "--json"
    ).stdout
    assert json.loads(printed)["task"] == "task.yaml"
    policies = json.loads(printed)["policies"]
    assert [each["name"] for each in policies[1:]] == [
        "auto",
        "planner",
        "backward",
        "relevance",
        "smallest",
        "lemmas",
    ]
    assert all([attempt["problem"] for attempt in each["attempts"]] == TESTS for each in policies)


def test_a_query_about_a_stranger_is_a_miss_for_the_papers_network_and_no_error(write_task, tmp_path):
    task = write_task(tests=["path(n0, n1)", "path(n0, stranger)"])
    folder = dt_alma.train_heuristic(task, tmp_path / "out", rounds=1, updates=1)
    _, stranger = dt_alma.evaluate([folder]).policies[0].attempts
    assert (stranger.problem, stranger.solved) == ("path(n0, stranger)", False)


def test_rules_that_are_not_rationed_derive_no_test_query_in_training_either(write_task):
    task = dt_alma.load_task(write_task(rules=RULES.replace("fif(link", "if(link")))

    def secrets_derived(held_out):
        episodes = dt_alma.start_episodes(task, range(8), held_out=held_out)
        dt_alma.roll_out(dt_alma.load_policy("uniform"), episodes)
        return SECRETS & {clause for episode in episodes for clause in episode.state}

    assert read_clause("path(n0, n2)") in secrets_derived(True) and not secrets_derived(False)


@pytest.mark.parametrize("engine", ["reasoner", "prover"])
def test_a_stated_fact_answers_a_query_in_both_engines(write_task, engine):
    task = write_task(tests=["link(n0, X)", "path(n0, n1)", "not(link(n0, n1))", "link(X, X)"])
    frame = dt_alma.evaluate(["backward"], task=task, engine=engine).to_frame()
    assert list(frame.solved) == [True, True, False, False]


def test_a_query_file_may_have_long_comments_and_a_spreadsheets_quotation_marks(write_task):
    lines = ["/* Not now:", "path(n0, n5)", "*/", '"path(n0, n2)"', "path(n1, n4) % hard"]
    assert goals(dt_alma.load_task(write_task(tests=lines)), 3, held_out=True) == [*TESTS[:2], TESTS[0]]


def test_a_query_whose_predicate_nothing_mentions_is_pointed_out_once(write_task, capsys):
    dt_alma.load_task(write_task(tests=[*TESTS, "not(link(n1, n0))", "now(3)"]))
    assert not capsys.readouterr().err
    task = write_task(queries=["heading", *PATHS, "paht(n0, n1)", "path(n0)"])
    dt_alma.load_task(task), dt_alma.load_task(task)
    assert capsys.readouterr().err == (
        "Warning: task.yaml: no clause mentions the predicate of the query `heading`, nor those of 2 more\n"
    )


def test_hindsight_keeps_a_goal_that_an_unrationed_rule_reached():
    kb = "a. if(a, b). fif(b, goal). fif(b, c). if(z, test)."
    task = dt_alma.Task(kb=kb, queries=["goal"], test_queries=["test"], steps=4)
    (attempt,) = dt_alma.roll_out(dt_alma.load_policy("uniform"), dt_alma.start_episodes(task, [0]))
    solved = solved_in_hindsight(attempt, task.steps)
    assert solved.finished and str(solved.problem.goal) == "goal"


def test_start_episodes_says_that_it_needs_a_loaded_task():
    with pytest.raises(dt_alma.DtAlmaError, match="load_task"):
        dt_alma.start_episodes("k", range(2))
