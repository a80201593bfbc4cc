"""Export, import and fork of a session's whole history."""

import re
from collections.abc import AsyncIterable, AsyncIterator
from tempfile import TemporaryFile

from rollbook.event_loop import MANY_BYTES, TimeSlicer, off_loop_if
from rollbook.games import GAMES
from rollbook.history.archive import ExportReader, ExportWriter, Header, refuse_line
from rollbook.history.formats import FORMAT
from rollbook.history.log import NO_MARK, Head
from rollbook.play.limits import long_job
from rollbook.play.loading import UNFOLDABLE, Loader
from rollbook.play.sessions import CreatedSession, creating
from rollbook.refusals import no_such_session
from rollbook.store import copying, sessions
from rollbook.store.database import BULK_SECONDS, Database
from rollbook.store.folding import history_changed
from rollbook.store.log import Log
from rollbook_rules.refusal import Illegal

MAX_FORKS = 100
MAX_FORKS_WITH_ERASED = 500
FORK_SUFFIX = re.compile(r" \(fork at \d+\)$")


async def export(log: Log, head: Head, name: str) -> AsyncIterator[bytes]:
    writer, mark = ExportWriter(), NO_MARK
    lines = bytearray(writer.line(Header(format=FORMAT, name=name, system=log.system.name, seq=head.seq)))
    async for record, size in copying.in_order(log, head.seq):
        if len(lines) > MANY_BYTES:
            yield bytes(lines)
            lines.clear()
        lines += await off_loop_if(size > MANY_BYTES, writer.line, record)
        mark = record.stamp.mark if record.stamp else NO_MARK
    # The last lines are held back until the history is known to be the one that the export began with.
    if mark != head.mark:
        raise history_changed()
    yield bytes(lines)


async def import_(
    database: Database, lines: AsyncIterable[tuple[int, bytes]], name: str | None
) -> CreatedSession:
    """Create a session from an export's `lines`, which are numbered and not blank."""
    remaining = aiter(lines)
    if (first := await anext(remaining, None)) is None:
        raise refuse_line(1, "the file is empty.")
    reader = ExportReader(*first, GAMES)
    name = name or reader.header.name
    async with (
        long_job(),
        database.connection() as connection,
        creating(database, connection, name, reader.system) as (created, draft),
    ):
        loader = Loader(draft)
        async for number, line in _after_look_ahead(remaining, reader) if reader.looks_ahead else remaining:
            record = await off_loop_if(len(line) > MANY_BYTES, reader.read, number, line)
            try:
                await loader.add(record, len(line))
            except UNFOLDABLE:
                cause = f"the events of action {record.version.seq} do not follow from those before them."
                raise refuse_line(number, cause) from None
        reader.finish()
        await loader.flush()
        await sessions.set_source(connection, created.id, reader.header.seq, None)
    return created


async def _after_look_ahead(
    lines: AsyncIterable[tuple[int, bytes]], reader: ExportReader
) -> AsyncIterator[tuple[int, bytes]]:
    """The lines, once the reader has looked ahead at them all."""
    slicer = TimeSlicer()
    with TemporaryFile() as kept:
        async for number, line in lines:
            await off_loop_if(len(line) > MANY_BYTES, reader.look_ahead, line)
            kept.write(b"%d %s\n" % (number, line))
            await slicer.step()
        kept.seek(0)
        for numbered in kept:
            digits, _, line = numbered.partition(b" ")
            yield int(digits), line[:-1]


async def fork(log: Log, at: Head, name: str | None) -> CreatedSession:
    async with long_job(at.seq), log.database.connection() as connection, connection.transaction():
        held = await copying.LOCK_ORIGIN.run(connection, BULK_SECONDS, session=log.session)
        if not held:
            raise no_such_session()
        origin, parents_name, _ = held[0]
        ((open_forks, forks),) = await copying.COUNT_FORKS.run(connection, origin=origin)
        if open_forks >= MAX_FORKS or forks >= MAX_FORKS_WITH_ERASED:
            detail = (
                f"A session and its forks have at most {MAX_FORKS} forks, and {MAX_FORKS_WITH_ERASED} "
                "counting the erased ones that are still kept."
            )
            raise Illegal("too_many_forks", detail)
        name = name or f"{FORK_SUFFIX.sub('', parents_name)[:75]} (fork at {at.seq})"
        async with creating(log.database, connection, name, log.system, origin) as (created, draft):
            await draft.copy(log.session, at.seq)
            if await draft.head() != (at.seq, at.mark):
                raise history_changed()
            await sessions.set_source(connection, created.id, at.seq, log.session)
    return created
