"""One run: tables play on while faults strike, one after another, and then the evidence is gathered."""

import asyncio
from asyncio import to_thread
from collections import Counter
from contextlib import suppress
from random import Random
from typing import NamedTuple

from tests.bench.fights import GAMES, OPENINGS
from tests.operations.faults.clients import Sender, Subscriber
from tests.operations.faults.evidence import Record, complete
from tests.operations.faults.rig import FAULTS, rigged
from tests.servers import sql

SENDERS_PER_TABLE = 3
PATIENCE_SECONDS = 120


class Plan(NamedTuple):
    """The seed fixes the faults and each client's choices, but not the dice or the timing.

    `bug` is SQL that spoils the database before play.
    """

    seed: int
    tables: int
    commands: int
    faults: int
    kinds: tuple = FAULTS
    bug: tuple[str, ...] = ()


class Outcome(NamedTuple):
    records: list[Record]
    tally: Counter
    faults: Counter
    tracebacks: list[str]


class Table:
    def __init__(self, rig, game, seed, tally):
        gm = rig.replicas[0].server.session(game)
        self.game, self.record = game, Record(gm.session)
        self.seats = {"gm": gm, "spectator": gm.invite("spectator")}
        ports = [replica.port for replica in rig.replicas]
        self.senders = [
            Sender(f"sender{n}", gm.invite("gm"), ports, self.record, Random(f"{seed}/{n}"), tally)
            for n in range(SENDERS_PER_TABLE)
        ]
        self.subscribers = [
            Subscriber(role, seat, ports, self.record, Random(f"{seed}/{role}"), tally)
            for role, seat in self.seats.items()
        ]

    async def open(self):
        for command in OPENINGS[self.game]:
            await self.senders[0].send(command)

    async def close(self):
        """A last word that every subscriber may see. One that never gets it is the checker's to report."""
        seq = await self.senders[0].send({"type": "roll", "dice": "1d6"})
        self.senders[0].close()
        with suppress(TimeoutError):
            await _until(lambda: all(subscriber.cursor["after"] == seq for subscriber in self.subscribers))


async def run(plan, tell=lambda line: None):
    tally, over = Counter(), asyncio.Event()
    async with rigged() as rig, asyncio.TaskGroup() as group:
        for statement in plan.bug:
            sql(rig.cluster.url, statement)
        tables = [
            await to_thread(Table, rig, GAMES[n % len(GAMES)], f"{plan.seed}/{n}", tally)
            for n in range(plan.tables)
        ]
        following = [group.create_task(s.follow()) for table in tables for s in table.subscribers]
        await asyncio.gather(*(table.open() for table in tables))
        playing = [group.create_task(s.play(table.game, over)) for table in tables for s in table.senders]

        faults = await _strike(rig, plan, tally, tell)
        over.set()
        await asyncio.wait_for(asyncio.gather(*playing), PATIENCE_SECONDS)
        await asyncio.gather(*(table.close() for table in tables))
        for task in following:
            task.cancel()

        servers = [replica.server for replica in rig.replicas]
        for table in tables:
            await to_thread(complete, table.record, table.game, table.seats, servers, rig.cluster.url)
        tracebacks = [output for server in servers if "Traceback" in (output := server.output())]
    return Outcome([table.record for table in tables], tally, faults, tracebacks)


async def _strike(rig, plan, tally, tell):
    """Play must go on after each fault, or the run fails as stuck."""
    chance, struck, deck = Random(plan.seed), Counter(), []
    gap = -(-plan.commands // (plan.faults + 1))

    async def play_on(number):
        goal = max(gap * number, tally["acknowledged"] + gap // 4)
        await _until(lambda: tally["acknowledged"] >= goal)

    for number in range(1, plan.faults + 1):
        await play_on(number)
        deck = deck or chance.sample(plan.kinds, len(plan.kinds))
        fault = deck.pop()
        name = fault.__name__.replace("_", " ")
        tell(f"Fault {number}, after {tally['acknowledged']:,} commands: {name}")
        await asyncio.wait_for(fault(rig, chance.choice(rig.replicas), chance), PATIENCE_SECONDS)
        struck[name] += 1
    await play_on(plan.faults + 1)
    return struck


async def _until(condition):
    async with asyncio.timeout(PATIENCE_SECONDS):
        while not condition():  # noqa: ASYNC110
            await asyncio.sleep(0.02)
