"""A dataset of proof searches: Parquet rows that `datasets.load_dataset` opens, and their problems."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
import pyarrow as pa
import pyarrow.parquet as pq

from dt_alma.policies.policy import Policy
from dt_alma.proving.calculus import CALCULI
from dt_alma.proving.clause_set import ClauseSet
from dt_alma.proving.prover import search_for_proof, start_search
from dt_alma.proving.refutation import Refutation
from dt_alma.proving.storing import restored, stored
from dt_alma.support.errors import DtAlmaError
from dt_alma.support.files import explained
from dt_alma.support.folders import result_folder
from dt_alma.support.integrity import checksum
from dt_alma.support.kinds import DATASET, PROOF_DATASET, PROOF_PROBLEMS
from dt_alma.support.manifest import read_manifest, write_manifest
from dt_alma.support.memory import no_cycle_collection
from dt_alma.support.processes import batched, on_main, ordered_map
from dt_alma.support.progress import progress_bar
from dt_alma.tasks.cards import fenced_yaml, write_card
from dt_alma.tasks.episode import Option
from dt_alma.trajectories.settings import GenerateSettings

_SEARCHES_OF_A_CHUNK = 16
_COLUMNS = f"""## Columns

| Column | Meaning |
|---|---|
| `problem`, `name` | The problem's place in `{PROOF_PROBLEMS}`, and what it is called |
| `calculus` | `tabled`, or that of a given-clause search |
| `actions` | One entry for each step |
| `finished` | Whether it found a proof |
| `inferences` | What it cost, with the searches that ran beside it |"""


class Row(msgspec.Struct, frozen=True):
    problem: int
    name: str
    calculus: str
    actions: tuple[str, ...]
    finished: bool
    inferences: int


class Recorded(NamedTuple):
    """One search of a dataset."""

    place: str
    """What a message calls it."""
    problem: ClauseSet
    row: Row

    def replayed(self, before_step: Callable[[Refutation], None] = lambda search: None) -> Refutation:
        search, seen = start_search(self.problem, self.row.calculus), 0
        named: defaultdict[str, list[Option]] = defaultdict(list)
        for step, action in enumerate(self.row.actions):
            for option in search.agenda.since(seen):
                named[option.text].append(option)
            seen, legal = (
                search.agenda.offered,
                [each for each in named[action] if each in search.agenda.pending],
            )
            if search.done or not legal:
                raise DtAlmaError(f"{self.place}: step {step}: `{action[:200]}` is not a legal action here")
            before_step(search)
            search.step(legal[0])
        if self.row.finished and not search.finished:
            raise DtAlmaError(f"{self.place}: it is said to find a proof, but finds none")
        return search


def generate_searches(
    problems: Sequence[ClauseSet], policy: Policy, out: Path, settings: GenerateSettings, overwrite: bool
) -> None:
    """The problems take turns."""
    numbers, rows = range(settings.episodes or 0), list[Row]()
    with result_folder(out, DATASET, overwrite=overwrite) as folder:
        with progress_bar("Generating", len(numbers), "searches") as bar:
            play, chunks = partial(_rows, problems, policy, settings), batched(numbers, _SEARCHES_OF_A_CHUNK)
            for chunk in ordered_map(play, chunks, 1 if policy.shuns_workers else settings.workers):
                rows += chunk
                bar.update(len(chunk))
        on_main(lambda: _write(folder, problems[: len(rows)], rows, settings.recorded()))


def read_searches(folder: Path) -> list[Recorded]:
    manifest = read_manifest(folder, PROOF_DATASET)
    with explained(f"{folder}: this folder is damaged"):
        problems = restored((folder / PROOF_PROBLEMS).read_bytes())
        tables = [pq.read_table(folder / name) for name in manifest["entries"] if name.endswith(".parquet")]
        rows = msgspec.convert([row for table in tables for row in table.to_pylist()], list[Row])
        if unknown := {row.calculus for row in rows} - {"tabled", *CALCULI}:
            raise ValueError(f"there is no calculus `{min(unknown)}`")
        return [Recorded(f"{folder}: row {at}", problems[row.problem], row) for at, row in enumerate(rows)]


@no_cycle_collection()
def _rows(
    problems: Sequence[ClauseSet], policy: Policy, settings: GenerateSettings, numbers: list[int]
) -> list[Row]:
    rows = []
    for number in numbers:
        problem = problems[place := number % len(problems)]
        search = search_for_proof(problem, policy, settings.inferences, seed=settings.seed << 32 | number)
        if wrong := [move.action for move in search.moves if not move.valid]:
            raise DtAlmaError(f"the policy chose `{wrong[0][:200]}`, which is not a legal action")
        # The step in which the budget runs out may not have been made.
        actions = [move.action for move in search.moves[: -1 if search.ending == "inferences" else None]]
        rows.append(Row(place, problem.name, search.calculus, tuple(actions), search.finished, search.cost))
    return rows


def _write(folder: Path, problems: Sequence[ClauseSet], rows: list[Row], settings: dict[str, Any]) -> None:
    (folder / "data").mkdir()
    (folder / PROOF_PROBLEMS).write_bytes(stored(problems))
    path = folder / "data" / "train.parquet"
    pq.write_table(pa.Table.from_pylist(msgspec.to_builtins(rows)), path, compression="zstd")
    # `load_dataset` caches by file name, so the name has to change whenever the rows do.
    path.rename(folder / (name := f"data/train-{checksum(path)[:16]}.parquet"))
    spent, proofs = sum(row.inferences for row in rows), sum(row.finished for row in rows)
    write_card(
        folder,
        {"configs": [{"config_name": "default", "data_files": [{"split": "train", "path": name}]}]},
        "Proof searches",
        f"{len(rows):,} searches on {len(problems):,} problems, generated by dt-alma for training pointer "
        f"models. {proofs:,} found a proof. They took {spent:,} inferences to make.",
        *("## Settings", fenced_yaml(settings), _COLUMNS),
    )
    write_manifest(folder, PROOF_DATASET, settings=settings, engine_steps=spent)
