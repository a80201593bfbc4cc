"""Durable commands: how many a second across 64 sessions, and how long one takes for a lone client."""

import asyncio
import json
import tempfile
from contextlib import ExitStack
from functools import partial
from itertools import count, cycle
from statistics import median
from time import perf_counter, process_time

import httpx

from tests.bench import wire
from tests.bench.fights import ATTACKS, GAMES, OPENINGS, UNLIMITED, staged
from tests.bench.processes import peer, postgres_variables
from tests.bench.report import compare, side_by_side
from tests.servers import ADMIN_TOKEN, Server, new_database

SESSIONS = 64
SECONDS = 1


async def attacker(port, game):
    """A new session on a server with Rollbook's routes: its connection, and a call that attacks once."""
    http = await wire.dial(wire.Http, port)
    made = json.loads(
        await http.ask(wire.request("/v1/sessions", ADMIN_TOKEN, {"name": "Bench", "system": game}))
    )
    request = partial(wire.request, f"/v1/sessions/{made['id']}/actions", made["gm_token"])
    for command in OPENINGS[game]:
        await http.ask(request(command))
    attacks = cycle([request(attack) for attack in ATTACKS[game]])
    return http, lambda: http.ask(next(attacks))


async def bare_attacker(port, game):
    http = await wire.dial(wire.Http, port)
    request = wire.request("/v1/sessions/0123456789abcdef/actions", ADMIN_TOKEN, ATTACKS[game][0])
    return http, lambda: http.ask(request)


async def boardgame_attacker(port, game):
    """Its answer comes before its write, and its next move waits for that write."""
    async with httpx.AsyncClient(base_url=f"http://127.0.0.1:{port}/games/fight", trust_env=False) as lobby:
        match = (await lobby.post("/create", json={"numPlayers": 1})).json()["matchID"]
        seat = (await lobby.post(f"/{match}/join", json={"playerID": "0", "playerName": "GM"})).json()
    socket, moves = await wire.socket_io(port, "/fight,"), count()
    socket.send(f"42/fight,{json.dumps(['sync', match, '0', seat['playerCredentials'], 1])}".encode())
    await socket.until(b"filteredMetadata")

    def attack():
        move = {"type": "attack", "args": ["jak", "troll"], "playerID": "0"}
        action = {"type": "MAKE_MOVE", "payload": move | {"credentials": seat["playerCredentials"]}}
        socket.send(f"42/fight,{json.dumps(['update', action, number := next(moves), match, '0'])}".encode())
        return socket.until(b'"_stateID":%d' % (number + 1))

    return socket, attack


async def drive(open_session, sessions, loads):
    """Every command's time, in fresh sessions, half of each game."""
    clients = [await open_session(game) for game, _ in zip(cycle(GAMES), range(max(2, sessions)))]
    times = []

    async def keep_attacking(attacks):
        for attack in cycle(attacks):
            if (sent := perf_counter()) > end:
                return
            await attack()
            times.append(perf_counter() - sent)

    attacks = [attack for _, attack in clients]
    began, cpu, end = perf_counter(), process_time(), perf_counter() + SECONDS
    await asyncio.gather(*(keep_attacking(attacks[n::sessions]) for n in range(sessions)))
    elapsed = perf_counter() - began
    loads.append((process_time() - cpu) / elapsed)
    for connection, _ in clients:
        connection.transport.close()
    return len(times) / elapsed, median(times) * 1000


async def measure(cluster):
    with ExitStack() as stack:
        server = stack.enter_context(Server(new_database(cluster), **UNLIMITED))
        seats = {game: staged(server, game) for game in GAMES}
        replies = [seats[game].do(attack) for _ in range(100) for game in GAMES for attack in ATTACKS[game]]
        recorded = stack.enter_context(tempfile.NamedTemporaryFile("w"))
        json.dump(replies, recorded)
        recorded.flush()

        def started(script, **more):
            return stack.enter_context(peer(script, **postgres_variables(new_database(cluster)), **more))

        contenders = {
            "Rollbook": partial(attacker, server.port),
            "A bare FastAPI route": partial(bare_attacker, started("bare.py", REPLIES=recorded.name)),
            "`eventsourcing`": partial(attacker, started("event_sourcing.py")),
            "boardgame.io": partial(boardgame_attacker, started("boardgame.cjs")),
        }
        loads = []

        async def one(open_session, sessions, which):
            return (await drive(open_session, sessions, loads))[which]

        rates = await side_by_side({name: partial(one, c, SESSIONS, 0) for name, c in contenders.items()}, 15)
        compare(f"Durable commands, {SESSIONS} sessions", "Commands/s", rates)
        size = sum(len(json.dumps(reply, separators=",:")) for reply in replies) / len(replies)
        events = sum(len(reply["events"]) for reply in replies) / len(replies)
        print(f"\nAn attack has {events:.1f} events and a reply of {size:,.0f} bytes, on average.", end=" ")
        print(f"The load generator used at most {max(loads):.0%} of a core.")
        del contenders["A bare FastAPI route"]
        waits = await side_by_side({name: partial(one, c, 1, 1) for name, c in contenders.items()})
        compare("One client", "Median ms", waits)
