"""`dt-alma reason`"""

import sys
from collections.abc import Iterable, Iterator
from contextlib import nullcontext, suppress
from itertools import chain
from typing import TYPE_CHECKING, Any

import click

from dt_alma.cli.options import NATURAL, POSITIVE, json_flag, reward_options
from dt_alma.reasoner.reasoner import DEFAULT_LIMIT
from dt_alma.support.errors import DtAlmaError, LimitError
from dt_alma.support.memory import keep_until_exit, no_cycle_collection
from dt_alma.support.processes import batched
from dt_alma.support.returns import Return, as_return

if TYPE_CHECKING:
    from dt_alma.tasks.commands import Interpreter

_LINES_PER_WRITE = 1_000


def _read_target(context: click.Context, option: click.Parameter, value: str) -> Return | None:
    try:
        return None if value == "best" else as_return(value)
    except DtAlmaError:
        raise click.BadParameter(f"`{value}` is neither a number nor `best`") from None


@click.command()
@click.argument("source", metavar="TASK|FILE...", nargs=-1, required=True)
@reward_options
@click.option("--steps", type=NATURAL, help="Take this many steps, and read no commands.")
@click.option(
    "--policy",
    metavar="NAME|DIR",
    help="Choose each step's inference with this, such as generalist.  [default: make them all]",
)
@click.option(
    "--target",
    metavar="R|best",
    default="best",
    show_default=True,
    callback=_read_target,
    help="The return that a trained model aims at.",
)
@click.option(
    "--search",
    type=NATURAL,
    default=0,
    show_default=True,
    help="Lookahead rollouts that a model plays before each step.",
)
@click.option(
    "--seed", type=NATURAL, default=0, show_default=True, help="Seeds the policy, and a family's problem."
)
@click.option(
    "--limit",
    type=POSITIVE,
    default=DEFAULT_LIMIT,
    show_default=True,
    help="The most inferences to hold or to make in a step. One on long clauses counts as several.",
)
@click.option("--why", metavar="N|SENTENCE", help="End by printing this clause's derivation as a tree.")
@click.option("--graph", metavar="N|SENTENCE", help="The same for Graphviz: pipe it to `dot -Tsvg`.")
@json_flag
def reason(
    source: tuple[str, ...],
    count: str | None,
    goal: str | None,
    step_cost: float | None,
    steps: int | None,
    why: str | None,
    graph: str | None,
    as_json: bool,
    **options: Any,
) -> None:
    """Run the reasoner, classically or driven by a policy.

    TASK is a built-in name or a task file. Each FILE is a .pl file, and together they are one knowledge base.
    Without --steps, commands are read from standard input:
    add, obs, del, update, bs, step, print, why, graph, help, halt.
    """
    from dt_alma.api import reasoning
    from dt_alma.tasks.commands import Interpreter
    from dt_alma.tasks.loading import read_task

    task = read_task(source, count=count, goal=goal, step_cost=step_cost)
    lines = _input_lines() if steps is None else None
    # A policy may make cycles, and commands may go on for ever.
    with nullcontext() if lines or options["policy"] else no_cycle_collection():
        if lines is None:
            # With nothing to read, a policy plays the task's horizon. Classical steps might drown in it.
            session = reasoning.reason(task, steps=steps if options["policy"] else steps or 0, **options)
        else:
            session = reasoning.open_session(task, **options)
        interpreter = Interpreter(session, as_json=as_json, source="<stdin>")
        within_limits = lines is None or _obey(interpreter, lines)
        for name, belief in (("why", why), ("graph", graph)):
            if belief is not None:
                asking = Interpreter(session, as_json=as_json, source=f"--{name}")
                click.echo(asking.execute(f"{name} {belief}"))
        if not (why or graph or interpreter.has_shown or (lines and sys.stdin.isatty())):
            _print(interpreter)
        keep_until_exit(session)
    if not within_limits:
        sys.exit(1)


def _print(interpreter: "Interpreter") -> None:
    if interpreter.as_json:
        click.echo(interpreter.execute("print"))
        return
    with no_cycle_collection():
        for batch in batched(interpreter.session.lines(), _LINES_PER_WRITE):
            click.echo("\n".join(batch))


def _input_lines() -> Iterator[str] | None:
    """None if standard input is empty."""
    if sys.stdin.isatty():
        return _typed_lines()
    lines = click.open_file("-", encoding="utf-8-sig", errors="replace")
    first = lines.readline()
    return chain([first], lines) if first else None


def _typed_lines() -> Iterator[str]:
    with suppress(ImportError):
        import readline  # noqa: F401  Importing it gives `input` history and editing. Windows has none.
    click.echo("Type `help` for the commands.", err=True)
    with suppress(EOFError):
        while True:
            # The prompt must not land in a file that standard output is sent to.
            yield input("alma> " if sys.stdout.isatty() else "")


def _obey(interpreter: "Interpreter", lines: Iterable[str]) -> bool:
    """Run commands until `halt`. Returns whether none of them was stopped by a limit."""
    within_limits = True
    for line in lines:
        try:
            if (reply := interpreter.execute(line)) is not None:
                click.echo(reply)
        except DtAlmaError as fault:
            click.echo(f"Refused: {fault}", err=True)
            within_limits = within_limits and not isinstance(fault, LimitError)
        if interpreter.halted:
            break
    return within_limits
