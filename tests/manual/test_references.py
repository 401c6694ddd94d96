"""Every link, command, flag and Python name in the manual leads to something that exists."""

import argparse
import re
import runpy
import shlex
import sys
from contextlib import suppress

import click
import pytest
from manual_pages import PAGES, ROOT, blocks, for_each, prose

import dt_alma
from dt_alma.cli.main import COMMANDS
from dt_alma.cli.main import dt_alma as command_line

# The changelog names what is gone, and the map of the code names the inside.
MANUAL = [page for page in PAGES if page.name not in ("CHANGELOG.md", "code.md")]
OTHER_PROGRAMS_FLAGS = {"--auto", "--auto-schedule", "--index-url", "--config_file", "--mixed_precision"}


def anchors(page):
    """As GitHub makes them."""
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links(page):
    """Pairs of a file and an anchor, which may be empty."""
    targets = re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", re.sub(r"`[^`\n]*`", "", prose(page)))
    return [((page.parent / path).resolve() if path else page, anchor) for path, anchor in targets]


def inline_code(page):
    return re.findall(r"`([^`\n]+)`", prose(page))


def shell_lines(page):
    texts = [text for language, text in blocks(page) if language in ("sh", "bash")]
    return [part for text in texts for part in re.split(r"\n| && ", text.replace("\\\n", ""))]


def command_named(name):
    command = command_line.get_command(click.Context(command_line), name)
    assert command, f"there is no command {name}"
    return command


class Parsed(Exception):
    pass


def parse_as_study(script, words, monkeypatch):
    """Runs the script until it has read its arguments."""

    def parse_and_stop(parser):
        assert not parser.parse_known_args(words)[1]
        raise Parsed

    if "parse_args()" not in script.read_text(encoding="utf-8"):
        assert not words
        return
    monkeypatch.setattr(argparse.ArgumentParser, "parse_args", parse_and_stop)
    monkeypatch.setattr(sys, "path", sys.path.copy())
    with pytest.raises(Parsed):
        runpy.run_path(str(script), run_name="__main__")


@for_each(PAGES)
def test_links_lead_to_files_and_headings(page):
    broken = [
        f"{path.name}#{anchor}"
        for path, anchor in links(page)
        if not path.exists() or (anchor and anchor not in anchors(path))
    ]
    assert not broken


def test_every_page_and_image_is_linked_to():
    linked = {path for page in PAGES for path, _ in links(page) if path != page}
    assert {path for path in (ROOT / "docs").rglob("*") if path.suffix in (".md", ".png")} <= linked


@for_each(MANUAL)
def test_commands_are_accepted_by_their_own_parsers(page, monkeypatch):
    monkeypatch.chdir(ROOT)
    inline = inline_code(page)
    for written in shell_lines(page) + inline:
        line = re.sub(r"^(accelerate launch (.* )?)?train\.py ", "dt-alma train ", written)
        if study := re.match(r"python (eval/\w+\.py)(.*)", line):
            parse_as_study(ROOT / study[1], shlex.split(study[2], comments=True), monkeypatch)
        elif call := re.search(r"(?:dt-alma|-m dt_alma) ([a-z]+)([^|]*)", line):
            # Prose may name a command without the arguments that it needs.
            allowed = (click.exceptions.Exit, click.MissingParameter) if written in inline else ()
            with suppress(*allowed):
                command_named(call[1]).make_context(call[1], shlex.split(call[2], comments=True))
        for file in re.findall(r"(?<!\S)(?:train|data|eval)/[\w/]+\.(?:yaml|pl|py)\b", line):
            assert (ROOT / file).exists(), file


@for_each(MANUAL)
def test_flags_in_the_text_exist(page):
    options = [option for name in COMMANDS for option in command_named(name).params]
    known = {flag for option in options for flag in option.opts + option.secondary_opts} | {"--help"}
    for study in (ROOT / "eval").glob("*.py"):
        known.update(re.findall(r'"(--[\w-]+)"', study.read_text(encoding="utf-8")))
    named = {flag for code in inline_code(page) for flag in re.findall(r"--[a-z][\w-]*", code)}
    assert named <= known | OTHER_PROGRAMS_FLAGS


@for_each(MANUAL)
def test_python_names_are_top_level_ones(page):
    text = page.read_text(encoding="utf-8")
    # Neither the manifest's name nor Gymnasium's `module:id` is a Python name.
    names = set(re.findall(r"\bdt_alma\.(\w+)\b(?![\w.]*:)", text)) - {"json"}
    assert names <= set(dt_alma.__all__)
    assert all(getattr(dt_alma, name) for name in names)
