"""Work that goes through a whole log, and the command line. A neighbouring table plays throughout."""

import asyncio
import os
import subprocess
import tempfile
from functools import partial
from itertools import cycle
from time import perf_counter

import psutil

from tests.bench import wire
from tests.bench.fights import ATTACKS, UNLIMITED, staged
from tests.bench.report import table
from tests.bench.seeding import campaigns
from tests.servers import ADMIN_TOKEN, ROLLBOOK, Server, new_database

SIZES = {"1,000 events": (5, 1000), "1,000,000": (5, 1_000_000)}


def rollbook(gm, *arguments):
    variables = {"URL": gm.server.url, "TOKEN": gm.token, "ADMIN_TOKEN": ADMIN_TOKEN}
    variables = {f"ROLLBOOK_{name}": value for name, value in variables.items()} | gm.server.environment
    subprocess.run([ROLLBOOK, *arguments], env=os.environ | variables, stdout=subprocess.DEVNULL, check=True)


def call(gm, method, path, **body):
    gm.request(method, path, json=body or None, timeout=600).raise_for_status()


def far_amend(gm, file):
    """The furthest that is allowed. It changes the troll's health in every later wound."""
    seq = gm.log(view="story", after=max(10, gm.state()["seq"] - 9990), limit=1000)[0]["seq"]
    damage = {"type": "damage", "character": "troll", "amount": 1000}
    call(gm, "POST", "/actions", type="amend", seq=seq, command=damage, cascade=True)


WORK = {
    "`rollbook export`": lambda gm, file: rollbook(gm, "export", gm.session, "-o", file),
    "`rollbook import`": lambda gm, file: rollbook(gm, "import", file),
    "`rollbook replay`": lambda gm, file: rollbook(gm, "replay", gm.session),
    "`rollbook verify`": lambda gm, file: rollbook(gm, "verify", gm.session),
    "Fork": lambda gm, file: call(gm, "POST", "/forks", name="A fork"),
    "Totals of everything": lambda gm, file: call(gm, "GET", "/totals"),
    "Recap, the last 1,000": lambda gm, file: call(gm, "GET", "/recap"),
    "Amend, up to 10,000 back": far_amend,
}
STARTS = [["--help"], ["roll", "4d6kh3"], ["roll", "--odds", "4d6kh3"], ["migrate"]]


async def beside(neighbour, work):
    """Seconds of work, the neighbour's slowest attack in ms, and the server's largest memory in MB."""
    http, process = (
        await wire.dial(wire.Http, neighbour.server.port),
        psutil.Process(neighbour.server.process.pid),
    )
    attacks = cycle([wire.request(f"{neighbour.path}/actions", neighbour.token, a) for a in ATTACKS["phil"]])
    began, waits, memory = perf_counter(), [], []
    working = asyncio.create_task(asyncio.to_thread(work))
    while not working.done():
        sent = perf_counter()
        await http.ask(next(attacks))
        waits.append(perf_counter() - sent)
        memory.append(process.memory_info().rss)
        await asyncio.wait([working], timeout=0.02)
    await working
    return perf_counter() - began, max(waits) * 1000, max(memory) / 1e6


async def measure(cluster):
    with Server(url := new_database(cluster), **UNLIMITED) as server, tempfile.TemporaryDirectory() as folder:
        seats, neighbour, rows = await campaigns(server, url, SIZES.values()), staged(server, "phil"), []
        for name, work in WORK.items():
            small, large = [
                await beside(neighbour, partial(work, gm, f"{folder}/{gm.session}")) for gm in seats
            ]
            rows.append([name, small[0], *large])
        columns = [*(f"{size}, s" for size in SIZES), "Neighbour's slowest attack, ms", "Server's memory, MB"]
        table("Whole logs", ["", *columns], rows)

        rows = [
            [
                f"`rollbook {' '.join(words)}`",
                (await beside(neighbour, partial(rollbook, neighbour, *words)))[0],
            ]
            for words in STARTS
        ]
        server.stop()
        began = perf_counter()
        server.start()
        table("Start-up", ["", "Seconds"], [*rows, ["`rollbook serve`, until ready", perf_counter() - began]])
