"""What a long job says while it works. Here no job is given any time before it must speak."""

import io
import json
import os
import sys
from threading import Event

import pytest
from click.testing import CliRunner

from dt_alma.cli.main import dt_alma as commands
from dt_alma.support import progress
from dt_alma.support.progress import Progress, notice, progress_bar, tracking


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(progress, "FIRST_NOTICE_SECONDS", 0)


@pytest.fixture
def patient(monkeypatch):
    monkeypatch.setattr(progress, "FIRST_NOTICE_SECONDS", 1e9)


@pytest.fixture
def inputs(tmp_path, monkeypatch, small_dataset):
    monkeypatch.chdir(tmp_path)
    links = "".join(f"link(n{i}, n{i + 1}). " for i in range(6))
    (tmp_path / "kb.pl").write_text(links + "at(n0). at(Y) :- at(X), link(X, Y).")
    (tmp_path / "queries.txt").write_text("".join(f"at(n{i})\n" for i in range(1, 7)))
    (tmp_path / "task.yaml").write_text("kb: kb.pl\nqueries: queries.txt\ntest_queries: [at(n6)]")
    return {"DATASET": str(small_dataset)}


@pytest.mark.parametrize(
    ("line", "stages"),
    [
        ("check DATASET", ["Checking: 0/600", "Checking: 600/600 trajectories"]),
        ("optimum k --steps 3", ["Searching: 0/1,000,000 engine steps", "at the last step"]),
        ("prove kb.pl --queries queries.txt", ["Loading", "Answering: 0/6", "Answering: 6/6 queries"]),
        ("prove kb.pl --goal at(n3) --time-limit 600.9", ["Searching: 00:00 so far, up to 10:00 left"]),
        (
            "evaluate greedy --steps 3",
            ["Searching", "Evaluating: 0/1", "Playing: 3/3 steps", "Playing random"],
        ),
        ("reason k --policy greedy --steps 3", ["Reasoning: 3/3 steps"]),
        ("generate k --episodes 3 --out out", ["Generating: 0/3", "Generating: 3/3 episodes"]),
        (
            "train DATASET --max-steps 2 --layers 1 --width 24 --out out",
            ["Preparing to train", "Sorting: 600/600", "Reading", "Tokenising", "Training: 2/2 updates"],
        ),
        ("heuristic k --steps 2 --rounds 1 --out out", ["Training: 0/1 rounds", "Learning: 16/16 updates"]),
        ("improve k --steps 2 --rounds 2 --updates 0 --out out", ["Improving", "Training: 2/2 rounds"]),
        (
            "guide task.yaml --rounds 2 --updates 1 --budget 50 --out out",
            ["Loading", "Training: 2/2 rounds", "Gathering lemmas", "Evaluating"],
        ),
    ],
)
def test_every_stage_reaches_the_log_and_json_stays_pure(impatient, inputs, line, stages):
    arguments = [inputs.get(word, word) for word in line.split()]
    result = CliRunner().invoke(commands, [*arguments, "--json"], catch_exceptions=False)
    assert result.exit_code == 0 and [json.loads(each) for each in result.stdout.splitlines()]
    assert [stage for stage in stages if stage not in result.stderr] == []
    assert b"\r" not in result.stderr_bytes.replace(b"\r\n", b"")


def test_a_brief_job_says_nothing(patient, inputs):
    assert CliRunner().invoke(commands, ["prove", "kb.pl", "--queries", "queries.txt"]).stderr == ""


@pytest.mark.parametrize(
    ("options", "done", "ending"),
    [
        ({}, 20, "about 00:40 left"),
        ({"done": 10}, 20, "about 01:20 left"),
        ({"may_end_early": True}, 20, "up to 00:40 left"),
        ({"most_seconds": 25}, 20, "up to 00:15 left"),
        ({"stride": 1}, 0, "over 16:30 left at this pace"),
        ({"stride": 25}, 0, "over 00:30 left at this pace"),
        ({}, 0, "0/100 rows in 00:10"),
    ],
)
def test_the_estimate_after_ten_seconds(options, done, ending):
    bar = Progress("Job", 100, "rows", **options)
    bar.done = done
    assert bar.line(10).endswith(ending)


def test_a_bar_speaks_while_its_first_unit_is_under_way(impatient, monkeypatch):
    has_spoken_again = Event()

    class Log(io.StringIO):
        def flush(self):
            if self.getvalue().count("Job: 0/5") > 1:
                has_spoken_again.set()

    monkeypatch.setattr(sys, "stderr", Log())
    with progress_bar("Job", 5, "rounds"):
        assert has_spoken_again.wait(60)


def test_a_bar_hides_those_inside_it_unless_it_has_only_one_unit(impatient, capsys):
    for rounds in (1, 2):
        with Progress("Outer", rounds, "rounds"), tracking("abc", "Inner", 3, "letters") as letters:
            assert list(letters) == ["a", "b", "c"]
        assert ("Inner: 3/3 letters" in capsys.readouterr().err) == (rounds == 1)


def test_a_failure_closes_the_bar(impatient, capsys):
    with pytest.raises(KeyError), tracking("abc", "First", 3, "letters") as letters:
        raise KeyError(next(letters))
    with Progress("Second"):
        assert "Second" in capsys.readouterr().err


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_a_terminal_has_one_line_which_makes_way_for_a_notice(monkeypatch):
    screen, device = os.openpty()
    with os.fdopen(device, "w") as terminal, monkeypatch.context() as patch:
        patch.setattr(sys, "stderr", terminal)
        with progress_bar("Job", 2, "rounds") as bar:
            notice("Look")
            bar.update(2)
        notice("End")
        shown = b""
        while not shown.endswith(b"End\r\n"):
            shown += os.read(screen, 4096)
    os.close(screen)
    first, last, *_ = shown.decode().split("\r\n")
    assert first.startswith("\rJob: 0/2 rounds") and first.endswith(" \rLook")
    assert last.rpartition("\r")[2].startswith("Job: 2/2 rounds")
