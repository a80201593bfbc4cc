"""The routes that export, import and fork a session."""

import asyncio
from codecs import BOM_UTF8
from collections.abc import AsyncIterator
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from fastapi.responses import StreamingResponse
from pydantic import Field

from rollbook.api.access import Admin, Context, gm_only
from rollbook.api.models import Body, Moment, Name
from rollbook.api.routing import TEXT, Route, raw_body, text
from rollbook.api.sessions import CREATED
from rollbook.play import transfer
from rollbook.play.committing import etag
from rollbook.play.sessions import CreatedSession
from rollbook.refusals import Malformed, TooLarge
from rollbook.store import sessions

router = APIRouter(prefix="/v1", tags=["Transfer"], route_class=Route)

MEDIA_TYPE = "application/jsonl"
MAX_IMPORT = 4 << 30
MAX_LINE = 256 << 20
STALL_SECONDS = 30


class NewFork(Body):
    at: Moment | None = Field(None, description="The last action to copy. By default, the latest.")
    name: Name | None = None


@router.get("/sessions/{session}/export", responses=text(MEDIA_TYPE))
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


@router.post("/imports", status_code=201, responses=CREATED, openapi_extra=raw_body(MEDIA_TYPE, TEXT))
async def import_session(
    request: Request,
    service: Admin,
    name: Annotated[Name | None, Query(description="In place of the name in the file.")] = None,
) -> CreatedSession:
    """Make a new session from an export, which is the body. It is all or nothing."""
    return await transfer.import_(service.database, _lines(request), name)


@router.post(
    "/sessions/{session}/forks", status_code=201, dependencies=[gm_only("fork a session")], responses=CREATED
)
async def fork_session(context: Context, new: NewFork) -> CreatedSession:
    """Make a new session from this one's log up to `at`. It has its own tokens, and outlives its parent."""
    at = await context.live.at(context.head, new.at)
    return await transfer.fork(context.live.log, at, new.name)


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
