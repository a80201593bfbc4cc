"""The failure of a command: one line, and exit status 1."""

from typing import NoReturn

import typer


def fail(cause: object) -> NoReturn:
    typer.echo(f"rollbook: {cause}", err=True)
    raise typer.Exit(1)
