"""An HTTP client for the long runs. httpx would take more of the processor than the servers that it loads."""

import asyncio
from typing import NamedTuple

import httptools
import msgspec

REPLY_SECONDS = 60


class Reply(NamedTuple):
    status: int
    headers: dict
    content: bytes

    def json(self):
        return msgspec.json.decode(self.content)


class Caller:
    """One request at a time to one port, on a kept connection. A broken one raises `OSError`."""

    def __init__(self, port):
        self.port = port
        self._reader = self._writer = None

    async def call(self, method, path, token, body=None, key=None):
        content = b"" if body is None else msgspec.json.encode(body)
        lines = [f"{method} {path} HTTP/1.1", "Host: rollbook", f"Authorization: Bearer {token}"]
        lines += ["Content-Type: application/json", f"Content-Length: {len(content)}"]
        lines += [f"Idempotency-Key: {key}"] if key else []
        try:
            async with asyncio.timeout(REPLY_SECONDS):
                if self._writer is None or self._writer.is_closing() or self._reader.at_eof():
                    self.close()
                    self._reader, self._writer = await asyncio.open_connection("127.0.0.1", self.port)
                self._writer.write("\r\n".join([*lines, "", ""]).encode() + content)
                return await _Parsing().read(self._reader)
        except BaseException:
            self.close()
            raise

    def close(self):
        if self._writer:
            self._writer.close()
        self._writer = None


class _Parsing:
    def __init__(self):
        self.headers, self.content, self.complete = {}, b"", False

    async def read(self, reader):
        parser = httptools.HttpResponseParser(self)
        while not self.complete:
            if not (data := await reader.read(2**16)):
                raise ConnectionResetError
            parser.feed_data(data)
        return Reply(parser.get_status_code(), self.headers, self.content)

    def on_header(self, name, value):
        self.headers[name.decode().lower()] = value.decode()

    def on_body(self, data):
        self.content += data

    def on_message_complete(self):
        self.complete = True
