"""The examples of every page, run in the order that a reader meets them.

A block whose first line is a comment with a file's name is saved as that file. A `console` block must print
what it shows; `sh` and `python` blocks must succeed, with their long jobs cut short. A `bash` block is not
run, as it takes long or needs the reader's own files; `test_references.py` parses it.
"""

import os
import re
import shlex
import shutil
import subprocess
import sys
from functools import partial
from pathlib import Path

import pytest
from click.testing import CliRunner
from engine_helpers import clause
from manual_pages import PAGES, ROOT, blocks, for_each, prose

import dt_alma
from dt_alma.cli.main import dt_alma as command_line

RUN = {"console", "sh", "python"}
TINY_MODEL = {"max_steps": 2, "width": 24}
BRIEFLY = {
    "generate": {"episodes": 64},
    "train": TINY_MODEL,
    "run": {"episodes": 64, "starts": 0, "targets": "4", **TINY_MODEL},
    "improve": {"rounds": 1},
    "train_heuristic": {"rounds": 1, "episodes": 1, "updates": 1},
    "train_guide": {"rounds": 1, "updates": 1, "budget": 20},
}


def shortened(words):
    """Of two flags with one name, the last wins."""
    settings = BRIEFLY.get(words[0]) or BRIEFLY.get(f"train_{words[0]}", {})
    if "--starts" in words:
        settings = settings | {"starts": 1, "openings": 5, "targets": 4}
    return [*words, *(f"--{name.replace('_', '-')}={value}" for name, value in settings.items())]


def briefly(function, settings, *arguments, **given):
    return function(*arguments, **given | settings)


def output_of(line):
    """In this process where that is possible, as a new one takes seconds to import torch."""
    if line.endswith(" | tail -1"):
        return output_of(line.removesuffix(" | tail -1")).splitlines(keepends=True)[-1]
    program, *words = shlex.split(line, comments=True)
    if program == "dt-alma" and not {"|", ">", "&&"} & set(words):
        result = CliRunner().invoke(command_line, shortened(words), input="", catch_exceptions=False)
        assert result.exit_code == 0, result.stderr
        return result.stdout
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    result = subprocess.run(
        ["bash", "-o", "pipefail", "-c", line],
        input="",
        capture_output=True,
        encoding="utf-8",
        env=os.environ | {"PATH": path},
    )
    assert result.returncode == 0, result.stderr
    return result.stdout


def without_times(output):
    return re.sub(r'(?<="seconds": )[\d.e-]+|[\d.]+(?= s$)', "", output, flags=re.MULTILINE)


@for_each([page for page in PAGES if any(language in RUN for language, _ in blocks(page))])
def test_the_examples_run_and_print_what_the_page_shows(page, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "data", tmp_path / "data")
    monkeypatch.chdir(tmp_path)
    python = "".join(text for language, text in blocks(page) if language == "python")
    for name, settings in BRIEFLY.items():
        if f"dt_alma.{name}(" in python:
            monkeypatch.setattr(dt_alma, name, partial(briefly, getattr(dt_alma, name), settings))
    for language, text in blocks(page):
        if file_name := re.match(r"[#%] (\w+\.\w+)\n", text):
            Path(file_name[1]).write_text(text, encoding="utf-8")
        elif language == "python":
            exec(text, {})
        elif language == "console":
            for line, shown in re.findall(r"^\$ (.*)\n((?:[^$].*\n)*)", text, re.MULTILINE):
                assert without_times(output_of(line)) == without_times(shown)
        elif language == "sh":
            for line in text.replace("\\\n", "").splitlines():
                output_of(line)


@pytest.mark.parametrize("policy", ["generalist", "greedy"])
def test_the_readmes_knowledge_base_earns_what_it_says(policy, tmp_path):
    readme = ROOT / "README.md"
    (tmp_path / "my.pl").write_text(next(text for language, text in blocks(readme) if language == "prolog"))
    page = readme.read_text(encoding="utf-8")
    symbol, steps = re.search(r"reason my.pl --count (\w+) --steps (\d+)", page).groups()
    said = re.search(rf"--policy {policy}\b.*?(?:earns|return) (\d+)", page, re.DOTALL)[1]
    printed = output_of(f"dt-alma reason {tmp_path}/my.pl --count {symbol} --steps {steps} --policy {policy}")
    assert f"return {said}:" in printed


def test_the_table_of_notations_is_true():
    table = prose(ROOT / "docs" / "language.md").partition("## Printing")[2]
    rows = re.findall(r"^\| `(.*?)` \| `(.*?)` \| `(.*?)` \|$", table, re.MULTILINE)
    assert rows
    for row in rows:
        sentence, listed, in_trajectories = (cell.replace("\\|", "|") for cell in row)
        assert (str(clause(sentence)), clause(sentence).text) == (listed, in_trajectories)
