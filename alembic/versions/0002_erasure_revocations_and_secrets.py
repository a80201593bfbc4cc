"""Erased sessions that are kept for a while, revocations that outlast a restore, tokens to confirm,
idempotency keys that belong to their senders, screens that hide all of a secret, and the sources of copies.
"""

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
    confirmed_in uuid,
    last_revoked text COLLATE "C" NOT NULL DEFAULT ''
);
CREATE INDEX ix_access_tokens_session ON access_tokens (session);
INSERT INTO access_tokens
SELECT id, session, hash, role, name, characters, created_at, (SELECT id FROM installation)
FROM tokens WHERE revoked_at IS NULL;
DROP TABLE tokens;

CREATE INDEX revisions_by_news ON revisions (session, seq, news, slot);
ALTER TABLE revisions ALTER news SET STATISTICS 0
"""

# 0.1.0 recorded only the first session of a fork's line, and nothing of an import.
SOURCES = """
ALTER TABLE sessions ADD source json;
UPDATE sessions SET source = json_build_object('kind', 'fork', 'number', number, 'session', NULL, 'seq', (
    SELECT coalesce(max(seq), 0) FROM actions WHERE session = sessions.id AND at <= sessions.created_at
))
FROM (
    SELECT id, row_number() OVER (PARTITION BY origin, name ORDER BY created_at, id) AS number
    FROM sessions WHERE origin IS NOT NULL
) AS forks
WHERE forks.id = sessions.id
"""

KEYS = """
UPDATE actions SET key = concat(screen->>'author', (
    SELECT '/' || min(id) FROM access_tokens
    WHERE session = actions.session AND role = 'gm' AND name = actions.actor->>'via'
), ' ', key)
WHERE key IS NOT NULL
"""

# 0.1.0 kept a key's quotes, and read its UTF-8 as Latin-1. A retry now looks for its text. Of two keys that
# have one text, the bare one or else the earlier takes it.
UTF_8 = (
    r"^([\u0001-\u007f]|([\u00c2-\u00df]|\u00e0[\u00a0-\u00bf]|\u00ed[\u0080-\u009f]"
    r"|([\u00e1-\u00ec\u00ee\u00ef]|\u00f0[\u0090-\u00bf]|\u00f4[\u0080-\u008f]"
    r"|[\u00f1-\u00f3][\u0080-\u00bf])[\u0080-\u00bf])[\u0080-\u00bf])*$"
)
KEY_TEXTS = rf"""
UPDATE actions SET key = plain.key
FROM (
    SELECT DISTINCT ON (1, 2) session,
        concat(sender, ' ', coalesce(regexp_replace(quoted, '\\(.)', '\1', 'g'), sent)) AS key, seq
    FROM actions, split_part(key, ' ', 1) AS sender, substr(key, length(sender) + 2) AS raw,
    LATERAL (
        SELECT CASE WHEN raw ~ '{UTF_8}' THEN convert_from(convert_to(raw, 'LATIN1'), 'UTF8') ELSE raw END
    ) AS decoded (sent),
    substring(sent FROM '^"(([^"\\]|\\["\\])*)"$') AS quoted
    WHERE key ~ '["\u0080-\u00ff]' ORDER BY 1, 2, seq
) AS plain
WHERE (actions.session, actions.seq) = (plain.session, plain.seq)
AND NOT EXISTS (SELECT FROM actions AS other WHERE (other.session, other.key) = (plain.session, plain.key))
"""

# The rest adds to screens what `rollbook.history.format_1` adds to those of an export. No event is changed.
SECRECY = "array_position(ARRAY['private', 'gm'], {}->>'visibility')"
REPAIRS = f"""
UPDATE revisions AS its
SET screen = CAST(its.screen AS jsonb) || jsonb_build_object('visibility', its.command->'visibility')
FROM actions
WHERE actions.session = its.session AND actions.seq = its.slot AND {SECRECY.format("its.command")}
    > greatest(0, {SECRECY.format("its.screen")}, {SECRECY.format("actions.screen")});

