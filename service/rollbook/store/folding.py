"""Rebuilding state from the log: the nearest snapshot that still holds, and the events after it."""

from sqlalchemy import Integer, Text, bindparam, cast, func, select, text, tuple_
from sqlalchemy.dialects.postgresql import aggregate_order_by, array

from rollbook.event_loop import MANY_CHARACTERS, MANY_EVENTS, off_loop_if
from rollbook.history.log import Head
from rollbook.refusals import Unavailable
from rollbook.store import snapshots
from rollbook.store.chunks import CHUNK_BYTES, first_chunk
from rollbook.store.database import Query
from rollbook.store.log import MARK_AT, SEQ, Log
from rollbook.store.schema import SESSION, events, revisions, unindexed
from rollbook.store.snapshots import SNAPSHOT_EVERY
from rollbook_rules.engine.messages import fold
from rollbook_rules.engine.state import AnyState

STRIDE = 2000
"""A long fold leaves a snapshot after this many slots."""

_first, _position, _last = (bindparam(name, type_=Integer) for name in ("first", "position", "last"))
_written = unindexed(revisions.c.seq)
_revised = select(revisions.c.slot).where(revisions.c.session == SESSION, _written <= SEQ)
# The first half is one hash table, which spares most events the second half's look in the index.
_superseded = (
    events.c.slot.in_(_revised.where(revisions.c.slot.between(_first, _last)))
    & _revised.where(revisions.c.slot == events.c.slot, _written > events.c.seq).exists()
)
_ORDER = ("slot", "seq", "position")
_in_effect = (
    select(*(events.c[name] for name in _ORDER), events.c.format, cast(events.c.data, Text).label("data"))
    .where(events.c.session == SESSION, events.c.slot.between(_first, _last))
    .where(tuple_(events.c.slot, events.c.position) >= tuple_(_first, _position))
    .where(events.c.seq <= SEQ, events.c.changes_state, ~_superseded)
    .subquery()
)
_chunk = first_chunk(_in_effect, _ORDER, func.octet_length(_in_effect.c.data))
_in_order = [_chunk.c[name] for name in _ORDER]
IN_EFFECT = Query(
    select(
        # As the inside of one JSON array, which one call can decode.
        func.string_agg(_chunk.c.data, aggregate_order_by(text("','"), *_in_order)),
        func.array_agg(aggregate_order_by(_chunk.c.format, *_in_order)),
        func.max(array([_chunk.c.slot, _chunk.c.position])).filter(_chunk.c.total >= text(str(CHUNK_BYTES))),
        MARK_AT,
    )
)


def history_changed() -> Unavailable:
    return Unavailable("history_changed", "The session's history has just changed. Try again.")


async def state_at(log: Log, seq: int, mark: str, slot: int | None = None) -> AnyState:
    """The state at `seq`; or with `slot`, the story as it stood at `seq`, folded up to that slot."""
    last = seq if slot is None else slot
    reached, state = await snapshots.nearest(log, seq, last)
    if 0 < reached == last:
        # Nothing is left to fold, but the snapshot's history has yet to be checked.
        return await fold_slots(log, state, seq, mark, last, last)
    while reached < last:
        stop = min(reached + STRIDE, last)
        if stop // SNAPSHOT_EVERY > reached // SNAPSHOT_EVERY:
            stop -= stop % SNAPSHOT_EVERY
        state = await fold_slots(log, state, seq, mark, reached, stop)
        reached = stop
        if reached % SNAPSHOT_EVERY == 0:
            await snapshots.save(log, Head(seq, mark, state), reached)
    return state


async def fold_slots(log: Log, state: AnyState, seq: int, mark: str, after: int, slot: int) -> AnyState:
    """Fold on through the slots past `after` and up to `slot`, as they stood at `seq`, which has `mark`."""
    first, position = after + 1, 0
    while True:
        ((joined, formats, cut_at, found),) = await log.fetch(
            IN_EFFECT, seq=seq, first=first, position=position, last=slot
        )
        # A restore or an erasure may have come between two of the caller's queries.
        if found != mark:
            raise history_changed()
        if joined:
            chunk = log.codec.events(f"[{joined}]", formats)
            # Each event copies the roster.
            large = len(chunk) > MANY_EVENTS and len(state.characters) > MANY_CHARACTERS
            state = await off_loop_if(large, fold, state, chunk)
        if cut_at is None:
            return state
        first, position = cut_at[0], cut_at[1] + 1
