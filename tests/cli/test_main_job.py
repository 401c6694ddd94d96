import json
import os
import subprocess
import sys

import pytest

from dt_alma.cli.main import COMMANDS

TINY = ("--layers", 1, "--width", 24, "--max-steps", 3)


def test_run_on_a_users_file_writes_what_it_promises(cli, tmp_path):
    (tmp_path / "my kb.pl").write_text("at(home). if(at(P), at(up(P))). if(at(P), at(down(P))).")
    command = ("run", "my kb.pl", "--count", "up", "--steps", 2, "--episodes", 60, "--out", "out", *TINY)
    result = json.loads(cli(*command, "--json", cwd=tmp_path).stdout)
    assert [each["feasible"] for each in result["targets"]] == [True, True, True, True, False]
    assert {"target", "feasible", "achieved", "actions", "valid_actions", "text"} <= set(result["targets"][0])
    assert sorted(os.listdir(tmp_path / "out")) == ["dataset", "evaluation.json", "model", "report.html"]
    assert "--resume or --overwrite" in cli(*command, cwd=tmp_path, ok=False).stderr
    assert "cannot resume" in cli(*command, "--resume", "--seed", 1, cwd=tmp_path, ok=False).stderr
    assert "60 trajectories" in cli("check", tmp_path / "out" / "dataset").stdout


def test_a_model_drives_the_reasoner(cli, small_model):
    state = json.loads(
        cli("reason", "k", "--steps", 3, "--policy", small_model, "--target", 6, "--json").stdout
    )
    assert state["return"] == 6
    assert "l(f(f(f(a))))" in state["believed"]


def test_any_policy_may_stand_for_the_model(cli):
    table = cli("evaluate", "greedy", "--steps", 3, "--targets", "5..7").stdout
    assert [line.split()[:3] for line in table.splitlines() if "3/3" in line] == [
        ["5", "6", "miss"],
        ["6", "6", "hit"],
        ["7", "6", "infeasible"],
    ]


def test_optimum_as_json(cli):
    found = json.loads(cli("optimum", "k", "--steps", 2, "--json").stdout)
    assert (found["optimum"], found["reachable"]) == (3, [0, 1, 2, 3])
    assert json.loads(cli("optimum", "k", "--budget", 9, "--json").stdout)["optimum"] is None


def test_flags_win_over_the_recipe(cli, tmp_path):
    (tmp_path / "r.yaml").write_bytes(b"\xef\xbb\xbfepisodes: 5\r\nepsilon: 1e-1\r\nformat: compact")
    cli("generate", "k", "--recipe", "r.yaml", "--episodes", 2, "--out", "d", cwd=tmp_path)
    settings = json.loads((tmp_path / "d" / "dt_alma.json").read_text())["settings"]
    assert (settings["episodes"], settings["epsilon"], settings["format"]) == (2, 0.1, "compact")


@pytest.mark.parametrize(
    ("recipe", "message"),
    [
        ("episode: 5", "r.yaml: there is no setting `episode`; did you mean `episodes`?"),
        ("episodes: many", "r.yaml: `episodes` cannot be 'many'"),
        ("episodes: 0", "at least 1"),
        ("seed: 1\nseed: 2", "r.yaml:2:1: `seed` is given twice"),
        ("seed: [1", "r.yaml:1:"),
        ("- seed", "name: value"),
    ],
)
def test_a_malformed_recipe_gets_one_line(cli, tmp_path, recipe, message):
    (tmp_path / "r.yaml").write_text(recipe)
    (line,) = cli(
        "generate", "k", "--recipe", "r.yaml", "--out", "d", cwd=tmp_path, ok=False
    ).stderr.splitlines()
    assert message in line


def test_commands_that_need_no_model_import_no_torch(tmp_path):
    (tmp_path / "goal.pl").write_text("a. if(a, b).")
    commands = [[name, "--help"] for name in COMMANDS] + [
        ["generate", "k", "--episodes", "2", "--out", "d"],
        ["check", "d"],
        ["optimum", "k", "--steps", "2"],
        ["reason", "k", "--steps", "1"],
        ["evaluate", "greedy", "--steps", "2", "--report", "r.html"],
        ["prove", "goal.pl", "--goal", "b"],
    ]
    script = (
        "import sys; from dt_alma.cli.main import dt_alma\n"
        f"for command in {commands}: dt_alma(command, standalone_mode=False)\n"
        "sys.exit('torch' in sys.modules)"
    )
    result = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr


def test_what_a_users_reward_writes_is_flushed_at_exit(cli, tmp_path):
    (tmp_path / "t.pl").write_text("p(a). if(p(X), p(s(X))).")
    (tmp_path / "t.yaml").write_text("{kb: t.pl, steps: 1, reward: {python: 'r.py:score'}}")
    (tmp_path / "r.py").write_text("log = open('log', 'w')\ndef score(clause):\n    return log.write('x')\n")
    cli("optimum", "t.yaml", cwd=tmp_path)
    assert (tmp_path / "log").read_text()
