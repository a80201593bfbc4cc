"""`rollbook serve`."""

from pathlib import Path
from typing import Annotated

from typer import Option, Typer

from rollbook.cli.errors import fail
lazy from rollbook.server import startup

app = Typer()

Database = Annotated[
    str | None,
    Option("--database", metavar="URL", help="A Postgres URL. Without one, a private cluster is used."),
]
DataDir = Annotated[Path | None, Option(help="Where the private cluster and the admin token are kept.")]
PostgresBin = Annotated[
    Path | None, Option(help="Postgres programs for the private cluster, in place of a download.")
]


@app.command()
def serve(
    host: Annotated[str | None, Option(help="The address to listen on.", show_default="127.0.0.1")] = None,
    port: Annotated[int | None, Option(help="The port to listen on.", show_default="8000")] = None,
    database_url: Database = None,
    data_dir: DataDir = None,
    postgres_bin: PostgresBin = None,
    workers: Annotated[int | None, Option(help="Processes that share the port.", show_default="1")] = None,
    demo: Annotated[
        bool, Option("--demo", help="Stage a fight in each game, and print links to them.")
    ] = False,
) -> None:
    """Run the service."""
    try:
        settings = startup.settings_with(
            host=host,
            port=port,
            database_url=database_url,
            data_dir=data_dir,
            postgres_bin=postgres_bin,
            workers=workers,
        )
        startup.serve(settings, demo)
    except startup.CANNOT_START as error:
        fail(error)
