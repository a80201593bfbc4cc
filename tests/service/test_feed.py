"""The websocket feed: every action that a viewer may see, once and in order."""

import json
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest
from websockets import ConnectionClosed

from tests.servers import Server

ROLL = {"type": "roll", "dice": "1d20"}


def roll(seat, times, **fields):
    return [seat.do(ROLL, **fields) for _ in range(times)]


def test_a_dropped_socket_resumes_where_it_was(phil):
    played = roll(phil, 40)
    missed = roll(phil, 130)
    with phil.watch(after=40, mark=played[-1]["mark"]) as feed:
        assert (feed.first["type"], feed.first["seq"], feed.first["state"]) == (
            "state",
            40,
            phil.state(at=40),
        )
        assert feed.actions(130) == missed
        assert roll(phil, 1) == feed.actions(1)


def test_actions_between_reading_and_subscribing_arrive_once(phil):
    seq = phil.state()["seq"]
    with ThreadPoolExecutor(1) as thread:
        played = thread.submit(roll, phil, 150)
        with phil.watch(after=seq) as feed:
            assert feed.actions(150) == played.result()
            assert roll(phil, 1) == feed.actions(1)


@pytest.mark.parametrize("cursor", [{"after": 9}, {"after": 1, "mark": "another"}])
def test_a_cursor_from_another_history_is_reset(phil, cursor):
    roll(phil, 2)
    with phil.watch(**cursor) as feed:
        assert feed.first["type"] == "reset"
        assert feed.frame()["state"] == phil.state()


def test_a_crowd_gets_every_action_in_order(phil):
    with ExitStack() as stack:
        feeds = [stack.enter_context(phil.watch()) for _ in range(40)]
        played = roll(phil, 30)
        assert all(feed.actions(30) == played for feed in feeds)


def test_a_heartbeat_carries_the_seq_reached_past_secret_actions(database):
    with Server(database, heartbeat_seconds=0.2) as server:
        gm = server.session("rip")
        with gm.invite("spectator").watch() as feed:
            (secret,) = roll(gm, 1, visibility="gm")
            while (frame := feed.frame())["seq"] == 0:
                assert frame["type"] == "heartbeat"
            assert frame == {"type": "heartbeat", "seq": 1, "mark": secret["mark"]}


def test_a_reference_comes_back_to_its_sender_and_the_gm(phil):
    sender, other = phil.invite("player"), phil.invite("player")
    with other.watch() as others, sender.watch() as own, phil.watch() as gms:
        sender.do(ROLL, ref="click-1")
        assert [feed.actions(1)[0].get("ref") for feed in (others, own, gms)] == [None, "click-1", "click-1"]


@pytest.mark.parametrize(
    ("hello", "code"), [("not json", 4400), ("{}", 4400), (json.dumps({"token": "unknown"}), 4401)]
)
def test_a_bad_first_frame_is_closed_with_a_code_and_a_reason(phil, hello, code):
    with phil.socket() as socket, pytest.raises(ConnectionClosed) as closed:
        socket.send(hello)
        socket.recv(10)
    assert closed.value.rcvd.code == code
    assert closed.value.rcvd.reason


def test_each_socket_of_a_crowd_gets_its_own_view(rip):
    seats = [rip, rip.invite("player"), rip.invite("player"), rip.invite("spectator")]
    commands = [ROLL | {"visibility": visibility} for visibility in ("public", "private", "gm")] * 40
    with ExitStack() as sockets, ThreadPoolExecutor(4) as threads:
        feeds = [(seat, sockets.enter_context(seat.watch())) for seat in seats * 10]
        list(threads.map(seats[1].do, commands))
        rip.do(ROLL, ref="the last")
        views = {seat: [(a["seq"], a["text"], a.get("ref")) for a in seat.log()] for seat in seats}
        assert [len(view) for view in views.values()] == [121, 81, 41, 41]
        for seat, feed in feeds:
            assert [(a["seq"], a["text"], a.get("ref")) for a in feed.actions(len(views[seat]))] == views[
                seat
            ]
