"""Every route, on small and large sessions side by side: does a cost grow faster than its job?"""

import logging
import random
from functools import partial
from itertools import cycle
from time import perf_counter

from tests.bench import wire
from tests.bench.fights import ATTACKS, UNLIMITED
from tests.bench.report import side_by_side, table
from tests.bench.seeding import campaigns
from tests.servers import Server, new_database

SIZES = {
    "1,000 events": (5, 1000),
    "10,000": (5, 10_000),
    "1,000,000": (5, 1_000_000),
    "500 characters": (500, 1000),
}
ATTACK = ATTACKS["phil"][0]
RUNS = 41

# The client complains when it hangs up on a feed that is still sending.
logging.getLogger("websockets.client").disabled = True


class Campaign:
    """Each method readies one request, and gives its time in milliseconds."""

    async def open(self, gm):
        self.gm, self.overlay, self.head = gm, gm.invite("spectator"), gm.state()["seq"]
        self.http, self.rng = await wire.dial(wire.Http, gm.server.port), random.Random(0)
        self.attacks = cycle(ATTACKS["phil"])
        return self

    async def time(self, path, body=None, seat=None):
        request = wire.request(self.gm.path + path, (seat or self.gm).token, body)
        began = perf_counter()
        await self.http.ask(request)
        return (perf_counter() - began) * 1000

    def anywhere(self):
        return self.rng.randrange(self.head - 110)

    async def revise(self, revision, back, path="/actions"):
        seqs = [self.gm.do(next(self.attacks))["seq"] for _ in range(back)]
        return await self.time(path, revision | {"seq": seqs[0], "cascade": True})

    async def resume(self):
        after = self.anywhere()
        began = perf_counter()
        with self.gm.watch(after=after) as feed:
            feed.actions(50)
            feed.socket.close_timeout = 0
            return (perf_counter() - began) * 1000

    async def cold_open(self):
        # Revoking a token drops the session from the server's cache.
        self.gm.request("DELETE", f"/tokens/{self.gm.invite('spectator').token_id}")
        return await self.time("/state")


AMEND = {"type": "amend", "command": ATTACK | {"style": "chop"}}
WORK = {
    "Attack": lambda c: c.time("/actions", next(c.attacks)),
    "Dice roll": lambda c: c.time("/actions", {"type": "roll", "dice": "4d6kh3"}),
    "State": lambda c: c.time("/state"),
    "State, as a spectator": lambda c: c.time("/state", seat=c.overlay),
    "Cold open": Campaign.cold_open,
    "Seek to any seq": lambda c: c.time(f"/state?at={c.anywhere()}"),
    "Seek, as a spectator": lambda c: c.time(f"/state?at={c.anywhere()}", seat=c.overlay),
    "The session": lambda c: c.time(""),
    "One character": lambda c: c.time("/characters/jak"),
    "Its options": lambda c: c.time("/characters/jak/options"),
    "Its changes, 20": lambda c: c.time(f"/characters/jak/changes?limit=20&after={c.head - 150}"),
    "The encounter": lambda c: c.time("/encounter"),
    "One action": lambda c: c.time(f"/actions/{c.anywhere() + 1}"),
    "Log, 100": lambda c: c.time(f"/actions?after={c.anywhere()}"),
    "Story, newest 100": lambda c: c.time("/actions?view=story&order=newest"),
    "Log by character, 100": lambda c: c.time("/actions?character=jak"),
    "Story by a rare type": lambda c: c.time("/actions?view=story&type=phil.granted"),
    "Log by round": lambda c: c.time("/actions?encounter=4&round=20"),
    "Spectator's 20 of a mostly secret log": lambda c: c.time(
        f"/actions?limit=20&after={c.head // 4}", seat=c.overlay
    ),
    "Spectator's 20 of that story": lambda c: c.time(
        f"/actions?view=story&limit=20&after={c.head // 4}", seat=c.overlay
    ),
    "Recap of a round": lambda c: c.time("/recap?format=bbcode&round=20"),
    "Totals of a round": lambda c: c.time("/totals?round=20"),
    "Resume, 50 behind": Campaign.resume,
    "Odds of an attack": lambda c: c.time("/previews", ATTACK),
    "Undo the latest": lambda c: c.revise({"type": "undo"}, 1),
    "Amend, 5 back": lambda c: c.revise(AMEND, 5),
    "Preview of that": lambda c: c.revise(AMEND, 5, "/previews"),
    "Make a token": lambda c: c.time("/tokens", {"role": "player", "name": "Player"}),
}


async def measure(cluster):
    with Server(url := new_database(cluster), **UNLIMITED) as server:
        seats = await campaigns(server, url, SIZES.values())
        sessions = {size: await Campaign().open(gm) for size, gm in zip(SIZES, seats, strict=True)}
        rows = []
        for name, work in WORK.items():
            runs = RUNS * 10 if name == "Attack" else RUNS
            times = await side_by_side({size: partial(work, c) for size, c in sessions.items()}, runs)
            rows.append([name, *times.values()])
        table("Every route, median ms", ["", *SIZES], rows)
