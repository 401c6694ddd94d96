import hashlib
from collections import Counter
from random import Random

import dt_alma
from dt_alma.tasks.builtin.assorted import draw


def test_it_covers_every_kind_of_inference_reward_and_horizon():
    episodes = dt_alma.start_episodes(dt_alma.load_task("assorted"), range(400))
    problems = [episode.problem for episode in episodes]
    assert {type(each.reward).__name__ for each in problems} == {"Count", "Scored", "Goal"}
    assert {method for seed in range(1_000) for method in draw(Random(seed))["ration"]} == {
        "resolution",
        "forward",
        "backward",
    }
    horizons = [episode.horizon for episode in episodes]
    assert min(horizons) == 3 and 27 <= max(horizons) <= 30
    assert any(each.observations for each in problems)
    assert max(Counter(frozenset(each.clauses) for each in problems).values()) <= 2


def test_a_shorter_task_caps_the_horizon():
    episodes = dt_alma.start_episodes(dt_alma.load_task("assorted", steps=6), range(30))
    assert min(horizons := [episode.horizon for episode in episodes]) < max(horizons) == 6


def test_it_draws_as_it_did_when_released():
    """Saved datasets name their problems by seed."""
    drawn = [{**draw(Random(seed)), "score": None} for seed in range(200)]
    assert hashlib.sha256(repr(drawn).encode()).hexdigest()[:16] == "e80b9785ecd6960f"
