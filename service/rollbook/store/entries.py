"""The queries that read actions with the versions around them, which showing an action needs."""

from typing import Any

from sqlalchemy import (
    ColumnElement,
    Integer,
    Text,
    any_,
    bindparam,
    case,
    cast,
    func,
    literal_column,
    select,
    text,
    true,
    union_all,
)
from sqlalchemy.dialects.postgresql import ARRAY, array

from rollbook.history.log import Audience
from rollbook.store.chunks import as_versions, versions_in_chunks
from rollbook.store.schema import SESSION, actions, revisions, unindexed

OWN, NOW, REVISED, REPLACED = range(4)
"""An entry's parts: the action, what now stands in its slot, what it wrote, and what it first replaced."""

_seq, _head, _listing, _sign = (bindparam(name, type_=Integer) for name in ("seq", "head", "listing", "sign"))
_seqs = bindparam("seqs", type_=ARRAY(Integer))
_asked = actions.c.session == SESSION, actions.c.seq == any_(_seqs)
_ours = select(revisions).where(revisions.c.session == SESSION).correlate_except(revisions)
_by_head = unindexed(revisions.c.seq) <= _head
_ONE = literal_column("1", Integer)


def _audiences() -> Any:
    return func.generate_series(text("0"), text("2")).table_valued("news").render_derived()


def _later(slot: ColumnElement[int], seq: ColumnElement[int]) -> ColumnElement[Any]:
    """The format and the policy of a slot's latest version, if that is later than `seq`."""
    later = revisions.alias()
    written = unindexed(later.c.seq)
    found = select(array([cast(later.c.format, Text), cast(later.c.screen, Text)])).where(
        later.c.session == SESSION, later.c.slot == slot, written > seq, written <= _head
    )
    return (
        found.order_by(later.c.seq.desc())
        .limit(_ONE)
        .correlate_except(later)
        .scalar_subquery()
        .label("later")
    )


_slots = func.unnest(_seqs).table_valued("slot").render_derived()
_now = (
    _ours.where(revisions.c.slot == _slots.c.slot, _by_head)
    .order_by(revisions.c.seq.desc())
    .limit(_ONE)
    .lateral()
)

_revising = select(actions.c.seq).where(*_asked, actions.c.kind != text("'play'"), _listing > text("0")).cte()
_written = _ours.where(revisions.c.seq == _revising.c.seq).order_by(revisions.c.slot)
_news, _kinds = _audiences(), _audiences()
# Only Python can tell whose a private version is, so those are all read.
_most = case((_news.c.news != text(str(Audience.PRIVATE)), _listing))
_listed = _written.where(revisions.c.news == _news.c.news).limit(_most).lateral()

# Asked for the lowest slot outright, Postgres might walk the primary key until it met one of this seq.
_lowest_of_kind = (
    _written.with_only_columns(revisions.c.slot).where(revisions.c.news == _kinds.c.news).limit(_ONE)
)
_lowest = select(func.min(_lowest_of_kind.scalar_subquery()).label("slot")).select_from(_kinds).lateral()
_earlier = _ours.where(revisions.c.slot == _lowest.c.slot, unindexed(revisions.c.seq) < _revising.c.seq)
_previous = _earlier.order_by(revisions.c.seq.desc()).limit(_ONE).lateral()
_original = (
    select(actions)
    .where(actions.c.session == SESSION, actions.c.seq == _lowest.c.slot, ~_earlier.exists())
    .limit(_ONE)
    .correlate_except(actions)
    .lateral()
)

_none_later = cast(None, ARRAY(Text)).label("later")
ENTRIES = versions_in_chunks(
    union_all(
        as_versions(actions, actions.c.seq * _sign, OWN).add_columns(_none_later).where(*_asked),
        as_versions(_now, _now.c.slot * _sign, NOW)
        .add_columns(_none_later)
        .select_from(_slots.join(_now, true()))
        .where(_head > text("0")),
        as_versions(_listed, _revising.c.seq * _sign, REVISED)
        .add_columns(_later(_listed.c.slot, _listed.c.seq))
        .select_from(_revising.join(_news, true()).join(_listed, true())),
        *(
            as_versions(replaced, _revising.c.seq * _sign, REPLACED)
            .add_columns(_none_later)
            .select_from(_revising.join(_lowest, true()).join(replaced, true()))
            for replaced in (_previous, _original)
        ),
    ).subquery()
)
EVERY_VERSION = versions_in_chunks(
    union_all(
        as_versions(actions, actions.c.seq).where(*_asked),
        as_versions(revisions, revisions.c.seq).where(
            revisions.c.session == SESSION, revisions.c.slot == any_(_seqs), _by_head
        ),
    ).subquery()
)
WRITTEN_BY = versions_in_chunks(
    as_versions(revisions, revisions.c.seq)
    .add_columns(_later(revisions.c.slot, revisions.c.seq))
    .where(revisions.c.session == SESSION, revisions.c.seq == _seq)
    .subquery()
)
