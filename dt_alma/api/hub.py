"""Publishing a saved folder to the Hugging Face Hub."""

import shlex
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from dt_alma.policies.loading import LOADERS
from dt_alma.support.errors import DtAlmaError
from dt_alma.support.kinds import PROOF_DATASET
from dt_alma.support.manifest import MANIFEST, parse_manifest, read_manifest
from dt_alma.support.migrations import HASHED_ROWS
from dt_alma.support.paths import as_path
from dt_alma.support.processes import on_main
from dt_alma.support.progress import notice


def publish(folder: str | Path, repository: str) -> str:
    """Upload a saved folder in one commit, returning its address. A new repository starts as private.

    The files of a result published there before are deleted. Other files stay, and a user's own
    files in `folder` are not sent.
    """
    from huggingface_hub import CommitOperationAdd, CommitOperationDelete, HfApi

    folder = as_path(folder, "a saved folder")
    manifest = read_manifest(folder, "dataset", PROOF_DATASET, *LOADERS)
    repo_type = "model" if manifest["kind"] in LOADERS else "dataset"
    ours = [name for name in (*manifest["entries"], MANIFEST) if (folder / name).is_file()]
    with _asking_hub(repository):
        address = HfApi().create_repo(repository, repo_type=repo_type, private=True, exist_ok=True)
        stale = _published_files(address.repo_id, repo_type) - {*ours}
        HfApi().create_commit(
            address.repo_id,
            [
                *(CommitOperationAdd(name, folder / name) for name in ours),
                *(CommitOperationDelete(name) for name in sorted(stale)),
            ],
            commit_message=f"Publish a dt-alma {manifest['kind']}",
            repo_type=repo_type,
        )
    return str(address)


@contextmanager
def publishing(folder: Path, repository: str | None, repo_type: str) -> Iterator[None]:
    """If a repository is named, make sure that it can be written, and publish `folder` after the block."""
    if repository is None:
        yield
        return
    on_main(lambda: _require_writable(repository, repo_type))
    yield
    try:
        notice(f"Published at {on_main(lambda: publish(folder, repository))}")
    except DtAlmaError as fault:
        command = shlex.join(["dt-alma", "publish", str(folder), repository])
        raise DtAlmaError(f"{fault}. {folder} is saved; to try again: {command}") from fault


def _require_writable(repository: str, repo_type: str) -> None:
    """Take an upload's first steps. An existing repository passes the first even with a read-only token."""
    from huggingface_hub import CommitOperationAdd, HfApi

    with _asking_hub(repository):
        address = HfApi().create_repo(repository, repo_type=repo_type, private=True, exist_ok=True)
        HfApi().preupload_lfs_files(
            address.repo_id, [CommitOperationAdd(MANIFEST, b"{}")], repo_type=repo_type
        )


def _published_files(repository: str, repo_type: str) -> set[str]:
    """Those that dt-alma put there. 0.2.0 left rows behind that no manifest lists any more."""
    from huggingface_hub import HfApi
    from huggingface_hub.errors import EntryNotFoundError

    present = set(HfApi().list_repo_files(repository, repo_type=repo_type))
    rows = set(filter(HASHED_ROWS.fullmatch, present))
    if MANIFEST not in present:
        return rows
    with TemporaryDirectory() as cache:
        try:
            path = HfApi().hf_hub_download(repository, MANIFEST, repo_type=repo_type, cache_dir=cache)
            return rows | (present & {*parse_manifest(Path(path))["entries"]})
        except (DtAlmaError, EntryNotFoundError):
            notice(f"The {MANIFEST} in {repository} cannot be read, so the files that it lists stay there.")
            return rows


@contextmanager
def _asking_hub(repository: str) -> Iterator[None]:
    """One line with the server's own reason, which the library puts last among several."""
    try:
        yield
    except Exception as fault:
        cause = str(fault) or type(fault).__name__
        if reason := getattr(fault, "server_message", None):
            cause = f"the Hub answered {fault.response.status_code}: {reason}"  # type: ignore[attr-defined]
        raise DtAlmaError(f"cannot publish as {repository}: {' '.join(cause.split()).rstrip('.')}") from fault
