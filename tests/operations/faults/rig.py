"""Two processes on a cluster of their own, with a relay on each side of each, and what can befall them."""

import asyncio
import signal
from asyncio import to_thread
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from rollbook.server.cluster import Cluster
from rollbook.server.cluster.layout import SOCKET_NAME, Layout
from tests.operations.faults import relay
from tests.servers import Server


class Replica(NamedTuple):
    """Clients reach the server at `port`, through `front`. It reaches Postgres through `back`."""

    server: Server
    port: int
    front: relay.Relay
    back: relay.Relay


class Rig(NamedTuple):
    cluster: Cluster
    replicas: list[Replica]


@asynccontextmanager
async def rigged():
    async with AsyncExitStack() as stack:
        folder = Path(stack.enter_context(TemporaryDirectory()))
        cluster = stack.enter_context(Cluster(folder / "data"))
        yield Rig(cluster, [await _replica(stack, cluster, folder / name) for name in "ab"])


async def _replica(stack, cluster, folder):
    folder.mkdir()
    back = relay.to_postgres(str(Layout(cluster.data_dir).socket))
    stack.callback((await asyncio.start_unix_server(back.carry, folder / SOCKET_NAME)).close)
    # The relays run on this loop, so whatever waits for a server does so in a thread.
    server = Server(f"postgresql:///rollbook?host={folder}&user=rollbook")
    await to_thread(server.start)
    stack.push_async_callback(to_thread, server.__exit__)
    front = relay.to_server(server.port)
    listener = await asyncio.start_server(front.carry, "127.0.0.1", 0)
    stack.callback(listener.close)
    return Replica(server, listener.sockets[0].getsockname()[1], front, back)


async def kill_a_process(rig, replica, chance):
    replica.server.kill()
    await to_thread(replica.server.start)


async def pause_a_process(rig, replica, chance):
    replica.server.process.send_signal(signal.SIGSTOP)
    try:
        await asyncio.sleep(chance.uniform(0.2, 1))
    finally:
        replica.server.process.send_signal(signal.SIGCONT)


async def crash_postgres(rig, replica, chance):
    await to_thread(rig.cluster.stop, immediate=True)
    await asyncio.sleep(chance.uniform(0, 0.5))
    await to_thread(rig.cluster.start)


async def cut_clients_off(rig, replica, chance):
    replica.front.cut()


async def cut_postgres_off(rig, replica, chance):
    replica.back.cut()


async def lose_a_reply_to_a_client(rig, replica, chance):
    await replica.front.lose_a_reply()


async def lose_a_reply_from_postgres(rig, replica, chance):
    await replica.back.lose_a_reply()


FAULTS = (
    kill_a_process,
    pause_a_process,
    crash_postgres,
    cut_clients_off,
    cut_postgres_off,
    lose_a_reply_to_a_client,
    lose_a_reply_from_postgres,
)
