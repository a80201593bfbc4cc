"""Limits of rate and of waiting, which keep one table's flood from reaching another."""

import asyncio
import json
import resource
import socket
import sys
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import ExitStack
from itertools import count, islice

import pytest
from websockets import ConnectionClosed

from rollbook.api.commands import LARGE_COMMAND
from rollbook.api.feed import KEPT_FOR_PLAYERS
from rollbook.play import limits
from rollbook.play.limits import ConcurrencyLimiter, RateLimiter
from rollbook.play.service import MAX_WAITING_LARGE_COMMANDS, MAX_WAITING_PREVIEWS
from rollbook.refusals import TooMany
from rollbook.server import startup
from tests import servers
from tests.bench import wire
from tests.operations.program import eventually
from tests.operations.watching import commits_held, holding, log_lines, metric
from tests.servers import Server, new_database
from tests.service.seeded import SeededServer

ROLL = {"type": "roll", "dice": "1d6"}


@pytest.fixture(scope="module")
def tight(cluster):
    limits = {"max_waiting_commands": 20, "max_session_sockets": 2, "max_sockets": 110}
    with Server(new_database(cluster), requests_per_second=0.01, burst_seconds=20_000, **limits) as server:
        yield server


def closing(seat):
    with pytest.raises(ConnectionClosed) as closed, seat.watch():
        pass
    return closed.value.rcvd.code, closed.value.rcvd.reason


def test_an_allowance_gives_its_burst_and_then_its_rate(monkeypatch):
    def spent_at(time):
        monkeypatch.setattr(limits, "monotonic", lambda: time)
        return sum(limiter.allow() for _ in range(100))

    limiter = RateLimiter(4, burst_seconds=5)
    assert [spent_at(time) for time in (1, 1, 2, 3.5, 1000)] == [20, 0, 4, 6, 20]
    limiter = RateLimiter(0, burst_seconds=5)
    assert spent_at(1) == 100


async def test_a_lane_forgets_those_who_gave_up_waiting():
    limiter = ConcurrencyLimiter(1, 2, "full", "tests")

    async def take_turn():
        async with limiter.acquire("a"):
            return "served"

    async with limiter.acquire("a"):
        second = asyncio.create_task(take_turn())
        await asyncio.sleep(0)
        with pytest.raises(TooMany):
            await take_turn()
        second.cancel()
        await asyncio.wait([second])
        third = asyncio.create_task(take_turn())
        await asyncio.sleep(0)
    assert await third == "served"


@pytest.mark.parametrize(
    ("waiting", "seconds", "rests"), [(20, 0.3, True), (20, 0.001, False), (5, 0.3, False)]
)
async def test_a_lane_rests_only_in_a_flood_of_costly_work(monkeypatch, waiting, seconds, rests):
    async def work():
        async with limiter.acquire(throttled=True):
            await asyncio.sleep(0)

    monkeypatch.setattr(limits, "thread_time", count(step=seconds).__next__)
    limiter = ConcurrencyLimiter(1, 100, "full", "tests")
    tasks = [asyncio.create_task(work()) for _ in range(waiting)]
    for _ in range(100):
        await asyncio.sleep(0)
    assert sum(task.done() for task in tasks) == (1 if rests else waiting)
    for task in tasks:
        task.cancel()


def test_a_token_past_its_rate_is_refused_and_no_other_is(tight):
    gm = tight.session("rip")
    player = gm.invite("player")
    for _ in range(100):
        player.do(ROLL)
        player.state()
    refused = player.post(ROLL)
    assert (refused.status_code, refused.json()["code"]) == (429, "too_many_requests")
    assert refused.headers["retry-after"] == "1"
    assert closing(player)[0] == 4429
    assert gm.state()["seq"] == 100


def test_a_socket_that_keeps_talking_is_closed(tight):
    with tight.session("rip").watch() as feed, pytest.raises(ConnectionClosed) as closed:
        for _ in range(200):
            feed.socket.send("chatter")
        feed.frame()
    assert closed.value.rcvd.code == 4429


@pytest.mark.parametrize(("size", "room"), [(0, 20), (LARGE_COMMAND, MAX_WAITING_LARGE_COMMANDS)])
def test_commands_past_the_queue_are_refused_without_waiting(tight, size, room):
    gm, body = tight.session("rip"), json.dumps(ROLL).ljust(size)
    headers = {"Content-Type": "application/json"}
    with ThreadPoolExecutor(30) as threads:
        with commits_held(tight.database):
            replies = as_completed(
                [threads.submit(gm.request, "POST", "/actions", headers, content=body) for _ in range(30)]
            )
            assert {reply.result().json()["code"] for reply in islice(replies, 30 - room)} == {
                "too_many_commands"
            }
        assert [reply.result().status_code for reply in replies] == [201] * room
    assert gm.state()["seq"] == room


def test_spectators_cannot_take_the_last_sockets_of_a_session_nor_anyone_those_of_a_process(tight):
    gm, other = tight.session("rip"), tight.session("rip")
    spectator = gm.invite("spectator")
    with ExitStack() as sockets:
        for seat in [spectator] * 2 + [gm] * KEPT_FOR_PLAYERS:
            sockets.enter_context(seat.watch())
        assert closing(spectator) == (4429, "A session has at most 2 sockets.")
        assert closing(gm) == (4429, "A session has at most 102 sockets.")
        for _ in range(8):
            sockets.enter_context(other.watch())
        assert closing(other) == (4429, "This process holds at most 110 sockets.")
        other.do(ROLL)
    eventually(lambda: metric(tight, "rollbook_sockets") == 0)
    with spectator.watch() as feed:
        assert feed.first["type"] == "state"


