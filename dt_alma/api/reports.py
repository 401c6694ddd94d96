"""Telling the reports that dt-alma wrote from a user's own files. They lie outside any manifest."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from dt_alma.support.errors import DtAlmaError
from dt_alma.support.locking import locked
from dt_alma.support.processes import on_main

_STYLE = b"body { font: 15px/1.5 system-ui, sans-serif; color: #111827; background: #fff; max-width: 68rem;"
"""Every release's report has this line."""
_EVALUATION_KEYS = {"summary", "targets", "baselines", "data_returns"}
_COMPARISON_KEYS = {"task", "engine", "limit", "seed", "policies"}


def is_own_report(path: Path) -> bool:
    page = _contents(path).strip()
    return page.startswith(b"<!doctype html>") and _STYLE in page and page.endswith(b"</html>")


def is_own_evaluation(path: Path) -> bool:
    try:
        keys = set(json.loads(_contents(path)))
    except (ValueError, TypeError):
        return False
    return keys >= _EVALUATION_KEYS or keys >= _COMPARISON_KEYS


@contextmanager
def claimed_report(path: Path, *, overwrite: bool) -> Iterator[None]:
    """Lock the place for a report. An earlier one is replaced only on request, and another file never is."""
    with locked(path):
        on_main(lambda: require_free_report(path, overwrite=overwrite))
        yield


def require_free_report(path: Path, *, overwrite: bool) -> None:
    if path.is_symlink() or (path.exists() and not is_own_report(path)):
        raise DtAlmaError(f"{path}: already exists and is not a dt-alma report; choose another --report")
    if path.exists() and not overwrite:
        raise DtAlmaError(f"{path}: already exists; choose another --report, or pass --overwrite")


def _contents(path: Path) -> bytes:
    return path.read_bytes() if path.is_file() and not path.is_symlink() else b""
