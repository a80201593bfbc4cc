"""State from the log: the nearest snapshot that still holds, and the events in effect after it."""

from contextlib import suppress
from importlib.metadata import version

import asyncpg
import msgspec
from sqlalchemy import JSON, Integer, bindparam, exists, func, literal, select, text
from sqlalchemy.dialects.postgresql import insert

from rollbook.history.log import Head
from rollbook.refusals import Unavailable
from rollbook.store.database import Query
from rollbook.store.log import MARK_AT, SEQ, SESSION, Log, joined_events
from rollbook.store.tables import actions, events, revisions, snapshots
from rollbook_rules.core.messages import fold
from rollbook_rules.core.state import AnyState

PROGRAM = version("rollbook")
SNAPSHOT_EVERY = 100
STRIDE = 2000
"""Slots folded between two queries, which is when other sessions get their turn."""

_slot = bindparam("slot", type_=Integer)
_revised = select(revisions.c.seq).where(revisions.c.session == SESSION, revisions.c.seq <= SEQ)

_spoiler = _revised.where(revisions.c.seq > snapshots.c.seq, revisions.c.slot <= snapshots.c.slot)
NEAREST = Query(
    select(snapshots.c.slot, snapshots.c.state)
    .where(snapshots.c.session == SESSION, snapshots.c.program == PROGRAM)
    .where(snapshots.c.slot <= _slot, snapshots.c.seq <= SEQ)
    .where(_spoiler.order_by(revisions.c.seq).limit(1).scalar_subquery().is_(None))
    .order_by(snapshots.c.slot.desc())
    .limit(1)
)
SAVED = Query(
    select(snapshots.c.seq, snapshots.c.state)
    .where(snapshots.c.session == SESSION, snapshots.c.program == PROGRAM)
    .where(snapshots.c.slot == _slot, snapshots.c.seq <= SEQ)
)

_after = bindparam("after", type_=Integer)
_superseded = _revised.where(revisions.c.slot > _after, revisions.c.slot <= _slot).where(
    revisions.c.slot == events.c.slot, revisions.c.seq > events.c.seq
)
IN_EFFECT = Query(
    select(joined_events(events.c.slot, events.c.seq, events.c.position), MARK_AT)
    .where(events.c.session == SESSION, events.c.slot > _after, events.c.slot <= _slot)
    .where(events.c.seq <= SEQ, events.c.changes_state, ~exists(_superseded))
)

# A snapshot is dated to the last revision that reached it, so that it serves as many folds as it can.
# The mark keeps a process that has not noticed a restore from saving another history's state.
_since = (
    _revised.with_only_columns(func.max(revisions.c.seq + text("0")))
    .where(revisions.c.seq > _slot, revisions.c.slot <= _slot)
    .scalar_subquery()
)
SAVE = Query(
    insert(snapshots)
    .from_select(
        snapshots.c.keys(),
        select(
            actions.c.session,
            literal(PROGRAM),
            _slot,
            func.coalesce(_since, _slot),
            bindparam("fold", type_=JSON),
        ).where(actions.c.session == SESSION, actions.c.seq == SEQ, actions.c.mark == bindparam("mark")),
    )
    .on_conflict_do_nothing()
)


def history_changed() -> Unavailable:
    return Unavailable("history_changed", "The session's history has just changed. Try again.")


async def state_at(log: Log, seq: int, mark: str, slot: int | None = None) -> AnyState:
    """The state at `seq`; or with `slot`, the story as it stood at `seq`, folded up to that slot."""
    last = seq if slot is None else slot
    reached, state = await nearest_snapshot(log, seq, last)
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
            await save_snapshot(log, Head(seq, mark, state), reached)
    return state


async def nearest_snapshot(log: Log, seq: int, slot: int) -> tuple[int, AnyState]:
    """The last slot up to `slot` whose fold is known for the story at `seq`, and that fold."""
    for row in await log.fetch(NEAREST, seq=seq, slot=slot) if slot >= SNAPSHOT_EVERY else ():
        return row["slot"], log.codec.state.decode(row["state"])
    return 0, log.system.initial_state()


async def fold_slots(log: Log, state: AnyState, seq: int, mark: str, after: int, slot: int) -> AnyState:
    """Fold on through the slots past `after` and up to `slot`, as they stood at `seq`, which has `mark`."""
    ((joined, found),) = await log.fetch(IN_EFFECT, seq=seq, after=after, slot=slot)
    # A restore or an erasure may have come between two of the caller's queries.
    if found != mark:
        raise history_changed()
    folded: AnyState = fold(state, log.codec.events.decode(f"[{joined or ''}]"))
    return folded


async def save_snapshot(log: Log, head: Head, slot: int) -> None:
    # It is only a cache: a full disk, or the session's erasure, must not fail the caller.
    with suppress(Unavailable, asyncpg.ForeignKeyViolationError):
        await log.fetch(SAVE, seq=head.seq, mark=head.mark, slot=slot, fold=msgspec.json.encode(head.state))
