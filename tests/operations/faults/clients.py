"""Clients that behave as the docs ask: they retry with the same key, and resume from the last frame."""

import asyncio
import itertools
import json
from contextlib import suppress

from websockets import WebSocketException
from websockets.asyncio.client import connect

from tests.bench.fights import ATTACKS
from tests.operations.caller import Caller
from tests.operations.faults.evidence import Sight, Subscription, unplaced
from tests.servers import mirrored

RETRY_SECONDS = 0.1
"""Sooner than `Retry-After` asks, so that retries meet the fault and race their own first attempt."""


def any_command(chance, game, last_seq):
    """Mostly blows, which roll dice and change state. `last_seq` is the sender's own latest action."""
    kinds = (
        (60, chance.choice(ATTACKS[game])),
        (15, {"type": "roll", "dice": "4d20"}),
        (15, {"type": "roll", "dice": "3d100", "visibility": "gm"}),
        (4, {"type": "damage", "character": "troll", "amount": chance.randint(1, 5), "reason": "a trap"}),
        (3, {"type": "undo", "seq": last_seq} if last_seq else {"type": "roll", "dice": "1d6"}),
    )
    weights, commands = zip(*kinds, strict=True)
    return chance.choices(commands, weights)[0]


class Sender:
    """Each attempt goes to either process. `tally` counts what happened to them."""

    def __init__(self, name, seat, ports, record, chance, tally):
        self.seat, self.record, self.chance, self.tally = seat, record, chance, tally
        self.callers = [Caller(port) for port in ports]
        self.refs = (f"{name}-{number}" for number in itertools.count(1))

    async def play(self, game, over):
        seq = None
        while not over.is_set():
            seq = await self.send(any_command(self.chance, game, seq))
            if seq and self.chance.random() < 0.05:
                state = (await self._insist("GET", "/state")).json()
                if state.get("seq", 0) < seq:
                    self.record.oddities.append(f"stale: a read after action {seq} gave {state}")
        self.close()

    async def send(self, command):
        ref = next(self.refs)
        reply = await self._insist("POST", "/actions", command | {"ref": ref}, ref)
        if reply.status != 201:
            self.tally["refused by the rules"] += 1
            if reply.status != 409:
                self.record.oddities.append(f"failed: {command} got {reply.content}")
            return None
        sight = self.record.acknowledged[ref] = Sight.of(reply.json())
        self.tally["acknowledged"] += 1
        self.tally["undos"] += command["type"] == "undo"
        self.tally["answered from the key"] += "idempotent-replayed" in reply.headers
        return sight.seq

    def close(self):
        for caller in self.callers:
            caller.close()

    async def _insist(self, method, path, body=None, key=None):
        while True:
            caller = self.chance.choice(self.callers)
            try:
                reply = await caller.call(method, self.seat.path + path, self.seat.token, body, key)
            except TimeoutError:
                self.record.oddities.append(f"stuck: {method} {path} got no reply")
            except OSError:
                self.tally["retries: no connection"] += 1
            else:
                if reply.status not in (429, 503):
                    return reply
                self.tally[f"retries: {reply.json()['code']}"] += 1
            await asyncio.sleep(RETRY_SECONDS)


class Subscriber:
    """It follows a session from its start, on either process, and mirrors its state."""

    def __init__(self, role, seat, ports, record, chance, tally):
        self.seat, self.ports, self.record, self.chance, self.tally = seat, ports, record, chance, tally
        self.cursor = {"after": 0}
        self.seen = Subscription(role)
        record.subscriptions.append(self.seen)

    async def follow(self):
        while True:
            url = f"ws://127.0.0.1:{self.chance.choice(self.ports)}{self.seat.path}/feed"
            with suppress(OSError, WebSocketException):
                async with connect(url, proxy=None, max_size=None, close_timeout=0) as socket:
                    await socket.send(json.dumps({"token": self.seat.token, **self.cursor}))
                    async for frame in socket:
                        self._take(json.loads(frame))
            await asyncio.sleep(RETRY_SECONDS)

    def _take(self, frame):
        seen = self.seen
        if frame["type"] == "reset":
            self.record.oddities.append(f"reset: a {seen.role} lost its place at {self.cursor}")
        elif frame["type"] == "state":
            self.tally["sockets resumed"] += seen.state is not None
            if seen.state not in (None, unplaced(frame["state"])):
                self.record.oddities.append(
                    f"diverged: a {seen.role} resumed to another state at {self.cursor}"
                )
            seen.state = unplaced(frame["state"])
        for action in frame.get("actions", ()):
            seen.sights.append(Sight.of(action))
            seen.state = unplaced(mirrored(seen.state, action))
            self.tally["deliveries"] += 1
        self.cursor = {"after": frame["seq"], "mark": frame["mark"]}
