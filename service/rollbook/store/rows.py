"""Converting actions to rows and back. A row lists its values in the order of its table's columns."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import msgspec
from msgspec import Raw
from msgspec.structs import astuple
from sqlalchemy import JSON, Table

from rollbook.history.codec import Codec, RawVersion
from rollbook.history.formats import FORMAT
from rollbook.history.log import Action, Audience, Version
from rollbook.store import schema
from rollbook_rules.engine.secrecy import parties

Row = msgspec.Struct


def _row_of(table: Table) -> type[Row]:
    return msgspec.defstruct("Row", [str(column.name) for column in table.c], gc=False)


_action, _revision, _event = map(_row_of, (schema.actions, schema.revisions, schema.events))
_AUDIENCES = tuple(Audience)


class Idempotency(NamedTuple):
    """A request's idempotency key, and a digest of its command."""

    key: str
    fingerprint: str


class Rows(NamedTuple):
    """Rows to insert, in a list for each of the log's tables."""

    actions: list[Row]
    revisions: list[Row]
    events: list[Row]

    @classmethod
    def none(cls) -> Rows:
        return cls([], [], [])

    @classmethod
    def of(cls, session: str, action: Action, idempotency: Idempotency | None = None) -> Rows:
        rows = cls([], [], [])
        rows.add(session, action, idempotency)
        return rows

    def add(self, session: str, action: Action, idempotency: Idempotency | None = None) -> None:
        key, fingerprint = idempotency or (None, None)
        first = session, action.seq, action.mark, action.at, action.kind, key, fingerprint
        self.actions.append(_action(*first, *_version(action.version)))
        self._add_events(session, action.version)
        for version in action.revised:
            self.add_revised(session, version)

    def add_revised(self, session: str, version: Version) -> None:
        first = session, version.slot, version.seq, version.standing
        self.revisions.append(_revision(*first, *_version(version)))
        self._add_events(session, version)

    def _add_events(self, session: str, version: Version) -> None:
        for position, event in enumerate(version.events):
            self.events.append(
                _event(
                    session,
                    version.slot,
                    version.seq,
                    position,
                    FORMAT,
                    version.audiences[position],
                    event.changes_state,
                    event.__struct_config__.tag,
                    *parties(event),
                    event,
                )
            )


def _version(version: Version) -> tuple[object, ...]:
    return (
        FORMAT,
        version.news,
        version.encounter,
        version.round,
        version.command,
        version.actor,
        version.dice,
        version.policy,
    )


def as_records(table: str, rows: list[Row]) -> Iterator[tuple[object, ...]]:
    """The rows as tuples for COPY, which takes each JSON column already encoded."""
    columns = zip(schema.metadata.tables[table].c, zip(*map(astuple, rows), strict=True), strict=True)
    encoded = [
        map(msgspec.json.encode, values) if isinstance(c.type, JSON) else values for c, values in columns
    ]
    return zip(*encoded, strict=True)


def version_from(row: Any, codec: Codec) -> Version:
    raw = RawVersion(
        slot=row["slot"],
        seq=row["seq"],
        standing=row["standing"],
        command=Raw(row["command"]),
        actor=Raw(row["actor"]),
        dice=Raw(row["dice"]),
        events=list(map(Raw, row["events"] or ())),
        audiences=tuple([_AUDIENCES[audience] for audience in row["audiences"] or ()]),
        news=_AUDIENCES[row["news"]],
        policy=Raw(row["screen"]),
        encounter=row["encounter"],
        round=row["round"],
    )
    return codec.version(raw, row["format"])
