"""Work that goes through a whole log, and the command line. A neighbouring table plays throughout."""

import os
import subprocess
import tempfile
from functools import partial
from time import perf_counter

from tests.bench.fights import UNLIMITED, staged
from tests.bench.neighbour import Neighbour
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


async def measure(cluster):
    with Server(url := new_database(cluster), **UNLIMITED) as server, tempfile.TemporaryDirectory() as folder:
        seats, other, rows = await campaigns(server, url, SIZES.values()), staged(server, "phil"), []
        with Neighbour(other) as neighbour:
            for name, work in WORK.items():
                small, large = [neighbour.beside(partial(work, gm, f"{folder}/{gm.session}")) for gm in seats]
                rows.append([name, small[0], *large])
        columns = [*(f"{size}, s" for size in SIZES), "Neighbour's slowest attack, ms", "Server's memory, MB"]
        table("Whole logs", ["", *columns], rows)

        rows = [
            [f"`rollbook {' '.join(words)}`", seconds(partial(rollbook, other, *words))] for words in STARTS
        ]
        server.stop()
        table("Start-up", ["", "Seconds"], [*rows, ["`rollbook serve`, until ready", seconds(server.start)]])


def seconds(work):
    began = perf_counter()
    work()
    return perf_counter() - began
