"""Paths as users give them."""

import os
import reprlib
from pathlib import Path

from dt_alma.support.errors import DtAlmaError


def as_path(given: object, what: str) -> Path:
    """`~` is the home folder here too, since no shell expands it in `--out=~/x`, in Python or in YAML."""
    if not isinstance(given, str | os.PathLike):
        raise DtAlmaError(f"{what} must be a path, not the {type(given).__name__} {reprlib.repr(given)}")
    if "\0" in os.fsdecode(given):
        raise DtAlmaError(f"{given!r} cannot name a file")
    return Path(os.path.expanduser(os.fsdecode(given)))  # noqa: PTH111  Path's own raises on `~draft.pl`.


def without_path(model: str) -> str:
    """A model's name for the record. The path to a folder is nobody else's business."""
    return Path(model).resolve().name if Path(model).is_dir() else model
