"""One dataclass per stage serves Python, command-line flags and YAML recipes alike."""

import dataclasses
import difflib
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, Self, TypeVar, get_type_hints

import msgspec

from dt_alma.support.errors import DtAlmaError
from dt_alma.support.paths import as_path
from dt_alma.support.ranges import Numbers, as_ranges
from dt_alma.support.returns import Return, plain_return
from dt_alma.support.yaml_text import read_yaml

Value = TypeVar("Value")


def setting(
    default: Value, about: str, *, at_least: float | None = None, at_most: float | None = None
) -> Value:
    """A documented field. `about` is its `--help` text."""
    return dataclasses.field(default=default, metadata={"about": about, "bounds": (at_least, at_most)})


@dataclasses.dataclass(frozen=True, kw_only=True)
class Settings:
    """Checks every field's type and bounds on construction."""

    def __post_init__(self) -> None:
        hints = get_type_hints(type(self), include_extras=True)
        for field in dataclasses.fields(self):
            given = getattr(self, field.name)
            given = as_ranges(given) if hints[field.name] == Numbers else given
            if hints[field.name] == Return | None and given is not None:
                given = plain_return(given)
            try:
                # Not strict, so that a number in quotation marks is still a number.
                value = msgspec.convert(given, hints[field.name], strict=False)
            except msgspec.ValidationError as fault:
                raise DtAlmaError(f"`{field.name}` cannot be {given!r}: {fault}") from None
            at_least, at_most = field.metadata["bounds"]
            if value is not None and at_least is not None and not value >= at_least:
                raise DtAlmaError(f"`{field.name}` must be at least {at_least}, not {value}")
            if value is not None and at_most is not None and not value <= at_most:
                raise DtAlmaError(f"`{field.name}` must be at most {at_most}, not {value}")
            object.__setattr__(self, field.name, value)

    @classmethod
    def of(cls, settings: Self | None, changes: dict[str, Any]) -> Self:
        """`settings`, or the defaults, with `changes` made."""
        if not isinstance(settings, cls | None):
            raise DtAlmaError(f"settings must be a {cls.__name__} or keywords, not {settings!r:.80}")
        require_known(changes, [field.name for field in dataclasses.fields(cls)], "setting")
        changes = {name: str(value) if isinstance(value, Path) else value for name, value in changes.items()}
        return dataclasses.replace(settings, **changes) if settings else cls(**changes)

    def changed(self) -> dict[str, Any]:
        """The settings that differ from their defaults."""
        values = ((field, getattr(self, field.name)) for field in dataclasses.fields(self))
        return {field.name: value for field, value in values if value != field.default}

    def with_defaults(self, defaults: Mapping[str, Any]) -> Self:
        """These values for the settings that are None."""
        unset = {name: each for name, each in defaults.items() if getattr(self, name) is None}
        return dataclasses.replace(self, **unset)

    @classmethod
    def from_recipe(cls, path: str | Path, **overrides: Any) -> Self:
        """Settings from a YAML file whose keys are the field names; `overrides` win over it."""
        values = {
            str(key).replace("-", "_"): value for key, value in read_yaml(as_path(path, "a recipe")).items()
        }
        try:
            recipe = cls.of(None, values)
        except DtAlmaError as fault:
            raise DtAlmaError(f"{path}: {fault}") from None
        return cls.of(recipe, overrides)


def require_known(names: Iterable[str], known: Iterable[str], noun: str) -> None:
    """Refuse a misspelt name, suggesting the nearest."""
    known = sorted(known)
    for name in names:
        if name not in known:
            nearest = difflib.get_close_matches(name, known, n=1)
            way_out = f"did you mean `{nearest[0]}`?" if nearest else f"choose from {', '.join(known[:30])}"
            raise DtAlmaError(f"there is no {noun} `{name}`; {way_out}")
