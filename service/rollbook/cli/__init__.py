"""The `rollbook` command. Each subcommand imports what it needs when it runs, so that all start quickly."""

from typing import Annotated

import typer

from rollbook.cli import operations, postgres, roll, serve, story, transfer

app = typer.Typer(
    help="The referee and the record of a tabletop game.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
)
for commands in (serve, roll, story, transfer, operations, postgres):
    app.add_typer(commands.app)


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        from rollbook.history.formats import FORMAT
        from rollbook.store.tables import SCHEMA

        typer.echo(f"Rollbook {version('rollbook')} (format {FORMAT}, schema {SCHEMA})")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version, and exit.")
    ] = False,
) -> None:
    pass
