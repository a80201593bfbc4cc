"""The routes that make, list, revoke and confirm a session's tokens."""

from typing import Annotated

from fastapi import APIRouter, Path, Request, Response
from pydantic import ConfigDict, Field

from rollbook.api.access import KEY, Context, SessionId, admin_or_gm, service_of
from rollbook.api.models import Body, Id, Name
from rollbook.api.routing import REPLY_ID, SAME_SESSION, Route, links, refusals
from rollbook.models import Model
from rollbook.play.sessions import issue_token
from rollbook.refusals import NotFound
from rollbook.store import tokens
from rollbook.store.tokens import ListedToken, Role, Token
from rollbook_rules.refusal import Forbidden, Illegal, Invalid

router = APIRouter(prefix="/v1/sessions/{session}", tags=["Sessions"], route_class=Route)


class NewToken(Body):
    """A token to make. A player acts for `characters`, and may create them."""

    model_config = ConfigDict(
        json_schema_extra={"examples": [{"role": "player", "name": "Jak's player", "characters": ["jak"]}]}
    )

    role: Role
    name: Name
    characters: list[Id] = Field([], max_length=100, fail_fast=True)


class IssuedToken(Token):
    """A new token. `token` is its secret, which is shown this once."""

    token: str


class Tokens(Model):
    tokens: list[ListedToken]


@router.post(
    "/tokens",
    status_code=201,
    responses=refusals(Illegal) | links(201, revoke_token=SAME_SESSION | {"token": REPLY_ID}),
)
async def create_token(
    request: Request, session: SessionId, by_admin: Annotated[bool, admin_or_gm("make tokens")], new: NewToken
) -> IssuedToken:
    """Make a token, which is shown this once. The GM makes those of any role, and the admin only a GM's."""
    if by_admin and new.role != "gm":
        raise Forbidden("gm_only", "The admin can make only a GM token, which can make the others.")
    if new.characters and new.role != "player":
        raise Invalid("invalid_request", "characters: Only a player's token names characters.", "characters")
    database = service_of(request).database
    token, secret = await issue_token(database, session, new.role, new.name, tuple(new.characters))
    return IssuedToken(**dict(token), token=secret)


@router.get("/tokens")
async def list_tokens(context: Context) -> Tokens:
    """The tokens that have not been revoked, without their secrets."""
    context.caller.require_gm_view("list tokens")
    return Tokens(tokens=await tokens.listed(context.service.database, context.live.log.session))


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
