"""Tasks from what users name: a built-in, a task file, a `.pl` file, or a saved folder's record."""

import dataclasses
from pathlib import Path
from typing import Any

from dt_alma.errors import DtAlmaError
from dt_alma.files import Manifest, read_text, read_yaml
from dt_alma.settings import require_known
from dt_alma.tasks.task import Task
from dt_alma.tasks.user_code import split_reference

_BUILTIN = Path(__file__).parent / "builtin"
_FILE_KEYS = ("kb", "steps", "reward", "observations", "search", "ration", "family", "settings")


def builtin_names() -> list[str]:
    return sorted(path.stem for path in _BUILTIN.glob("*.yaml"))


def load_task(
    source: str | Path | Task, *, count: str | None = None, goal: str | None = None, steps: int | None = None
) -> Task:
    """Read a task. `count`, `goal` and `steps` replace its own reward and horizon.

    >>> load_task("k").reward
    {'count': 'f'}
    """
    task = source if isinstance(source, Task) else _named(str(source))
    reward = {kind: value for kind, value in (("count", count), ("goal", goal)) if value is not None}
    task = (dataclasses.replace(task, reward=reward) if reward else task).with_steps(steps)
    task.problem()
    if task.reward:
        task.require_reward()
    return task


def carried_task(manifest: Manifest, *, trust_code: bool) -> Task:
    """The task that a dataset or model was made for. Python that came with it runs only if trusted."""
    try:
        task = Task.from_dict(manifest["task"])
    except DtAlmaError as fault:
        raise DtAlmaError(f"{manifest.path}: {fault}") from None
    if task.code and not trust_code:
        raise DtAlmaError(
            f"{manifest.path.parent}: its task carries Python code ({', '.join(task.code)}). Read it in "
            f"{manifest.path.name} and pass --trust-code to run it, or name your own task file with --task"
        )
    return task


def _named(name: str) -> Task:
    if name in builtin_names():
        return _from_task_file(_BUILTIN / f"{name}.yaml", name)
    path = Path(name)
    if not path.exists():
        raise DtAlmaError(f"{name}: no such file, nor a built-in task ({', '.join(builtin_names())})")
    if path.suffix.lower() in (".yaml", ".yml"):
        return _from_task_file(path, path.name)
    return Task(name=path.name, kb=read_text(path), kb_name=path.name)


def _from_task_file(path: Path, name: str) -> Task:
    values = {str(key): value for key, value in read_yaml(path).items() if value is not None}
    try:
        require_known(values, _FILE_KEYS, "task setting")
        if "kb" not in values and "family" not in values:
            raise DtAlmaError("name a knowledge base, as in `kb: library.pl`")
        task = Task.from_dict({**_as_typed(values), "name": name})
        references = [each for each in (task.reward.get("python"), task.family) if each]
        files = [split_reference(each)[0] for each in references if ":" in each or each != task.family]
        return dataclasses.replace(
            task,
            kb=read_text(path.parent / task.kb) if task.kb else "",
            kb_name=task.kb,
            code={file: read_text(path.parent / file) for file in files},
        )
    except DtAlmaError as fault:
        raise DtAlmaError(f"{path}: {fault}") from None


def _as_typed(values: dict[str, Any]) -> dict[str, Any]:
    """Accept one item without list brackets. Refuse a reward that YAML took for a number, truth value or list."""

    def listed(items: Any) -> Any:
        return [items] if isinstance(items, str) else items

    values = values | {key: listed(values[key]) for key in ("search", "ration") if key in values}
    if isinstance(observations := values.get("observations"), dict):
        values["observations"] = {str(time): listed(texts) for time, texts in observations.items()}
    if isinstance(reward := values.get("reward"), dict):
        if any(not isinstance(value, str) for value in reward.values()):
            raise DtAlmaError('put the reward in quotation marks, as in {count: "on"} or {goal: "at(a, b)"}')
    elif reward is not None:
        raise DtAlmaError("`reward` is {count: SYMBOL}, {goal: LITERAL} or {python: FILE.py:FUNCTION}")
    return values
