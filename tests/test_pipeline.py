import json

import pytest

import dt_alma
from dt_alma.transformer import training

TINY = {"episodes": 20, "max_steps": 1, "layers": 1, "width": 24}
OLD = dt_alma.Task(kb="p(a). if(p(X), p(s(X))).", reward={"count": "s"}, steps=2)
NEW = dt_alma.Task(kb="q(b). if(q(X), q(t(X))).", reward={"count": "t"}, steps=2)


def test_resuming_an_interrupted_overwrite_never_reports_the_old_model(tmp_path, monkeypatch):
    def interrupt(*arguments):
        raise KeyboardInterrupt

    dt_alma.run(OLD, tmp_path, **TINY)
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(training, "prepare", interrupt)
        dt_alma.run(NEW, tmp_path, overwrite=True, **TINY)
    dt_alma.run(NEW, tmp_path, resume=True, **TINY)
    assert json.loads((tmp_path / "model" / "dt_alma.json").read_text())["task"]["kb"] == NEW.kb


def test_resuming_a_finished_run_keeps_its_model_but_not_under_other_settings(tmp_path):
    dt_alma.run(OLD, tmp_path, **TINY)
    written = (tmp_path / "model" / "model.safetensors").stat().st_mtime_ns
    dt_alma.run(OLD, tmp_path, resume=True, **TINY)
    for changes, message in (({"policy": "greedy"}, "cannot resume"), ({"format": "compact"}, "--overwrite")):
        with pytest.raises(dt_alma.DtAlmaError, match=message):
            dt_alma.run(OLD, tmp_path, resume=True, **TINY, **changes)
    assert (tmp_path / "model" / "model.safetensors").stat().st_mtime_ns == written


@pytest.mark.parametrize("changes", [{"withhold": "7-9"}, {"report_to": "abacus"}, {"accumulation": 5}])
def test_training_settings_are_checked_before_anything_is_generated(tmp_path, changes):
    with pytest.raises(dt_alma.DtAlmaError):
        dt_alma.run(OLD, tmp_path, **TINY, **changes)
    assert not list(tmp_path.iterdir())
