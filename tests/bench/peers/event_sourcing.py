"""`eventsourcing` behind FastAPI, with Rollbook's rules and replies. Only saving takes a thread."""

import asyncio
import gc
import os
import secrets
from concurrent.futures import ThreadPoolExecutor
from uuid import uuid4

from fastapi import FastAPI, HTTPException, Request, Response

from rollbook.history.codec import codec_of
from rollbook.history.deciding import decide
from rollbook.history.filtering import Viewer
from rollbook.history.log import Head
from rollbook.play.committing import new_action
from rollbook.play.feed.encoding import Delivery
from rollbook.randomness import roll_die
from rollbook_rules.registry import SHIPPED
from tests.bench.peers.campaigns import Campaign, Campaigns
from tests.rules.game import GM

app, campaigns, threads, tokens = FastAPI(), Campaigns(os.environ), ThreadPoolExecutor(8), {}


@app.post("/v1/sessions/{session}/actions")
async def post_action(request: Request):
    session, system, turn = tokens.get(request.headers["authorization"].removeprefix("Bearer "), [None] * 3)
    if str(session) != request.path_params["session"]:
        raise HTTPException(401)
    command = codec_of(system).request.decode(await request.body())
    async with turn:
        last, before = campaigns.load(session)
        version, after = decide(system, before, command, GM, last + 1, roll_die)
        loop = asyncio.get_running_loop()
        await loop.run_in_executor(threads, campaigns.append, session, system.name, last, version.events)
        campaigns.repository.cache.put(session, Campaign(last + len(version.events), after))
    delivery = Delivery(
        system, new_action("play", version), Head(0, "", before), Head(version.seq, "", after)
    )
    return Response(delivery.reply_to(Viewer(gm=True)), 201, media_type="application/json")


@app.post("/v1/sessions", status_code=201)
async def create_session(body: dict):
    session, token, system = uuid4(), secrets.token_hex(), SHIPPED[body["system"]]
    tokens[token] = session, system, asyncio.Lock()
    campaigns.repository.cache.put(session, Campaign(0, system.initial_state()))
    return {"id": session, "gm_token": token}


gc.freeze()
gc.set_threshold(20_000, 20, 20)
