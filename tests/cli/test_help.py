"""`--help`, as a newcomer reads it."""

from collections import defaultdict

import click
import pytest
from click.testing import CliRunner

from dt_alma.cli.main import COMMANDS
from dt_alma.cli.main import dt_alma as commands


def options_of(name):
    command = commands.get_command(None, name)
    context = click.Context(command)
    return [
        (each, *each.get_help_record(context)) for each in command.params if isinstance(each, click.Option)
    ]


@pytest.mark.parametrize("name", COMMANDS)
def test_each_flag_is_explained_and_gives_its_default_once(name):
    for option, usage, text in options_of(name):
        assert option.help and text.count("[default:") <= 1 and "x>=" not in text, usage
        if name != "run" and not option.is_flag and isinstance(option.default, int | float):
            assert f"[default: {option.default}]" in text, usage


@pytest.mark.parametrize("name", COMMANDS)
def test_each_command_is_listed_and_takes_json(name):
    assert f"\n  {name} " in CliRunner().invoke(commands, ["--help"]).stdout
    assert "--json" in CliRunner().invoke(commands, [name, "--help"]).stdout


def test_a_flag_has_one_name():
    several = [option.opts for name in COMMANDS for option, *_ in options_of(name) if len(option.opts) > 1]
    assert several == [["--targets", "--target"]]  # 0.2.0's manual used both.


@pytest.mark.parametrize("name", ["improve", "heuristic", "guide"])
def test_learners_that_go_in_rounds_name_their_effort_alike(name):
    flags = {option.opts[0] for option, *_ in options_of(name)}
    assert flags >= {"--rounds", "--updates", "--batch-size", "--learning-rate", "--seed", "--push-to-hub"}


def test_flags_that_commands_share_read_alike():
    readings = defaultdict(set)
    for name in COMMANDS:
        for option, *reading in options_of(name):
            readings[option.opts[0]].add(tuple(reading))
    for flag in ("--count", "--step-cost", "--out", "--resume", "--recipe", "--push-to-hub", "--trust-code"):
        assert len(readings[flag]) == 1, flag
