"""`rollbook export` and `rollbook import`."""

import sys
from collections.abc import AsyncIterator, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Annotated
lazy from tempfile import TemporaryDirectory

from typer import Argument, Option, Typer, echo

from rollbook.cli.errors import fail
from rollbook.cli.remote import LOCAL, SessionOrLink, Token, Url, call, call_session, progress
lazy from rollbook.client import Session
lazy from rollbook.server.cluster.layout import default_data_dir

app = Typer()


@app.command()
def export(
    session: SessionOrLink,
    output: Annotated[Path | None, Option("--output", "-o", help="In place of standard output.")] = None,
    url: Url = LOCAL,
    token: Token = None,
) -> None:
    """Save a session's whole history as JSON Lines. This takes a GM's token."""

    async def download(session: Session) -> None:
        actions = (await session.get(""))["seq"]
        with _whole_or_not_at_all(output) as file, progress() as bar:
            task = bar.add_task("Exporting", total=actions)
            async for piece in session.export():
                file.write(piece)
                bar.advance(task, piece.count(b'"stamp":'))

    call_session(session, url, token, download)


@contextmanager
def _whole_or_not_at_all(path: Path | None) -> Iterator[IO[bytes]]:
    """Open the output. A file is replaced only on success, so a failed download spares an earlier one."""
    if path is None or (path.exists() and not path.is_file()):
        with open(path or sys.stdout.fileno(), "wb", closefd=bool(path)) as stream:
            yield stream
        return
    if not path.parent.is_dir():
        fail(f"There is no folder {path.parent}.")
    with TemporaryDirectory(dir=path.parent) as folder:
        draft = Path(folder, path.name)
        draft.touch(0o600)
        with draft.open("wb") as file:
            yield file
        draft.replace(path)


@app.command("import")
def import_(
    file: Annotated[Path, Argument(exists=True, dir_okay=False, help="An export.")],
    name: Annotated[str | None, Option(help="In place of the name in the file.")] = None,
    url: Url = LOCAL,
    token: Annotated[
        str | None,
        Option(envvar="ROLLBOOK_ADMIN_TOKEN", help="The admin token.", show_default="the data folder's"),
    ] = None,
    data_dir: Annotated[
        Path | None, Option(envvar="ROLLBOOK_DATA_DIR", help="Where the service keeps the admin token.")
    ] = None,
) -> None:
    """Make a new session from an export."""

    async def upload() -> AsyncIterator[bytes]:
        with progress() as bar, bar.open(file, "rb", description="Importing") as reader:
            while piece := reader.read(1 << 16):
                yield piece

    new = call(
        url, token or _kept_token(url, data_dir), lambda rollbook: rollbook.import_session(upload(), name)
    )
    echo(f"Session: {new['id']}\nGM token: {new['gm_token']}")
    echo(f"Table: {url.rstrip('/')}/table/{new['id']}#token={new['gm_token']}")


def _kept_token(url: str, data_dir: Path | None) -> str:
    kept = (data_dir or default_data_dir()) / "admin-token"
    # This machine's token is never sent to another.
    if url != LOCAL or not kept.is_file():
        fail("Give the admin token with --token or ROLLBOOK_ADMIN_TOKEN.")
    return kept.read_text("utf-8-sig")
