"""The events in effect, counted by Postgres in groups that look alike to every viewer."""

from typing import Any

from sqlalchemy import BigInteger, Integer, Text, any_, bindparam, case, cast, exists, func, select, union_all
from sqlalchemy.dialects.postgresql import ARRAY

from rollbook.store.database import Query
from rollbook.store.log import SESSION
from rollbook.store.tables import actions, events, revisions

_head, _after, _before = (bindparam(name, type_=Integer) for name in ("head", "after", "before"))


def _versions(table: Any, slot: Any) -> Any:
    placed = [
        (wanted := bindparam(name, type_=Integer)).is_(None) | (table.c[name] == wanted)
        for name in ("encounter", "round")
    ]
    newer = revisions.alias()
    superseded = exists().where(
        newer.c.session == SESSION, newer.c.slot == slot, newer.c.seq > table.c.seq, newer.c.seq <= _head
    )
    return select(slot.label("slot"), table.c.seq, cast(table.c.screen, Text).label("screen")).where(
        table.c.session == SESSION, slot > _after, slot < _before, table.c.seq <= _head, ~superseded, *placed
    )


def _field(name: str) -> Any:
    """Null for types that have no such field, whose JSON then need not be parsed."""
    having = any_(bindparam(f"with_{name}", type_=ARRAY(Text)))
    return case((events.c.type == having, events.c.data.op("->>", return_type=Text)(name)))


_version = union_all(_versions(actions, actions.c.seq), _versions(revisions, revisions.c.slot)).subquery()
_alike = events.c.type, events.c.character, events.c.other, events.c.audience, _version.c.screen

TALLIES = Query(
    select(
        events.c.audience,
        _version.c.screen,
        func.min(cast(events.c.data, Text).collate("C")).label("sample"),
        func.count().label("count"),
        func.sum(cast(_field("amount"), BigInteger)).label("amount"),
        func.count().filter(_field("critical") == "true").label("critical"),
    )
    .where(events.c.session == SESSION, events.c.slot == _version.c.slot, events.c.seq == _version.c.seq)
    .where(events.c.slot > _after, events.c.slot < _before)
    .where(events.c.type == any_(bindparam("types", type_=ARRAY(Text))))
    .group_by(*_alike)
    .order_by(func.min(events.c.slot))
)
