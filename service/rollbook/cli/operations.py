"""`rollbook migrate`, `backup` and `restore`. Each may run beside the service."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer, echo

from rollbook.cli.failing import fail
from rollbook.cli.serve import Database, DataDir, PostgresBin

app = Typer()


@app.command()
def migrate(
    database_url: Database = None, data_dir: DataDir = None, postgres_bin: PostgresBin = None
) -> None:
    """Bring the database up to this program's schema, as `serve` does when it starts."""
    import asyncio

    from rollbook.store import migrating

    with one_line_failures(), database_at(database_url, data_dir, postgres_bin) as url:
        asyncio.run(migrating.migrate(url))
    echo(f"The database has schema {migrating.schema()}.")


@app.command()
def backup(
    file: Annotated[Path, Argument(help="The file to make.")],
    database_url: Database = None,
    data_dir: DataDir = None,
    postgres_bin: PostgresBin = None,
) -> None:
    """Write every session, with its log and its tokens, to a new file."""
    import asyncio

    from rollbook.store import backups

    with one_line_failures(), database_at(database_url, data_dir, postgres_bin, create=False) as url:
        count = asyncio.run(backups.back_up(url, file))
    echo(f"Backed up {_sessions(count)} to {file}.")


@app.command()
def restore(
    file: Annotated[Path, Argument(help="A file that `backup` made.")],
    replace: Annotated[
        bool, Option("--replace", help="Erase every session that the database holds.")
    ] = False,
    database_url: Database = None,
    data_dir: DataDir = None,
    postgres_bin: PostgresBin = None,
) -> None:
    """Load a backup: all of it, or nothing."""
    import asyncio

    from rollbook.store import backups

    with one_line_failures():
        database = database_at(database_url, data_dir, postgres_bin)
        with backups.opened(file) as archive, database as url:
            count = asyncio.run(backups.restore(url, archive, replace))
    echo(f"Restored {_sessions(count)} from {file}.")


def database_at(
    url: str | None, data_dir: Path | None, postgres_bin: Path | None, create: bool = True
) -> AbstractContextManager[str]:
    from rollbook import hosting

    settings = hosting.settings_with(database_url=url, data_dir=data_dir, postgres_bin=postgres_bin)
    return hosting.database_in_use(settings, create)


@contextmanager
def one_line_failures() -> Iterator[None]:
    from rollbook.hosting import CANNOT_START
    from rollbook.store.backups import BadBackup
    from rollbook_rules.refusal import Refusal

    try:
        yield
    except (*CANNOT_START, BadBackup, Refusal) as error:
        fail(error)


def _sessions(count: int) -> str:
    return "1 session" if count == 1 else f"{count:,} sessions"
