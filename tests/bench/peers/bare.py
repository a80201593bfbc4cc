"""A FastAPI route that does nothing but take a typed attack and give a typed reply."""

import gc
import json
import os
from datetime import datetime
from itertools import cycle
from pathlib import Path
from typing import Any

from fastapi import FastAPI
from pydantic import BaseModel

# Rollbook's own replies to the same attacks, so that the sizes are the same.
REPLIES = cycle(json.loads(Path(os.environ["REPLIES"]).read_text()))


class Attack(BaseModel):
    type: str
    attacker: str
    target: str
    style: str | None = None
    defence: str | None = None


class Action(BaseModel):
    system: str
    seq: int
    mark: str
    at: datetime
    kind: str
    actor: dict[str, Any]
    encounter: int | None
    round: int | None
    events: list[dict[str, Any]]
    text: str
    prose: str
    summary: str
    outcomes: list[dict[str, Any]]
    visibility: str
    command: dict[str, Any]
    follow_ups: list[dict[str, Any]] = []
    changes: dict[str, Any]


app = FastAPI()


@app.post("/v1/sessions/{session}/actions", status_code=201)
async def post_action(session: str, attack: Attack) -> Action:
    return Action(**next(REPLIES))


gc.freeze()
gc.set_threshold(20_000, 20, 20)
