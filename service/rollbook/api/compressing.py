"""Compression of replies: once for those that never change, and as they go out for other reads."""

import gzip
import re
from collections.abc import Mapping
from hashlib import sha256

from fastapi import Request, Response
from starlette.middleware.gzip import GZipMiddleware
from starlette.types import ASGIApp, Receive, Scope, Send

from rollbook.api import transfer
from rollbook.api.headers import entity_tags

# Browsers offer Brotli and Zstandard only over HTTPS, and a table is often served on a home network.
GZIP = re.compile(rb"\bgzip\b(?!\s*;\s*q=0(?:\.0*)?\s*(?:,|$))", re.IGNORECASE)
ONE_PACKET = 1400


def accepts_gzip(scope: Scope) -> bool:
    return any(name == b"accept-encoding" and GZIP.search(value) for name, value in scope["headers"])


class FixedReply:
    """A reply that is the same for everyone while this process runs. Making one takes milliseconds."""

    def __init__(self, content: bytes, media_type: str, headers: Mapping[str, str] | None = None) -> None:
        self._plain, self._gzipped = content, gzip.compress(content, mtime=0)
        self._media_type = media_type
        # A browser keeps the headers that came with the content, so a change in them is a new version too.
        self._tag = f'"{sha256(content + repr(headers).encode()).hexdigest()[:16]}"'
        self._headers = {"Cache-Control": "no-cache", "ETag": self._tag, **(headers or {})}

    def to(self, request: Request) -> Response:
        headers = self._headers | {"Vary": "Accept-Encoding"}
        if {self._tag, "*"}.intersection(entity_tags(request, b"if-none-match") or ()):
            return Response(status_code=304, headers=headers)
        if accepts_gzip(request.scope):
            return Response(self._gzipped, 200, headers | {"Content-Encoding": "gzip"}, self._media_type)
        return Response(self._plain, 200, headers, self._media_type)


class CompressedReads:
    """The ASGI middleware that compresses replies to a GET, except an export, which is saved as it is.

    Only a reply to a POST ever holds a token, so no token can be guessed from a compressed length.
    """

    def __init__(self, app: ASGIApp) -> None:
        self._app = app
        self._compressing = GZipMiddleware(
            app, ONE_PACKET, compresslevel=3, exclude_content_types=(transfer.MEDIA_TYPE,)
        )

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        compress = scope.get("method") == "GET" and accepts_gzip(scope)
        await (self._compressing if compress else self._app)(scope, receive, send)
