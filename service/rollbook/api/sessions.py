"""Sessions and their tokens."""

from datetime import UTC, datetime, timedelta
from typing import Annotated, Any, ClassVar

import msgspec
from fastapi import APIRouter, Path, Query, Request, Response
from msgspec import Meta
from msgspec.json import Decoder
from msgspec.structs import asdict

from rollbook.api.access import KEY, Admin, SessionId, Visitor, bearer, is_admin, service_of, visit
from rollbook.api.bodies import explain, read, reply
from rollbook.api.contract.schemas import link
from rollbook.play import founding
from rollbook.refusals import NotFound
from rollbook.store import sessions
from rollbook.store.sessions import Role
from rollbook_rules.core.messages import Command
from rollbook_rules.core.system import AnySystem
from rollbook_rules.core.vocabulary import vocabulary_of
from rollbook_rules.data import Data, Id, Name
from rollbook_rules.refusal import Forbidden, Invalid
from rollbook_rules.registry import SYSTEMS

router = APIRouter(prefix="/v1/sessions", tags=["Sessions"])

EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
TICK = timedelta(microseconds=1)


class NewSession(Data):
    name: Name
    system: Annotated[Name, Meta(extra_json_schema={"enum": list(SYSTEMS)})]
    house_rules: Annotated[dict[str, Any], Meta(extra_json_schema=link("HouseRules"))] | None = None

    example: ClassVar = {"name": "The tavern", "system": "phil"}


class NewToken(Data):
    """A player acts for `characters`, and may create them."""

    role: Role
    name: Name
    characters: Annotated[tuple[Id, ...], Meta(max_length=100)] = ()

    example: ClassVar = {"role": "player", "name": "Jak's player", "characters": ["jak"]}


NEW_SESSION, NEW_TOKEN = Decoder(NewSession), Decoder(NewToken)


@router.post("", status_code=201)
async def create_session(request: Request, service: Admin) -> Response:
    """Start a session, and get its first GM token."""
    new = await read(request, NEW_SESSION)
    if (system := SYSTEMS.get(new.system)) is None:
        raise Invalid("invalid_request", f"system: Expected one of {', '.join(SYSTEMS)}.", "system")
    house_rules = _house_rules(system, new.house_rules) if new.house_rules else None
    return reply(await founding.begin(service.database, new.name, system, house_rules), status=201)


def _house_rules(system: AnySystem, given: dict[str, Any]) -> Command:
    try:
        rules = msgspec.convert(given, system.house_rules_type)
    except msgspec.ValidationError as error:
        raise explain(error, within="house_rules") from None
    command = vocabulary_of(system).commands[f"{system.name}.set_house_rules"]
    return command(**{name: getattr(rules, name) for name in given})


@router.get("")
async def list_sessions(
    service: Admin,
    after: Annotated[
        str, Query(pattern=r"^[0-9]{1,17}-[0-9a-z]{1,32}$", description="A page's `next`.")
    ] = "0-0",
    limit: Annotated[int, Query(ge=1, le=1000)] = 100,
) -> Response:
    """Every session, oldest first."""
    ticks, _, session = after.partition("-")
    found = await sessions.listed(service.database, EPOCH + int(ticks) * TICK, session, limit + 1)
    last = found[limit - 1] if len(found) > limit else None
    return reply(
        {"sessions": found[:limit], "next": last and f"{(last.created_at - EPOCH) // TICK}-{last.id}"}
    )


@router.get("/{session}")
async def get_session(visitor: Visitor) -> Response:
    """The session's name and game, and who the caller is in it."""
    session = await sessions.describe(visitor.service.database, visitor.live.log.session)
    if session is None:
        raise founding.no_such_session()
    return reply(asdict(session) | {"you": visitor.seat.author}, visitor.head)


@router.delete("/{session}", status_code=204)
async def erase_session(session: SessionId, service: Admin) -> Response:
    """Erase a session for good, with its log and tokens. Its forks live on."""
    if not await sessions.erase(service.database, session):
        raise founding.no_such_session()
    await service.tokens_died(session)
    return Response(status_code=204)


@router.post("/{session}/tokens", status_code=201)
async def create_token(request: Request, session: SessionId) -> Response:
    """The GM makes tokens of any role, and the admin can make a new GM token. It is shown this once."""
    service = service_of(request)
    by_admin = is_admin(service, bearer(request))
    if not by_admin:
        (await visit(request, session)).seat.require_gm("make tokens")
    new = await read(request, NEW_TOKEN)
    if by_admin and new.role != "gm":
        raise Forbidden("gm_only", "The admin can make only a GM token, which can make the others.")
    if new.characters and new.role != "player":
        raise Invalid("invalid_request", "characters: Only a player's token names characters.", "characters")
    token, secret = await founding.issue(service.database, session, new.role, new.name, new.characters)
    return reply(asdict(token) | {"token": secret}, status=201)


@router.get("/{session}/tokens")
async def list_tokens(visitor: Visitor) -> Response:
    """The tokens that have not been revoked, without their secrets."""
    visitor.seat.require_gm_view("list tokens")
    return reply({"tokens": await sessions.tokens_of(visitor.service.database, visitor.live.log.session)})


@router.delete("/{session}/tokens/{token}", status_code=204)
async def revoke_token(visitor: Visitor, token: Annotated[str, Path(pattern=KEY)]) -> Response:
    """Revoke a token by its id, which also closes its sockets."""
    visitor.seat.require_gm("revoke tokens")
    service, session = visitor.service, visitor.live.log.session
    if not await sessions.revoke(service.database, session, token):
        raise NotFound("unknown_token", "The session has no such token.")
    await service.tokens_died(session)
    return Response(status_code=204)
