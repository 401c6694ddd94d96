"""The installed command, stopped by real signals and by a real limit on the size of its files."""

import os
import resource
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

import dt_alma
from dt_alma.proving.learning.training import train_guide

# Each command's Python call, and settings that give it many checkpoints in a second or two.
RESUMABLE = {
    "train": (dt_alma.train, {"layers": 1, "width": 24, "max_steps": 150, "save_every": 10}),
    "improve": (dt_alma.improve, {"rounds": 20, "updates": 2, "batch_size": 4, "branches": 1}),
    "heuristic": (dt_alma.train_heuristic, {"rounds": 20, "episodes": 10}),
    "guide": (train_guide, {"rounds": 16, "updates": 2, "width": 8, "layers": 1, "budget": 30}),
}


@pytest.fixture
def job(small_dataset, tmp_path, monkeypatch):
    """A command's input, and its whole command line but for `--out`."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    Path("task.pl").write_text("p(a). if(p(X), p(s(X))). if(p(X), p(t(X))).")
    Path("task.yaml").write_text("{kb: task.pl, steps: 3, reward: {count: s}}")
    Path("goal.yaml").write_text("{kb: task.pl, reward: {goal: p(s(t(s(a))))}}")

    def described(command):
        source = {"train": small_dataset, "guide": "goal.yaml"}.get(command, "task.yaml")
        settings = RESUMABLE[command][1] if command in RESUMABLE else {}
        flags = [f"--{name.replace('_', '-')}={value}" for name, value in settings.items()]
        return source, [command, source, *flags]

    return described


def start(*arguments, before):
    command = [Path(sys.executable).with_name("dt-alma"), *map(str, arguments)]
    return subprocess.Popen(command, stderr=subprocess.PIPE, text=True, preexec_fn=before)


def stop(arguments, by, once):
    # A shell's background job ignores Ctrl-C, and its children inherit that.
    process = start(*arguments, before=lambda: signal.signal(signal.SIGINT, signal.default_int_handler))
    while not once():
        assert process.poll() is None, process.stderr.read()
        time.sleep(0.005)
    process.send_signal(by)
    # The pipe closes only once any workers have gone too.
    assert "Traceback" not in process.communicate()[1]
    assert process.returncode


def checkpoints():
    try:
        return {(path.name, path.stat().st_mtime_ns) for path in Path("out.partial").glob("checkpoint*")}
    except FileNotFoundError:
        return set()


def after_new_checkpoints(count):
    seen = checkpoints()
    wanted = len(seen) + count
    return lambda: seen.update(checkpoints()) or len(seen) >= wanted


@pytest.mark.parametrize("command", RESUMABLE)
def test_ctrl_c_and_then_a_kill_resume_to_the_unbroken_result(job, command):
    (source, arguments), (call, settings) = job(command), RESUMABLE[command]
    stop([*arguments, "--out", "out"], signal.SIGINT, after_new_checkpoints(5))
    stop([*arguments, "--out", "out", "--resume"], signal.SIGKILL, after_new_checkpoints(3))
    assert not Path("out").exists()
    call(source, "out", resume=True, **settings)
    call(source, "unbroken", **settings)
    resumed, unbroken = (next(Path(name).glob("*.safetensors")).read_bytes() for name in ("out", "unbroken"))
    assert resumed == unbroken
    assert sorted(os.listdir("out")) == sorted(os.listdir("unbroken"))


@pytest.mark.parametrize("by", [signal.SIGINT, signal.SIGKILL])
def test_a_stopped_generate_leaves_nothing_that_passes_for_whole(cli, job, by):
    arguments = [*job("generate")[1], "--out", "out"]
    stop(
        [*arguments, "--episodes", 9_999_999, "--workers", 2],
        by,
        lambda: any(path.stat().st_size > 1000 for path in Path().glob("out.partial/data/*")),
    )
    for folder in ("out", "out.partial"):
        cli("check", folder, ok=False)
    cli(*arguments, "--episodes", 2)
    assert [path.name for path in Path().glob("out*")] == ["out"]


@pytest.mark.parametrize("command", ["generate", *RESUMABLE])
def test_a_full_disk_is_one_message_and_spares_the_earlier_result(job, command):
    dt_alma.generate("k", "out", episodes=2)
    process = start(
        *job(command)[1],
        *("--out", "out", "--overwrite"),
        before=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (8_000, 8_000)),
    )
    errors = process.communicate()[1]
    assert process.returncode == 1
    assert "Traceback" not in errors
    assert "File too large" in errors.splitlines()[-1]
    assert dt_alma.check("out") == 2
