"""The pages and the JavaScript client. They are the same for everyone: the token stays in the fragment."""

from functools import cache
from hashlib import sha256
from pathlib import Path, PurePosixPath

from fastapi import APIRouter, Request, Response
from starlette.exceptions import HTTPException

from rollbook.api.headers import entity_tags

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
HEADERS = {
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}


@cache
def _files() -> dict[str, tuple[bytes, str]]:
    """Each file's content and ETag. A request only ever looks a name up here, and never reaches the disk."""
    found = {path: path.read_bytes() for path in WEB.rglob("*") if path.suffix in MEDIA_TYPES}
    return {
        path.relative_to(WEB).as_posix(): (content, f'"{sha256(content).hexdigest()[:16]}"')
        for path, content in found.items()
    }


def _serve(request: Request, name: str) -> Response:
    if name not in _files():
        raise HTTPException(404)
    content, tag = _files()[name]
    policy = OVERLAY_POLICY if name == "overlay/index.html" else POLICY
    headers = HEADERS | {"ETag": tag, "Content-Security-Policy": "; ".join(map(" ".join, policy.items()))}
    if {tag, "*"}.intersection(entity_tags(request, b"if-none-match") or ()):
        return Response(status_code=304, headers=headers)
    return Response(content, headers=headers, media_type=MEDIA_TYPES[PurePosixPath(name).suffix])


@router.get("/")
async def front_page(request: Request) -> Response:
    return _serve(request, "front/index.html")


@router.get("/overlay/{session}")
async def overlay_page(request: Request) -> Response:
    return _serve(request, "overlay/index.html")


@router.get("/table/{session}")
async def table_page(request: Request) -> Response:
    return _serve(request, "table/index.html")


@router.get("/replay/{session}")
async def replay_page(request: Request) -> Response:
    return _serve(request, "replay/index.html")


@router.get("/client.js")
async def client_module(request: Request) -> Response:
    return _serve(request, "client.js")


@router.get("/web/{name:path}")
async def page_part(request: Request, name: str) -> Response:
    return _serve(request, name)
