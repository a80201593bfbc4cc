"""Queries read what their job needs, whatever Postgres last learned of the tables."""

from rollbook.store.migrating import migrate
from tests.bench.seeding import campaign, stored
from tests.operations.program import eventually
from tests.servers import Seat, Server, sql

EVENTS = 20_000
OTHERS = "SELECT FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()"
READ = "SELECT sum(idx_tup_read) FROM pg_stat_user_indexes WHERE relname LIKE $1"


def rows_read(database, table="%"):
    """A connection adds its counts when it closes."""
    eventually(lambda: not sql(database, OTHERS))
    return sql(database, READ, table)[0][0]


async def test_a_session_that_is_newer_than_the_statistics_is_not_scanned(database):
    await migrate(database)
    for table in ("actions", "revisions", "events", "snapshots"):
        sql(database, f"ALTER TABLE {table} SET (autovacuum_enabled = false)")
    await stored(database, campaign(5, EVENTS))
    sql(database, "VACUUM ANALYZE")
    before = rows_read(database)
    founded = await stored(database, campaign(5, EVENTS))
    imported = rows_read(database)
    assert EVENTS / 2 < imported - before < 4 * EVENTS

    with Server(database) as server:
        gm = Seat(server, founded.id, founded.gm_token)
        gm.do("undo")
        gm.state(at=1050)
        for path in ("/actions", "/totals", "/recap"):
            assert gm.request("GET", path, params={"encounter": 4, "round": 20}).is_success
    assert rows_read(database) - imported < EVENTS / 2


async def test_reading_a_session_with_many_revisions_looks_at_each_a_few_times_at_most(database):
    await migrate(database)
    founded = await stored(database, campaign(5, 5 * EVENTS))
    sql(database, "VACUUM ANALYZE")
    sql(database, "DELETE FROM snapshots")
    before = rows_read(database)
    with Server(database) as server:
        Seat(server, founded.id, founded.gm_token).log()
    # Once to fold each event, once to show it, and a few times for each action.
    assert rows_read(database) - before < 3 * 5 * EVENTS


async def test_a_page_of_the_story_looks_at_no_revision_beyond_it(database):
    await migrate(database)
    founded = await stored(database, campaign(5, 5 * EVENTS))
    sql(database, "VACUUM ANALYZE")
    ((undos,),) = sql(database, "SELECT count(*) FROM revisions")
    before = rows_read(database, "revisions")
    with Server(database) as server:
        gm = Seat(server, founded.id, founded.gm_token)
        for order in ("oldest", "newest"):
            assert len(gm.get("/actions", view="story", order=order, limit=20)["actions"]) == 20
        gm.get("/characters/jak/changes", limit=20)
    assert rows_read(database, "revisions") - before < undos / 4
