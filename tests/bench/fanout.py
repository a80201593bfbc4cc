"""One session with a thousand sockets, beside Socket.IO broadcasting the very same messages."""

import asyncio
from functools import partial
from itertools import cycle, islice
from statistics import median
from time import perf_counter

from tests.bench import wire
from tests.bench.fights import ATTACKS, staged
from tests.bench.processes import peer
from tests.bench.report import compare, side_by_side
from tests.servers import Server, new_database

SOCKETS = 1000
ACTIONS = 500
SENDERS = 8
IN_EVERY_ACTION = b'"summary"'


async def busy(port, requests, last, sockets):
    """Actions delivered a second. One socket counts them, and the others wait for the last."""
    senders = [await wire.dial(wire.Http, port) for _ in range(SENDERS)]
    waiting, heard = islice(cycle(requests), ACTIONS - 1), []
    sockets[0].hear = heard.append

    async def send(http):
        for request in waiting:
            await http.ask(request)

    began = perf_counter()
    await asyncio.gather(*map(send, senders))
    await asyncio.gather(*(socket.until(b"The end.") for socket in sockets), senders[0].ask(last))
    elapsed = perf_counter() - began
    sockets[0].hear = None
    assert b"".join(heard).count(IN_EVERY_ACTION) == ACTIONS
    return ACTIONS * len(sockets) / elapsed


async def single(port, requests, last, sockets):
    """Milliseconds from sending a command until every socket has its action."""
    http, times = await wire.dial(wire.Http, port), []
    for request in islice(cycle(requests), 10):
        await asyncio.sleep(0.1)
        for socket in sockets:
            socket.tail = b""
        arrivals = [socket.until(IN_EVERY_ACTION) for socket in sockets]
        began = perf_counter()
        await asyncio.gather(http.ask(request), *arrivals)
        times.append(perf_counter() - began)
    return median(times) * 1000


async def measure(cluster):
    with Server(new_database(cluster)) as server, peer("broadcast.cjs") as port:
        gm = staged(server, "phil")
        overlay, end = gm.invite("spectator"), {"type": "note", "text": "The end."}
        with overlay.watch() as feed:
            for command in [*ATTACKS["phil"] * 50, end]:
                gm.do(command)
            *messages, last = feed.actions(101)
        ours = partial(wire.request, f"{gm.path}/actions", gm.token)
        setups = {
            "Rollbook": (
                server.port,
                [ours(attack) for attack in ATTACKS["phil"]],
                ours(end),
                [await wire.feed(overlay) for _ in range(SOCKETS)],
            ),
            "Socket.IO": (
                port,
                [wire.request("/", "", message) for message in messages],
                wire.request("/", "", last),
                [await wire.socket_io(port, token="overlay") for _ in range(SOCKETS)],
            ),
        }
        rates = await side_by_side({name: partial(busy, *setup) for name, setup in setups.items()})
        compare(f"A busy session with {SOCKETS:,} sockets", "Actions delivered/s", rates)
        waits = await side_by_side({name: partial(single, *setup) for name, setup in setups.items()})
        compare(f"One action reaching {SOCKETS:,} sockets", "Median ms", waits)
