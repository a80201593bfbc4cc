"""A session's tokens."""

from typing import Annotated, ClassVar

from fastapi import APIRouter, Path, Request, Response
from msgspec import Meta
from msgspec.json import Decoder
from msgspec.structs import asdict

from rollbook.api.access import KEY, As, Context, SessionId, require_admin_or_gm, service_of
from rollbook.api.bodies import read, reply
from rollbook.play.sessions import issue_token
from rollbook.refusals import NotFound
from rollbook.store import tokens
from rollbook.store.tokens import Role
from rollbook_rules.data import Data, Id, Name
from rollbook_rules.refusal import Forbidden, Invalid

router = APIRouter(prefix="/v1/sessions/{session}", tags=["Sessions"])


class NewToken(Data):
    """A player acts for `characters`, and may create them."""

    role: Role
    name: Name
    characters: Annotated[tuple[Id, ...], Meta(max_length=100)] = ()

    example: ClassVar = {"role": "player", "name": "Jak's player", "characters": ["jak"]}


NEW_TOKEN = Decoder(NewToken)


@router.post("/tokens", status_code=201)
async def create_token(request: Request, session: SessionId, seen_as: As = None) -> Response:
    """The GM makes tokens of any role, and the admin can make a new GM token. It is shown this once."""
    by_admin = await require_admin_or_gm(request, session, seen_as, "make tokens")
    new = await read(request, NEW_TOKEN)
    if by_admin and new.role != "gm":
        raise Forbidden("gm_only", "The admin can make only a GM token, which can make the others.")
    if new.characters and new.role != "player":
        raise Invalid("invalid_request", "characters: Only a player's token names characters.", "characters")
    database = service_of(request).database
    token, secret = await issue_token(database, session, new.role, new.name, new.characters)
    return reply(asdict(token) | {"token": secret}, status=201)


@router.get("/tokens")
async def list_tokens(context: Context) -> Response:
    """The tokens that have not been revoked, without their secrets."""
    context.caller.require_gm_view("list tokens")
    return reply({"tokens": await tokens.listed(context.service.database, context.live.log.session)})


@router.delete("/tokens/{token}", status_code=204)
async def revoke_token(context: Context, token: Annotated[str, Path(pattern=KEY)]) -> Response:
    """Revoke a token by its id, which also closes its sockets."""
    context.caller.require_gm_view("revoke tokens")
    service, session = context.service, context.live.log.session
    if not await tokens.revoke(service.database, session, token):
        raise NotFound("unknown_token", "The session has no such token.")
    await service.disconnect_revoked(session)
    return Response(status_code=204)


@router.post("/confirmations", status_code=204)
async def confirm_tokens(context: Context) -> Response:
    """Let every token that a restore brought back work again. First revoke any that should not."""
    context.caller.require_gm_view("confirm tokens")
    await tokens.confirm(context.service.database, context.live.log.session)
    return Response(status_code=204)
