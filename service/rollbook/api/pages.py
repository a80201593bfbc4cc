"""The pages and the JavaScript client. They are the same for everyone: the token stays in the fragment."""

from functools import cache
from pathlib import Path, PurePosixPath
from threading import Lock

from fastapi import APIRouter, Request, Response
from starlette.exceptions import HTTPException

from rollbook.api.compressing import FixedReply

router = APIRouter(include_in_schema=False)

WEB = Path(__file__).parents[1] / "web"
MEDIA_TYPES = {".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
POLICY = {
    "default-src": "'none'",
    "script-src": "'self'",
    "style-src": "'self'",
    # A portrait is an address that the GM gives.
    "img-src": "'self' https:",
    "connect-src": "'self'",
    "base-uri": "'none'",
    "form-action": "'none'",
    # Trusted types with no policy leave a page no way to parse text as markup.
    "require-trusted-types-for": "'script'",
    "trusted-types": "'none'",
}
# OBS adds its Custom CSS as an inline style. The one policy is that of web/shared/obs.js.
OVERLAY_POLICY = POLICY | {
    "style-src": "'self' 'unsafe-inline' https:",
    "font-src": "https: data:",
    "img-src": "'self' https: data:",
    "trusted-types": "default",
}
POLICIES = {"front": POLICY, "table": POLICY, "replay": POLICY, "docs": POLICY, "overlay": OVERLAY_POLICY}
HEADERS = {"Referrer-Policy": "no-referrer", "X-Content-Type-Options": "nosniff"}
FOR_GOOD = {"Cache-Control": "public, max-age=31536000, immutable"}
# The table checks its own HTML once it is open: see web/table/upgrades.js.
HTML_CACHING = {"table": {"Cache-Control": "private, max-age=2592000"}}

_bundling = Lock()


@cache
def _sources() -> dict[str, bytes]:
    """The files of web/, read at one moment. A request only looks a name up, and never reaches the disk."""
    paths = [path for path in WEB.rglob("*") if path.suffix in MEDIA_TYPES]
    return {path.relative_to(WEB).as_posix(): path.read_bytes() for path in paths}


def _reply(name: str, content: bytes, policy: dict[str, str], **headers: str) -> FixedReply:
    headers["Content-Security-Policy"] = "; ".join(map(" ".join, policy.items()))
    return FixedReply(content, MEDIA_TYPES[PurePosixPath(name).suffix], HEADERS | headers)


@cache
def _source(name: str) -> FixedReply:
    if name not in _sources():
        raise HTTPException(404)
    return _reply(name, _sources()[name], POLICY)


@cache
def _bundled(page: str) -> dict[str, FixedReply]:
    """A page's files. The HTML names the rest by content, so no release's files mix with another's."""
    # The parser is loaded by the first visit, and not by `serve`.
    from rollbook.api.bundling.pages import bundle_page

    return {
        name: _reply(
            name,
            content,
            POLICIES[page],
            **(HTML_CACHING.get(page, {}) if name == "index.html" else FOR_GOOD),
        )
        for name, content in bundle_page(page, _sources()).items()
    }


def _serve(request: Request, page: str, name: str = "index.html") -> Response:
    with _bundling:
        files = _bundled(page) if page in POLICIES else {}
    if name not in files:
        raise HTTPException(404)
    return files[name].to(request)


# These routes are not async, so that a first request does its work off the event loop.
@router.get("/")
def front_page(request: Request) -> Response:
    return _serve(request, "front")


@router.get("/overlay/{session}")
def overlay_page(request: Request) -> Response:
    return _serve(request, "overlay")


@router.get("/table/{session}")
def table_page(request: Request) -> Response:
    return _serve(request, "table")


@router.get("/replay/{session}")
def replay_page(request: Request) -> Response:
    return _serve(request, "replay")


@router.get("/docs")
def docs_page(request: Request) -> Response:
    return _serve(request, "docs")


@router.get("/bundles/{name}")
def bundle(request: Request, name: str) -> Response:
    return _serve(request, name.partition(".")[0], name)


@router.get("/client.js")
def client_module(request: Request) -> Response:
    return _source("client.js").to(request)


@router.get("/web/{name:path}")
def page_part(request: Request, name: str) -> Response:
    return _source(name).to(request)
