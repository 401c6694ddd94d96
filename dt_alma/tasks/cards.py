"""The README of a saved dataset or model, which the Hugging Face Hub shows as its card."""

import re
from pathlib import Path
from typing import Any

from dt_alma.support.integrity import CARD
from dt_alma.support.yaml_text import yaml_text
from dt_alma.tasks.task import Task

_MOST_CHARACTERS = 4_000


def write_card(folder: Path, metadata: dict[str, Any], title: str, *sections: str) -> None:
    front_matter = yaml_text({"tags": ["dt-alma", "active-logic", "decision-transformer"], **metadata})
    text = "\n\n".join([f"---\n{front_matter}---", f"# {title}", *sections])
    (folder / CARD).write_text(text + "\n", encoding="utf-8")


def fenced(text: str) -> str:
    """A code block whose fence is longer than any in `text`, so that a user's text stays text."""
    text = text.strip() if len(text) <= _MOST_CHARACTERS else text[:_MOST_CHARACTERS] + " ..."
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}text\n{text}\n{fence}"


def fenced_yaml(values: dict[str, Any]) -> str:
    return fenced(yaml_text(values))


def task_section(task: Task) -> str:
    outline = {
        key: value for key, value in task.to_dict().items() if value and key not in ("kb", "kb_name", "code")
    }
    parts = ["## Task", fenced_yaml(outline), *([fenced(task.kb)] if task.kb else [])]
    if task.code:
        parts.append("The task carries Python code in `dt_alma.json`. It runs only with `--trust-code`.")
    return "\n\n".join(parts)
