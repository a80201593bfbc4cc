"""The tables. `actions`, `revisions` and `events` are the log, which triggers keep append-only."""

from typing import Any

from sqlalchemy import (
    JSON,
    Boolean,
    Column,
    ColumnElement,
    DateTime,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    SmallInteger,
    Table,
    Text,
    Uuid,
    bindparam,
    column,
    func,
    table,
    text,
)
from sqlalchemy.dialects.postgresql import ARRAY

SCHEMA = "0002"
"""The last migration, which makes the tables as they stand here."""
VERSION_TABLE = "rollbook_version"

SESSION: Any = bindparam("session")
"""The parameter that most queries take."""

metadata = MetaData()


def unindexed(number: ColumnElement[int]) -> ColumnElement[int]:
    """The same value, for which the planner can use no index. It has no statistics to choose one by."""
    return number + text("0")


Key = Text(collation="C")
Time = DateTime(timezone=True)

sessions = Table(
    "sessions",
    metadata,
    Column("id", Key, primary_key=True),
    Column("name", Text, nullable=False),
    Column("system", Text, nullable=False),
    Column("created_at", Time, nullable=False, server_default=func.now()),
    # The session that a line of forks began with. It may have been erased since.
    Column("origin", Key),
    # Set while the session is erased.
    Column("kept_until", Time),
    # Set for a fork or an import: see `sessions.Source`.
    Column("source", JSON),
    Index("sessions_erased", "id", postgresql_where=text("kept_until IS NOT NULL")),
    Index("sessions_by_age", "created_at", "id"),
    Index("sessions_by_origin", "origin", postgresql_where=text("origin IS NOT NULL")),
)

# A materialized view of one random id. A replica or pg_upgrade keeps the id, but pg_restore draws a new one,
# which is how the tokens in a dump come to need confirming.
installation = table("installation", column("id", Uuid))

# The unrevoked tokens. One works only in the installation that it is `confirmed_in`. All of a session's have
# the same `last_revoked`, so an append learns of a revocation from the row that it has to lock anyway.
tokens = Table(
    "access_tokens",
    metadata,
    Column("id", Key, primary_key=True),
    Column("session", Key, ForeignKey("sessions.id", ondelete="CASCADE"), nullable=False, index=True),
    Column("hash", LargeBinary, nullable=False, unique=True),
    Column("role", Text, nullable=False),
    Column("name", Text, nullable=False),
    Column("characters", ARRAY(Text), nullable=False),
    Column("created_at", Time, nullable=False, server_default=func.now()),
    Column("confirmed_in", Uuid),
    Column("last_revoked", Key, nullable=False, server_default=""),
)

# These outlast their sessions and every restore, so that no backup can bring a revoked token back.
revocations = Table(
    "revocations",
    metadata,
    Column("token", Key, primary_key=True),
    Column("session", Key, nullable=False),
    Column("revoked_at", Time, nullable=False, server_default=func.now()),
)


def _version() -> list[Column[Any]]:
    return [
        Column("format", SmallInteger, nullable=False),
        Column("news", SmallInteger, nullable=False),
        Column("encounter", Integer),
        Column("round", Integer),
        Column("command", JSON, nullable=False),
        Column("actor", JSON, nullable=False),
        Column("dice", JSON, nullable=False),
        Column("screen", JSON, nullable=False),
    ]


_fighting = text("encounter IS NOT NULL")

# An action's row is also the first version of its slot.
actions = Table(
    "actions",
    metadata,
    Column("session", Key, primary_key=True),
    Column("seq", Integer, primary_key=True),
    Column("mark", Text, nullable=False),
    Column("at", Time, nullable=False),
    Column("kind", Text, nullable=False),
    Column("key", Key),
    Column("fingerprint", Text),
    *_version(),
    Index("actions_by_key", "session", "key", unique=True, postgresql_where=text("key IS NOT NULL")),
    Index("actions_for_players", "session", "seq", postgresql_where=text("news < 2")),
    Index("actions_by_encounter", "session", "encounter", "seq", postgresql_where=_fighting),
    Index("actions_by_round", "session", "encounter", "round", "seq", postgresql_where=_fighting),
)

# Every later version of a slot.
revisions = Table(
    "revisions",
    metadata,
    Column("session", Key, primary_key=True),
    Column("slot", Integer, primary_key=True),
    Column("seq", Integer, primary_key=True),
    Column("standing", Boolean, nullable=False),
    *_version(),
    Index("revisions_by_seq", "session", "seq", "slot"),
    Index("revisions_by_news", "session", "seq", "news", "slot"),
    Index("revisions_by_round", "session", "encounter", "round", "slot", postgresql_where=_fighting),
)

# `character` is whom the event is about, and `other` is the other party to it.
events = Table(
    "events",
    metadata,
    Column("session", Key, primary_key=True),
    Column("slot", Integer, primary_key=True),
    Column("seq", Integer, primary_key=True),
    Column("position", Integer, primary_key=True),
    Column("format", SmallInteger, nullable=False),
    Column("audience", SmallInteger, nullable=False),
    Column("changes_state", Boolean, nullable=False),
    Column("type", Key, nullable=False),
    Column("character", Key),
    Column("other", Key),
    Column("data", JSON, nullable=False),
    Index("events_by_type", "session", "type", "seq"),
    Index(
        "events_by_character", "session", "character", "seq", postgresql_where=text("character IS NOT NULL")
    ),
    Index("events_by_other", "session", "other", "seq", postgresql_where=text("other IS NOT NULL")),
)

# The fold of the slots up to `slot`, as they stood at `seq`. Only a cache: any row may be deleted.
snapshots = Table(
    "snapshots",
    metadata,
    Column("session", Key, ForeignKey("sessions.id", ondelete="CASCADE"), primary_key=True),
    Column("program", Key, primary_key=True),
    Column("slot", Integer, primary_key=True),
    Column("seq", Integer, primary_key=True),
    Column("state", JSON, nullable=False),
)
