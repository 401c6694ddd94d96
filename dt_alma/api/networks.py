"""All that `train` and `run` do differently for a text model and for a pointer model.

The imports are inside the methods, so that a fault in a task or a row is reported without waiting for torch.
"""

from abc import ABC, abstractmethod
from dataclasses import replace
from pathlib import Path
from typing import Any

from dt_alma.pointer.settings import NEW
from dt_alma.pointer.train_settings import with_network
from dt_alma.policies.covering import COVERING
from dt_alma.policies.loading import GENERALIST
from dt_alma.support.errors import DtAlmaError
from dt_alma.support.returns import as_return
from dt_alma.tasks.task import Task
from dt_alma.trajectories.sets import TASK_NUMBER, TrajectorySet
from dt_alma.trajectories.settings import GenerateSettings
from dt_alma.transformer.settings import TrainSettings


class Network(ABC):
    """The `settings` that its methods take have their network settled, but for those of `settled`."""

    @abstractmethod
    def require_trainable(self, rows: TrajectorySet, named: Task | None, trust_code: bool) -> None:
        """`named` is the task that the user gave, whose code is their own."""

    @abstractmethod
    def train(
        self, rows: TrajectorySet, out: Path, settings: TrainSettings, overwrite: bool, resume: bool
    ) -> None: ...

    @abstractmethod
    def origin(self, rows: TrajectorySet, settings: TrainSettings) -> dict[str, Any]:
        """What a model that is trained so records, by which a finished one can be told from another."""

    @abstractmethod
    def settled(self, settings: TrainSettings) -> TrainSettings:
        """The settings of a run that is to train this network."""

    @abstractmethod
    def title(self, settings: TrainSettings) -> str: ...

    @abstractmethod
    def require_able(self, task: Task, mode: str) -> None:
        """Refuse a run that is beyond it."""

    @abstractmethod
    def is_compared_on(self, task: Task) -> bool:
        """Whether a run ends by default in a table of policies, as against one of targets."""

    def earlier_selves(self, settings: TrainSettings) -> list[str]:
        """What it was before training, if that can play."""
        return []

    def require_runnable(self, settings: TrainSettings) -> None:  # noqa: B027
        """Refuse settings that this machine cannot train with."""

    def rehearse(self, task: Task, generating: GenerateSettings, settings: TrainSettings) -> None:  # noqa: B027
        """Find out what would fail in training, before there is a dataset."""


class _Text(Network):
    def require_trainable(self, rows: TrajectorySet, named: Task | None, trust_code: bool) -> None:
        """Horizons are told from the rows, since a family's code may not be trusted."""
        if any(task.family for task in rows.tasks):
            for row in rows.rows("actions", "return", TASK_NUMBER):
                task, steps = rows.tasks[row[TASK_NUMBER]], len(row["actions"])
                # Only a goal ends an episode early.
                if steps < task.steps and as_return(row["return"] + steps * task.step_cost) != 1:
                    raise _drawn_horizons(rows.name)

    def train(
        self, rows: TrajectorySet, out: Path, settings: TrainSettings, overwrite: bool, resume: bool
    ) -> None:
        from dt_alma.transformer.training import train_model

        train_model(rows, out, settings, overwrite, resume)

    def origin(self, rows: TrajectorySet, settings: TrainSettings) -> dict[str, Any]:
        from dt_alma.transformer.training import origin_of

        return origin_of(rows, settings)

    def settled(self, settings: TrainSettings) -> TrainSettings:
        return with_network(replace(settings, network="gpt2"))

    def title(self, settings: TrainSettings) -> str:
        return "a text model"

    def require_able(self, task: Task, mode: str) -> None:
        if draws_horizons(task):
            raise _drawn_horizons(task.name)

    def is_compared_on(self, task: Task) -> bool:
        return task.has_queries

    def require_runnable(self, settings: TrainSettings) -> None:
        from dt_alma.transformer.trainer import require_runnable

        require_runnable(settings)

    def rehearse(self, task: Task, generating: GenerateSettings, settings: TrainSettings) -> None:
        from dt_alma.transformer.rehearsal import rehearse_task

        assert generating.episodes
        rehearse_task(task, generating.episodes, settings, is_covering=generating.policy == COVERING)


class _Pointer(Network):
    def require_trainable(self, rows: TrajectorySet, named: Task | None, trust_code: bool) -> None:
        from dt_alma.trajectories.importing import blaming, require_trusted

        with blaming(rows.name):
            for carried in rows.tasks:
                require_trusted(carried, named, trust_code, rows_to_be="replayed")

    def train(
        self, rows: TrajectorySet, out: Path, settings: TrainSettings, overwrite: bool, resume: bool
    ) -> None:
        from dt_alma.pointer.training import train_model

        train_model(rows, out, settings, overwrite, resume)

    def origin(self, rows: TrajectorySet, settings: TrainSettings) -> dict[str, Any]:
        from dt_alma.pointer.training import origin_of

        return origin_of(rows, settings)

    def settled(self, settings: TrainSettings) -> TrainSettings:
        """A run is too short to make a good network from nothing, so it makes one only if given its size."""
        start = None if settings.layers or settings.width else settings.model or GENERALIST
        return with_network(replace(settings, network="pointer", model=start))

    def title(self, settings: TrainSettings) -> str:
        return f"a pointer model, from {settings.model}" if settings.model else "a new pointer model"

    def require_able(self, task: Task, mode: str) -> None:
        if mode == "free":
            raise DtAlmaError("in free mode a model writes the whole text, which only a text model can")

    def is_compared_on(self, task: Task) -> bool:
        return True

    def earlier_selves(self, settings: TrainSettings) -> list[str]:
        return [] if settings.model in (None, NEW) else [str(settings.model)]


TEXT_MODEL, POINTER_MODEL = _Text(), _Pointer()


def network_of(settings: TrainSettings) -> Network:
    """The one that the settings name, or that their `model` is."""
    return POINTER_MODEL if with_network(settings).network == "pointer" else TEXT_MODEL


def draws_horizons(task: Task) -> bool:
    return any(each.horizon(task.steps) < task.steps for each in task.some_problems())


def _drawn_horizons(name: str) -> DtAlmaError:
    return DtAlmaError(
        f"{name}: the family's problems draw horizons of their own, which a text model is not told; "
        "pass --network pointer, or generate with so few --steps that all have the same"
    )
