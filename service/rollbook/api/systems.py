"""What each game offers. It is the same for everyone, and takes no token."""

from functools import cache
from inspect import getdoc

import msgspec
from fastapi import APIRouter, Response

from rollbook.api.bodies import reply
from rollbook.history.codec import codec_of
from rollbook.refusals import NotFound
from rollbook_rules.core.secrecy import Shown
from rollbook_rules.core.system import AnySystem
from rollbook_rules.registry import SYSTEMS

router = APIRouter(prefix="/v1/systems", tags=["Games"])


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
    (_, house_rules), schemas = msgspec.json.schema_components([codec.any_request, system.house_rules_type])
    by_type = {
        schema["properties"]["type"]["enum"][0]: name
        for name, schema in schemas.items()
        if "enum" in schema.get("properties", {}).get("type", {})
    }
    commands = [
        {
            "type": tag,
            "description": getdoc(kind),
            "gm_only": getattr(kind, "gm_only", True),
            "schema": {"$ref": f"#/$defs/{by_type[tag]}"},
            "example": {"type": tag, **kind.example},
        }
        for tag, kind in codec.requests.items()
    ]
    return {
        "name": system.name,
        "title": system.title,
        "commands": commands,
        "house_rules": house_rules,
        "stats": system.stats,
        "catalogue": system.catalogue,
        "$defs": schemas,
    }
