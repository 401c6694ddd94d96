"""Two real processes under `accelerate launch`, on the CPU."""

import json
import socket
from pathlib import Path

import pytest

import dt_alma

ROOT = Path(__file__).parents[2]


@pytest.fixture
def launch(cli, monkeypatch):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")

    def run(*arguments):
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        config = ROOT / "train" / "accelerate" / "two_processes.yaml"
        return cli(
            "launch", "--config_file", config, "--main_process_port", port, *arguments, program="accelerate"
        )

    return run


def manifest(folder):
    return json.loads((folder / "dt_alma.json").read_text())


def test_two_processes_train_as_one_does(launch, small_dataset, tmp_path):
    # A short context gives the two processes different numbers of labelled tokens.
    settings = {
        "layers": 1,
        "width": 24,
        "max_steps": 30,
        "batch_size": 10,
        "context": 34,
        "precision": "fp32",
    }
    (tmp_path / "recipe.yaml").write_text(json.dumps(settings))
    launch(ROOT / "train.py", small_dataset, "--recipe", tmp_path / "recipe.yaml", "--out", tmp_path / "two")
    one = manifest(dt_alma.train(small_dataset, tmp_path / "one", **settings))["history"]
    assert any("eval_loss" in entry for entry in one)
    assert manifest(tmp_path / "two")["history"] == [pytest.approx(entry, rel=2e-3) for entry in one]


def test_two_processes_train_a_pointer_model_as_one_does(launch, small_dataset, tmp_path):
    settings = {"network": "pointer", "width": 8, "layers": 3, "max_steps": 20, "batch_size": 8}
    (tmp_path / "recipe.yaml").write_text(json.dumps(settings))
    launch(ROOT / "train.py", small_dataset, "--recipe", tmp_path / "recipe.yaml", "--out", tmp_path / "two")
    one = manifest(dt_alma.train(small_dataset, tmp_path / "one", **settings))["history"]
    assert manifest(tmp_path / "two")["history"] == [pytest.approx(entry, rel=0.02) for entry in one]


def test_two_processes_improve_within_one_budget(launch, tmp_path):
    flags = ("--steps=4", "--budget=8000", "--rounds=50", "--updates=1", "--batch-size=4", "--json")
    result = json.loads(launch("-m", "dt_alma", "improve", "k", "--out", tmp_path / "two", *flags).stdout)
    assert 1000 < result["engine_steps"] <= 8000
    assert dt_alma.evaluate(tmp_path / "two", targets="best").mean_return == result["unaided"]


ON_APPLE_SILICON = """
import accelerate, torch
torch.accelerator.is_available = lambda: True
torch.accelerator.current_accelerator = lambda check_available=False: torch.device("mps")
accelerate.utils.imports.is_mps_available = lambda *arguments: True

from dt_alma.cli.main import main
main()
"""


def test_two_processes_generate_the_same_rows_even_on_an_accelerator_they_cannot_share(launch, tmp_path):
    (tmp_path / "apple.py").write_text(ON_APPLE_SILICON)
    launch(tmp_path / "apple.py", "generate", "k", "--episodes", 4100, "--out", tmp_path / "two")
    # A file is named after a hash of its contents.
    assert manifest(tmp_path / "two") == manifest(dt_alma.generate("k", tmp_path / "one", episodes=4100))


def test_two_processes_count_each_rollout_once(launch, small_model):
    result = json.loads(
        launch("-m", "dt_alma", "evaluate", small_model, "--targets", "0..8", "--json").stdout
    )
    alone = dt_alma.evaluate(small_model, targets="0..8").to_dict()
    assert len(result["targets"]) == 9
    assert (result["targets"], result["baselines"]) == (alone["targets"], alone["baselines"])


@pytest.mark.skipif(not Path("/proc/self/task").exists(), reason="only Linux lists a process's threads so")
def test_the_groups_threads_end_before_the_interpreter_does(launch, tmp_path):
    """One that is left can abort a run that succeeded."""
    (tmp_path / "job.py").write_text(f"""
import atexit, os, pathlib

@atexit.register
def list_threads():
    names = [path.read_text() for path in pathlib.Path("/proc/self/task").glob("*/comm")]
    pathlib.Path({str(tmp_path)!r}, "threads" + os.environ["RANK"]).write_text("".join(names))

from dt_alma.support.processes import from_all
assert from_all(lambda: 1) == [1, 1]
import torch.distributed.nn.functional  # As training does, by way of transformers.
""")
    launch(tmp_path / "job.py")
    left = [(tmp_path / f"threads{rank}").read_text() for rank in range(2)]
    assert all(left) and "gloo" not in "".join(left)
