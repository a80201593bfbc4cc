"""The service on a thread of the test's own process, where its dice can be seeded."""

import asyncio
import random
import socket
from threading import Thread

import httpx
import uvicorn

from rollbook.api.app import create_app
from rollbook.play import committing
from rollbook.settings import Settings
from rollbook.store.migrating import migrate
from tests.rules.any import moves as any_moves
from tests.rules.phil import moves as phil_moves
from tests.rules.rip import moves as rip_moves
from tests.servers import ADMIN_TOKEN, Server, mirrored

MOVES = {"phil": phil_moves, "rip": rip_moves, "any": any_moves}


class SeededServer(Server):
    def __init__(self, database, monkeypatch):
        self.database = database
        self.dice = random.Random(0)
        monkeypatch.setattr(committing, "roll_die", self.roll)

    def __exit__(self, *_):
        self.stop()

    def roll(self, sides):
        return self.dice.randint(1, sides)

    def start(self):
        async def serve():
            await migrate(self.database)
            await self._server.serve([listener])

        listener = socket.create_server(("127.0.0.1", 0))
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        app = create_app(Settings(database_url=self.database, admin_token=ADMIN_TOKEN))
        self.url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        self.http = httpx.Client(base_url=self.url, timeout=60, trust_env=False)
        self._server = uvicorn.Server(uvicorn.Config(app, log_config=None))
        self._thread = Thread(target=asyncio.run, args=[serve()])
        self._thread.start()
        return self

    def stop(self):
        self.http.close()
        self._server.should_exit = True
        self._thread.join()


def play_at_random(server, game, rng, actions):
    """The GM of a new session of this many actions, some of them undos, amends and rewinds."""
    gm = server.session(game)
    for command in MOVES[game].opening():
        gm.do(command)
    state = gm.state()
    while (seq := state["seq"]) < actions:
        move = MOVES[game].random_move(rng, state)
        earlier = {"seq": max(6, seq - rng.choice([0, 1, 2, 8])), "cascade": True}
        if seq > 10 and rng.random() < 0.12:
            move = earlier | rng.choice(
                [{"type": "undo"}, {"type": "rewind"}, {"type": "amend", "command": move}]
            )
        if (reply := gm.post(move)).status_code == 201:
            state = mirrored(state, reply.json())
    return gm
