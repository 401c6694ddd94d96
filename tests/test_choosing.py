"""Which network `run` takes, and what it leaves. How well that plays is measured in `eval/`."""

import json
import os
from dataclasses import replace

import pytest

import dt_alma
from dt_alma.api.choosing import choose_network
from dt_alma.api.networks import POINTER_MODEL, TEXT_MODEL
from dt_alma.support.manifest import read_manifest

FACTS = "".join(f"owns(u{number}, d{number}). " for number in range(100))
RULES = "fif(owns(U, D), writes(U, D)). fif(writes(U, D), reads(U, D))."
QUERIES = [f"reads(u{number}, d{number})" for number in range(15)]
LARGE = dt_alma.Task(kb=FACTS + RULES, queries=QUERIES, steps=4)
SMALL = dt_alma.Task(kb=FACTS[: FACTS.index("owns(u5,")] + RULES, queries=QUERIES[:5], steps=4)
NUMBERS = "".join(f"p({number}). " for number in range(12))
GROWING = dt_alma.Task(
    kb=NUMBERS + "fif(and(p(X), p(Y)), q(X, Y)). if(p(X), r(s(X))). if(p(X), r(X)).",
    reward={"count": "s"},
    steps=3,
)
BRIEF = {"episodes": 8, "max_steps": 2, "batch_size": 4}


@pytest.mark.parametrize(
    ("task", "asked", "network", "reason"),
    [
        ("k", {}, TEXT_MODEL, "small enough"),
        ("bookshelf", {}, TEXT_MODEL, "small enough"),
        (SMALL, {}, TEXT_MODEL, "small enough"),
        (LARGE, {}, POINTER_MODEL, "symbols"),
        (GROWING, {}, POINTER_MODEL, "symbols"),
        ("assorted", {}, POINTER_MODEL, "horizons"),
        (LARGE, {"max_steps": 5, "seed": 1, "learning_rate": 0.1}, POINTER_MODEL, "symbols"),
        (LARGE, {"format": "paper"}, TEXT_MODEL, "--format"),
        (LARGE, {"balance": False}, TEXT_MODEL, "--no-balance"),
        (LARGE, {"layers": 2}, TEXT_MODEL, "--layers"),
        (LARGE, {"network": "gpt2"}, TEXT_MODEL, "--network"),
        ("k", {"network": "pointer", "layers": 3}, POINTER_MODEL, "--network"),
        ("k", {"model": "generalist"}, POINTER_MODEL, "--model"),
    ],
)
def test_the_choice_and_its_reason(task, asked, network, reason):
    chosen = choose_network(dt_alma.load_task(task), dt_alma.TrainSettings(**asked))
    assert chosen.network is network and reason in chosen.reason


def test_a_mode_of_writing_selects_the_text_model():
    assert choose_network(LARGE, dt_alma.TrainSettings(), "guided") == (TEXT_MODEL, "--mode asks for one")


@pytest.mark.parametrize(
    ("asked", "message"), [({"format": "compact"}, "drop --format"), ({"mode": "free"}, "only a text model")]
)
def test_flags_that_ask_for_both_networks_are_refused(tmp_path, asked, message):
    with pytest.raises(dt_alma.DtAlmaError, match=message):
        dt_alma.run("k", tmp_path, network="pointer", **asked)
    assert not os.listdir(tmp_path)


def test_a_knowledge_base_and_its_queries_give_a_pointer_model_and_a_table(cli, tmp_path):
    (tmp_path / "kb.pl").write_text(LARGE.kb)
    (tmp_path / "queries.txt").write_text("\n".join(QUERIES))
    (tmp_path / "task.yaml").write_text("{kb: kb.pl, queries: queries.txt, steps: 4}")
    result = cli("run", "task.yaml", "--episodes=8", "--max-steps=2", "--out", tmp_path / "out", cwd=tmp_path)
    assert "Training a pointer model, from generalist: a state reaches" in result.stderr
    assert "Against the best baseline" in result.stdout
    assert sorted(os.listdir(tmp_path / "out")) == ["dataset", "evaluation.json", "model", "report.html"]
    assert read_manifest(tmp_path / "out" / "model", "pointer model")["settings"]["model"] == "generalist"
    rows = json.loads((tmp_path / "out" / "evaluation.json").read_text())["policies"]
    assert [row["name"] for row in rows[:3]] == ["the new model", "generalist", "planner"]
    for row in rows:
        assert [each["problem"] for each in row["attempts"]] == list(map(str, LARGE.query_set.tests))
    assert str(tmp_path) not in (tmp_path / "out" / "report.html").read_text()


def test_a_compared_run_resumes_and_gives_way_to_the_other_network(tmp_path):
    def returns(comparison):
        return {row.name: row.mean_return for row in comparison.policies}

    first = returns(dt_alma.run(GROWING, tmp_path, **BRIEF))
    assert {"the new model", "generalist", "greedy"} <= set(first)
    weights = tmp_path / "model" / "pointer.safetensors"
    written = weights.stat().st_mtime_ns
    assert returns(dt_alma.run(GROWING, tmp_path, resume=True, **BRIEF)) == first
    assert weights.stat().st_mtime_ns == written
    as_text = returns(dt_alma.run(SMALL, tmp_path, overwrite=True, layers=1, width=24, **BRIEF))
    assert "backward" in as_text and "generalist" not in as_text
    assert read_manifest(tmp_path / "model", "model") and not weights.exists()


def test_targets_get_their_own_table_from_a_pointer_model_too(tmp_path):
    evaluation = dt_alma.run(replace(GROWING, steps=2), tmp_path, targets="0..1", starts=0, **BRIEF)
    assert [each.target for each in evaluation.targets] == [0, 1]
    assert read_manifest(tmp_path / "model", "pointer model")
