"""Reading the log in chunks of a bounded size, however large its rows are."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import (
    BigInteger,
    ColumnElement,
    Integer,
    Select,
    Subquery,
    Text,
    bindparam,
    cast,
    func,
    select,
    text,
    true,
    tuple_,
)
from sqlalchemy.dialects.postgresql import aggregate_order_by

from rollbook.event_loop import MANY_BYTES
from rollbook.store.database import Query
from rollbook.store.schema import actions, events, revisions

CHUNK_BYTES = 2 * MANY_BYTES
"""A chunk ends with the row that takes it past this. So one that is short of it is the last."""

KEY = ("place", "part", "slot")
"""The columns that order a query's versions. A chunk starts after the key `past_place` and so on."""
START = (-(2**31), 0, 0)


def first_chunk(rows: Subquery, order: Sequence[str], size: ColumnElement[int]) -> Subquery:
    """The first of the rows, each with the `total` of their sizes so far."""

    def so_far(aggregate: Any, among: Subquery) -> Any:
        return aggregate.over(order_by=[among.c[name] for name in order], rows=(None, 0))

    summed = select(
        rows, size.label("size"), cast(so_far(func.sum(size), rows), BigInteger).label("total")
    ).subquery()
    # Postgres knows that a count only rises, as it does not of a sum, and so stops at the first row too many.
    too_many = func.count().filter(summed.c.total - summed.c.size >= text(str(CHUNK_BYTES)))
    counted = select(summed, so_far(too_many, summed).label("too_many")).subquery()
    return select(counted).where(counted.c.too_many < text("1")).subquery()


def as_versions(rows: Any, place: ColumnElement[int], part: int = 0) -> Select[*tuple[Any, ...]]:
    """Rows of `actions` or of `revisions` in one shape. Only an action's has a `mark`, `at` and `kind`."""
    stamp = [rows.c.get(name, cast(None, actions.c[name].type)) for name in ("mark", "at", "kind")]
    own = {"slot": rows.c.seq, "standing": true()} if "mark" in rows.c else {}
    return select(
        place.label("place"),
        cast(text(str(part)), Integer).label("part"),
        *(own.get(name, rows.c.get(name)).label(name) for name in revisions.c.keys()),  # noqa: SIM118
        *(column.label(name) for column, name in zip(stamp, ("mark", "at", "kind"), strict=True)),
    )


def versions_in_chunks(versions: Subquery) -> Query:
    """A query for the next chunk of `versions`, which come from `as_versions`, each with its events."""
    key = [versions.c[name] for name in KEY]
    past = [bindparam(f"past_{name}", type_=Integer) for name in KEY]
    row = select(versions).where(tuple_(*key) > tuple_(*past)).order_by(*key).subquery()
    data = cast(events.c.data, Text)
    its = (
        select(
            func.array_agg(aggregate_order_by(data, events.c.position)).label("events"),
            func.array_agg(aggregate_order_by(events.c.audience, events.c.position)).label("audiences"),
            func.coalesce(func.sum(func.octet_length(data)), text("0")).label("event_bytes"),
        )
        .where(events.c.session == row.c.session, events.c.slot == row.c.slot, events.c.seq == row.c.seq)
        .lateral()
    )
    whole = select(row, its).join_from(row, its, true()).subquery()
    parts = [func.octet_length(cast(whole.c[name], Text)) for name in ("command", "actor", "dice", "screen")]
    chunk = first_chunk(whole, KEY, sum(parts, whole.c.event_bytes))
    return Query(select(chunk).order_by(*(chunk.c[name] for name in KEY)))
