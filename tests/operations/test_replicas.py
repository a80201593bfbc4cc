"""Two processes on one database behave as one service, with no sticky routing."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from websockets import ConnectionClosed

from tests.bench.fights import ATTACKS, staged
from tests.operations.program import eventually
from tests.servers import Server, new_database, sql

ROLL = {"type": "roll", "dice": "1d20"}
NEVER = 3600
LISTENERS = "SELECT pid FROM pg_stat_activity WHERE datname = current_database() AND query LIKE 'LISTEN%'"


@pytest.fixture(scope="module")
def pair(cluster):
    """The second never polls, so that what it learns unasked has come by a hint."""
    database = new_database(cluster)
    with Server(database) as first, Server(database, poll_seconds=NEVER) as second:
        yield first, second


@pytest.fixture
def here(pair):
    return staged(pair[0], "phil")


@pytest.fixture
def there(pair, here):
    return here.at(pair[1])


def close_code(feed):
    with pytest.raises(ConnectionClosed) as closed:
        feed.actions(1)
    return closed.value.rcvd.code


def test_a_read_sees_what_the_other_process_has_just_acknowledged(here, there):
    for turn in range(20):
        writer, reader = (here, there) if turn % 2 else (there, here)
        action = writer.do("damage", character="troll", amount=1, reason="a trap")
        assert reader["troll"] == action["changes"]["characters"]["troll"]
        assert reader.get(f"/actions/{action['seq']}")["events"] == action["events"]


def test_a_command_is_judged_on_what_the_other_process_has_just_acknowledged(here, there):
    there.state()
    here.do(
        "phil.add_character",
        id="ace",
        name="Ace",
        npc=True,
        stat_line={"hp": 9, "at": 1, "pa": 1, "initiative": 1},
    )
    there.do("damage", character="ace", amount=1, reason="a trap")
    here.do("remove_character", character="ace")
    assert there.post({"type": "damage", "character": "ace", "amount": 1, "reason": "a trap"}).is_client_error


def test_an_undo_takes_back_the_latest_action_of_either_process(here, there):
    before = there["troll"]
    here.do("damage", character="troll", amount=5, reason="a trap")
    there.do("undo")
    assert here["troll"] == there["troll"] == before


def test_a_process_that_is_far_behind_catches_up(here, there):
    there.state()
    for _ in range(130):
        here.do(ATTACKS["phil"][0])
    assert there.state() == here.state()


def test_racing_commands_all_land_and_every_socket_gets_them_in_one_order(here, there):
    with here.watch() as near, there.watch() as far, ThreadPoolExecutor(6) as threads:
        replies = list(threads.map(lambda seat: seat.do(ATTACKS["phil"][0]), [here, there] * 40))
        replies.sort(key=lambda action: action["seq"])
        assert near.actions(80) == far.actions(80) == replies


def test_one_key_sent_to_both_processes_at_once_makes_one_action(here, there):
    start = here.state()["seq"]
    with ThreadPoolExecutor(2) as threads:
        for key in range(1, 21):
            headers = {"Idempotency-Key": str(key)}
            posts = [threads.submit(seat.post, ROLL, headers=headers) for seat in (here, there)]
            one, other = (post.result().json() for post in posts)
            assert one == other
            assert one["seq"] == start + key


def test_if_match_knows_of_the_other_process(here, there):
    old = there.request("GET", "/state").headers["etag"]
    new = here.post(ROLL).headers["etag"]
    assert there.post(ROLL, headers={"If-Match": old}).status_code == 412
    assert here.post(ROLL, headers={"If-Match": new}).status_code == 201


def test_the_poll_finds_an_action_whose_hint_was_lost_and_hints_come_back(here, there):
    with here.watch() as feed:
        sql(here.server.database, f"SELECT pg_terminate_backend(pid, 5000) FROM ({LISTENERS}) AS listeners")
        assert [there.do(ROLL)] == feed.actions(1)
    eventually(lambda: len(sql(here.server.database, LISTENERS)) == 2)
    with there.watch() as feed:
        assert [here.do(ROLL)] == feed.actions(1)


def test_a_revoked_token_dies_on_the_process_that_has_it_cached(here, there):
    player = here.invite("player").at(there.server)
    player.do(ROLL)
    with player.watch() as feed:
        assert here.request("DELETE", f"/tokens/{player.token_id}").status_code == 204
        player.refused(401, ROLL)
        assert player.request("GET", "/state").status_code == 401
        assert close_code(feed) == 4401


def test_an_erased_session_dies_on_the_process_that_has_it_cached(here, there):
    there.do(ROLL)
    with there.watch() as feed:
        assert here.server.admin("DELETE", here.path, params={"forever": True}).status_code == 204
        there.refused(401, ROLL)
        assert there.request("GET", "/state").status_code == 401
        assert close_code(feed) == 4401
    assert sql(here.server.database, "SELECT FROM actions WHERE session = $1", here.session) == []


@pytest.mark.parametrize("writer", [0, 1])
@pytest.mark.parametrize("bot", [False, True])
def test_no_action_after_a_revocation_reaches_the_token_on_any_process(pair, here, there, writer, bot):
    for _ in range(10):
        player = here.invite("player").at(there.server)
        with there.watch(**{"as": player.token_id}) if bot else player.watch() as feed:
            # The hint that this sends holds back the revocation's.
            here.do(ROLL)
            feed.actions(1)
            here.request("DELETE", f"/tokens/{player.token_id}")
            here.at(pair[writer]).do("note", text="Now that he has gone…")
            there.state()
            assert close_code(feed) == 4401
