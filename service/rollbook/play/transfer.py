"""A session's whole history: out to a file, in from one, or into a fork."""

from collections.abc import AsyncIterable, AsyncIterator
from tempfile import TemporaryFile

from rollbook.history.archive import Heading, Reader, Scribe, refuse_line
from rollbook.history.formats import FORMAT
from rollbook.history.log import NO_MARK, Head
from rollbook.pacing import MANY_BYTES, Pace, off_loop_if
from rollbook.play.founding import Founded, founding
from rollbook.play.heavy import heavy
from rollbook.play.loading import UNFOLDABLE, Loader
from rollbook.refusals import no_such_session
from rollbook.store import copying
from rollbook.store.database import BULK_SECONDS, Database
from rollbook.store.folding import history_changed
from rollbook.store.log import Log
from rollbook_rules.refusal import Illegal

MAX_FORKS = 100
MAX_FORKS_WITH_ERASED = 500


async def export(log: Log, head: Head, name: str) -> AsyncIterator[bytes]:
    scribe, mark = Scribe(), NO_MARK
    lines = bytearray(scribe.line(Heading(format=FORMAT, name=name, system=log.system.name, seq=head.seq)))
    async for record, size in copying.in_order(log, head.seq):
        if len(lines) > MANY_BYTES:
            yield bytes(lines)
            lines.clear()
        lines += await off_loop_if(size > MANY_BYTES, scribe.line, record)
        mark = record.stamp.mark if record.stamp else NO_MARK
    # The last lines are held back until the history is known to be the one that the export began with.
    if mark != head.mark:
        raise history_changed()
    yield bytes(lines)


async def import_(database: Database, lines: AsyncIterable[tuple[int, bytes]], name: str | None) -> Founded:
    """`lines` are numbered, and none is blank."""
    remaining = aiter(lines)
    if (first := await anext(remaining, None)) is None:
        raise refuse_line(1, "the file is empty.")
    reader = Reader(*first)
    name = name or reader.heading.name
    async with (
        heavy(),
        database.connection() as connection,
        founding(database, connection, name, reader.system) as (founded, draft),
    ):
        loader = Loader(draft)
        async for number, line in _twice(remaining, reader) if reader.looks_ahead else remaining:
            record = await off_loop_if(len(line) > MANY_BYTES, reader.read, number, line)
            try:
                await loader.add(record, len(line))
            except UNFOLDABLE:
                cause = f"the events of action {record.version.seq} do not follow from those before them."
                raise refuse_line(number, cause) from None
        reader.finish()
        await loader.flush()
    return founded


async def _twice(lines: AsyncIterable[tuple[int, bytes]], reader: Reader) -> AsyncIterator[tuple[int, bytes]]:
    """The lines, once the reader has looked ahead at them all."""
    pace = Pace()
    with TemporaryFile() as kept:
        async for number, line in lines:
            await off_loop_if(len(line) > MANY_BYTES, reader.look_ahead, line)
            kept.write(b"%d %s\n" % (number, line))
            await pace.step()
        kept.seek(0)
        for numbered in kept:
            digits, _, line = numbered.partition(b" ")
            yield int(digits), line[:-1]


async def fork(log: Log, at: Head, name: str | None) -> Founded:
    async with heavy(at.seq), log.database.connection() as connection, connection.transaction():
        held = await copying.HOLD_LINE.run(connection, BULK_SECONDS, session=log.session)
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
        name = name or f"{parents_name[:75]} (fork at {at.seq})"
        async with founding(log.database, connection, name, log.system, origin) as (founded, draft):
            await draft.copy(log.session, at.seq)
            if await draft.head() != (at.seq, at.mark):
                raise history_changed()
    return founded
