"""Reading one session's log."""

from collections.abc import Sequence
from itertools import groupby
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Integer, Select, Text, any_, bindparam, cast, func, select, text, true
from sqlalchemy.dialects.postgresql import ARRAY, aggregate_order_by

from rollbook.history.codec import codec_of
from rollbook.history.log import NO_MARK, Action, Version
from rollbook.store.database import QUERY_SECONDS, Database, Query
from rollbook.store.rows import version_from
from rollbook.store.tables import actions, events, revisions, tokens
from rollbook_rules.core.system import AnySystem

SESSION: Any = bindparam("session")
SEQ = bindparam("seq", type_=Integer)
NUMBERS = any_(bindparam("numbers", type_=ARRAY(Integer)))


def joined_events(*order: ColumnElement[Any]) -> ColumnElement[str]:
    """Events as the inside of one JSON array, which one call can decode."""
    return func.string_agg(cast(events.c.data, Text), aggregate_order_by(text("','"), *order))


def with_events(versions: Select[*tuple[Any, ...]]) -> Query:
    row = versions.subquery()
    its = (
        select(
            joined_events(events.c.position).label("events"),
            func.array_agg(aggregate_order_by(events.c.audience, events.c.position)).label("audiences"),
        )
        .where(events.c.session == row.c.session, events.c.slot == row.c.slot, events.c.seq == row.c.seq)
        .lateral()
    )
    return Query(select(row, its).join_from(row, its, true()).order_by(row.c.seq, row.c.slot))


_ours = actions.c.session == SESSION
_our_revisions = select(revisions).where(revisions.c.session == SESSION)

ACTIONS = with_events(
    select(actions, actions.c.seq.label("slot"), true().label("standing")).where(
        _ours, actions.c.seq == NUMBERS
    )
)
WRITTEN_BY = with_events(_our_revisions.where(revisions.c.seq == NUMBERS))
LATER_VERSIONS = with_events(
    _our_revisions.where(revisions.c.slot == NUMBERS, revisions.c.seq <= bindparam("head"))
)

MARK_AT = select(actions.c.mark).where(_ours, actions.c.seq == SEQ).scalar_subquery()
_last = select(actions.c.seq, actions.c.mark).where(_ours).order_by(actions.c.seq.desc()).limit(1)
_keyed = (
    select(actions.c.seq, actions.c.fingerprint).where(_ours, actions.c.key == bindparam("key")).subquery()
)

MARK = Query(select(MARK_AT))
HEAD = Query(_last)
CHECK = Query(
    select(
        select(func.max(actions.c.seq)).where(_ours).scalar_subquery(),
        MARK_AT,
        _keyed.c.seq,
        _keyed.c.fingerprint,
    )
    .select_from(tokens.outerjoin(_keyed, true()))
    .where(tokens.c.id == bindparam("token"), tokens.c.revoked_at.is_(None))
)

_standing = func.coalesce(
    select(revisions.c.standing)
    .where(revisions.c.session == SESSION, revisions.c.slot == actions.c.seq)
    .order_by(revisions.c.seq.desc())
    .limit(1)
    .scalar_subquery(),
    true(),
)
_newest = (
    select(actions.c.seq, actions.c.kind)
    .where(_ours, actions.c.seq <= bindparam("head"), actions.c.kind != "redo")
    .order_by(actions.c.seq.desc())
    .limit(1)
)
TO_UNDO = Query(_newest.where(actions.c.kind != "undo", _standing))
TO_REDO = Query(_newest.where((actions.c.kind != "undo") | _standing))
REACH = Query(
    select(func.min(revisions.c.slot + text("0"))).where(
        revisions.c.session == SESSION, revisions.c.seq.between(bindparam("first"), bindparam("last"))
    )
)


class Check(NamedTuple):
    """The head's seq, the mark at the seq that was asked about, and any action under the key."""

    head: int
    mark: str | None
    keyed_seq: int | None
    fingerprint: str | None


class Log:
    def __init__(self, database: Database, session: str, system: AnySystem) -> None:
        self.database = database
        self.session = session
        self.system = system
        self.codec = codec_of(system)

    async def fetch(self, query: Query, seconds: float = QUERY_SECONDS, /, **values: object) -> list[Any]:
        return await self.database.fetch(query, seconds, session=self.session, **values)

    async def check(self, token: str, seq: int, key: str | None = None) -> Check | None:
        """All that a read or a refusal must confirm, in one query. None if the token is dead."""
        for head, mark, *keyed in await self.fetch(CHECK, token=token, seq=seq, key=key):
            return Check(head or 0, mark if seq else NO_MARK, *keyed)
        return None

    async def head(self) -> tuple[int, str]:
        rows = await self.fetch(HEAD)
        return (rows[0]["seq"], rows[0]["mark"]) if rows else (0, NO_MARK)

    async def mark(self, seq: int) -> str | None:
        return (await self.fetch(MARK, seq=seq))[0][0] if seq else NO_MARK

    async def actions(self, seqs: Sequence[int], *, revised: bool = True) -> list[Action]:
        """Those of `seqs` that exist, in order, and unless told otherwise with what they revised."""
        rows = await self.fetch(ACTIONS, numbers=list(seqs))
        revising = [row["seq"] for row in rows if row["kind"] != "play"] if revised else []
        later = await self._versions(WRITTEN_BY, revising)
        written = {seq: tuple(versions) for seq, versions in groupby(later, lambda version: version.seq)}
        return [
            Action(
                seq=row["seq"],
                mark=row["mark"],
                at=row["at"],
                kind=row["kind"],
                version=version_from(row, self.codec),
                revised=written.get(row["seq"], ()),
            )
            for row in rows
        ]

    async def later_versions(self, slots: Sequence[int], head: int) -> list[Version]:
        """What revisions up to `head` have made of these slots, oldest first."""
        return await self._versions(LATER_VERSIONS, slots, head=head)

    async def to_undo(self, head: int) -> int | None:
        """The latest move, amend, rewind or reveal that still stands."""
        return next((row["seq"] for row in await self.fetch(TO_UNDO, head=head)), None)

    async def to_redo(self, head: int) -> int | None:
        """The latest undo that still stands, unless play has gone on since."""
        return next(
            (row["seq"] for row in await self.fetch(TO_REDO, head=head) if row["kind"] == "undo"), None
        )

    async def reach(self, first: int, last: int) -> int:
        """The lowest slot that the actions from `first` to `last` have written."""
        lowest: int | None = (await self.fetch(REACH, first=first, last=last))[0][0]
        return min(first, lowest or first)

    async def _versions(self, query: Query, numbers: Sequence[int], **values: object) -> list[Version]:
        rows = await self.fetch(query, numbers=list(numbers), **values) if numbers else []
        return [version_from(row, self.codec) for row in rows]
