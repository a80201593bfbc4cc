"""A table that keeps attacking beside other work. Its slowest attack shows how long it was held up."""

import asyncio
from itertools import cycle
from multiprocessing import get_context
from time import perf_counter

import psutil
import uvloop

from tests.bench import wire
from tests.bench.fights import ATTACKS

PAUSE_SECONDS = 0.005
SPAWN = get_context("spawn")


class Neighbour:
    """It has a process of its own, since reading the other's large replies would hold up this one."""

    def __init__(self, gm):
        self._table = gm.server.port, gm.server.process.pid, f"{gm.path}/actions", gm.token
        self._pipe, far_end = SPAWN.Pipe()
        self._process = SPAWN.Process(target=_play, args=(far_end, *self._table), daemon=True)

    def __enter__(self):
        self._process.start()
        return self

    def __exit__(self, *_):
        self._process.kill()

    def beside(self, work):
        """Seconds of work, the neighbour's slowest attack in ms, and the server's largest memory in MB."""
        self._pipe.send("start")
        self._pipe.recv()
        began = perf_counter()
        work()
        seconds = perf_counter() - began
        self._pipe.send("stop")
        return seconds, *self._pipe.recv()


def _play(pipe, port, pid, path, token):
    async def keep_attacking():
        http, server = await wire.dial(wire.Http, port), psutil.Process(pid)
        await http.ask(next(attacks))
        pipe.send("ready")
        waits, memory = [], []
        while not (waits and pipe.poll()):
            sent = perf_counter()
            await http.ask(next(attacks))
            waits.append(perf_counter() - sent)
            memory.append(server.memory_info().rss)
            await asyncio.sleep(PAUSE_SECONDS)
        pipe.recv()
        http.transport.close()
        return max(waits) * 1000, max(memory) / 1e6

    attacks = cycle([wire.request(path, token, attack) for attack in ATTACKS["phil"]])
    while pipe.recv():
        pipe.send(uvloop.run(keep_attacking()))
