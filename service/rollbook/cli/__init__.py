"""The `rollbook` command. What only one subcommand needs is imported lazily, so that all start quickly."""

import gc
from typing import Annotated
lazy from importlib.metadata import version

import typer

from rollbook.cli import operations, roll, serve, story, transfer
lazy from rollbook.history.formats import FORMAT
lazy from rollbook.store.schema import SCHEMA

app = typer.Typer(
    help="The referee and the record of a tabletop game.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
)
for commands in (serve, roll, story, transfer, operations):
    app.add_typer(commands.app)


def _print_version(asked: bool) -> None:
    if asked:
        typer.echo(f"Rollbook {version('rollbook')} (format {FORMAT}, schema {SCHEMA})")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version, and exit.")
    ] = False,
) -> None:
    # Imports make many objects and no garbage. Collecting as they go took a sixth of the time to start.
    gc.set_threshold(200_000)
