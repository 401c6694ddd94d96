"""Folders of format version 1 must open, and behave the same, in every later release.

Never edit this file or `format_1/` to make it pass: add a migration instead. Each blueprint there holds a
folder's JSON files and the shapes of its tensors. The weights come from a formula, so nothing that
dt-alma now writes has a part in building them.
"""

import json
import zlib
from pathlib import Path

import datasets
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from safetensors.numpy import save_file

import dt_alma

K = "l(a); l(X) --> l(f(X)); l(X) --> l(g(X))"
ACTIONS = ["l(a); l(X) --> l(f(X))", "l(f(a)); l(X) --> l(f(X))"]
TEXT = f"[<3===={K}; now(0)::::{ACTIONS[0]}>||||||||<2===={K}; l(f(a)); now(1)::::{ACTIONS[1]}>]"


def tensor(name, shape):
    places = np.arange(np.prod(shape, dtype=int)) + zlib.crc32(name.encode()) % 1000
    return np.array((places**2 % 1009 / 1009 - 0.5).reshape(shape), np.float32)


def build(name, folder):
    for file, contents in json.loads(
        (Path(__file__).parent / "format_1" / f"{name}.json").read_bytes()
    ).items():
        if file.endswith(".json"):
            (folder / file).write_text(json.dumps(contents))
        else:
            save_file({key: tensor(key, shape) for key, shape in contents.items()}, folder / file)
    return folder


def actions(folder, **options):
    (rollout,) = dt_alma.evaluate(folder, budget=0, **options).targets
    return [step.action for step in rollout.steps]


def test_a_dataset(tmp_path_factory):
    folder, scratch = build("dataset", tmp_path_factory.mktemp("dataset")), tmp_path_factory.mktemp("scratch")
    row = {
        "text": TEXT,
        "return": 3,
        "rewards": [1, 2],
        "actions": ACTIONS,
        "finished": False,
        "problem": None,
    }
    (folder / "data").mkdir()
    pq.write_table(
        pa.Table.from_pylist([row]), folder / json.loads((folder / "dt_alma.json").read_text())["files"][0]
    )
    assert dt_alma.check(folder) == 1
    assert datasets.load_dataset(str(folder), cache_dir=str(scratch / "cache"))["train"].to_list() == [row]
    model = dt_alma.train(folder, scratch / "model", max_steps=1, layers=1, width=24)
    assert dt_alma.evaluate(model, budget=0).data_returns == {3: 1}


def test_a_model(tmp_path):
    np.save(build("model", tmp_path) / "fingerprints.npy", np.array([3890022688317494934]))
    assert actions(tmp_path, mode="guided", targets=3, steps=3) == [
        "l(a); l(X) --> l(g(X))",
        "l(a); l(X) --> l(f(X))",
        "l(g(a)); l(X) --> l(g(X))",
    ]
    (greedy,) = dt_alma.roll_out(
        dt_alma.load_policy("greedy"), dt_alma.start_episodes(dt_alma.load_task("k", steps=2), [0])
    )
    assert dt_alma.load_policy(tmp_path).model.experience.includes(greedy)
    assert dt_alma.evaluate(tmp_path, targets=3).targets[0].replay == 3


@pytest.mark.parametrize(
    ("network", "expected"),
    [
        ("mlp", ["l(a); l(X) --> l(g(X))", "l(g(a)); l(X) --> l(f(X))", "l(f(g(a))); l(X) --> l(f(X))"]),
        ("graph", ["l(a); l(X) --> l(f(X))", "l(a); l(X) --> l(g(X))", "l(X) --> l(f(X)); l(X) --> l(g(X))"]),
    ],
)
def test_a_heuristic(tmp_path, network, expected):
    assert actions(build(network, tmp_path), steps=3) == expected


def test_a_proof_guide(tmp_path):
    kb = tmp_path / "kb.pl"
    kb.write_text("l(a). if(l(X), l(f(X))). if(l(X), l(g(X))).")
    outcome = dt_alma.prove(kb, goal="l(f(g(g(a))))", policy=build("guide", tmp_path), budget=500)
    assert (outcome.status, outcome.inferences) == ("proved", 52)
