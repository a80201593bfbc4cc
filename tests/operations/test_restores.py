"""After a restore from an older backup, processes and clients reset. They never blend two histories."""

import subprocess

import pytest
from websockets import ConnectionClosed

from rollbook.history.log import NO_MARK, Head
from rollbook.play.feed.encoding import read_deliveries
from rollbook.refusals import Unavailable
from rollbook.store.database import Database
from rollbook.store.log import Log
from rollbook.store.tokens import CONFIRM_ALL
from rollbook_rules.registry import SHIPPED
from tests.bench.fights import OPENINGS
from tests.servers import ROLLBOOK, Server, mirrored, new_database, sql


@pytest.fixture(scope="module")
def pair(cluster):
    """The second never polls, so it is the next request that has to notice."""
    database = new_database(cluster)
    with Server(database, heartbeat_seconds=3600) as first, Server(database, poll_seconds=3600) as second:
        yield first, second
        assert "Traceback" not in first.output() + second.output()


@pytest.fixture
def gm(pair):
    seat = pair[0].session("phil")
    for command in OPENINGS["phil"]:
        retried(seat, command)
    return seat


@pytest.fixture
def unwarned(pair, gm):
    return gm.at(pair[1])


@pytest.fixture
def restore(request, cluster, gm, tmp_path):
    """Back up now. Calling the fixture restores, under the running processes."""
    way = getattr(request, "param", over_the_tables)
    return way(cluster, gm.server.database, tmp_path / "backup")


def with_rollbook(cluster, url, file):
    run(ROLLBOOK, "backup", file, "--database", url)
    return lambda: run(ROLLBOOK, "restore", file, "--replace", "--database", url, "--data-dir", file.parent)


def over_the_tables(cluster, url, file):
    run(cluster.bin / "pg_dump", "-Fc", "-f", file, url)

    def restore():
        # One transaction confirms the tokens too, or a poll in between would close their sockets.
        run(cluster.bin / "pg_restore", "--clean", "-f", script := file.with_suffix(".sql"), file)
        steps = "-f", script, "-c", "RESET search_path", "-c", CONFIRM_ALL.sql
        run(cluster.bin / "psql", "-Xq", "--single-transaction", "-v", "ON_ERROR_STOP=1", *steps, url)

    return restore


def by_swapping_databases(cluster, url, file):
    run(cluster.bin / "pg_dump", "-Fc", "-f", file, url)

    def swap():
        run(cluster.bin / "pg_restore", "-d", spare := new_database(cluster), file)
        sql(spare, CONFIRM_ALL.sql)
        sql(cluster.url, f"DROP DATABASE {name_in(url)} WITH (FORCE)")
        sql(cluster.url, f"ALTER DATABASE {name_in(spare)} RENAME TO {name_in(url)}")

    return swap


in_every_way = pytest.mark.parametrize(
    "restore", [with_rollbook, over_the_tables, by_swapping_databases], indirect=True
)


def run(*command):
    subprocess.run(command, check=True)


def name_in(url):
    return url.partition("?")[0].rpartition("/")[2]


def retried(seat, command):
    """A statement that was prepared before the tables were made anew fails once."""
    reply = seat.post(command)
    assert reply.status_code in (201, 503), reply.text
    return reply.json() if reply.status_code == 201 else seat.do(command)


def wound(seat, amount, times=1):
    command = {"type": "damage", "character": "troll", "amount": amount, "reason": "a trap"}
    return [retried(seat, command) for _ in range(times)][-1]


def lost_hp(action):
    return 1_000_000 - action["changes"]["characters"]["troll"]["hp"]


@in_every_way
def test_a_command_after_a_restore_builds_on_the_restored_history(gm, unwarned, restore):
    wound(unwarned, 1000, times=3)
    restore()
    action = wound(unwarned, 1)
    assert (action["seq"], lost_hp(action)) == (5, 1)
    assert gm.state() == unwarned.state()


@pytest.mark.parametrize("since", [1, 3, 5], ids=["shorter", "as long", "longer"])
def test_a_process_and_a_client_that_slept_through_a_restore_drop_the_old_history(
    gm, unwarned, restore, since
):
    old = wound(unwarned, 1000, times=3)
    restore()
    new = wound(gm, 1, times=since)
    assert lost_hp(new) == since
    assert unwarned.state() == gm.state()
    stale = unwarned.post({"type": "undo"}, headers={"If-Match": f'"{old["seq"]}-{old["mark"]}"'})
    assert stale.status_code == 412
    with unwarned.watch(after=old["seq"], mark=old["mark"]) as feed:
        assert feed.first["type"] == "reset"
        assert feed.frame()["state"] == gm.state()


@in_every_way
def test_an_open_socket_is_reset_unasked_and_follows_the_new_history(gm, restore):
    backed_up = gm.state()
    with gm.watch() as feed:
        wound(gm, 1000, times=3)
        feed.actions(3)
        restore()
        assert feed.frame()["type"] == "reset"
        assert feed.frame()["state"] == backed_up
        wound(gm, 1)
        assert mirrored(backed_up, *feed.actions(1)) == gm.state()


def test_a_command_is_not_appended_to_another_history_of_the_same_length(gm, unwarned, restore):
    wound(unwarned, 1000, times=3)
    restore()
    wound(gm, 1, times=3)
    assert lost_hp(wound(unwarned, 1)) == 4


def test_a_cursor_from_before_the_backup_resumes_without_a_reset(gm, restore):
    shared = gm.state()
    wound(gm, 1000)
    restore()
    new = wound(gm, 1)
    with gm.watch(after=shared["seq"], mark=shared["mark"]) as feed:
        assert feed.first["state"] == shared
        assert feed.actions(1) == [new]


def test_a_session_made_after_the_backup_is_gone_from_every_cache(gm, restore):
    newer = gm.server.session("rip")
    newer.do("roll", dice="1d6")
    with newer.watch() as feed, pytest.raises(ConnectionClosed, match="4401"):
        restore()
        feed.frame()
    wound(gm, 1)
    newer.refused(401, "roll", dice="1d6")
    assert sql(gm.server.database, "SELECT FROM actions WHERE session = $1", newer.session) == []


async def test_a_log_that_changes_between_two_queries_is_not_folded_into_the_old_history(gm, restore):
    wound(gm, 1000, times=2)
    gm.do("undo")

    class Interrupted(Log):
        async def holds(self, marks):
            found = await super().holds(marks)
            restore()
            return found

    async with Database(gm.server.database) as database:
        log = Interrupted(database, gm.session, SHIPPED["phil"])
        with pytest.raises(Unavailable, match="history"):
            await read_deliveries(log, Head(0, NO_MARK, log.system.initial_state()), 7)
