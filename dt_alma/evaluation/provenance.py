"""What it takes to repeat an evaluation, as text to show. It names no path, as reports are shared."""

import platform
import shlex
from importlib.metadata import version
from typing import Any

from dt_alma import __version__
from dt_alma.policies.loading import TEXT
from dt_alma.support.manifest import Manifest
from dt_alma.support.yaml_text import yaml_text
from dt_alma.tasks.loading import builtin_names, read_task
from dt_alma.tasks.task import Task

_KB_FILE, _TASK_FILE = "kb.pl", "task.yaml"
_INTERNAL = ("name", "kb", "kb_name", "code", "family_in_format_1")


def provenance(task: Task, command: str, record: Manifest | None) -> dict[str, str]:
    """Blocks of text by heading. `record` is the manifest of the policy's folder."""
    outline = {key: value for key, value in task.to_dict().items() if value and key not in _INTERNAL}
    used = () if not record else ("torch", "transformers") if record["kind"] == TEXT else ("torch",)
    libraries = [f"{name} {version(name)}" for name in used]
    blocks = {
        "Command": command,
        f"Knowledge base ({_KB_FILE})": task.kb,
        f"Reward and horizon ({_TASK_FILE})": yaml_text(({"kb": _KB_FILE} if task.kb else {}) | outline),
        **{f"Code ({name})": source for name, source in task.code.items()},
        "Data": _data(record) if record else "",
        "Model": _model(record) if record else "",
        "Versions": ", ".join([f"dt-alma {__version__}", f"Python {platform.python_version()}", *libraries])
        + (f"; trained by dt-alma {record.get('written_by')}" if record else ""),
    }
    return {heading: text.strip() for heading, text in blocks.items() if text}


def task_argument(task: Task) -> str:
    """A built-in task's name, or else the file that the report shows."""
    is_built_in = task.name in builtin_names() and read_task(task.name).nameless() == task.nameless()
    return task.name if is_built_in else _TASK_FILE


def command_line(*words: str, **options: Any) -> str:
    """Options that are None are left out.

    >>> command_line("run", "k", seed=1, balance=False, model="my model", policy=None)
    "dt-alma run k --seed 1 --no-balance --model 'my model'"
    """
    flags = []
    for name, value in options.items():
        flag = name.replace("_", "-")
        if isinstance(value, bool):
            flags.append(f"--{flag}" if value else f"--no-{flag}")
        elif value is not None:
            flags += [f"--{flag}", str(value)]
    return shlex.join(["dt-alma", *words, *flags])


def _data(record: Manifest) -> str:
    lines = [_one_line(each) for each in record.get("data", [])]
    if "returns" in record:
        lines.append(f"{sum(count for _, count in record['returns']):,} trajectories to train on")
    return "\n".join([*lines, *map(str, record.get("origin", {}).get("dataset", []))])


def _model(record: Manifest) -> str:
    settings = dict(record.get("settings", {}))
    if not settings.get("model"):
        settings.pop("pretrained", None)  # It is true by default, even of a new network.
    return _one_line(settings)


def _one_line(values: dict[str, Any]) -> str:
    return ", ".join(f"{name}: {value}" for name, value in values.items() if value not in (None, ""))
