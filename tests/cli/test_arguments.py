"""Paths and text as users and their systems really give them."""

import json

import pytest
from click.testing import CliRunner

import dt_alma
from dt_alma.cli.main import dt_alma as commands
from dt_alma.proving.problem_sets import load_problems


@pytest.fixture
def home(tmp_path, monkeypatch):
    for folder in ("home", "here"):
        (tmp_path / folder).mkdir()
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path / "home"))
    monkeypatch.chdir(tmp_path / "here")
    (tmp_path / "home/kb.pl").write_text("p(a). if(p(X), p(s(X))).")
    yield tmp_path / "home"
    assert not list((tmp_path / "here").iterdir())


def run(line):
    return CliRunner().invoke(commands, line.split(), catch_exceptions=False).stdout


def test_a_tilde_is_the_home_folder_in_flags(home):
    (home / "recipe.yaml").write_text("episodes: 3")
    (home / "task.yaml").write_text("kb: ~/kb.pl\nreward: {count: s}\nsteps: 2")
    run("generate ~/task.yaml --out=~/rows --recipe=~/recipe.yaml")
    run("evaluate greedy --task=~/task.yaml --report=~/report.html")
    assert json.loads(run("check ~/rows --json")) == {"trajectories": 3}
    assert json.loads(run("prove ~/kb.pl --goal p(s(a)) --json"))["status"] == "proved"
    assert (home / "report.html").exists()


def test_a_tilde_is_the_home_folder_in_python(home):
    task = dt_alma.load_task("~/kb.pl", count="s", steps=2)
    assert dt_alma.generate(task, "~/rows", episodes=8) == home / "rows"
    dt_alma.train("~/rows", "~/model", max_steps=1, layers=1, width=24)
    dt_alma.train("~/rows", "~/again", model="~/model", max_steps=1)
    dt_alma.train_heuristic(task, "~/heuristic", rounds=1, updates=1)
    dt_alma.generate(task, "~/more", policy="~/heuristic", episodes=2)
    dt_alma.write_report(dt_alma.evaluate("~/again", targets=1), "~/report.html")
    dt_alma.improve(task, "~/pointer", rounds=1, updates=0)
    dt_alma.train(
        dt_alma.generate("k", "~/k", episodes=2), "~/tuned", model="~/pointer", max_steps=1, batch_size=2
    )
    assert (home / "tuned/pointer.safetensors").exists()
    assert dt_alma.check("~/more") == 2 and (home / "report.html").exists()


@pytest.mark.parametrize("given", [object(), {"out": "x"}, [["k"]], 7])
@pytest.mark.parametrize(
    "call",
    [
        lambda given: dt_alma.load_task(given),
        lambda given: dt_alma.generate("k", given),
        lambda given: dt_alma.train(given, "model"),
        lambda given: dt_alma.run("k", given),
        lambda given: dt_alma.improve("k", given),
        lambda given: dt_alma.train_heuristic("k", given),
        lambda given: dt_alma.evaluate(given),
        lambda given: dt_alma.evaluate("greedy", task=given),
        lambda given: dt_alma.load_policy(given),
        lambda given: dt_alma.reason("k", policy=given),
        lambda given: dt_alma.check(given),
        lambda given: dt_alma.prove(given),
        lambda given: dt_alma.publish(given, "user/name"),
        lambda given: load_problems(given),
    ],
)
def test_what_is_no_path_is_refused_as_that(home, call, given):
    with pytest.raises(dt_alma.DtAlmaError, match="must be a path, not the"):
        call(given)


def test_output_is_utf_8_whatever_the_code_page(cli, tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    (tmp_path / "city.pl").write_text("शहर(दिल्ली).", encoding="utf-8")
    assert "θ" in cli("heuristic", "--help").stdout
    listed = cli("reason", tmp_path / "city.pl", "--json", stdin="add 城(東京).\nstep\nprint").stdout
    assert json.loads(listed)["believed"][:2] == ["शहर(दिल्ली)", "城(東京)"]
    assert "東京" in cli("reason", tmp_path / "東京.pl", ok=False).stderr


def test_python_that_is_only_found_in_a_folder_needs_trust(tmp_path):
    (tmp_path / "set/deep").mkdir(parents=True)
    mark = tmp_path / "ran"
    draw = f"open({str(mark)!r}, 'w').close()\ndef draw(rng): return {{'kb': 'p. if(p, q).', 'goal': 'q'}}"
    (tmp_path / "set/deep/family.py").write_text(draw)
    (tmp_path / "set/deep/task.yaml").write_text("family: family.py:draw")
    with pytest.raises(dt_alma.DtAlmaError, match=r"task\.yaml.*family\.py.*--trust-code"):
        run(f"guide {tmp_path / 'set'} --out {tmp_path / 'guide'}")
    assert not mark.exists()
    assert len(load_problems(tmp_path / "set", 2, trust_code=True)) == 2 and mark.exists()
    assert len(load_problems(tmp_path / "set/deep/task.yaml", 2)) == 2


def test_reason_takes_several_files(home):
    (home / "more.pl").write_text("p(b).")
    assert "p(s(b))" in json.loads(run("reason ~/kb.pl ~/more.pl --steps 1 --json"))["believed"]
