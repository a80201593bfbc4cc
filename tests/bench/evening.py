"""An evening at scale: many quiet tables, each watched, and commands that arrive at a fixed rate."""

import asyncio
import random
from functools import partial
from itertools import cycle
from statistics import quantiles
from time import perf_counter

import psutil

from tests.bench import wire
from tests.bench.fights import ATTACKS, GAMES, staged
from tests.bench.report import table
from tests.servers import Server, new_database

SESSIONS = 1000
RATE = 300
SECONDS = 40


class Evening:
    """One table. A delay counts from when its command was due, however late that was sent."""

    def __init__(self, delays):
        self.delays, self.due, self.turn = delays, [], asyncio.Lock()

    async def open(self, server, game):
        gm = staged(server, game)
        player, overlay = gm.invite("player"), gm.invite("spectator")
        for seat in (gm, player, player, player, overlay):
            (await wire.feed(seat)).hear = partial(self.hear, [0])
        self.port, self.http = server.port, None
        self.attacks = cycle(
            [wire.request(f"{gm.path}/actions", gm.token, attack) for attack in ATTACKS[game]]
        )
        return self

    def hear(self, heard, data):
        for _ in range(data.count(b'"summary"')):
            self.delays.append(perf_counter() - self.due[heard[0]])
            heard[0] += 1

    async def attack(self, due):
        self.due.append(due)
        async with self.turn:
            self.http = self.http or await wire.dial(wire.Http, self.port)
            await self.http.ask(next(self.attacks))


async def measure(cluster):
    with Server(new_database(cluster)) as server:
        delays, rng, sent = [], random.Random(0), []
        tables = [await Evening(delays).open(server, GAMES[n % 2]) for n in range(SESSIONS)]
        began = perf_counter()
        for n in range(RATE * SECONDS):
            due = began + n / RATE
            while due > perf_counter():  # noqa: ASYNC110
                await asyncio.sleep(max(0.001, due - perf_counter()))
            sent.append(asyncio.create_task(rng.choice(tables).attack(due)))
        await asyncio.gather(*sent)
        await asyncio.sleep(1)
        assert len(delays) == 5 * len(sent)
        cuts, memory = quantiles(delays, n=100), psutil.Process(server.process.pid).memory_info().rss
        table(
            f"{SESSIONS:,} sessions with five sockets each, {RATE} commands/s",
            ["Command to overlay, median ms", "99th percentile ms", "Server's memory, MB"],
            [[cuts[49] * 1000, cuts[98] * 1000, memory / 1e6]],
        )
