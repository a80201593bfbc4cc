"""Snapshots: saved folds of the log. They are only a cache, and serve only the code that made them."""

from contextlib import suppress
from hashlib import sha256
from importlib import import_module
from inspect import getfile
from pathlib import Path

import asyncpg
import msgspec
from sqlalchemy import JSON, Integer, bindparam, delete, func, literal, select
from sqlalchemy.dialects.postgresql import insert

from rollbook.event_loop import MANY_BYTES, off_loop_if
from rollbook.games import GAMES
from rollbook.history.log import Head
from rollbook.refusals import Unavailable
from rollbook.store.database import BULK_SECONDS, Database, Query
from rollbook.store.log import SEQ, Log
from rollbook.store.schema import SESSION, actions, revisions, snapshots, unindexed
from rollbook_rules.engine.state import AnyState

SNAPSHOT_EVERY = 100


def _digest_of_code() -> str:
    """A digest of all that turns rows into state: games, upgrade steps, the store and the JSON library."""
    digest = sha256(msgspec.__version__.encode())
    games = sorted({type(game).__module__.partition(".")[0] for game in GAMES.values()})
    for name in (*games, "rollbook.history", "rollbook.store"):
        file = Path(getfile(import_module(name)))
        for source in sorted(file.parent.rglob("*.py")) if file.stem == "__init__" else [file]:
            digest.update(source.read_bytes())
    return digest.hexdigest()[:16]


PROGRAM = _digest_of_code()

_slot = bindparam("slot", type_=Integer)
_ours = snapshots.c.session == SESSION, snapshots.c.program == PROGRAM, snapshots.c.seq <= SEQ
_revised = select(revisions.c.seq).where(revisions.c.session == SESSION, revisions.c.seq <= SEQ)

_invalidating = _revised.where(revisions.c.seq > snapshots.c.seq, revisions.c.slot <= snapshots.c.slot)
NEAREST = Query(
    select(snapshots.c.slot, snapshots.c.state)
    .where(*_ours, snapshots.c.slot <= _slot)
    .where(_invalidating.order_by(revisions.c.seq).limit(1).scalar_subquery().is_(None))
    .order_by(snapshots.c.slot.desc())
    .limit(1)
)
SAVED = Query(select(snapshots.c.seq, snapshots.c.state).where(*_ours, snapshots.c.slot == _slot))

# A snapshot is dated to the last revision that reached it, so that it serves as many folds as it can.
# The mark keeps a process that has not noticed a restore from saving another history's state.
_since = (
    _revised.with_only_columns(func.max(unindexed(revisions.c.seq)))
    .where(revisions.c.seq > _slot, revisions.c.slot <= _slot)
    .scalar_subquery()
)
_save = insert(snapshots).from_select(
    snapshots.c.keys(),
    select(
        actions.c.session,
        literal(PROGRAM),
        _slot,
        func.coalesce(_since, _slot),
        bindparam("fold", type_=JSON),
    ).where(actions.c.session == SESSION, actions.c.seq == SEQ, actions.c.mark == bindparam("mark")),
)
# One that is there already was skipped as unreadable, or is the same.
SAVE = Query(
    _save.on_conflict_do_update(constraint=snapshots.primary_key, set_={"state": _save.excluded.state})
)
DELETE_FOREIGN = Query(delete(snapshots).where(snapshots.c.program != PROGRAM))


async def nearest(log: Log, seq: int, slot: int) -> tuple[int, AnyState]:
    """The last slot up to `slot` whose fold is known, and readable, for the story at `seq`; and that fold."""
    while slot >= SNAPSHOT_EVERY and (rows := await log.fetch(NEAREST, seq=seq, slot=slot)):
        ((slot, saved),) = rows
        with suppress(msgspec.DecodeError):
            return slot, await off_loop_if(len(saved) > MANY_BYTES, log.codec.state.decode, saved)
        slot -= 1
    return 0, log.system.initial_state()


async def save(log: Log, head: Head, slot: int) -> None:
    # A full disk, or the session's erasure, must not fail the caller.
    with suppress(Unavailable, asyncpg.ForeignKeyViolationError):
        await log.fetch(SAVE, seq=head.seq, mark=head.mark, slot=slot, fold=msgspec.json.encode(head.state))


async def delete_foreign(database: Database) -> None:
    await database.fetch(DELETE_FOREIGN, BULK_SECONDS)
