"""`rollbook serve` as a process, and its sessions as a client reaches them."""

import asyncio
import json
import os
import secrets
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import asyncpg
import httpx
from websockets.sync.client import connect

ROLLBOOK = str(Path(sys.executable).with_name("rollbook"))
ADMIN_TOKEN = "the-tests-admin-token"


def sql(url, statement, *values):
    async def run():
        connection = await asyncpg.connect(url)
        try:
            return await connection.fetch(statement, *values)
        finally:
            await connection.close()

    # A thread of its own, in case the caller has a loop running.
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(asyncio.run, run()).result()


def new_database(cluster):
    name = f"test_{secrets.token_hex(6)}"
    sql(cluster.url, f"CREATE DATABASE {name}")
    return cluster.url.replace("/rollbook?", f"/{name}?", 1)


def bearer(token):
    return {"Authorization": f"Bearer {token}"}


class Server:
    """Keyword arguments are settings. It keeps its port when it is started again."""

    def __init__(self, database, *arguments, **settings):
        self.database = database
        self.arguments = arguments
        self.program = [ROLLBOOK]
        self.port = 0
        self.process = None
        self.http = None
        settings = {"admin_token": ADMIN_TOKEN, "database_url": database or "", **settings}
        self.environment = {f"ROLLBOOK_{name.upper()}": str(value) for name, value in settings.items()}
        self._output = tempfile.NamedTemporaryFile("a")  # noqa: SIM115

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.stop()
        self.http.close()
        self._output.close()

    def start(self):
        earlier = len(self.output())
        command = [*self.program, "serve", "--port", str(self.port), *map(str, self.arguments)]
        self.process = subprocess.Popen(
            command, env=os.environ | self.environment, stdout=self._output, stderr=self._output
        )
        deadline = time.monotonic() + 120
        while "Rollbook is at " not in (said := self.output()[earlier:]):
            assert self.process.poll() is None and time.monotonic() < deadline, said
            time.sleep(0.02)
        self.url = said.partition("Rollbook is at ")[2].split()[0]
        self.port = int(self.url.rpartition(":")[2])
        self.http = self.http or httpx.Client(base_url=self.url, timeout=60, trust_env=False)
        assert self.http.get("/readyz").status_code == 200
        return self

    def stop(self):
        self.process.terminate()
        return self.process.wait(30)

    def kill(self):
        self.process.kill()
        self.process.wait()

    def output(self):
        return Path(self._output.name).read_text()

    def admin(self, method, path, **more):
        return self.http.request(method, path, headers=bearer(ADMIN_TOKEN), **more)

    def session(self, system, **house_rules):
        body = {"name": "A test", "system": system} | ({"house_rules": house_rules} if house_rules else {})
        return self.founded(self.admin("POST", "/v1/sessions", json=body))

    def founded(self, response):
        """The GM's seat at the session that a reply announces."""
        assert response.status_code == 201, response.text
        return Seat(self, response.json()["id"], response.json()["gm_token"])


class Seat:
    """One token at one session."""

    def __init__(self, server, session, token, token_id=None):
        self.server, self.session, self.token, self.token_id = server, session, token, token_id
        self.path = f"/v1/sessions/{session}"

    def at(self, server):
        return Seat(server, self.session, self.token, self.token_id)

    def request(self, method, path, headers=None, **more):
        return self.server.http.request(
            method, self.path + path, headers=bearer(self.token) | (headers or {}), **more
        )

    def post(self, command, **more):
        return self.request("POST", "/actions", json=command, **more)

    def do(self, command, /, **fields):
        """A command that must be accepted: a whole one, or a type and its fields."""
        response = self.post(_command(command, fields))
        assert response.status_code == 201, response.text
        return response.json()

    def refused(self, status, command, /, **fields):
        response = self.post(_command(command, fields))
        assert response.status_code == status, response.text
        assert response.headers["content-type"] == "application/problem+json"
        return response.json()

    def preview(self, command, /, **fields):
        response = self.request("POST", "/previews", json=_command(command, fields))
        assert response.status_code == 200, response.text
        return response.json()

    def get(self, path, /, **params):
        response = self.request("GET", path, params=params)
        assert response.status_code == 200, response.text
        return response.json()

    def state(self, **params):
        return self.get("/state", **params)

    def __getitem__(self, character):
        return self.get(f"/characters/{character}")

    def log(self, **params):
        actions, cursor = [], {}
        while True:
            page = self.get("/actions", **params | cursor)
            actions += page["actions"]
            if page["next"] is None:
                return actions
            cursor = {"before" if params.get("order") == "newest" else "after": page["next"]}

    def invite(self, role, *characters, name=None):
        body = {"role": role, "name": name or role.title(), "characters": characters}
        response = self.request("POST", "/tokens", json=body)
        assert response.status_code == 201, response.text
        return Seat(self.server, self.session, response.json()["token"], response.json()["id"])

    def socket(self, **options):
        return connect(f"ws{self.server.url[4:]}{self.path}/feed", proxy=None, max_size=None, **options)

    @contextmanager
    def watch(self, **hello):
        with self.socket() as socket:
            socket.send(json.dumps({"token": self.token, **hello}))
            yield Feed(socket)


class Feed:
    """`first` is the frame that the socket opened with."""

    def __init__(self, socket):
        self.socket = socket
        self.unread = []
        self.first = self.frame()

    def frame(self):
        return json.loads(self.socket.recv(10))

    def actions(self, count):
        while len(self.unread) < count:
            self.unread += self.frame().get("actions", [])
        taken, self.unread = self.unread[:count], self.unread[count:]
        return taken


def mirrored(state, action):
    """A state after an action's `changes`, as any client works it out."""
    changes = action["changes"]
    characters = {k: view for k, view in (state["characters"] | changes["characters"]).items() if view}
    return state | changes | {"characters": characters, "seq": action["seq"], "mark": action["mark"]}


def _command(command, fields):
    return ({"type": command} if isinstance(command, str) else command) | fields
