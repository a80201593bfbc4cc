"""The API's contracts. Each is built when it is first asked for."""

from collections.abc import Sequence
from functools import cache
from threading import Lock

import msgspec
from fastapi import APIRouter, FastAPI, Request, Response

from rollbook.api.compressing import FixedReply
from rollbook.games import GAMES
from rollbook_rules.engine.system import AnySystem


def document(api: FastAPI, name: str, games: Sequence[AnySystem]) -> bytes:
    """The JSON of the document `openapi` or `asyncapi`, for these games."""
    from rollbook.api.contract.asyncapi import asyncapi
    from rollbook.api.contract.openapi import openapi

    built = openapi(api, games) if name == "openapi" else asyncapi(api.version, games)
    return msgspec.json.format(msgspec.json.encode(built), indent=1) + b"\n"


def install(api: FastAPI) -> None:
    router = APIRouter(include_in_schema=False)
    building = Lock()

    @cache
    def built(name: str) -> FixedReply:
        return FixedReply(document(api, name, tuple(GAMES.values())), "application/json")

    def serve(request: Request, name: str) -> Response:
        with building:
            return built(name).to(request)

    # These two are not async, so that the first request builds its document off the event loop.
    @router.get("/openapi.json")
    def get_openapi(request: Request) -> Response:
        return serve(request, "openapi")

    @router.get("/asyncapi.json")
    def get_asyncapi(request: Request) -> Response:
        return serve(request, "asyncapi")

    api.include_router(router)
