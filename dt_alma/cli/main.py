"""The `dt-alma` entry point, and the one place where errors become messages."""

import gc
import importlib
import sys
from io import TextIOWrapper

import click

from dt_alma import __version__
from dt_alma.support.errors import DtAlmaError

# As `--help` lists them. Each lives in the module of the same name.
JOBS = {
    "Reason and prove": ("reason", "prove"),
    "Learn": ("run", "generate", "train", "improve", "heuristic", "guide"),
    "Judge": ("evaluate", "optimum", "check"),
    "Share": ("publish",),
}
COMMANDS = tuple(name for names in JOBS.values() for name in names)


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = getattr(importlib.import_module(f"dt_alma.cli.{cmd_name}"), cmd_name)
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, COMMANDS))
        for job, names in JOBS.items():
            commands = {name.ljust(width): self.get_command(ctx, name) for name in names}
            with formatter.section(job):
                formatter.write_dl(
                    [(name, each.get_short_help_str(90)) for name, each in commands.items() if each]
                )


@click.group(
    cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110}
)
@click.version_option(__version__)
def dt_alma() -> None:
    """Teach a logical reasoner which inference to make next.

    Start with `dt-alma run --out runs/k`, which trains and tests the 2022 paper's model, or with
    `dt-alma reason k --steps 10 --policy generalist`, which needs no training.
    """


def main(command: click.Command = dt_alma) -> None:
    # Importing torch makes a million lasting objects, and rescanning them as they arrive takes a second.
    gc.set_threshold(50_000)
    for stream in (sys.stdout, sys.stderr):
        # Windows gives redirected output its local code page, which lacks most names and even θ.
        if isinstance(stream, TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        command()
    except DtAlmaError as fault:
        sys.exit(f"Error: {fault}")
    except OSError as fault:
        place = f"{fault.filename}: " if fault.filename else ""
        sys.exit(f"Error: {place}{fault.strerror or fault}")
