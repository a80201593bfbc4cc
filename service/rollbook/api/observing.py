"""The one layer around every request: it gives it an id, counts it, and logs it if it is worth a line."""

import logging
import re
import secrets
from collections.abc import Awaitable
from contextvars import ContextVar
from itertools import count
from time import perf_counter

from starlette.types import ASGIApp, Message, Receive, Scope, Send

from rollbook.api.metrics import Metrics
from rollbook.play.limits import RateLimiter
from rollbook.settings import Settings

HEADER = b"x-request-id"
GIVEN_ID = re.compile(rb"[\w.:=-]{1,64}")
SESSION_ID = re.compile(r"[0-9a-f]{16}")
FAILURES = frozenset({401, 413, 429, 500, 503})
"""Other refusals are part of play."""
LINES_PER_SECOND = 10

logger = logging.getLogger("rollbook")
request_id: ContextVar[str | None] = ContextVar("request_id", default=None)


class Observed:
    """The ASGI middleware that gives each request an id, and records it in the metrics and the log."""

    def __init__(self, app: ASGIApp, settings: Settings, metrics: Metrics) -> None:
        self._app = app
        self._metrics = metrics
        self._log_all = settings.access_log
        self._slow = settings.slow_seconds
        self._lines = RateLimiter(LINES_PER_SECOND, burst_seconds=10)
        self._prefix = secrets.token_hex(6)
        self._numbers = count(1)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)
        began, name = perf_counter(), self._name(scope)
        request_id.set(name)

        def reply(message: Message) -> Awaitable[None]:
            if message["type"] == "http.response.start":
                message["headers"] = [*message["headers"], (HEADER, name.encode())]
                self._record(scope, message["status"], perf_counter() - began)
            return send(message)

        try:
            await self._app(scope, receive, reply if scope["type"] == "http" else send)
        except Exception:
            # The framework raises it again after the 500, which has been logged with its cause.
            if "failure" not in scope:
                raise
        return None

    def _name(self, scope: Scope) -> str:
        """The request's id. A proxy's id is kept, so that its log and this one can be joined."""
        for header, value in scope["headers"]:
            if header == HEADER and GIVEN_ID.fullmatch(value):
                return str(value, "ascii")
        return f"{self._prefix}-{next(self._numbers)}"

    def _record(self, scope: Scope, status: int, seconds: float) -> None:
        route = getattr(scope.get("route"), "name", "other")
        self._metrics.count(route, status, seconds)
        notable = status in FAILURES or seconds >= self._slow
        if self._log_all or (notable and self._lines.allow()):
            # The path and the query are left out: a client may have put anything there.
            session = scope.get("path_params", {}).get("session", "")
            fields = {
                "method": scope["method"],
                "route": route,
                "session": session if SESSION_ID.fullmatch(session) else None,
                "status": status,
                "code": scope.get("failure"),
                "seconds": round(seconds, 4),
            }
            logger.log(logging.WARNING if notable else logging.INFO, "request", extra={"fields": fields})
