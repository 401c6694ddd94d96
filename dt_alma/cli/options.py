"""Flags that several commands share, and the flags that a settings class stands for."""

import dataclasses
import functools
import json
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

import click
from click.core import ParameterSource

from dt_alma.support.errors import DtAlmaError
from dt_alma.support.paths import as_path
from dt_alma.support.processes import is_main
from dt_alma.support.progress import notice
from dt_alma.support.returns import Return
from dt_alma.support.settings import Settings

Command = Callable[..., Any]


class _UserPath(click.ParamType):
    name = "path"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Path:
        return as_path(value, "it")


class _AtLeast(click.ParamType):
    """`IntRange`, without the bound that it would print beside the default."""

    name = "integer"

    def __init__(self, least: int) -> None:
        self._range = click.IntRange(least)
        self._range.name = self.name

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> int:
        return int(self._range.convert(value, param, ctx))


PATH = _UserPath()
NATURAL, POSITIVE = _AtLeast(0), _AtLeast(1)

_METAVARS = {
    "model": "NAME|DIR",
    "policy": "NAME|DIR",
    "target": "R",
    "targets": "RETURNS",
    "withhold": "RETURNS",
    "openings": "STEPS",
    "report_to": "NAMES",
    "time_limit": "SECONDS",
}
"""For settings whose type says too little."""

json_flag = click.option("--json", "as_json", is_flag=True, help="Print only JSON on standard output.")
trust_flag = click.option(
    "--trust-code", is_flag=True, help="Run the Python reward or family that comes with a folder or rows."
)
held_out_option = click.option(
    "--held-out", metavar="PROBLEMS", help="In the prover, test problems of which nothing is to be learnt."
)
resume_flag = click.option("--resume", is_flag=True, help="Go on from where an interrupted run stopped.")
push_option = click.option(
    "--push-to-hub", metavar="USER/NAME", help="Also upload the result, as a private repository."
)


def task_options(command: Command) -> Command:
    """Adds `count`, `goal`, `step_cost` and `steps`, the keyword arguments of `load_task`."""
    steps = click.option("--steps", type=int, help="Steps in an episode.  [default: the task's own]")
    return reward_options(steps(command))


def reward_options(command: Command) -> Command:
    """Adds `count`, `goal` and `step_cost`."""
    for option in (
        click.option(
            "--step-cost", type=float, help="Take this from each step's reward.  [default: the task's own]"
        ),
        click.option("--goal", metavar="LITERAL", help="Reward 1, and end the episode, on deriving this."),
        click.option(
            "--count", metavar="SYMBOL", help="Reward each occurrence of this in a new ground fact."
        ),
    ):
        command = option(command)
    return command


def out_options(command: Command) -> Command:
    """Adds `out: Path` and `overwrite: bool`."""
    command = click.option("--overwrite", is_flag=True, help="Replace an earlier result in --out.")(command)
    return click.option("--out", type=PATH, metavar="DIR", required=True, help="Folder to write.")(command)


def settings_options(
    settings_class: type[Settings],
    *,
    spellings: Mapping[str, Sequence[str]] | None = None,
) -> Callable[[Command], Command]:
    """One flag per field and `--recipe FILE`. The command receives the object as `settings`.

    A flag has its field's name, unless `spellings` says otherwise.
    """
    fields = dataclasses.fields(settings_class)
    hints = get_type_hints(settings_class)

    def decorate(command: Command) -> Command:
        @functools.wraps(command)
        def with_settings(**arguments: Any) -> Any:
            source = click.get_current_context().get_parameter_source
            flags = {field.name: arguments.pop(field.name) for field in fields}
            typed = {key: value for key, value in flags.items() if source(key) is not ParameterSource.DEFAULT}
            path = arguments.pop("recipe")
            settings = settings_class.from_recipe(path, **typed) if path else settings_class(**typed)
            return command(**arguments, settings=settings)

        decorated: Command = with_settings
        for field in reversed(fields):
            names = (spellings or {}).get(field.name, ["--" + field.name.replace("_", "-")])
            decorated = _flag(field, hints[field.name], names)(decorated)
        about = "YAML file of these settings; flags win over it."
        return click.option("--recipe", type=PATH, metavar="FILE", help=about)(decorated)

    return decorate


def task_or_problems(source: str, engine: str, changes: dict[str, Any]) -> Any:
    """The task that `task_options` describe; or for the prover, what stands for its problems."""
    from dt_alma.proving.loading import names_task
    from dt_alma.proving.problem_sets import is_for_prover
    from dt_alma.tasks.loading import load_task, read_task

    if not is_for_prover(source, engine):
        return load_task(source, **changes)
    if any(changes[name] is not None for name in ("count", "steps", "step_cost")):
        raise DtAlmaError(
            "--count, --steps and --step-cost are for the reasoner; limit a search with --inferences"
        )
    return read_task(source, goal=changes["goal"]) if changes["goal"] or names_task(source) else source


def print_json(value: Any) -> None:
    click.echo(json.dumps(value, ensure_ascii=False))


def announce(out: Path, as_json: bool) -> None:
    """Say where a result was saved."""
    if is_main() and as_json:
        print_json({"out": str(out)})
    else:
        notice(f"Saved {out}")


def _flag(field: dataclasses.Field[Any], hint: Any, names: Sequence[str]) -> Callable[[Command], Command]:
    """A default that is no plain value is told in the field's own words."""
    if hint == Return | None:
        hint = float
    if get_origin(hint) in (Union, UnionType):
        hint = next(option for option in get_args(hint) if option is not NoneType)
    if hint is bool:
        names = [f"{name}/--no-{name[2:]}" for name in names]
    kind = click.Choice(get_args(hint)) if get_origin(hint) is Literal else hint
    return click.option(
        field.name,
        *names,
        type=kind,
        default=field.default,
        metavar=_METAVARS.get(field.name),
        show_default=field.default != "" and field.default is not False,
        help=field.metadata["about"],
    )
