"""Reading one session's log."""

from collections.abc import AsyncGenerator, Mapping, Sequence
from typing import Any, NamedTuple

from sqlalchemy import (
    Integer,
    any_,
    bindparam,
    func,
    select,
    true,
)
from sqlalchemy.dialects.postgresql import ARRAY

from rollbook.event_loop import MANY_BYTES, off_loop_if
from rollbook.history.codec import codec_of
from rollbook.history.log import NO_MARK, Action, Audience, Version, VisibilityPolicy
from rollbook.history.visibility import narrowed
from rollbook.store import tokens
from rollbook.store.chunks import CHUNK_BYTES, KEY, START
from rollbook.store.database import QUERY_SECONDS, Database, Query
from rollbook.store.entries import ENTRIES, EVERY_VERSION, NOW, OWN, REPLACED, REVISED, WRITTEN_BY
from rollbook.store.rows import version_from
from rollbook.store.schema import SESSION, actions, events, revisions, unindexed
from rollbook.store.schema import tokens as token_rows
from rollbook_rules.engine.system import AnySystem

SEQ, _head = (bindparam(name, type_=Integer) for name in ("seq", "head"))
_seqs = bindparam("seqs", type_=ARRAY(Integer))

_ours, _asked = actions.c.session == SESSION, actions.c.seq == any_(_seqs)

COUNT_REVISED = Query(
    select(func.count()).where(
        revisions.c.session == SESSION, revisions.c.seq == SEQ, revisions.c.news == bindparam("news")
    )
)

MARK_AT = select(actions.c.mark).where(_ours, actions.c.seq == SEQ).scalar_subquery()
_last = select(actions.c.seq, actions.c.mark).where(_ours).order_by(actions.c.seq.desc()).limit(1)
_keyed = (
    select(actions.c.seq, actions.c.fingerprint).where(_ours, actions.c.key == bindparam("key")).subquery()
)

MARK = Query(select(MARK_AT))
MARKS = Query(select(actions.c.mark).where(_ours, _asked))
HEAD = Query(_last)
CHECK = Query(
    select(
        select(func.max(actions.c.seq)).where(_ours).scalar_subquery(),
        MARK_AT,
        token_rows.c.last_revoked,
        _keyed.c.seq,
        _keyed.c.fingerprint,
    )
    .select_from(token_rows.outerjoin(_keyed, true()))
    .where(token_rows.c.id == bindparam("token"), tokens.WORKS)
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
    .where(_ours, actions.c.seq <= _head, actions.c.kind != "redo")
    .order_by(actions.c.seq.desc())
    .limit(1)
)
TO_UNDO = Query(_newest.where(actions.c.kind != "undo", _standing))
TO_REDO = Query(_newest.where((actions.c.kind != "undo") | _standing))
REACH = Query(
    select(func.min(unindexed(revisions.c.slot))).where(
        revisions.c.session == SESSION, revisions.c.seq.between(bindparam("first"), bindparam("last"))
    )
)
_changing = (
    select(events.c.slot)
    .where(events.c.session == SESSION, events.c.slot > bindparam("slot"), events.c.changes_state)
    .distinct()
    .order_by(events.c.slot)
    .limit(bindparam("most", type_=Integer))
)
COUNT_CHANGING = Query(select(func.count()).select_from(_changing.subquery()))


class Check(NamedTuple):
    """A check's result: the head's seq, the mark asked about, the token last revoked, any keyed action."""

    head: int
    mark: str | None
    last_revoked: str
    keyed_seq: int | None
    fingerprint: str | None


class Entry(NamedTuple):
    """An action, and the version of its slot that now stands. It is `large` if showing it may take long."""

    action: Action
    now: Version
    size: int

    @property
    def large(self) -> bool:
        return self.size > MANY_BYTES


