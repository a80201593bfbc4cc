"""A session's whole history: out to a file, in from one, or into a fork."""

from collections.abc import AsyncIterable, AsyncIterator

from rollbook.history.archive import Heading, Reader, Scribe, refuse_line
from rollbook.history.log import FORMAT, NO_MARK, Head
from rollbook.play.founding import Founded, founding, no_such_session
from rollbook.play.heavy import heavy
from rollbook.store import copying
from rollbook.store.copying import Draft
from rollbook.store.database import BULK_SECONDS, Database
from rollbook.store.folding import SNAPSHOT_EVERY, fold_slots, history_changed, save_snapshot
from rollbook.store.log import Log
from rollbook.store.rows import Rows
from rollbook_rules.core.views import show_state
from rollbook_rules.refusal import Illegal, Invalid

MAX_FORKS = 100
BYTES_PER_COPY = 100_000
"""Importing this much takes a few milliseconds, after which other sessions get their turn."""


async def export(log: Log, head: Head, name: str) -> AsyncIterator[bytes]:
    scribe, mark = Scribe(), NO_MARK
    lines = scribe.line(Heading(format=FORMAT, name=name, system=log.system.name, seq=head.seq))
    async for records in copying.in_order(log, head.seq):
        yield lines
        lines = b"".join(map(scribe.line, records))
        mark = records[-1].stamp.mark if records[-1].stamp else NO_MARK
    # The last lines are held back until the history is known to be the one that the export began with.
    if mark != head.mark:
        raise history_changed()
    yield lines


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
        rows, size = Rows.none(), 0
        async for number, line in remaining:
            record = reader.read(number, line)
            if action := record.action():
                rows.add(founded.id, action)
            else:
                rows.add_revised(founded.id, record.version)
            if (size := size + len(line)) > BYTES_PER_COPY:
                await draft.add(rows)
                rows, size = Rows.none(), 0
        reader.finish()
        await draft.add(rows)
        await fold_draft(draft)
    return founded


async def fold_draft(log: Draft) -> None:
    """Prove that the events make a state, and leave the snapshots that play would have left."""
    seq, mark = await log.head()
    state = log.system.initial_state()
    for after in range(0, seq, SNAPSHOT_EVERY):
        slot = min(after + SNAPSHOT_EVERY, seq)
        try:
            state = await fold_slots(log, state, seq, mark, after, slot)
            if slot == seq:
                show_state(log.system, state, public=True)
        except (ArithmeticError, AssertionError, AttributeError, LookupError, TypeError, ValueError):
            detail = f"The events of actions {after + 1} to {slot} do not follow from those before them."
            raise Invalid("bad_import", detail, "body") from None
        if slot % SNAPSHOT_EVERY == 0:
            await save_snapshot(log, Head(seq, mark, state), slot)


async def fork(log: Log, at: Head, name: str | None) -> Founded:
    async with heavy(at.seq), log.database.connection() as connection, connection.transaction():
        held = await copying.HOLD_LINE.run(connection, BULK_SECONDS, session=log.session)
        if not held:
            raise no_such_session()
        origin, parents_name, _ = held[0]
        if (await copying.COUNT_FORKS.run(connection, origin=origin))[0][0] >= MAX_FORKS:
            detail = f"A session and its forks have at most {MAX_FORKS} forks. The admin can erase some."
            raise Illegal("too_many_forks", detail)
        name = name or f"{parents_name[:75]} (fork at {at.seq})"
        async with founding(log.database, connection, name, log.system, origin) as (founded, draft):
            await draft.copy(log.session, at.seq)
            if await draft.head() != (at.seq, at.mark):
                raise history_changed()
    return founded
