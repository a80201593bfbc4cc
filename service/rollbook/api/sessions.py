"""Sessions."""

from datetime import UTC, datetime, timedelta
from typing import Annotated, Any, ClassVar

import msgspec
from fastapi import APIRouter, Query, Request, Response
from msgspec import UNSET, Meta, UnsetType
from msgspec.json import Decoder
from msgspec.structs import asdict

from rollbook.api.access import Admin, As, Context, SessionId, require_admin_or_gm, service_of
from rollbook.api.bodies import explain, read, reply
from rollbook.api.contract.schemas import link
from rollbook.play.sessions import create
from rollbook.refusals import no_such_session
from rollbook.store import sessions
from rollbook_rules.data import Data, Name
from rollbook_rules.engine.messages import Command
from rollbook_rules.engine.system import AnySystem
from rollbook_rules.refusal import Invalid
from rollbook_rules.registry import SYSTEMS
from rollbook_rules.shared.vocabulary import vocabulary_of

router = APIRouter(prefix="/v1/sessions", tags=["Sessions"])

EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
TICK = timedelta(microseconds=1)


class NewSession(Data):
    name: Name
    system: Annotated[Name, Meta(extra_json_schema={"enum": list(SYSTEMS)})]
    house_rules: Annotated[dict[str, Any], Meta(extra_json_schema=link("HouseRules"))] | None = None

    example: ClassVar = {"name": "The tavern", "system": "phil"}


class SessionChange(Data):
    """What is left out stays as it is."""

    erased: bool | UnsetType = UNSET

    example: ClassVar = {"erased": False}


NEW_SESSION, SESSION_CHANGE = Decoder(NewSession), Decoder(SessionChange)


@router.post("", status_code=201)
async def create_session(request: Request, service: Admin) -> Response:
    """Start a session, and get its first GM token."""
    new = await read(request, NEW_SESSION)
    if (system := SYSTEMS.get(new.system)) is None:
        raise Invalid("invalid_request", f"system: Expected one of {', '.join(SYSTEMS)}.", "system")
    house_rules = _house_rules(system, new.house_rules) if new.house_rules else None
    return reply(await create(service.database, new.name, system, house_rules), status=201)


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
    erased: Annotated[bool, Query(description="List the erased sessions that are still kept.")] = False,
) -> Response:
    """Every session, oldest first."""
    ticks, _, session = after.partition("-")
    found = await sessions.listed(service.database, EPOCH + int(ticks) * TICK, session, limit + 1, erased)
    last = found[limit - 1] if len(found) > limit else None
    return reply(
        {"sessions": found[:limit], "next": last and f"{(last.created_at - EPOCH) // TICK}-{last.id}"}
    )


@router.get("/{session}")
async def get_session(context: Context) -> Response:
    """The session's name and game, and who the caller is in it."""
    session = await sessions.describe(context.service.database, context.live.log.session)
    return reply(asdict(session) | {"you": context.caller.author}, context.head)


@router.delete("/{session}", status_code=204)
async def erase_session(
    request: Request,
    session: SessionId,
    forever: Annotated[bool, Query(description="Keep nothing, even of a session that is erased.")] = False,
    seen_as: As = None,
) -> Response:
    """Erase a session, but not its forks. Its tokens stop, and for 30 days the admin can bring it back."""
    await require_admin_or_gm(request, session, seen_as, "erase a session")
    service = service_of(request)
    if not await (sessions.erase_forever if forever else sessions.erase)(service.database, session):
        raise no_such_session()
    await service.disconnect_revoked(session)
    return Response(status_code=204)


@router.patch("/{session}")
async def change_session(request: Request, session: SessionId, seen_as: As = None) -> Response:
    """Erase a session or, with the admin token, bring an erased one back with its tokens."""
    await require_admin_or_gm(request, session, seen_as, "change a session")
    service, change = service_of(request), await read(request, SESSION_CHANGE)
    if change.erased:
        await sessions.erase(service.database, session)
        await service.disconnect_revoked(session)
    elif change.erased is False:
        await sessions.bring_back(service.database, session)
    return reply(await sessions.describe(service.database, session))
