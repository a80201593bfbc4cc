"""The API's contracts, and a page that shows them. Each is built when it is first asked for."""

from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from threading import Lock

import msgspec
from fastapi import APIRouter, FastAPI, Response
from fastapi.openapi.docs import get_swagger_ui_html
from fastapi.responses import FileResponse
from starlette.exceptions import HTTPException

from rollbook.games import GAMES
from rollbook_rules.engine.system import AnySystem

SWAGGER_FILES = ("swagger-ui-bundle.js", "swagger-ui.css")


def document(api: FastAPI, name: str, games: Sequence[AnySystem]) -> bytes:
    """The JSON of the document `openapi` or `asyncapi`, for these games."""
    from rollbook.api.contract.asyncapi import asyncapi
    from rollbook.api.contract.openapi import openapi

    built = openapi(api, games) if name == "openapi" else asyncapi(api.version, games)
    return msgspec.json.format(msgspec.json.encode(built), indent=1) + b"\n"


def install(api: FastAPI) -> None:
    router = APIRouter(include_in_schema=False)
    built, building = cache(document), Lock()

    def serve(name: str) -> Response:
        with building:
            return Response(built(api, name, tuple(GAMES.values())), media_type="application/json")

    # These two are not async, so that the first request builds its document off the event loop.
    @router.get("/openapi.json")
    def get_openapi() -> Response:
        return serve("openapi")

    @router.get("/asyncapi.json")
    def get_asyncapi() -> Response:
        return serve("asyncapi")

    @router.get("/docs")
    async def docs_page() -> Response:
        # Every link is relative, so the page works behind a path prefix that the service never hears of.
        return get_swagger_ui_html(
            title="Rollbook's API",
            openapi_url="openapi.json",
            swagger_js_url="docs/swagger-ui-bundle.js",
            swagger_css_url="docs/swagger-ui.css",
            swagger_favicon_url="web/icon.svg",
            swagger_ui_parameters={"validatorUrl": None, "defaultModelsExpandDepth": 0},
        )

    @router.get("/docs/{name}")
    async def docs_part(name: str) -> Response:
        if name not in SWAGGER_FILES:
            raise HTTPException(404)
        return FileResponse(str(files("fastapi_offline") / "static" / name))

    api.include_router(router)
