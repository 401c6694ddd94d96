"""Reading users' files, and writing results so that a half-written one never passes for whole."""

import json
import shutil
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Any

import msgspec

from dt_alma import __version__
from dt_alma.errors import DtAlmaError

FORMAT_VERSION = 1
MANIFEST = "dt_alma.json"
RUN_RECORD = "run.json"
_PARTIAL_MARK = ".dt_alma_partial"
"""It lists the pattern of the run's checkpoints, and whether the run has leave to overwrite."""
_OVERWRITING = "overwriting"
_SCAFFOLDING = (_PARTIAL_MARK, RUN_RECORD, "checkpoint*")
"""These stay until the manifest is written, but are no part of the result."""


def read_text(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except OSError as fault:
        raise DtAlmaError(f"{path}: {fault.strerror}") from None
    except UnicodeDecodeError as fault:
        line = fault.object.count(b"\n", 0, fault.start) + 1
        raise DtAlmaError(f"{path}:{line}: the file is not UTF-8 text; save it as UTF-8") from None


def read_yaml(path: Path) -> dict[Any, Any]:
    """A YAML mapping. A key given twice is refused, since one of its values would be lost."""
    import yaml  # Loaded late: most commands that must start at once read no YAML.

    class Loader(yaml.SafeLoader):
        def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
            seen = set()
            for key, _ in node.value:
                if (name := str(key.value)) in seen:
                    raise yaml.MarkedYAMLError(
                        problem=f"`{name}` is given twice", problem_mark=key.start_mark
                    )
                seen.add(name)
            return super().construct_mapping(node, deep)

    try:
        values = yaml.load(read_text(path), Loader)
    except yaml.MarkedYAMLError as fault:
        mark = fault.problem_mark
        place = f":{mark.line + 1}:{mark.column + 1}" if mark else ""
        raise DtAlmaError(f"{path}{place}: {fault.problem}") from None
    except (yaml.YAMLError, ValueError, RecursionError) as fault:
        raise DtAlmaError(f"{path}: not readable as YAML: {fault}") from None
    if not isinstance(values, dict | None):
        raise DtAlmaError(f"{path}: expected lines of the form `name: value`")
    return values or {}


def opening(source: object, what: str) -> AbstractContextManager[None]:
    """Turn a failure to load into one message."""
    return explained(f"{source}: cannot open this {what}")


@contextmanager
def explained(failure: str) -> Iterator[None]:
    """Report any error as `failure` and its cause. Each library that handles files raises its own."""
    try:
        yield
    except DtAlmaError:
        raise
    except Exception as fault:
        cause = str(fault).strip().partition("\n")[0] or type(fault).__name__
        raise DtAlmaError(f"{failure}: {cause}") from fault


def write_whole(path: Path, contents: str | bytes) -> None:
    """Write a file that is either complete or not there."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(path.name + ".partial")
    try:
        partial.write_bytes(contents.encode() if isinstance(contents, str) else contents)
        partial.replace(path)
    except OSError as fault:
        fault.filename = fault.filename or str(path)  # A full disk names no file.
        raise
    finally:
        partial.unlink(missing_ok=True)


def write_manifest(folder: Path, kind: str, **contents: Any) -> None:
    """Record what `folder` is. It is written last, so it also marks the folder as whole."""
    manifest = {"kind": kind, "format_version": FORMAT_VERSION, "written_by": __version__, **contents}
    manifest["entries"] = sorted(
        path.name for path in folder.iterdir() if not any(map(path.match, _SCAFFOLDING))
    )
    write_whole(folder / MANIFEST, json.dumps(manifest, indent=1, ensure_ascii=False) + "\n")


class Manifest(dict[str, Any]):
    """A saved folder's record. A missing entry is the folder's fault, not a bug, and is reported so."""

    path: Path

    def __missing__(self, key: str) -> Any:
        raise DtAlmaError(f"{self.path}: the entry `{key}` is missing, so the folder is damaged")

    def entry(self, key: str, kind: Any) -> Any:
        """An entry that must be of the type `kind`."""
        with explained(f"{self.path}: the entry `{key}` is damaged"):
            return msgspec.convert(self[key], kind)


def read_manifest(folder: Path, *kinds: str) -> Manifest:
    """The record of a folder that must be of one of `kinds`."""
    path, wanted = folder / MANIFEST, " or ".join(kinds)
    if not folder.is_dir():
        raise DtAlmaError(f"{folder}: no such folder; expected a {wanted}")
    if not path.is_file():
        raise DtAlmaError(f"{folder}: not a finished dt-alma {wanted}: it has no {MANIFEST}")
    try:
        manifest = Manifest(json.loads(read_text(path)))
    except (ValueError, TypeError) as fault:
        raise DtAlmaError(f"{path}: damaged: {fault}") from None
    manifest.path = path
    if manifest["format_version"] != FORMAT_VERSION:
        raise DtAlmaError(
            f"{folder}: saved in format version {manifest['format_version']}, but dt-alma {__version__} "
            f"reads version {FORMAT_VERSION}; upgrade dt-alma"
        )
    if manifest["kind"] not in kinds:
        raise DtAlmaError(f"{folder}: this is a {manifest['kind']}, not a {wanted}")
    return manifest


def partial_folder(out: Path) -> Path:
    """Where work for `out` is kept until it is whole."""
    out = out.resolve()
    return out.parent / f"{out.name}.partial"


def require_free(out: Path, overwrite: bool, resume: bool = False) -> None:
    """Earlier work is replaced only on request, and a folder that is not ours never is.

    A run that is resumed keeps the leave to overwrite that it began with.
    """
    if not out.exists() or (out.is_dir() and not any(out.iterdir())):
        return
    if not (out / MANIFEST).is_file():
        raise DtAlmaError(f"{out}: already exists and is not a dt-alma result; choose another --out")
    if not (overwrite or (resume and _OVERWRITING in _marks(out))):
        raise DtAlmaError(f"{out}: already holds a result; choose another --out, or pass --overwrite")


def begin_folder(
    out: Path, *, overwrite: bool, resume: bool = False, checkpoints: str | None = "[!.]*"
) -> Path:
    """Make the folder to work in. It is empty, unless `resume` goes on from an interrupted run.

    `checkpoints` matches the files that a run can go on from, by default any. Once there is one,
    only the user can say that it be thrown away, whichever command comes to the folder next.
    """
    require_free(out, overwrite, resume)
    partial, marks = partial_folder(out), _marks(out)
    if partial.exists() and any(partial.iterdir()) and not (partial / _PARTIAL_MARK).exists():
        raise DtAlmaError(f"{partial}: this folder is in the way; move it, or choose another --out")
    can_resume = checkpoints and any(partial.glob(checkpoints))
    if can_resume and resume:
        _mark(out, _OVERWRITING if overwrite else "")
        return partial
    if not overwrite and (can_resume or any(any(partial.glob(pattern)) for pattern in marks)):
        way_out = "pass --resume to go on" if can_resume else "resume it with the command that began it"
        raise DtAlmaError(
            f"{partial}: holds an interrupted run; {way_out}, or pass --overwrite to start again"
        )
    if partial.exists():
        shutil.rmtree(partial)
    partial.mkdir(parents=True)
    may_overwrite = overwrite or (resume and _OVERWRITING in marks)
    _mark(out, checkpoints or "", _OVERWRITING if may_overwrite else "")
    return partial


def finish_folder(out: Path) -> None:
    """Move finished work into place."""
    out, partial = out.resolve(), partial_folder(out)
    if not out.exists():
        partial.rename(out)
        (out / _PARTIAL_MARK).unlink()
        return
    # The folder itself stays: it may be a mount or the shell's own, and may hold a user's notes.
    # Its manifest goes first and the new one comes last, so it never passes for whole in between.
    new = [path.name for path in partial.iterdir() if path.name not in (MANIFEST, _PARTIAL_MARK)]
    replaced = {*_entries_of(out), *new}
    (out / MANIFEST).unlink(missing_ok=True)
    for path in [path for path in out.iterdir() if path.name in replaced]:
        shutil.rmtree(path) if path.is_dir() and not path.is_symlink() else path.unlink()
    for name in (*new, MANIFEST):
        shutil.move(partial / name, out / name)
    shutil.rmtree(partial)


@contextmanager
def new_folder(out: Path, *, overwrite: bool) -> Iterator[Path]:
    """Yields a folder that becomes `out` if the block succeeds, and is removed if it fails."""
    partial = begin_folder(out, overwrite=overwrite, checkpoints=None)
    try:
        yield partial
    except BaseException:
        shutil.rmtree(partial, ignore_errors=True)
        raise
    finish_folder(out)


def _entries_of(result: Path) -> list[str]:
    """What an earlier result wrote. If it is too damaged to say, only the names that clash are replaced."""
    try:
        return list(map(str, json.loads(read_text(result / MANIFEST))["entries"]))
    except (DtAlmaError, ValueError, LookupError, TypeError):
        return []


def _marks(out: Path) -> list[str]:
    path = partial_folder(out) / _PARTIAL_MARK
    return read_text(path).split() if path.exists() else []


def _mark(out: Path, *words: str) -> None:
    with (partial_folder(out) / _PARTIAL_MARK).open("a", encoding="utf-8") as file:
        print(*words, file=file)
