"""Checking what is stored against today's rules, from the first action on. It writes nothing."""

from collections.abc import AsyncIterator, Sequence
from datetime import UTC, datetime

from rollbook.games import game_of_session
from rollbook.history.deciding import reproduces
from rollbook.play.loading import UNFOLDABLE
from rollbook.store import sessions, snapshots
from rollbook.store.database import Database
from rollbook.store.folding import fold_slots, history_changed
from rollbook.store.log import Log
from rollbook.store.migrating import require_current_schema
from rollbook.store.sessions import Session
from rollbook.store.snapshots import SAVED, SNAPSHOT_EVERY
from rollbook_rules.engine.messages import fold
from rollbook_rules.engine.secrecy import named
from rollbook_rules.engine.state import AnyState
from rollbook_rules.refusal import Illegal


async def verify_sessions(url: str, ids: Sequence[str] | None) -> AsyncIterator[tuple[Session, list[str]]]:
    """Each session that is named, or every one, with what is wrong in it."""
    await require_current_schema(url)
    async with Database(url) as database:
        async for session in _named(database, ids) if ids else _all(database):
            findings: list[str] = []
            try:
                await _verify(
                    Log(database, session.id, game_of_session(session.system)), session.seq, findings
                )
            except Illegal as refusal:
                findings.append(refusal.detail)
            except UNFOLDABLE as error:
                findings.append(f"The log or a snapshot cannot be read and folded: {error!r}")
            yield session, findings


async def _named(database: Database, ids: Sequence[str]) -> AsyncIterator[Session]:
    for wanted in ids:
        yield await sessions.describe(database, wanted)


async def _all(database: Database) -> AsyncIterator[Session]:
    for erased in (False, True):
        cursor = datetime.fromtimestamp(0, UTC), ""
        while page := await sessions.listed(database, *cursor, 1000, erased):
            for session in page:
                yield session
            cursor = page[-1].created_at, page[-1].id


async def _verify(log: Log, head: int, findings: list[str]) -> None:
    state, newest = log.system.initial_state(), 0
    for after in range(0, head, SNAPSHOT_EVERY):
        slots = range(after + 1, min(after + SNAPSHOT_EVERY, head) + 1)
        story = {entry.action.seq: entry.now async for entry in log.entries(slots, head=head)}
        findings += [f"Action {slot} is missing." for slot in slots if slot not in story]
        for version in story.values():
            if not reproduces(log.system, version, state):
                findings.append(f"Action {version.slot}: its dice no longer give its events.")
            if not all(who in version.policy.cast for event in version.events for who in named(event)):
                findings.append(f"Action {version.slot}: it cannot be shown, for want of a character's name.")
            state, newest = fold(state, version.events), max(newest, version.seq)
        for seq, saved in await log.fetch(SAVED, slot=slots[-1], seq=head):
            expected = state if seq >= newest else await _as_it_stood(log, seq, slots[-1])
            if log.codec.state.decode(saved) != expected:
                findings.append(
                    f"The snapshot at action {slots[-1]} differs from the log, and can be deleted."
                )


async def _as_it_stood(log: Log, seq: int, slot: int) -> AnyState:
    """The state that a snapshot should hold, in a story revised since. Earlier ones have been checked."""
    after, state = await snapshots.nearest(log, seq, slot - 1)
    if (mark := await log.mark(seq)) is None:
        raise history_changed()
    return await fold_slots(log, state, seq, mark, after, slot)
