"""Posting a command, and previewing one."""

import hashlib
import re
from typing import Annotated

import msgspec
from fastapi import APIRouter, Depends, Request, Response

from rollbook.api.access import KEY, RequestContext, authenticate, bearer, read_context, recheck, service_of
from rollbook.api.bodies import header, parse, read, receive, reply
from rollbook.api.parameters import check_query
from rollbook.play.access import Caller
from rollbook.play.committing import Submission, etag, submit
from rollbook.play.previews import preview
from rollbook.store.rows import Idempotency
from rollbook_rules.engine import messages
from rollbook_rules.refusal import Invalid, Refusal

MAX_KEY = 255
LARGE_COMMAND = 1 << 15
"""In bytes. Fewer commands of this size may wait, since each waits in memory."""


router = APIRouter(prefix="/v1/sessions/{session}", tags=["Play"])


@router.post("/actions", status_code=201)
async def post_action(request: Request) -> Response:
    """Send a command. The reply is the action, once it is durably committed."""
    service = service_of(request)
    live, caller = await authenticate(
        service, bearer(request), request.path_params["session"], _view(request)
    )
    try:
        body = await receive(request)
        command = parse(body, live.log.codec.request, live.log.codec.requests)
        submission = Submission(command, _idempotency(request, caller, command), _heads(request))
    except Refusal:
        await recheck(service, live, caller)
        raise
    if len(body) < LARGE_COMMAND:
        delivery, replayed = await submit(service, live, caller, submission)
    else:
        async with service.large_commands.acquire(live.log.session):
            delivery, replayed = await submit(service, live, caller, submission)
    headers = {"ETag": etag(delivery.after)}
    if replayed:
        headers["Idempotent-Replayed"] = "true"
    return Response(delivery.reply_to(caller.viewer), 201, headers, "application/json")


def _view(request: Request) -> str | None:
    if not request.scope["query_string"]:
        return None
    check_query(request, ["as"])
    if (view := request.query_params.get("as")) is not None and not re.fullmatch(KEY, view):
        raise Invalid("invalid_request", "as: Expected a role, or the id of a token.", "as")
    return view


def _idempotency(request: Request, caller: Caller, command: messages.Request) -> Idempotency | None:
    key = header(request, b"idempotency-key")
    if key is None:
        return None
    if not 1 <= len(key) <= MAX_KEY:
        raise Invalid(
            "invalid_request", f"An Idempotency-Key has 1 to {MAX_KEY} characters.", "Idempotency-Key"
        )
    body = msgspec.json.encode(command, order="deterministic")
    return Idempotency(f"{caller.sender} {key}", hashlib.sha256(body).hexdigest()[:32])


def _heads(request: Request) -> list[str] | None:
    match = header(request, b"if-match")
    return None if match is None or match == "*" else [head.strip() for head in match.split(",")]


@router.post("/previews")
async def preview_action(
    request: Request, context: Annotated[RequestContext, Depends(read_context)]
) -> Response:
    """The exact odds of a move, or the effects of a revision. It never rolls or writes."""
    service, log = context.service, context.live.log
    command = await read(request, log.codec.request, log.codec.requests)
    async with service.previews.acquire(log.session):
        return reply(await preview(log, context.head, context.caller, command, service.odds), context.head)