class Log:
    """The reader of one session's log."""

    def __init__(self, database: Database, session: str, system: AnySystem) -> None:
        self.database = database
        self.session = session
        self.system = system
        self.codec = codec_of(system)

    async def fetch(self, query: Query, seconds: float = QUERY_SECONDS, /, **values: object) -> list[Any]:
        return await self.database.fetch(query, seconds, session=self.session, **values)

    async def check(self, token: str, seq: int, key: str | None = None) -> Check | None:
        """All that a read or a refusal must confirm, in one query. None if the token is dead."""
        for head, mark, *rest in await self.fetch(CHECK, token=token, seq=seq, key=key):
            return Check(head or 0, mark if seq else NO_MARK, *rest)
        return None

    async def head(self) -> tuple[int, str]:
        rows = await self.fetch(HEAD)
        return (rows[0]["seq"], rows[0]["mark"]) if rows else (0, NO_MARK)

    async def mark(self, seq: int) -> str | None:
        return (await self.fetch(MARK, seq=seq))[0][0] if seq else NO_MARK

    async def holds(self, marks: Mapping[int, str]) -> bool:
        """Whether the history that is now stored has all these marks, by seq."""
        found = await self.fetch(MARKS, seqs=list(marks))
        return {NO_MARK, *(mark for (mark,) in found)}.issuperset(marks.values())

    async def entries(
        self, seqs: Sequence[int], *, head: int = 0, listing: int = 0, newest_first: bool = False
    ) -> AsyncGenerator[Entry]:
        """The entries of those `seqs` that exist, as they stand at `head`, or else as first written.

        A revision comes with the first `listing` versions that it wrote for each audience.
        """
        parts: list[tuple[Any, Version]] = []
        rows = self.read(ENTRIES, seqs=list(seqs), head=head, listing=listing, sign=-1 if newest_first else 1)
        async for row, version in rows:
            if parts and row["part"] == OWN:
                yield await self._entry(parts, listing)
                parts = []
            parts.append((row, version))
        if parts:
            yield await self._entry(parts, listing)

    async def _entry(self, parts: list[tuple[Any, Version]], listing: int) -> Entry:
        (own, first), *others = parts
        now = next((version for row, version in others if row["part"] == NOW), first)
        revised = tuple([version for row, version in others if row["part"] == REVISED])
        unlisted = {}
        for news in (Audience.PUBLIC, Audience.GM) if revised else ():
            if sum(version.news is news for version in revised) == listing:
                unlisted[news] = (await self.fetch(COUNT_REVISED, seq=first.seq, news=news))[0][0] - listing
        stamp = {name: own[name] for name in ("seq", "mark", "at", "kind")}
        replaced = next((version for row, version in others if row["part"] == REPLACED), None)
        policies = {version.slot: later for row, version in others if (later := self._later_policy(row))}
        if now is not first:
            policies[now.slot] = now.policy
        action = Action(
            **stamp, version=first, revised=revised, unlisted=unlisted, replaced=replaced, policies=policies
        )
        return Entry(action, now, sum([row["size"] for row, _ in parts]))

    def _later_policy(self, row: Any) -> VisibilityPolicy | None:
        return self.codec.policy(row["later"][1], int(row["later"][0])) if row["later"] else None

    async def every_version(self, slots: Sequence[int], head: int) -> list[Version]:
        """All that has stood in these slots, up to `head`."""
        return [version async for _, version in self.read(EVERY_VERSION, seqs=list(slots), head=head)]

    async def written_by(self, seq: int, head: int) -> AsyncGenerator[Version]:
        """Every version of an earlier slot that a revision wrote, behind what has been hidden by `head`."""
        async for row, version in self.read(WRITTEN_BY, seq=seq, head=head):
            yield narrowed(version, self._later_policy(row))

    async def read(self, query: Query, **values: object) -> AsyncGenerator[tuple[Any, Version]]:
        """Each row of a query that `versions_in_chunks` made, with its version."""
        past: Sequence[int] = START
        while rows := await self.fetch(
            query, **{f"past_{k}": n for k, n in zip(KEY, past, strict=True)}, **values
        ):
            total = rows[-1]["total"]
            versions = await off_loop_if(total > 2 * CHUNK_BYTES, self._versions_from, rows)
            for pair in zip(rows, versions, strict=True):
                yield pair
            if total < CHUNK_BYTES:
                return
            past = [rows[-1][name] for name in KEY]

    def _versions_from(self, rows: list[Any]) -> list[Version]:
        return [version_from(row, self.codec) for row in rows]

    async def to_undo(self, head: int) -> int | None:
        """The latest move, amend, rewind or reveal that still stands."""
        return next((row["seq"] for row in await self.fetch(TO_UNDO, head=head)), None)

    async def to_redo(self, head: int) -> int | None:
        """The latest undo that still stands, unless play has gone on since."""
        return next(
            (row["seq"] for row in await self.fetch(TO_REDO, head=head) if row["kind"] == "undo"), None
        )

    async def reach(self, first: int, last: int) -> int | None:
        """The lowest slot that the actions from `first` to `last` have revised."""
        lowest: int | None = (await self.fetch(REACH, first=first, last=last))[0][0]
        return lowest

    async def count_changing(self, after: int, most: int) -> int:
        """How many of the slots past `after` have ever changed the state, counting no further than `most`."""
        count: int = (await self.fetch(COUNT_CHANGING, slot=after, most=most))[0][0]
        return count
