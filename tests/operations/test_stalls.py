"""A socket that stops reading holds up nobody, costs a bounded amount of memory, and is let go."""

import socket
from contextlib import ExitStack, contextmanager, suppress

import psutil
from websockets import ConnectionClosed
from websockets.client import ClientProtocol
from websockets.uri import parse_uri

from tests.bench.fights import JAK
from tests.operations.program import eventually
from tests.servers import Feed, Server

ROLL = {"type": "roll", "dice": "1d20"}
MIB = 2**20


@contextmanager
def stalled(seat):
    """A websocket that has had its first frame, and from then on reads nothing."""
    protocol = ClientProtocol(parse_uri(f"ws://127.0.0.1{seat.path}/feed"))
    with socket.socket() as wire:
        wire.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
        wire.connect(("127.0.0.1", seat.server.port))
        protocol.send_request(protocol.connect())
        wire.sendall(*protocol.data_to_send())
        protocol.receive_data(wire.recv(4096))
        protocol.send_text(b'{"token": "%s"}' % seat.token.encode())
        wire.sendall(*protocol.data_to_send())
        assert wire.recv(1)
        yield wire


def crowded(server):
    """A table at which one small command makes a large frame, since it changes every character."""
    gm = server.session("phil")
    gm.do(JAK, copies=30)
    return gm


def flood(gm, size):
    """Play until this many bytes are owed to each socket. The seq reached."""
    everyone = list(gm.state()["characters"])
    while size > 0:
        reply = gm.post({"type": "award_xp", "characters": everyone, "amount": 1, "reason": "patience"})
        assert reply.status_code == 201, reply.text
        size -= len(reply.content)
    return reply.json()["seq"]


def test_stalled_readers_hold_up_nobody_and_what_they_are_owed_is_not_kept(database):
    with Server(database, heartbeat_seconds=3600) as server, ExitStack() as stack:
        gm, other, process = crowded(server), server.session("rip"), psutil.Process(server.process.pid)
        wires = [stack.enter_context(stalled(gm)) for _ in range(10)]
        # Enough to fill the kernel's buffers, and then a whole backlog.
        flood(gm, 20 * MIB)
        before = process.memory_info().rss
        flood(gm, 20 * MIB)
        assert process.memory_info().rss - before < 10 * MIB
        assert all(held(process, wire) for wire in wires)

        for table in (gm, other):
            with table.watch() as feed:
                assert [table.do(ROLL)] == feed.actions(1)


def test_a_reader_that_wakes_gets_everything_that_it_missed_in_order(database):
    with Server(database, heartbeat_seconds=3600) as server:
        gm = crowded(server)
        with gm.socket(max_queue=1, ping_interval=None) as slow:
            slow.send(f'{{"token": "{gm.token}"}}')
            feed = Feed(slow)
            last = flood(gm, 20 * MIB)
            assert [action["seq"] for action in feed.actions(last - 1)] == list(range(2, last + 1))


def test_a_reader_that_never_wakes_loses_its_place(database):
    with Server(database, heartbeat_seconds=0.5, max_session_sockets=1) as server:
        gm = crowded(server)
        spectator = gm.invite("spectator")
        with stalled(gm):
            assert not has_room(spectator)
            flood(gm, 8 * MIB)
            eventually(lambda: has_room(spectator))


def has_room(seat):
    with suppress(ConnectionClosed), seat.watch():
        return True
    return False


def held(process, wire):
    """Whether the server still has a descriptor for the socket."""
    return any(connection.raddr == wire.getsockname() for connection in process.net_connections("tcp4"))