@pytest.fixture
def open_files():
    """Sets this process's own limit, which a server inherits."""
    before = resource.getrlimit(resource.RLIMIT_NOFILE)
    yield lambda files: resource.setrlimit(resource.RLIMIT_NOFILE, (files, before[1]))
    resource.setrlimit(resource.RLIMIT_NOFILE, before)


def test_a_server_raises_its_own_limit_on_open_files_to_hold_a_crowd(database, open_files):
    async def crowd(gm):
        feeds = await asyncio.gather(*[wire.feed(gm) for _ in range(1100)])
        await asyncio.to_thread(gm.do, "note", text="To everyone")
        await asyncio.gather(*[feed.until(b"To everyone") for feed in feeds])
        assert metric(gm.server, "rollbook_sockets") == 1100
        for feed in feeds:
            feed.transport.abort()

    open_files(256)
    with Server(database) as server:
        open_files(4096)
        asyncio.run(asyncio.wait_for(crowd(server.session("rip")), 60))


def test_under_a_low_hard_limit_sockets_leave_files_for_everything_else(database, tmp_path, monkeypatch):
    cramped = tmp_path / "rollbook"
    cramped.write_text(f'#!/bin/sh\nulimit -n 100 && exec "{servers.ROLLBOOK}" "$@"\n')
    cramped.chmod(0o700)
    monkeypatch.setattr(servers, "ROLLBOOK", str(cramped))
    with Server(database) as server, ExitStack() as sockets:
        gm = server.session("rip")
        for _ in range(50):
            sockets.enter_context(gm.watch())
        assert closing(gm) == (4429, "This process holds at most 50 sockets.")
        gm.do(ROLL)
        assert log_lines(server)[0]["message"] == "A limit of 100 open files allows 50 sockets"


def test_a_silent_socket_and_a_queue_of_unknown_tokens_are_both_cut_short(database, monkeypatch):
    monkeypatch.setattr("rollbook.api.feed.HELLO_SECONDS", 0.1)
    monkeypatch.setattr("rollbook.play.service.MAX_WAITING_LOOKUPS", 4)
    with SeededServer(database, monkeypatch) as server, ThreadPoolExecutor(5) as threads:
        gm = server.session("rip")
        with gm.socket() as silent, pytest.raises(ConnectionClosed, match="4408"):
            silent.recv(10)
        with holding(database, "LOCK access_tokens"):
            replies = as_completed([threads.submit(gm.post, ROLL) for _ in range(5)])
            assert next(replies).result().json()["code"] == "too_many_requests"
        assert [reply.result().status_code for reply in replies] == [201] * 4


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux has this time limit")
def test_a_client_that_never_reads_is_dropped(monkeypatch):
    monkeypatch.setattr(startup, "STALL_SECONDS", 1)
    with startup.listen("127.0.0.1", 0) as listener, socket.create_connection(listener.getsockname()):
        accepted, _ = listener.accept()
        accepted.settimeout(30)
        with accepted, pytest.raises(OSError, match="Connection timed out"):
            accepted.sendall(bytes(50 << 20))


async def flood(seat, request, size):
    """The replies to come, each over a connection of its own."""
    connections = [await wire.dial(wire.Http, seat.server.port) for _ in range(size)]
    return connections, [connection.ask(request) for connection in connections]


async def first_refusal(replies):
    (reply, *_), _ = await asyncio.wait(replies, timeout=60, return_when=asyncio.FIRST_COMPLETED)
    return str(reply.exception())


def hang_up(connections):
    for connection in connections:
        connection.transport.abort()
        if not connection.reply.cancel():
            connection.reply.exception()


def test_a_flood_of_reads_leaves_connections_for_another_table(database):
    async def play(noisy, quiet):
        request = wire.request(f"{noisy.path}/actions", noisy.token)
        connections, replies = await flood(noisy, request, 101)
        assert "too_many_reads" in await first_refusal(replies)
        assert quiet.state()["seq"] == 1
        answered = [reply.exception() for reply in replies if reply.done()]
        assert len(answered) == 1, answered
        hang_up(connections)

    # A slow machine takes longer to fill the real queue than its first reads may wait for the lock.
    shorten = "from rollbook.play import service; service.MAX_WAITING_READS = 100"
    server = Server(database)
    server.program = [sys.executable, "-c", f"{shorten}; from rollbook.cli import app; app()"]
    with server:
        noisy, quiet = server.session("rip"), server.session("rip")
        noisy.do(ROLL), quiet.do(ROLL)
        # Pages of the log now stand still, each on a connection, while cached state needs no events.
        with holding(database, "LOCK events"):
            asyncio.run(play(noisy, quiet))


def test_a_flood_of_costly_odds_leaves_a_thread_for_another_table(database):
    async def play(noisy, quiet):
        request = wire.request(
            f"{noisy.path}/previews", noisy.token, {"type": "roll", "dice": "12d20kh6+12d20kl6"}
        )
        connections, replies = await flood(noisy, request, MAX_WAITING_PREVIEWS + 50)
        while "too_many_previews" not in await first_refusal(replies):
            replies = [reply for reply in replies if not reply.done()]
        assert (await asyncio.to_thread(quiet.preview, ROLL))["totals"]["mean"] == pytest.approx(3.5)
        await asyncio.to_thread(quiet.do, ROLL)
        await asyncio.to_thread(noisy.do, ROLL)
        assert sum(not reply.done() for reply in replies) > MAX_WAITING_PREVIEWS / 2
        hang_up(connections)

    with Server(database) as server:
        asyncio.run(play(server.session("rip"), server.session("rip")))
        server.kill()
