"""Erased sessions that are kept for a while, revocations that outlast a restore, and tokens to confirm."""

from alembic import op

revision = "0002"
down_revision = "0001"

# Rollbook 0.1.0 does not watch the schema. Without a table named `tokens` it answers 503, and so cannot
# serve an erased session or a token that is not confirmed.
STATEMENTS = """
ALTER TABLE sessions ADD kept_until timestamptz;
CREATE INDEX sessions_erased ON sessions (id) WHERE kept_until IS NOT NULL;

CREATE MATERIALIZED VIEW installation AS SELECT gen_random_uuid() AS id;

CREATE TABLE revocations (
    token text COLLATE "C" PRIMARY KEY,
    session text COLLATE "C" NOT NULL,
    revoked_at timestamptz NOT NULL DEFAULT now()
);
INSERT INTO revocations SELECT id, session, revoked_at FROM tokens WHERE revoked_at IS NOT NULL;

CREATE TABLE access_tokens (
    id text COLLATE "C" PRIMARY KEY,
    session text COLLATE "C" NOT NULL REFERENCES sessions ON DELETE CASCADE,
    hash bytea NOT NULL UNIQUE,
    role text NOT NULL,
    name text NOT NULL,
    characters text[] NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now(),
    confirmed_in uuid
);
CREATE INDEX ix_access_tokens_session ON access_tokens (session);
INSERT INTO access_tokens
SELECT id, session, hash, role, name, characters, created_at, (SELECT id FROM installation)
FROM tokens WHERE revoked_at IS NULL;
DROP TABLE tokens;

CREATE INDEX revisions_by_news ON revisions (session, seq, news, slot);
ALTER TABLE revisions ALTER news SET STATISTICS 0
"""


def upgrade() -> None:
    # A revocation by a running 0.1.0 must come before the copying, or not at all.
    op.execute("LOCK sessions, tokens")
    for statement in STATEMENTS.split(";"):
        op.execute(statement)
