"""Every error is an RFC 9457 problem with a stable `code`."""

import logging
from collections.abc import Mapping
from http import HTTPStatus

import msgspec
from fastapi import Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from rollbook import refusals
from rollbook_rules.refusal import Fault, Forbidden, Illegal, Invalid, Refusal

MEDIA_TYPE = "application/problem+json"

STATUSES: dict[type[Refusal], int] = {
    refusals.Malformed: 400,
    refusals.Unauthorized: 401,
    Forbidden: 403,
    refusals.NotFound: 404,
    Illegal: 409,
    refusals.Stale: 412,
    refusals.TooLarge: 413,
    refusals.Unsupported: 415,
    Invalid: 422,
    refusals.TooMany: 429,
    refusals.Unavailable: 503,
}
HEADERS = {401: {"WWW-Authenticate": "Bearer"}, 429: {"Retry-After": "1"}, 503: {"Retry-After": "1"}}

logger = logging.getLogger("rollbook")


async def answer(request: Request, error: Exception) -> Response:
    request.scope["failure"] = error.code if isinstance(error, Refusal) else type(error).__name__
    return Response(status_code=400) if isinstance(error, ClientDisconnect) else _problem(error)


def _problem(error: Exception) -> Response:
    match error:
        case Refusal():
            status = next(STATUSES[kind] for kind in type(error).__mro__ if kind in STATUSES)
            return _reply(status, error.code, error.detail, HEADERS.get(status), **error.extra)
        case RequestValidationError():
            # The input is left out: it may not even be text.
            faults = [Fault(field=str(fault["loc"][-1]), detail=fault["msg"]) for fault in error.errors()]
            detail = " ".join(f"{fault.field}: {fault.detail}." for fault in faults)
            return _reply(422, "invalid_request", detail, errors=faults)
        case HTTPException():
            status = HTTPStatus(error.status_code)
            return _reply(status.value, status.name.lower(), f"{status.description}.", error.headers)
    logger.error("A request failed", exc_info=error)
    return _reply(500, "internal_error", "Rollbook failed. Its log has the cause, under this request's id.")


def _reply(
    status: int, code: str, detail: str, headers: Mapping[str, str] | None = None, **more: object
) -> Response:
    body = {"type": "about:blank", "title": HTTPStatus(status).phrase, "status": status, "code": code}
    return Response(msgspec.json.encode({**body, "detail": detail, **more}), status, headers, MEDIA_TYPE)
