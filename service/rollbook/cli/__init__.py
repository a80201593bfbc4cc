"""The `rollbook` command. Each subcommand imports what it needs when it runs, so that all start quickly."""

import typer

from rollbook.cli import operations, roll, serve, story, transfer

app = typer.Typer(
    help="The referee and the record of a tabletop game.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
)
for commands in (serve, roll, story, transfer, operations):
    app.add_typer(commands.app)
