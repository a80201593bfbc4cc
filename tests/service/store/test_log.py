"""What the database itself promises."""

import asyncpg
import pytest

from tests.rules.phil import book
from tests.servers import sql


@pytest.mark.parametrize("table", ["actions", "revisions", "events"])
@pytest.mark.parametrize("change", ["UPDATE {} SET format = 2", "DELETE FROM {}", "TRUNCATE {}"])
def test_the_log_cannot_be_rewritten(server, phil, table, change):
    phil.do("roll", dice="1d6")
    phil.do("undo")
    with pytest.raises(asyncpg.RaiseError, match="append-only"):
        sql(server.database, change.format(table))


def test_each_fact_is_a_row_that_plain_sql_can_read(server, phil):
    for command in book.CAST + book.ROUND:
        phil.do(command)
    query = """SELECT type, character, (data->>'amount')::int FROM events
        WHERE session = $1 AND type IN ('hit', 'wounded', 'xp_awarded') ORDER BY seq, position"""
    assert [tuple(row) for row in sql(server.database, query, phil.session)] == [
        ("hit", "ace", None),
        ("wounded", "ace", 52),
        ("xp_awarded", "jak", 104),
    ]


def test_snapshots_change_no_answer_even_past_a_revision(server, rip):
    rip.do("rip.add_character", id="a", name="A")
    for _ in range(220):
        rip.do("award_xp", characters=["a"], amount=1)
    rip.do("undo", seq=50)
    rip.do("award_xp", characters=["a"], amount=1)
    rip.do("note", text="The head is never folded.")

    def xp():
        return [rip.state(at=seq)["characters"]["a"]["xp"] for seq in (99, 100, 101, 200, 221, 222, 223)]

    def snapshots():
        query = "SELECT slot, seq FROM snapshots WHERE session = $1 ORDER BY slot, seq"
        return [tuple(row) for row in sql(server.database, query, rip.session)]

    assert xp() == [98, 99, 100, 199, 220, 219, 220]
    assert snapshots() == [(100, 100), (200, 200), (200, 222)]
    sql(server.database, "DELETE FROM snapshots WHERE session = $1", rip.session)
    assert xp() == [98, 99, 100, 199, 220, 219, 220]
    assert snapshots() == [(100, 100), (200, 200), (200, 222)]


def test_a_snapshot_that_cannot_be_read_is_skipped_and_written_again(server, rip):
    rip.do("rip.add_character", id="a", name="A")
    for _ in range(210):
        rip.do("award_xp", characters=["a"], amount=1)
    ours = "session = $1 AND slot = 200"
    sql(server.database, f"""UPDATE snapshots SET state = '{{"characters": 7}}' WHERE {ours}""", rip.session)
    assert rip.state(at=205)["characters"]["a"]["xp"] == 204
    saved = sql(
        server.database, f"SELECT state#>>'{{characters,a,xp}}' FROM snapshots WHERE {ours}", rip.session
    )
    assert saved[0][0] == "199"
