"""Short trainings, each judged by what the engine derives under the network."""

from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
import torch

from dt_alma.heuristics.course import follow
from dt_alma.heuristics.exploring import Exploring
from dt_alma.heuristics.graph_network import GraphNetwork
from dt_alma.heuristics.imitation import shown_steps
from dt_alma.heuristics.q_learning import QLearning, Values, lambda_returns
from dt_alma.heuristics.settings import HeuristicSettings
from dt_alma.heuristics.training import train_heuristic
from dt_alma.learning.tape import Tape
from dt_alma.policies.loading import load_policy
from dt_alma.policies.policy import roll_out
from dt_alma.support.errors import DtAlmaError
from dt_alma.tasks.loading import load_task
from dt_alma.tasks.reasoner_episode import start_episodes
from dt_alma.tasks.task import Task


def trained(task, **settings):
    with TemporaryDirectory() as folder:
        return load_policy(train_heuristic(task, Path(folder, "heuristic"), **settings))


def distance(times, steps):
    return replace(load_task("distance", steps=steps), settings={"times": times, "distances": 20})


def test_the_papers_network_learns_to_refuse_most_pairs_that_fail():
    course = follow(trained(distance(8, 60), method="supervised", rounds=30, episodes=1), distance(8, 420))
    assert course.returns[-1] == 16
    assert course.made < course.offered / 3


def test_the_graph_network_learns_unification_and_keeps_it_on_more_observations():
    heuristic = trained(distance(10, 80), method="supervised", network="graph", rounds=12, episodes=2)
    course = follow(heuristic, distance(30, 240))
    assert (course.returns[-1], course.made) == (60, 210)


def test_q_learning_finds_the_greedy_strategy_and_keeps_it_past_fifty_nodes():
    heuristic = trained(load_task("k", steps=10), rounds=30)
    assert follow(heuristic, load_task("k", steps=64)).returns[-1] >= 64 * 65 // 2


def test_q_learning_takes_a_step_that_pays_only_later():
    kb = """small(a). small(b). key(a). if(small(X), gold(X)). if(key(X), open(X)).
            if(open(X), gold(gold(gold(gold(gold(gold(X)))))))."""
    task = Task(kb=kb, reward={"count": "gold"}, steps=2)
    heuristic = trained(task, network="graph", rounds=10, episodes=16, batch_size=16)
    assert follow(heuristic, task).returns == [0, 6]


def test_hindsight_solves_new_rooms_with_ten_times_the_distractors():
    task = load_task("bookshelf")
    heuristic = trained(task, network="graph", rounds=10, episodes=24, batch_size=32)
    rooms = start_episodes(replace(task, settings={"distractors": 60}), range(10), held_out=True)
    assert sum(room.finished for room in roll_out(heuristic, rooms)) >= 9


def test_hindsight_teaches_only_the_steps_that_led_to_each_fact():
    task = Task(kb="p. r. if(p, q). if(r, s). if(q, t). if(t, u).", reward={"goal": "u"}, steps=3)
    (episode,), (rehearsal,) = start_episodes(task, [0]), start_episodes(task, [0])
    picks, numbers = [], []
    for text in ("p; p --> q", "r; r --> s", "q; q --> t"):
        picks.append([each.text for each in rehearsal.legal].index(text))
        numbers.append(rehearsal.agenda.pending[rehearsal.legal[picks[-1]]])
        rehearsal.step(rehearsal.legal[picks[-1]])
    policy = Exploring(GraphNetwork(1), 0, 0)
    Tape([numbers]).play(policy, [episode], policy.watch)
    shown = shown_steps(episode, policy.decisions(episode), policy.network)
    taught = [(each.view.steps_left, each.useful.index(True), sum(each.useful)) for each in shown]
    first, second, third = ((3 - time, pick, 1) for time, pick in enumerate(picks))
    assert taught == [first, second, first, third]


def test_the_papers_network_reads_a_name_that_only_the_question_has():
    task = Task(kb="p(X). bif(p(X), q(X)).", search=["q(z)"], reward={"goal": "q(z)"}, ration=["backward"])
    assert follow(trained(task, rounds=1, updates=1), task).returns[-1] == 1


def test_the_least_temperature_takes_the_best():
    network, task = QLearning(load_task("k"), HeuristicSettings()).network, load_task("k")
    torch.nn.init.normal_(network.by_place, std=0.1, generator=torch.Generator().manual_seed(0))
    policies = [Exploring(network, 0, temperature) for temperature in (1e-320, 0)]
    cold, best = (Tape().play(each, start_episodes(task, [0]), each.watch)[0] for each in policies)
    assert [move.action for move in cold.moves] == [move.action for move in best.moves]


def test_a_diverged_network_is_reported_before_it_plays():
    learner = QLearning(load_task("k"), HeuristicSettings(exploration_share=0))
    torch.nn.init.constant_(learner.network.bias, torch.nan)
    with pytest.raises(DtAlmaError, match="diverged"):
        learner.play(1, Tape())


@pytest.mark.parametrize(("decay", "expected"), [(0, [5, 2]), (1, [4, 2])])
def test_a_target_follows_the_best_action_whatever_was_explored(decay, expected):
    # The second step's pick was expected to earn 4 and earned 2, where the best would have earned 8.
    assert lambda_returns([1, 2], [Values(8, 4), Values(0, 0)], discount=0.5, decay=decay) == expected


def test_the_papers_recipe_holds_the_papers_schedule():
    settings = HeuristicSettings.from_recipe(Path(__file__).parents[2] / "train" / "heuristic_paper.yaml")
    episodes = settings.rounds * settings.episodes
    assert (episodes, episodes * settings.exploration_share) == (1_000_000, 300_000)
    assert settings.target_rounds * settings.episodes == 300