UPDATE revisions AS its SET screen = CAST(screen AS jsonb) || jsonb_build_object('cast', (
    SELECT jsonb_object_agg(part.key, part.value ORDER BY earlier.seq)
    FROM revisions AS earlier, json_each(earlier.screen->'cast') AS part
    WHERE earlier.session = its.session AND earlier.slot = its.slot AND earlier.seq <= its.seq
))
WHERE EXISTS (
    SELECT FROM revisions AS earlier, json_object_keys(earlier.screen->'cast') AS who
    WHERE earlier.session = its.session AND earlier.slot = its.slot AND earlier.seq < its.seq
    AND its.screen->'cast'->who IS NULL
)
"""
SECRETS = """
CREATE TEMPORARY TABLE secret_events AS
SELECT session, slot, seq, encounter, round, visibility, position, type, "character", other,
    type = 'encounter_started' AND data->>'name' IS NOT NULL AS named,
    type IN ('rip.item_begun', 'rip.spell_begun') AS declares,
    type = 'rip.extra_strike_earned' AND data->>'doing' IS NOT NULL AS earns
FROM (
    SELECT session, seq AS slot, seq, encounter, round, screen->>'visibility' AS visibility FROM actions
    UNION ALL SELECT session, slot, seq, encounter, round, screen->>'visibility' FROM revisions
) AS versions JOIN events USING (session, slot, seq)
WHERE visibility IS NOT NULL;

CREATE TEMPORARY TABLE secret_effects AS
SELECT session, "character", data->>'name' AS name, min(slot) AS since FROM events
WHERE type = 'effect_set' AND data->'effect'->>'visible' = 'false'
AND strpos(data->'effect'->>'modifiers', ' with ') = 0
GROUP BY 1, 2, 3;

INSERT INTO events (session, slot, seq, position, format, audience, changes_state, type, data)
SELECT session, slot, seq, position, 1, 2, true, 'concealed', json_build_object(
    'type', 'concealed', 'visibility', visibility, 'name', named,
    'characters', coalesce(characters, CAST(ARRAY[] AS text[]))
)
FROM (
    SELECT session, slot, seq, visibility, max(position) + 1 AS position, bool_or(named) AS named,
    CASE WHEN bool_or(type = 'joined')
        THEN array_agg("character" ORDER BY position) FILTER (WHERE type = 'rolled')
        ELSE array_agg("character") FILTER (WHERE declares OR earns)
    END AS characters
    FROM secret_events GROUP BY 1, 2, 3, 4
) AS secret
WHERE named OR characters IS NOT NULL
"""
SCREENS = """
UPDATE {table} SET screen = CAST(screen AS jsonb) || jsonb_build_object('parts', found.parts)
FROM (
    SELECT its.session, its.{slot} AS slot, its.seq,
        jsonb_object_agg(who, begun.visibility ORDER BY begun.visibility DESC) AS parts
    FROM {table} AS its
    JOIN events ON (events.session, events.slot, events.seq) = (its.session, its.{slot}, its.seq)
    CROSS JOIN coalesce(events.other, events."character") AS who
    JOIN secret_events AS begun ON (begun.declares OR begun.type = 'rip.attack_waits')
    AND coalesce(begun.other, begun."character") = who
    AND (begun.session, begun.encounter, begun.round) = (its.session, its.encounter, its.round)
    WHERE events.type IN ('rip.item_used', 'rip.spell_cast', 'rip.wait_ended')
    AND its.command->>'type' IN ('rip.next_step', 'rip.next_round')
    GROUP BY 1, 2, 3
) AS found
WHERE ({table}.session, {table}.{slot}, {table}.seq) = (found.session, found.slot, found.seq);

UPDATE {table} SET screen = CAST(screen AS jsonb) || jsonb_build_object('effects', found.effects)
FROM (
    SELECT session, slot, seq, jsonb_object_agg("character", names) AS effects
    FROM (
        SELECT session, slot, seq, "character", jsonb_agg(DISTINCT name) AS names
        FROM secret_effects JOIN events USING (session, "character")
        WHERE slot >= since GROUP BY 1, 2, 3, 4
    ) AS borne
    GROUP BY 1, 2, 3
) AS found
WHERE ({table}.session, {table}.{slot}, {table}.seq) = (found.session, found.slot, found.seq)
"""


def upgrade() -> None:
    # A revocation by a running 0.1.0 must come before the copying, or not at all.
    op.execute("LOCK sessions, tokens")
    statements = [
        STATEMENTS,
        SOURCES,
        *(f"ALTER TABLE {table} DISABLE TRIGGER append_only" for table in ("actions", "revisions")),
        KEYS,
        KEY_TEXTS,
        REPAIRS,
        SECRETS,
        SCREENS.format(table="actions", slot="seq"),
        SCREENS.format(table="revisions", slot="slot"),
        "DROP TABLE secret_events, secret_effects",
        *(f"ALTER TABLE {table} ENABLE TRIGGER append_only" for table in ("actions", "revisions")),
    ]
    for statement in ";".join(statements).split(";"):
        op.execute(statement)
