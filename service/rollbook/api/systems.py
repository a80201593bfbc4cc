"""What each game offers. It is the same for everyone, and takes no token."""

from functools import cache
from inspect import getdoc

from fastapi import APIRouter, Response

from rollbook.api.bodies import reply
from rollbook.api.contract.schemas import describe
from rollbook.history.codec import codec_of
from rollbook.refusals import NotFound
from rollbook_rules.engine.secrecy import Shown
from rollbook_rules.engine.system import AnySystem
from rollbook_rules.registry import SYSTEMS

router = APIRouter(prefix="/v1/systems", tags=["Games"])

DEFINITIONS = "#/$defs/"


@router.get("")
async def list_systems() -> Response:
    """The games that Rollbook referees."""
    return reply({"systems": [{"name": system.name, "title": system.title} for system in SYSTEMS.values()]})


@router.get("/{system}")
async def get_system(system: str) -> Response:
    """A game's commands, each with its JSON Schema and an example, and the catalogue that ships with it."""
    if system not in SYSTEMS:
        raise NotFound("unknown_system", f"The games are: {', '.join(SYSTEMS)}.")
    return reply(_describe(SYSTEMS[system]))


@cache
def _describe(system: AnySystem) -> Shown:
    codec = codec_of(system)
    game = system.name.title()
    requests = {f"{game}Command": codec.any_request, f"{game}HouseRules": system.house_rules_type}
    schemas = describe(requests, {}, DEFINITIONS)
    addresses = schemas[f"{game}Command"]["discriminator"]["mapping"]
    commands = [
        {
            "type": tag,
            "description": getdoc(kind),
            "gm_only": getattr(kind, "gm_only", True),
            "schema": {"$ref": addresses[tag]},
            "example": {"type": tag, **kind.example},
        }
        for tag, kind in codec.requests.items()
    ]
    return {
        "name": system.name,
        "title": system.title,
        "commands": commands,
        "house_rules": {"$ref": f"{DEFINITIONS}{game}HouseRules"},
        "has_turns": system.has_turns,
        "stats": system.stats,
        "catalogue": system.catalogue,
        "$defs": schemas,
    }
