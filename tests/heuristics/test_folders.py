import json
import resource
import shutil
from dataclasses import replace

import pytest
from interrupting import interrupted_in_round, rounds_played

from dt_alma import generate
from dt_alma.heuristics.training import train_heuristic
from dt_alma.learning import clause_graph
from dt_alma.policies.loading import load_policy
from dt_alma.support.errors import DtAlmaError
from dt_alma.support.folders import partial_folder
from dt_alma.support.manifest import MANIFEST
from dt_alma.tasks.loading import load_task
from dt_alma.tasks.task import Task

BRIEF = {"rounds": 4, "episodes": 4, "updates": 2, "batch_size": 16}
WEIGHTS = "network.safetensors"


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    return train_heuristic("k", tmp_path_factory.mktemp("saved") / "k", threshold=0.9, width=2, **BRIEF)


def interrupted(*arguments, **settings):
    with interrupted_in_round(2):
        train_heuristic(*arguments, **settings)


def test_a_folder_keeps_its_threshold_width_and_history(saved):
    heuristic, manifest = load_policy(saved), json.loads((saved / MANIFEST).read_text())
    assert (heuristic.threshold, heuristic.width, heuristic.cheap_match) == (0.9, 2, False)
    assert [trial["step"] for trial in manifest["history"]] == [2, 4, 6, 8]
    assert sorted(path.name for path in saved.iterdir()) == ["README.md", MANIFEST, WEIGHTS]


@pytest.mark.parametrize(
    "damage",
    [
        lambda folder, manifest: (folder / WEIGHTS).unlink(),
        lambda folder, manifest: (folder / WEIGHTS).write_bytes((folder / WEIGHTS).read_bytes()[:999]),
        lambda folder, manifest: manifest.pop("threshold"),
        lambda folder, manifest: manifest.update(width=0),
        lambda folder, manifest: manifest.update(network="graph"),
        lambda folder, manifest: manifest["shape"]["words"].pop(),
        lambda folder, manifest: manifest["shape"].update(largest_number="many"),
    ],
)
def test_a_damaged_folder_gets_one_message(saved, tmp_path, damage):
    folder = shutil.copytree(saved, tmp_path / "copy")
    manifest = json.loads((folder / MANIFEST).read_text())
    damage(folder, manifest)
    (folder / MANIFEST).write_text(json.dumps(manifest))
    with pytest.raises(DtAlmaError, match=r"^[^\n]*copy: [^\n]*damaged[^\n]*$"):
        load_policy(folder)


@pytest.mark.parametrize(
    ("task", "settings"),
    [
        ("k", {"target_rounds": 3}),
        ("k", {"network": "graph", "target_rounds": 3}),
        ("bookshelf", {"network": "graph"}),
        ("bookshelf", {"method": "supervised"}),
    ],
)
def test_a_resumed_run_ends_as_an_unbroken_one(tmp_path, monkeypatch, task, settings):
    with monkeypatch.context() as patch:
        # A long run forgets graphs as it goes.
        patch.setattr(clause_graph, "_shared_graph", clause_graph.Graph)
        clause_graph.graph_of.cache_clear()
        whole, broken = train_heuristic(task, tmp_path / "whole", **BRIEF, **settings), tmp_path / "broken"
    interrupted(task, broken, **BRIEF, **settings)
    assert not broken.exists()
    clause_graph.graph_of.cache_clear()
    rounds = rounds_played(monkeypatch)
    train_heuristic(task, broken, resume=True, **BRIEF, **settings)
    assert rounds == [2, 3]
    assert all((whole / name).read_bytes() == (broken / name).read_bytes() for name in (WEIGHTS, MANIFEST))


def test_an_interrupted_run_is_neither_loaded_nor_lost_nor_mixed_with_another(tmp_path):
    out = tmp_path / "out"
    interrupted("k", out, **BRIEF)
    with pytest.raises(DtAlmaError, match="not a finished"):
        load_policy(partial_folder(out))
    with pytest.raises(DtAlmaError, match="--resume"):
        train_heuristic("k", out, **BRIEF)
    with pytest.raises(DtAlmaError, match="`seed` was 0 and is now 1"):
        train_heuristic("k", out, resume=True, seed=1, **BRIEF)
    with pytest.raises(DtAlmaError, match="`steps` was 6 and is now 7"):
        train_heuristic(load_task("k", steps=7), out, resume=True, **BRIEF)
    with pytest.raises(DtAlmaError, match="`kb` has changed;"):
        train_heuristic(replace(load_task("k"), kb="l(b). if(l(X), l(f(X)))."), out, resume=True, **BRIEF)
    checkpoint = partial_folder(out) / "checkpoint.pt"
    whole = checkpoint.read_bytes()
    middle = len(whole) // 2
    for damaged in (b"", whole[:middle], whole[:middle] + b"changed" + whole[middle + 7 :]):
        checkpoint.write_bytes(damaged)
        with pytest.raises(DtAlmaError, match="cannot open this checkpoint"):
            train_heuristic("k", out, resume=True, **BRIEF)


def test_a_full_disk_is_named_and_spares_the_last_checkpoint(tmp_path):
    out, limits = tmp_path / "out", resource.getrlimit(resource.RLIMIT_FSIZE)
    interrupted("k", out, **BRIEF)
    resource.setrlimit(resource.RLIMIT_FSIZE, (300_000, limits[1]))
    try:
        with pytest.raises(OSError, match=r"too large.*checkpoint\.pt"):
            train_heuristic("k", out, resume=True, **BRIEF)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    load_policy(train_heuristic("k", out, resume=True, **BRIEF))


def test_a_wide_heuristic_cannot_write_trajectories_even_in_hindsight(tmp_path):
    wide = train_heuristic("bookshelf", tmp_path / "wide", width=2, rounds=1, updates=1)
    with pytest.raises(DtAlmaError, match="one legal action a step"):
        generate("bookshelf", tmp_path / "dataset", policy=wide, episodes=2)


def test_the_time_limit_still_leaves_a_heuristic_and_says_so(tmp_path, capsys):
    load_policy(train_heuristic("k", tmp_path / "out", time_limit=0))
    assert "Stopped after 1 of 100 rounds" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("task", "settings", "message"),
    [
        (Task(kb="p. if(p, q)."), {}, "no reward"),
        (Task(kb="p. fif(p, q).", reward={"goal": "q"}, ration=["resolution"]), {}, "nothing to learn"),
        ("k", {"min_steps": 7}, "raise --steps"),
    ],
)
def test_a_refused_training_leaves_nothing(tmp_path, task, settings, message):
    with pytest.raises(DtAlmaError, match=message):
        train_heuristic(task, tmp_path / "out", **BRIEF, **settings)
    assert not any(tmp_path.iterdir())


def test_the_command_trains_on_a_users_file_and_the_folder_drives_the_reasoner(cli, tmp_path):
    kb, out = tmp_path / "shelf.pl", tmp_path / "out"
    kb.write_text("% ```\nbook(a). if(book(X), book(left(X))). if(book(X), book(right(X))).")
    cli("heuristic", kb, "--count", "right", "--method", "dqn", "--steps", 3, "--rounds", 5, "--out", out)
    reasoned = cli("reason", kb, "--count", "right", "--policy", out, "--steps", 3, "--json")
    assert json.loads(reasoned.stdout)["return"] == 6
    assert "````text\n% ```" in (out / "README.md").read_text()
