"""uvicorn's two protocols, with a limit that they lack and a direct write for the feed."""

from functools import lru_cache

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol
from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol
from websockets.frames import Frame, Opcode

MAX_HEAD = 1 << 16


class BoundedHttp(HttpToolsProtocol):
    """uvicorn's HTTP protocol, with a limit on a request's line and headers, which it would read for ever."""

    _head = 0

    def data_received(self, data: bytes | memoryview) -> None:
        super().data_received(data)
        begun = self.cycle and self.cycle.scope is self.scope
        self._head = 0 if begun else self._head + len(data)
        if self._head > MAX_HEAD:
            self.send_400_response(f"A request's headers are still unfinished after {MAX_HEAD:,} bytes.")


class DirectWebSocket(WebSocketsSansIOProtocol):
    """uvicorn's websocket protocol, with a way to write frames directly.

    Through ASGI, each socket of a crowd would wake a task, and frame its own copy of one message.
    """

    async def run_asgi(self) -> None:
        self.scope["state"]["try_send"] = self.try_send
        await super().run_asgi()

    def try_send(self, texts: tuple[bytes, ...]) -> bool:
        """Send the messages now, unless the socket is closing or has yet to take what it was sent."""
        if self.close_sent or not self.writable.is_set() or self.transport.is_closing():
            return False
        self.transport.write(_framed(texts))
        return True


@lru_cache(maxsize=4)
def _framed(texts: tuple[bytes, ...]) -> bytes:
    return b"".join([Frame(Opcode.TEXT, text).serialize(mask=False) for text in texts])
