import os
from pathlib import Path

import pytest

from dt_alma.errors import DtAlmaError
from dt_alma.files import begin_folder, new_folder, write_manifest


def save(out, name, overwrite=False):
    with new_folder(out, overwrite=overwrite) as folder:
        (folder / name).mkdir()
        write_manifest(folder, "dataset")


def test_overwriting_replaces_the_result_and_spares_a_users_notes(tmp_path):
    save(tmp_path / "out", "old")
    (tmp_path / "out" / "notes.txt").write_text("precious")
    save(tmp_path / "out", "new", overwrite=True)
    assert sorted(os.listdir(tmp_path / "out")) == ["dt_alma.json", "new", "notes.txt"]
    assert os.listdir(tmp_path) == ["out"]


def test_the_working_directory_can_be_the_output(tmp_path, monkeypatch):
    (tmp_path / "here").mkdir()
    monkeypatch.chdir(tmp_path / "here")
    save(Path(), "data")
    assert sorted(os.listdir()) == ["data", "dt_alma.json"]


def test_another_command_does_not_sweep_away_an_interrupted_run(tmp_path):
    checkpoint = begin_folder(tmp_path / "out", overwrite=False) / "checkpoint"
    checkpoint.touch()
    with pytest.raises(DtAlmaError, match="interrupted run"):
        save(tmp_path / "out", "data")
    assert checkpoint.exists()


def test_a_resumed_run_keeps_its_leave_to_overwrite_and_gains_none(tmp_path):
    save(tmp_path / "out", "old")
    with pytest.raises(DtAlmaError, match="--overwrite"):
        begin_folder(tmp_path / "out", overwrite=False, resume=True)
    (begin_folder(tmp_path / "out", overwrite=True) / "checkpoint").touch()
    assert (begin_folder(tmp_path / "out", overwrite=False, resume=True) / "checkpoint").exists()
