"""The soak: `make soak`. It exits with 1 if a process's memory or descriptors keep growing."""

import asyncio
import math
import sys
from collections import Counter
from pathlib import Path
from random import Random
from statistics import median
from tempfile import TemporaryDirectory
from typing import Annotated, NamedTuple

import psutil
import typer
import uvloop

from rollbook.play.service import CACHED_CHARACTERS, CACHED_TOKENS
from rollbook.server.cluster import Cluster
from tests.operations.soak.load import Room
from tests.servers import Server

ROOMS = 40
CAMPAIGNS = 4
"""Rooms in which one session lasts the whole run."""
SESSION_WEIGHT = 12
"""What a session with two characters counts for in the cache."""
PERIODS = 10
SAMPLES = 20
SETTLED = 3
"""The period, counted from 1, by which the collector has found its rhythm."""
MEMORY_GROWTH = 0.05
DESCRIPTOR_GROWTH = 0.25


class Footprint(NamedTuple):
    mib: float
    descriptors: float


async def fill_caches(ports):
    """Caches grow until they are full, which would hide a slow leak. Full ones also put eviction to work."""
    sessions = CACHED_CHARACTERS // SESSION_WEIGHT
    rooms = [Room(ports, math.inf, Random(number), Counter()) for number in range(ROOMS)]
    await asyncio.gather(*(room.abandon(sessions // ROOMS + 1, CACHED_TOKENS // sessions) for room in rooms))


async def soak(servers, seconds, rate, seed):
    """Each period's median footprint of each process, and a count of what was done."""
    tally, periods, chance = Counter(), [], Random(seed)
    processes = [psutil.Process(server.process.pid) for server in servers]
    ports = [server.port for server in servers]
    print("Filling the caches…", flush=True)
    await fill_caches(ports)
    async with asyncio.TaskGroup() as group:
        hosting = []
        for number in range(ROOMS):
            room = Room(ports, rate / ROOMS, Random(f"{seed}/{number}"), tally)
            scenes = (lambda: sys.maxsize) if number < CAMPAIGNS else (lambda: chance.randint(1, 6))
            hosting.append(group.create_task(room.host(scenes)))
        for period in range(1, PERIODS + 1):
            periods.append(await asyncio.gather(*(measure(each, seconds / PERIODS) for each in processes)))
            shown = "".join(
                f"{mib:9.1f} MiB {descriptors:4.0f} descriptors" for mib, descriptors in periods[-1]
            )
            print(f"{period * seconds / PERIODS:5.0f} s {shown} {tally['commands']:9,} commands", flush=True)
        for task in hosting:
            task.cancel()
    return periods, tally


async def measure(process, seconds):
    samples = []
    for _ in range(SAMPLES):
        await asyncio.sleep(seconds / SAMPLES)
        samples.append((process.memory_info().rss / 2**20, process.num_fds()))
    return Footprint(*map(median, zip(*samples, strict=True)))


def main(
    seconds: int = 600, rate: Annotated[int, typer.Option(help="Requests a second.")] = 150, seed: int = 1
):
    with (
        TemporaryDirectory() as folder,
        Cluster(Path(folder)) as cluster,
        Server(cluster.url) as first,
        Server(cluster.url) as second,
    ):
        periods, tally = uvloop.run(soak([first, second], seconds, rate, seed))
        failures = [output for server in (first, second) if "Traceback" in (output := server.output())]
    for name, count in sorted(tally.items()):
        print(f"{count:>9,}  {name}")
    for number, (settled, last) in enumerate(zip(periods[SETTLED - 1], periods[-1], strict=True), 1):
        memory, descriptors = last.mib / settled.mib - 1, last.descriptors / settled.descriptors - 1
        print(
            f"Process {number}, since period {SETTLED}: memory {memory:+.1%}, descriptors {descriptors:+.1%}"
        )
        if memory > MEMORY_GROWTH or descriptors > DESCRIPTOR_GROWTH:
            failures.append(f"Process {number} has grown.")
    print(*failures or ["Flat."], sep="\n")
    sys.exit(bool(failures))


typer.run(main)
