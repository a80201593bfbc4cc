"""What one session's flood costs another table, and 10,000 sockets: `python -m tests.operations.floods`."""

import asyncio
import resource
import tempfile
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from statistics import quantiles
from time import perf_counter

import psutil
import uvloop

from rollbook.server.cluster import Cluster
from tests.bench import wire
from tests.servers import Server, new_database

ROLL = {"type": "roll", "dice": "1d20"}
CONNECTIONS = 500
SECONDS = 8


def call(seat, path, command=None):
    return wire.request(seat.path + path, seat.token, command)


FLOODS = {
    "Nothing": None,
    "Rolls": lambda seat: call(seat, "/actions", ROLL),
    "Rolls of 1,000 dice": lambda seat: call(seat, "/actions", ROLL | {"dice": "1000d6"}),
    "Reads of state with 1,000 characters": lambda seat: call(seat, "/state"),
    "Reads of an earlier state with 900": lambda seat: call(seat, "/state?at=9"),
    "Odds that use their whole budget": lambda seat: call(seat, "/previews", ROLL | {"dice": "10d10!kh5"}),
}


async def ask(connection, request):
    try:
        await connection.ask(request)
    except AssertionError as refusal:
        return refusal.args[0][9:12].decode()
    return "served"


def times_of(port, roll):
    """It has a process of its own: reading a flood's replies would hold up this one's."""

    async def keep_rolling():
        table, times = await wire.dial(wire.Http, port), []
        await table.ask(roll)
        end = perf_counter() + SECONDS
        while (began := perf_counter()) < end:
            await table.ask(roll)
            times.append(perf_counter() - began)
            await asyncio.sleep(0.02)
        return times

    return uvloop.run(keep_rolling())


def size_of(server):
    return psutil.Process(server.process.pid).memory_info().rss >> 20


async def measure(server, request):
    """The times of another table's commands, the flood's statuses, and the server's size."""

    async def flood(connection):
        while True:
            statuses[await ask(connection, request)] += 1

    statuses, roll = Counter(), call(server.session("rip"), "/actions", ROLL)
    connections = [await wire.dial(wire.Http, server.port) for _ in range(CONNECTIONS if request else 0)]
    floods = [asyncio.create_task(flood(connection)) for connection in connections]
    await asyncio.sleep(1)
    size = size_of(server)
    with ProcessPoolExecutor(1, get_context("spawn")) as other:
        times = await asyncio.wrap_future(other.submit(times_of, server.port, roll))
    memory = f"{size} to {size_of(server)} MiB"
    for task, connection in zip(floods, connections, strict=True):
        connection.transport.abort()
        task.cancel()
    cuts = [1000 * cut for cut in quantiles(times, n=100, method="inclusive")]
    return f"median {cuts[49]:.1f} ms, p99 {cuts[98]:.0f} ms, {memory}, {dict(statuses)}"


async def crowd(server):
    tables = [server.session("rip") for _ in range(10)]
    sockets = [
        socket for gm in tables for socket in await asyncio.gather(*(wire.feed(gm) for _ in range(1000)))
    ]
    for gm in tables:
        await asyncio.to_thread(gm.do, "note", text="To everyone")
    await asyncio.gather(*(socket.until(b"To everyone") for socket in sockets))
    size = size_of(server)
    for socket in sockets:
        socket.transport.abort()
    return f"{len(sockets):,} sockets in one process each got an action: {size} MiB"


def main():
    ceiling = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (ceiling, ceiling))
    with tempfile.TemporaryDirectory() as folder, Cluster(Path(folder)) as cluster:
        for name, request in FLOODS.items():
            with Server(new_database(cluster)) as server:
                noisy = server.session("rip")
                for band in range(10):
                    noisy.do("rip.add_character", id=f"band{band}", name="Orc", npc=True, copies=100)
                print(f"{name}: {uvloop.run(measure(server, request and request(noisy)))}", flush=True)
                server.kill()
        with Server(new_database(cluster)) as server:
            print(uvloop.run(crowd(server)))


if __name__ == "__main__":
    main()
