"""Sessions, tokens, the append-only log and its snapshots."""

from alembic import op

revision = "0001"
down_revision = None

VERSION = """
    format smallint NOT NULL,
    news smallint NOT NULL,
    encounter integer,
    round integer,
    command json NOT NULL,
    actor json NOT NULL,
    dice json NOT NULL,
    screen json NOT NULL
"""

TABLES = f"""
CREATE TABLE sessions (
    id text COLLATE "C" PRIMARY KEY,
    name text NOT NULL,
    system text NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now(),
    origin text COLLATE "C"
);
CREATE INDEX sessions_by_age ON sessions (created_at, id);
CREATE INDEX sessions_by_origin ON sessions (origin) WHERE origin IS NOT NULL;

CREATE TABLE tokens (
    id text COLLATE "C" PRIMARY KEY,
    session text COLLATE "C" NOT NULL REFERENCES sessions ON DELETE CASCADE,
    hash bytea NOT NULL UNIQUE,
    role text NOT NULL,
    name text NOT NULL,
    characters text[] NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now(),
    revoked_at timestamptz
);
CREATE INDEX ix_tokens_session ON tokens (session);

CREATE TABLE actions (
    session text COLLATE "C",
    seq integer,
    mark text NOT NULL,
    at timestamptz NOT NULL,
    kind text NOT NULL,
    key text COLLATE "C",
    fingerprint text,
    {VERSION},
    PRIMARY KEY (session, seq)
);
CREATE UNIQUE INDEX actions_by_key ON actions (session, key) WHERE key IS NOT NULL;
CREATE INDEX actions_for_players ON actions (session, seq) WHERE news < 2;
CREATE INDEX actions_by_encounter ON actions (session, encounter, seq) WHERE encounter IS NOT NULL;
CREATE INDEX actions_by_round ON actions (session, encounter, round, seq) WHERE encounter IS NOT NULL;

CREATE TABLE revisions (
    session text COLLATE "C",
    slot integer,
    seq integer,
    standing boolean NOT NULL,
    {VERSION},
    PRIMARY KEY (session, slot, seq)
);
CREATE INDEX revisions_by_seq ON revisions (session, seq, slot);
CREATE INDEX revisions_by_round ON revisions (session, encounter, round, slot) WHERE encounter IS NOT NULL;

CREATE TABLE events (
    session text COLLATE "C",
    slot integer,
    seq integer,
    position integer,
    format smallint NOT NULL,
    audience smallint NOT NULL,
    changes_state boolean NOT NULL,
    type text COLLATE "C" NOT NULL,
    character text COLLATE "C",
    other text COLLATE "C",
    data json NOT NULL,
    PRIMARY KEY (session, slot, seq, position)
);
CREATE INDEX events_by_type ON events (session, type, seq);
CREATE INDEX events_by_character ON events (session, character, seq) WHERE character IS NOT NULL;
CREATE INDEX events_by_other ON events (session, other, seq) WHERE other IS NOT NULL;

CREATE TABLE snapshots (
    session text COLLATE "C" REFERENCES sessions ON DELETE CASCADE,
    program text COLLATE "C",
    slot integer,
    seq integer,
    state json NOT NULL,
    PRIMARY KEY (session, program, slot, seq)
)
"""

LOG = ("actions", "revisions", "events")

# Statistics describe the sessions that ANALYZE last saw. Of a newer one the planner would expect a single
# row, and so take any index that begins with `session` to be as good as the right one.
UNSAMPLED = {
    "actions": ("session", "seq", "encounter", "round"),
    "revisions": ("session", "slot", "seq", "encounter", "round"),
    "events": ("session", "slot", "seq", "type", "character", "other"),
    "snapshots": ("session", "program", "slot", "seq"),
}

FUNCTIONS = {
    "refuse_change": """
        RAISE EXCEPTION 'The log is append-only: % on % is refused', TG_OP, TG_TABLE_NAME;
    """,
    "refuse_partial_erasure": """
        IF EXISTS (SELECT FROM sessions WHERE id IN (SELECT DISTINCT session FROM erased)) THEN
            RAISE EXCEPTION 'The log is append-only: rows of % go only with their session', TG_TABLE_NAME;
        END IF;
    """,
    "erase_log": "".join(f"DELETE FROM {table} WHERE session = OLD.id;" for table in LOG),
}


TRIGGERS = {
    "append_only BEFORE UPDATE OR TRUNCATE ON {}": ("refuse_change", LOG),
    "whole_sessions AFTER DELETE ON {} REFERENCING OLD TABLE AS erased": ("refuse_partial_erasure", LOG),
    "keep_ids BEFORE UPDATE OF id OR TRUNCATE ON {}": ("refuse_change", ["sessions"]),
    "erase_log AFTER DELETE ON {} FOR EACH ROW": ("erase_log", ["sessions"]),
}


def upgrade() -> None:
    for statement in TABLES.split(";"):
        op.execute(statement)
    for table, columns in UNSAMPLED.items():
        for column in columns:
            op.execute(f"ALTER TABLE {table} ALTER {column} SET STATISTICS 0")
    for name, body in FUNCTIONS.items():
        definition = f"$$ BEGIN {body} RETURN NULL; END $$"
        op.execute(f"CREATE FUNCTION {name}() RETURNS trigger LANGUAGE plpgsql AS {definition}")
    for trigger, (function, tables) in TRIGGERS.items():
        for table in tables:
            op.execute(f"CREATE TRIGGER {trigger.format(table)} EXECUTE FUNCTION {function}()")
