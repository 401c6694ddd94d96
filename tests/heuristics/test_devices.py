"""There may be no GPU, so one is simulated: a tensor made without asking for the device is unusable."""

import pytest
import torch
from engine_helpers import ENGINES, started

from dt_alma import Task, load_policy, roll_out, train_heuristic
from dt_alma.proving.learning.training import train_guide
from dt_alma.proving.loading import problem_from_text

KB = "p(a). r(b). if(p(X), q(X)). if(r(X), s(X)). if(q(X), g(X))."


def heuristic(out, **settings):
    task = Task(kb=KB, reward={"goal": "g(a)"})
    return train_heuristic(task, out, rounds=2, episodes=4, updates=1, **settings)


LEARNERS = {
    "mlp": heuristic,
    "graph": lambda out: heuristic(out, network="graph"),
    "supervised": lambda out: heuristic(out, method="supervised", network="graph"),
    "guide": lambda out: train_guide([problem_from_text(KB, "g(a)")], out, rounds=2, updates=1, width=8),
}


@pytest.mark.parametrize("learner", LEARNERS)
def test_a_learner_trains_and_plays_only_on_the_networks_device(learner, tmp_path, monkeypatch):
    def outcome(out):
        policy = load_policy(LEARNERS[learner](out))
        episodes = [roll_out(policy, [started(each, KB, "g(a)", policy)])[0] for each in ENGINES]
        return next(out.glob("*.safetensors")).read_bytes(), [each.state for each in episodes]

    expected = outcome(tmp_path / "plain")
    monkeypatch.delattr(torch, "from_numpy")
    with torch.device("meta"):
        assert outcome(tmp_path / "elsewhere") == expected
