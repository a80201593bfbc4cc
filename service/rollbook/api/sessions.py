"""The routes that create, list, change and erase sessions."""

from datetime import UTC, datetime, timedelta
from typing import Annotated, Any

from fastapi import APIRouter, Query, Request, Response
from pydantic import MISSING, ConfigDict

from rollbook.api.access import Admin, Context, SessionId, admin_or_gm, service_of
from rollbook.api.advice import one_of
from rollbook.api.bodies import convert
from rollbook.api.models import Body, Name, game_field
from rollbook.api.routing import REPLY_ID, Route, links
from rollbook.games import GAMES
from rollbook.models import Model
from rollbook.play.committing import etag
from rollbook.play.sessions import CreatedSession, create
from rollbook.refusals import no_such_session
from rollbook.store import sessions
from rollbook.store.sessions import Session
from rollbook.store.tokens import Token
from rollbook_rules.engine.messages import Command
from rollbook_rules.engine.system import AnySystem
from rollbook_rules.refusal import Invalid
from rollbook_rules.shared.vocabulary import vocabulary_of

router = APIRouter(prefix="/v1/sessions", tags=["Sessions"], route_class=Route)

EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
TICK = timedelta(microseconds=1)
CREATED = links(201, erase_session={"session": REPLY_ID}, create_token={"session": REPLY_ID})


class NewSession(Body):
    model_config = ConfigDict(json_schema_extra={"examples": [{"name": "The tavern", "system": "phil"}]})

    name: Name
    system: Annotated[str, game_field("name")]
    house_rules: Annotated[dict[str, Any] | None, game_field("HouseRules")] = None


class SessionChange(Body):
    """A change to a session. What is left out stays as it is."""

    model_config = ConfigDict(json_schema_extra={"examples": [{"erased": False}]})

    erased: bool | MISSING = MISSING


class SessionPage(Model):
    """A page of sessions. `next` is null on the last."""

    sessions: list[Session]
    next: str | None


class SessionView(Session):
    """A session, with `seq` actions so far. `you` is the caller's token."""

    you: Token


@router.post("", status_code=201, responses=CREATED)
async def create_session(service: Admin, new: NewSession) -> CreatedSession:
    """Start a session, and get its first GM token."""
    if (system := GAMES.get(new.system)) is None:
        raise Invalid("invalid_request", f"system: Give {one_of(GAMES)}.", "system")
    house_rules = _house_rules(system, new.house_rules) if new.house_rules else None
    return await create(service.database, new.name, system, house_rules)


def _house_rules(system: AnySystem, given: dict[str, Any]) -> Command:
    rules = convert(given, system.house_rules_type, within="house_rules")
    command = vocabulary_of(system).commands[f"{system.name}.set_house_rules"]
    return command(**{name: getattr(rules, name) for name in given})


@router.get("")
async def list_sessions(
    service: Admin,
    after: Annotated[
        str, Query(pattern=r"^[0-9]{1,17}-[0-9a-z]{1,32}$", description="A page's `next`.")
    ] = "0-0",
    limit: Annotated[int, Query(ge=1, le=1000)] = 100,
    erased: Annotated[bool, Query(description="List the erased sessions that are still kept.")] = False,
) -> SessionPage:
    """Every session, oldest first."""
    ticks, _, session = after.partition("-")
    found = await sessions.listed(service.database, EPOCH + int(ticks) * TICK, session, limit + 1, erased)
    last = found[limit - 1] if len(found) > limit else None
    cursor = f"{(last.created_at - EPOCH) // TICK}-{last.id}" if last else None
    return SessionPage(sessions=found[:limit], next=cursor)


@router.get("/{session}")
async def get_session(context: Context, response: Response) -> SessionView:
    """The session's name and game, and who the caller is in it."""
    session = await sessions.describe(context.service.database, context.live.log.session)
    response.headers["ETag"] = etag(context.head)
    if session.source and not context.caller.viewer.gm:
        session = session.model_copy(update={"source": session.source.model_copy(update={"session": None})})
    return SessionView(**dict(session), you=context.caller.author)


@router.delete("/{session}", status_code=204, dependencies=[admin_or_gm("erase a session")])
async def erase_session(
    request: Request,
    session: SessionId,
    forever: Annotated[bool, Query(description="Keep nothing, even of a session that is erased.")] = False,
) -> Response:
    """Erase a session, but not its forks. Its tokens stop, and for 30 days the admin can bring it back."""
    service = service_of(request)
    if not await (sessions.erase_forever if forever else sessions.erase)(service.database, session):
        raise no_such_session()
    await service.disconnect_revoked(session)
    return Response(status_code=204)


@router.patch("/{session}", dependencies=[admin_or_gm("change a session")])
async def change_session(request: Request, session: SessionId, change: SessionChange) -> Session:
    """Erase a session or, with the admin token, bring an erased one back with its tokens."""
    service = service_of(request)
    if change.erased is True:
        await sessions.erase(service.database, session)
        await service.disconnect_revoked(session)
    elif change.erased is False:
        await sessions.bring_back(service.database, session)
    return await sessions.describe(service.database, session)
