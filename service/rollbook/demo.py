"""`rollbook serve --demo`: a fight in each game, played through the public API and left for you to finish."""

import asyncio
import json
import shlex
import sys
from importlib.resources import files
from typing import Any

import msgspec

from rollbook.client import Action, Problem, Rollbook, Session, UnseenAction

BLOWS_TOLD = 4


class Fight(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """One fight of the demo. `player` is the character that the player's link controls."""

    name: str
    system: str
    player: str
    story: str
    cast: list[dict[str, Any]]
    moves: list[dict[str, Any]]
    next_move: dict[str, Any]


def fights() -> list[Fight]:
    script = files("rollbook").joinpath("demo.toml").read_bytes()
    return msgspec.toml.decode(script, type=dict[str, list[Fight]])["fights"]


def stage(address: str, admin_token: str) -> None:
    """Each run makes new sessions, and leaves earlier ones as they are."""
    try:
        print(asyncio.run(_stage_all(address, admin_token)), flush=True)
    except Problem as problem:
        print(f"The demo could not be staged: {problem}", file=sys.stderr, flush=True)


async def _stage_all(address: str, admin_token: str) -> str:
    async with Rollbook(address, admin_token) as rollbook:
        notices = [await _stage_one(rollbook, address, fight) for fight in fights()]
    closing = f"Open an overlay, then paste its curl line and watch. Every route is at {address}/docs"
    return "\n" + "\n\n".join([*notices, closing])


async def _stage_one(rollbook: Rollbook, address: str, fight: Fight) -> str:
    founded = await rollbook.create_session(fight.name, fight.system)
    session, gm_token = founded["id"], founded["gm_token"]
    gm = rollbook.session(session, gm_token)
    played = await _play(gm, fight)
    hero = (await gm.state())["characters"][fight.player]["name"]
    player = await gm.create_token("player", hero, [fight.player])
    audience = await gm.create_token("spectator", "Stream")

    links = {
        "Table, as the GM": f"{address}/table/{session}#token={gm_token}",
        f"Table, as {hero}": f"{address}/table/{session}#token={player['token']}",
        "Overlay": f"{address}/overlay/{session}#token={audience['token']}",
        "Replay": f"{address}/replay/{session}#token={gm_token}",
    }
    blows = [action["summary"] for action in played if any("damage" in each for each in action["outcomes"])]
    lines = [
        fight.story,
        *(f"  {blow}" for blow in blows[-BLOWS_TOLD:]),
        "",
        *(f"{label:<21}{link}" for label, link in links.items()),
        f"{'GM token':<21}{gm_token}",
        "",
        _curl(f"{address}/v1/sessions/{session}/actions", gm_token, fight.next_move),
    ]
    return "\n".join([f"{fight.name} ({fight.system})", *(f"  {line}".rstrip() for line in lines)])


async def _play(gm: Session, fight: Fight) -> list[Action | UnseenAction]:
    played: list[Action | UnseenAction] = [await gm.act(command) for command in fight.cast]
    for move in fight.moves:
        try:
            played.append(await gm.act(move))
        except Problem as problem:
            # The dice may have felled whoever was to move.
            if problem.status != 409:
                raise
    return played


def _curl(url: str, token: str, command: dict[str, Any]) -> str:
    headers = ["-H", f"Authorization: Bearer {token}", "-H", "Content-Type: application/json"]
    return shlex.join(["curl", url, *headers, "-d", json.dumps(command)])
