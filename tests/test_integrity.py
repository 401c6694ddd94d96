import os
import shutil
import stat

import numpy as np
import pytest
from safetensors.numpy import save_file
from saved_folders import as_format_1, contents

import dt_alma
from dt_alma.proving.loading import load_problem
from dt_alma.support import integrity
from dt_alma.support.manifest import MANIFEST, read_manifest, write_manifest

KINDS = ("dataset", "model", "heuristic", "proof guide")


def guide(out):
    (kb := out.with_suffix(".pl")).write_text("p(a). r. if(p(X), p(f(X))).")
    dt_alma.train_guide([load_problem(kb, "p(f(f(a)))", 0)], out, rounds=1, updates=2)


@pytest.fixture(params=["dataset", "model", "mlp", "graph", "guide"])
def folder(request, shared, tmp_path):
    name, brief = request.param, {"rounds": 1, "episodes": 2, "updates": 1}
    if name in ("dataset", "model"):
        source = request.getfixturevalue(f"small_{name}")
    elif name == "guide":
        source = shared("brief_guide", guide)
    else:
        source = shared(f"brief_{name}", lambda out: dt_alma.train_heuristic("k", out, network=name, **brief))
    return shutil.copytree(source, tmp_path / "copy")


@pytest.mark.parametrize("version", [1, 2])
def test_damage_to_any_file_is_named(folder, version):
    if version == 1:
        as_format_1(folder)
    assert read_manifest(folder, *KINDS)["format_version"] == version
    for name, whole in contents(folder).items():
        if name in (MANIFEST, "README.md"):
            continue
        half = whole[: len(whole) // 2]
        flipped = [whole[:-1] + bytes([whole[-1] ^ 1])] if version == 2 else []
        for damaged in (None, b"", half, half.ljust(len(whole), b"\0"), *flipped):
            (folder / name).unlink() if damaged is None else (folder / name).write_bytes(damaged)
            with pytest.raises(dt_alma.DtAlmaError, match=f"^[^\n]*damaged: {name} [^\n]*$"):
                read_manifest(folder, *KINDS)
        (folder / name).write_bytes(whole)


def test_a_card_may_be_edited_or_deleted_and_files_may_be_added(small_dataset, tmp_path):
    folder = shutil.copytree(small_dataset, tmp_path / "d")
    (folder / ".gitattributes").write_text("*.parquet filter=lfs")
    (folder / "README.md").write_text("My card")
    assert read_manifest(folder, "dataset")
    (folder / "README.md").unlink()
    assert dt_alma.check(folder) == 600


def test_zero_biases_and_a_padding_row_are_no_damage_in_format_1(tmp_path):
    table = np.ones((300, 64), np.float32)
    table[0] = 0
    save_file({"table": table, "bias": np.zeros(4096, np.float32)}, tmp_path / "model.safetensors")
    write_manifest(tmp_path, "model")
    as_format_1(tmp_path)
    assert read_manifest(tmp_path, "model")["entries"] == ["model.safetensors"]


def test_a_large_file_is_hashed_once_until_it_changes(tmp_path, monkeypatch):
    hashed, sha256 = [], integrity._sha256
    monkeypatch.setattr(integrity, "_sha256", lambda path: hashed.append(path) or sha256(path))
    (tmp_path / "weights").write_bytes(bytes(20_000_000))
    write_manifest(tmp_path, "model")
    read_manifest(tmp_path, "model")
    assert len(hashed) == 1
    (tmp_path / "weights").write_bytes(b"1" * 20_000_000)
    with pytest.raises(dt_alma.DtAlmaError, match="damaged: weights"):
        read_manifest(tmp_path, "model")


@pytest.mark.parametrize("umask", [0o022, 0o007])
def test_every_saved_file_has_the_mode_that_the_umask_gives(small_dataset, tmp_path, umask):
    earlier = os.umask(umask)
    try:
        model = dt_alma.train(small_dataset, tmp_path / "m", max_steps=1, layers=1, width=24)
    finally:
        os.umask(earlier)
    assert {stat.S_IMODE(path.stat().st_mode) for path in model.iterdir()} == {0o666 & ~umask}
