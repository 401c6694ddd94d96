"""Every policy, named or trained, in the reasoner and in the prover."""

import pytest
from engine_helpers import ENGINES, started

from dt_alma import Task, load_task, train_heuristic
from dt_alma.policies.loading import load_policy
from dt_alma.policies.policy import roll_out
from dt_alma.policies.unlearned import UNLEARNED
from dt_alma.proving.learning.training import train_guide
from dt_alma.proving.loading import problem_from_text

KB = "p(a). r(b). if(p(X), q(X)). if(r(X), s(X)). if(q(X), g(X))."
TRAINED = ("mlp", "graph", "guide")


@pytest.fixture(scope="module")
def policies(tmp_path_factory):
    folder, task = tmp_path_factory.mktemp("policies"), Task(kb=KB, reward={"goal": "g(a)"})
    for network in ("mlp", "graph"):
        train_heuristic(task, folder / network, network=network, rounds=1, episodes=2, updates=1)
    train_guide([problem_from_text(KB, "g(a)")], folder / "guide", rounds=1, updates=1, width=8, layers=1)
    return {name: load_policy(folder / name if name in TRAINED else name) for name in (*UNLEARNED, *TRAINED)}


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("name", [*UNLEARNED, *TRAINED])
def test_a_policy_reaches_the_goal_by_legal_steps(policies, name, engine):
    (episode,) = roll_out(policies[name], [started(engine, KB, "g(a)", policies[name])])
    assert episode.finished
    assert all(move.valid for move in episode.moves)


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("name", [*UNLEARNED, *TRAINED])
def test_choosing_changes_no_episode_and_a_choice_not_taken_stays_legal(policies, name, engine):
    policy = policies[name]
    episode = started(engine, KB, "g(a)", policy)
    while not episode.done:
        before = episode.state, episode.options, list(episode.agenda.pending)
        for _ in range(2):
            (choice,) = policy.choose([episode])
            assert choice in episode.options
            assert (episode.state, episode.options, list(episode.agenda.pending)) == before
        other = next((each for each in episode.options if each != choice), choice)
        assert episode.step(other).valid
        assert other == choice or choice in episode.options


@pytest.mark.parametrize("task", ["k", "distance", "bookshelf"])
@pytest.mark.parametrize("name", ["guide", "backward", "relevance", "auto"])
def test_a_policy_made_for_goals_plays_any_task(policies, name, task):
    (episode,) = roll_out(policies[name], policies[name].start(load_task(task, steps=4), [0]))
    assert all(move.valid for move in episode.moves)


def test_a_guide_plays_where_all_the_knowledge_is_observed(policies):
    task = Task(kb="", observations={1: ["p(a)", "if(p(X), q(f(X)))."]}, reward={"count": "f"}, steps=3)
    assert roll_out(policies["guide"], policies["guide"].start(task, [0]))[0].total == 1


def test_the_papers_network_plays_on_past_the_reasoners_own_records(tmp_path):
    task = Task(kb="p. q. fif(p, not(q)). if(p, g).", reward={"count": "g"}, steps=4)
    policy = load_policy(train_heuristic(task, tmp_path / "out", rounds=1, episodes=2, updates=1))
    (episode,) = roll_out(policy, policy.start(task, [0]))
    assert episode.total == 1
    assert any("contra" in clause.text for clause in episode.state)


def test_a_look_is_paid_for_once_if_it_is_kept_and_every_time_if_it_is_a_preview():
    def played(name):
        policy, offers = load_policy(name), []
        (episode,) = policy.start(load_task("k"), [0])
        while not episode.done:
            offers.append(episode.options)
            episode.step(policy.choose([episode])[0])
        return episode.cost, offers

    assert played("breadth-first")[0] == played("random")[0] == played("uniform")[0] == 6
    cost, offers = played("smallest")
    assert cost == len(set().union(*offers))
    cost, offers = played("greedy")
    assert cost == sum(map(len, offers)) + 6
