"""The routes that describe the games. They are the same for everyone, and take no token."""

from functools import cache
from inspect import getdoc
from typing import Annotated, Any

from fastapi import APIRouter, Request, Response
from msgspec import to_builtins
from pydantic import Field

from rollbook.api.choices import in_declared_order
from rollbook.api.compressing import FixedReply
from rollbook.api.contract.naming import Names
from rollbook.api.contract.schemas import Schema, classes_within, describe
from rollbook.api.models import game_field
from rollbook.api.routing import Route, links, refusals
from rollbook.games import GAMES
from rollbook.history.codec import codec_of
from rollbook.models import Model
from rollbook.refusals import NotFound
from rollbook_rules.engine.system import AnySystem
from rollbook_rules.refusal import Invalid

router = APIRouter(prefix="/v1/systems", tags=["Games"], route_class=Route)

DEFINITIONS = "#/$defs/"


class Game(Model):
    name: str
    title: str


class Games(Model):
    systems: list[Game]


class CommandDescription(Model):
    """One of a game's commands. Its `example` is null if the game gives none."""

    type: str
    description: str
    gm_only: bool
    json_schema: Schema = Field(serialization_alias="schema")
    example: Annotated[dict[str, Any] | None, game_field("Command")]


class GameDescription(Game):
    """A game's commands and catalogue.

    `stats` are what an effect can modify. `house_rules` and each command's `schema` refer to `$defs`.
    """

    system: Annotated[str, game_field("tag")]
    commands: list[CommandDescription]
    house_rules: Schema
    has_turns: bool
    stats: list[str]
    catalogue: Annotated[dict[str, Any], game_field("Catalogue")]
    definitions: dict[str, Schema] = Field(serialization_alias="$defs")


@router.get(
    "", responses=refusals(Invalid) | links(200, get_system={"system": "$response.body#/systems/0/name"})
)
async def list_systems() -> Games:
    """The games that Rollbook referees."""
    return Games(systems=[Game(name=system.name, title=system.title) for system in GAMES.values()])


# It is not async, so that the first request describes the game off the event loop.
@router.get("/{system}", response_model=GameDescription)
def get_system(request: Request, system: str) -> Response:
    """A game's commands, each with its JSON Schema and an example, and the catalogue that ships with it."""
    if system not in GAMES:
        raise NotFound("unknown_system", f"The games are: {', '.join(GAMES)}.")
    return _encoded(GAMES[system]).to(request)


@cache
def _encoded(system: AnySystem) -> FixedReply:
    return FixedReply(describe_game(system).model_dump_json(by_alias=True).encode(), "application/json")


def describe_game(system: AnySystem) -> GameDescription:
    codec, names = codec_of(system), Names()
    union = names.of_part("Command", system.name)
    sent = codec.any_request, system.house_rules_type
    kinds = classes_within(sent)
    (requests, house_rules), schemas = describe(sent, names, kinds, system.name, DEFINITIONS)
    schemas = in_declared_order(schemas, kinds)
    addresses = requests["discriminator"]["mapping"]
    commands = [
        CommandDescription(
            type=tag,
            description=getdoc(kind) or "",
            gm_only=getattr(kind, "gm_only", True),
            json_schema={"$ref": addresses[tag]},
            example=schemas[addresses[tag].removeprefix(DEFINITIONS)].get("examples", [None])[0],
        )
        for tag, kind in codec.requests.items()
    ]
    return GameDescription(
        system=system.name,
        name=system.name,
        title=system.title,
        commands=commands,
        house_rules=house_rules,
        has_turns=system.has_turns,
        stats=list(system.stats),
        catalogue=to_builtins(system.catalogue),
        definitions=dict(sorted((schemas | {union: requests}).items())),
    )
