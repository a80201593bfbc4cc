"""Mixed load at a fixed rate: evenings that begin, are played and watched, and end."""

import asyncio
import json
from contextlib import asynccontextmanager

from websockets.asyncio.client import connect

from tests.bench.fights import ATTACKS, GAMES, OPENINGS
from tests.operations.caller import Caller
from tests.operations.faults.clients import any_command
from tests.servers import ADMIN_TOKEN

READS = ("/state", "/state?at=2", "/actions?order=newest&limit=20", "/characters/troll/options", "/totals")
STEPS_PER_SCENE = 25


class Room:
    """Where one evening follows another. Each request waits for its tick, and goes to either process."""

    def __init__(self, ports, per_second, chance, tally):
        self.ports, self.chance, self.tally = ports, chance, tally
        self.callers = [Caller(port) for port in ports]
        self.pause = 1 / per_second
        self.tick = asyncio.get_running_loop().time() + chance.uniform(0, self.pause)

    async def call(self, kind, method, path, token, body=None, key=None):
        self.tick += self.pause
        await asyncio.sleep(self.tick - asyncio.get_running_loop().time())
        caller = self.chance.choice(self.callers)
        reply = await caller.call(method, path, token, body, key)
        assert reply.status < 300 or reply.status == 409, (method, path, reply)
        self.tally[kind] += 1
        if self.chance.random() < 0.05:
            caller.close()
        return reply

    async def host(self, scenes):
        while True:
            await self.evening(self.chance.choice(GAMES), scenes())

    async def abandon(self, sessions, guests):
        """Leave sessions and their tokens in both processes' caches."""
        for _ in range(sessions):
            path, gm = await self.found(self.chance.choice(GAMES))
            for token in [gm, *[(await self.invite(path, gm))["token"] for _ in range(guests)]]:
                for caller in self.callers:
                    assert (await caller.call("GET", f"{path}/characters/troll", token)).status == 200
        for caller in self.callers:
            caller.close()

    async def found(self, game):
        body = {"name": "An evening", "system": game}
        made = (await self.call("sessions made", "POST", "/v1/sessions", ADMIN_TOKEN, body)).json()
        path, gm = f"/v1/sessions/{made['id']}", made["gm_token"]
        for command in OPENINGS[game]:
            await self.call("commands", "POST", f"{path}/actions", gm, command)
        return path, gm

    async def invite(self, path, gm):
        body = {"role": "spectator", "name": "A guest"}
        return (await self.call("tokens issued", "POST", f"{path}/tokens", gm, body)).json()

    async def evening(self, game, scenes):
        path, gm = await self.found(game)
        async with self.watching(path, gm):
            for _ in range(scenes):
                await self.scene(game, path, gm)
        await self.call("exports and recaps", "GET", path + self.chance.choice(["/export", "/recap"]), gm)
        # The others are abandoned, as most are in life, and stay in the caches.
        if self.chance.random() < 0.5:
            await self.call("sessions erased", "DELETE", f"{path}?forever=true", ADMIN_TOKEN)

    async def scene(self, game, path, gm):
        """A new spectator watches for a while, and half the time has the token revoked."""
        guest, seq = await self.invite(path, gm), None
        async with self.watching(path, guest["token"]), self.watching(path, guest["token"], after=0):
            for _ in range(STEPS_PER_SCENE):
                if (luck := self.chance.random()) < 0.7:
                    command, key = any_command(self.chance, game, seq), self.chance.randbytes(8).hex()
                    reply = await self.call("commands", "POST", f"{path}/actions", gm, command, key)
                    seq = reply.json().get("seq")
                elif luck < 0.97:
                    await self.call("reads", "GET", path + self.chance.choice(READS), gm)
                else:
                    await self.call("previews", "POST", f"{path}/previews", gm, ATTACKS[game][0])
            if self.chance.random() < 0.5:
                await self.call("tokens revoked", "DELETE", f"{path}/tokens/{guest['id']}", gm)

    @asynccontextmanager
    async def watching(self, path, token, **cursor):
        """Half the sockets end with a goodbye, and half just vanish."""

        async def read():
            async for _ in socket:
                self.tally["frames"] += 1

        url = f"ws://127.0.0.1:{self.chance.choice(self.ports)}{path}/feed"
        async with connect(url, proxy=None, max_size=None) as socket:
            await socket.send(json.dumps({"token": token, **cursor}))
            assert json.loads(await socket.recv())["type"] == "state"
            self.tally["sockets"] += 1
            reading = asyncio.create_task(read())
            try:
                yield
            finally:
                reading.cancel()
                await asyncio.gather(reading, return_exceptions=True)
                if self.chance.random() < 0.5:
                    socket.transport.abort()
