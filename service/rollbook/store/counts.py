"""The events in effect, counted by Postgres in groups that look alike to every viewer and count alike."""

from collections.abc import AsyncIterator, Mapping
from typing import Any, NamedTuple

from msgspec.json import encode
from sqlalchemy import JSON, Integer, Text, any_, bindparam, case, cast, exists, func, select, union_all
from sqlalchemy.dialects.postgresql import ARRAY, JSONB

from rollbook.event_loop import TimeSlicer
from rollbook.history.formats import FORMAT, rewritten_events
from rollbook.history.log import VisibilityPolicy
from rollbook.store.database import BULK_SECONDS, Query
from rollbook.store.log import Log
from rollbook.store.schema import SESSION, actions, events, revisions, unindexed
from rollbook_rules.engine.messages import Event

_head, _after, _before = (bindparam(name, type_=Integer) for name in ("head", "after", "before"))
_types, _rewritten = (bindparam(name, type_=ARRAY(Text)) for name in ("types", "rewritten"))
_fields = cast(bindparam("fields", type_=JSON), JSONB)


def _versions(table: Any, slot: Any) -> Any:
    placed = [
        (wanted := bindparam(name, type_=Integer)).is_(None) | (table.c[name] == wanted)
        for name in ("encounter", "round")
    ]
    newer = revisions.alias()
    written = unindexed(newer.c.seq)
    superseded = exists().where(
        newer.c.session == SESSION, newer.c.slot == slot, written > table.c.seq, written <= _head
    )
    policy = cast(table.c.screen, Text).collate("C").label("screen")
    return select(slot.label("slot"), table.c.seq, policy).where(
        table.c.session == SESSION, slot > _after, slot < _before, table.c.seq <= _head, ~superseded, *placed
    )


_version = union_all(_versions(actions, actions.c.seq), _versions(revisions, revisions.c.slot)).subquery()
_data = cast(events.c.data, Text).collate("C")
# SQL knows only today's name for a field. Where an upgrade step may move it, only equal events are alike.
_measure = case(
    ((events.c.format < FORMAT) & (events.c.type == any_(_rewritten)), _data),
    else_=events.c.data.op("->>", return_type=Text)(_fields.op("->>", return_type=Text)(events.c.type)),
)
_counted = (
    select(
        _version.c.screen,
        events.c.format,
        events.c.audience,
        func.min(_data).label("sample"),
        func.count().label("times"),
        func.min(events.c.slot).label("slot"),
    )
    .where(events.c.session == SESSION, events.c.slot == _version.c.slot, events.c.seq == _version.c.seq)
    .where(events.c.slot > _after, events.c.slot < _before, events.c.type == any_(_types))
    .group_by(events.c.type, events.c.character, events.c.other, events.c.audience, events.c.format)
    .group_by(_version.c.screen, _measure)
    .subquery()
)
# A policy names its whole cast, so it is sent once.
COUNTS = Query(
    select(
        _counted.c.screen,
        _counted.c.format,
        *(func.array_agg(_counted.c[name]) for name in ("audience", "sample", "times")),
    )
    .group_by(_counted.c.screen, _counted.c.format)
    .order_by(func.min(_counted.c.slot))
)


class EventCount(NamedTuple):
    """A sample event, and how many `times` one like it is in effect."""

    policy: VisibilityPolicy
    audience: int
    event: Event
    times: int


async def count_events(
    log: Log, fields: Mapping[str, str | None], **where: int | None
) -> AsyncIterator[EventCount]:
    """Count the events in effect, in groups.

    `fields` has the types to count, each with the field, if any, in which a group's events must agree.
    """
    counted = {"types": list(fields), "fields": encode(fields), "rewritten": rewritten_events()}
    slicer = TimeSlicer()
    for json, format, *columns in await log.fetch(COUNTS, BULK_SECONDS, **where, **counted):
        policy = log.codec.policy(json, format)
        for audience, sample, times in zip(*columns, strict=True):
            yield EventCount(policy, audience, log.codec.events(f"[{sample}]", [format])[0], times)
            await slicer.step()
