"""Export, import and fork."""

import asyncio
from codecs import BOM_UTF8
from collections.abc import AsyncIterator
from typing import Annotated

import msgspec
from fastapi import APIRouter, Query, Request, Response
from fastapi.responses import StreamingResponse
from msgspec import Meta
from msgspec.json import Decoder

from rollbook.api.access import Admin, Context
from rollbook.api.bodies import explain, read, reply
from rollbook.history.revisions import Moment
from rollbook.play import transfer
from rollbook.play.committing import etag
from rollbook.refusals import Malformed, TooLarge
from rollbook.store import sessions
from rollbook_rules.data import Data, Name

router = APIRouter(prefix="/v1", tags=["Transfer"])

MEDIA_TYPE = "application/jsonl"
MAX_IMPORT = 4 << 30
MAX_LINE = 256 << 20
STALL_SECONDS = 30


class NewFork(Data):
    at: Annotated[Moment, Meta(description="The last action to copy. By default, the latest.")] | None = None
    name: Name | None = None


NEW_FORK = Decoder(NewFork)


@router.get("/sessions/{session}/export")
async def export_session(context: Context) -> Response:
    """The whole log, secrets included, as JSON Lines. It holds no tokens."""
    context.caller.require_gm_view("export a session")
    log, head = context.live.log, context.head
    session = await sessions.describe(log.database, log.session)
    headers = {
        "ETag": etag(head),
        "Content-Disposition": f'attachment; filename="rollbook-{session.id}.jsonl"',
    }
    return StreamingResponse(transfer.export(log, head, session.name), headers=headers, media_type=MEDIA_TYPE)


@router.post("/imports", status_code=201)
async def import_session(
    request: Request,
    service: Admin,
    name: Annotated[str | None, Query(description="In place of the name in the file.")] = None,
) -> Response:
    """Make a new session from an export, which is the body. It is all or nothing."""
    try:
        name = msgspec.convert(name, Name | None)
    except msgspec.ValidationError as error:
        raise explain(error, within="name") from None
    return reply(await transfer.import_(service.database, _lines(request), name), status=201)


@router.post("/sessions/{session}/forks", status_code=201)
async def fork_session(request: Request, context: Context) -> Response:
    """Make a new session from this one's log up to `at`. It has its own tokens, and outlives its parent."""
    context.caller.require_gm_view("fork a session")
    new = await read(request, NEW_FORK)
    at = await context.live.at(context.head, new.at)
    return reply(await transfer.fork(context.live.log, at, new.name), status=201)


async def _lines(request: Request) -> AsyncIterator[tuple[int, bytes]]:
    """The lines that are not blank, with their numbers."""
    number, unended = 0, bytearray()
    async for chunk in _chunks(request):
        *ends, start = chunk.split(b"\n")
        for end in ends:
            number, line, unended = number + 1, bytes(unended) + end, bytearray()
            if line := line.removeprefix(BOM_UTF8).strip():
                yield number, line
        unended += start
        if len(unended) > MAX_LINE:
            raise TooLarge("line_too_long", f"Line {number + 1} is longer than {MAX_LINE:,} bytes.")


async def _chunks(request: Request) -> AsyncIterator[bytes]:
    """The body, and a final newline."""
    stream, size, declared = request.stream(), 0, int(request.headers.get("content-length", 0))
    while max(size, declared) <= MAX_IMPORT:
        try:
            async with asyncio.timeout(STALL_SECONDS):
                chunk = await anext(stream, None)
        except TimeoutError:
            raise Malformed("upload_stalled", f"The upload paused for {STALL_SECONDS} seconds.") from None
        yield b"\n" if chunk is None else chunk
        if chunk is None:
            return
        size += len(chunk)
    raise TooLarge("body_too_large", f"An import is at most {MAX_IMPORT:,} bytes.")
