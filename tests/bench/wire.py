"""Clients that do next to nothing, so that they take little from the two cores that they share."""

import asyncio
import json

UPGRADE = (
    "GET {} HTTP/1.1\r\nHost: bench\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
    "Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n"
)
PING = b"\x89\x04"
"""The start of the server's ping, which may come amid other frames. No JSON holds these bytes, but
the four random ones that follow them may.
"""


def request(path, token, body=None):
    """A POST, or without a body a GET."""
    head = f"{path} HTTP/1.1\r\nHost: bench\r\nAuthorization: Bearer {token}\r\n"
    if body is None:
        return f"GET {head}\r\n".encode()
    content = json.dumps(body)
    head += f"Content-Type: application/json\r\nContent-Length: {len(content)}\r\n"
    return f"POST {head}\r\n{content}".encode()


async def dial(protocol, port):
    return (await asyncio.get_running_loop().create_connection(protocol, "127.0.0.1", port))[1]


class Http(asyncio.Protocol):
    """One request at a time. Any reply but a success is an error."""

    def connection_made(self, transport):
        self.transport, self.received = transport, b""

    def ask(self, request):
        self.reply = asyncio.get_running_loop().create_future()
        self.transport.write(request)
        return self.reply

    def data_received(self, data):
        self.received += data
        head, blank, body = self.received.partition(b"\r\n\r\n")
        if blank and len(body) == int(head.lower().partition(b"content-length:")[2].split(None, 1)[0]):
            self.received = b""
            if head.startswith(b"HTTP/1.1 20"):
                self.reply.set_result(body)
            else:
                self.reply.set_exception(AssertionError(head + body))


class Socket(asyncio.Protocol):
    """A websocket that hands on its bytes unparsed: to `hear`, or until `wanted` is among them."""

    def connection_made(self, transport):
        self.transport, self.hear, self.wanted, self.tail, self.size = transport, None, None, b"", 0

    def data_received(self, data):
        self.size += len(data)
        # Looking for one byte is many times quicker than looking for two.
        if PING[0] in data and (ping := data.find(PING)) >= 0:
            self.send(data[ping + 2 : ping + 6], opcode=0xA)
        if self.hear:
            self.hear(data)
        self.tail = (self.tail + data[-self.window :])[-self.window :]
        self._look()

    def connection_lost(self, error):
        self._look()

    window = 8192

    def until(self, wanted):
        self.wanted, self.found = wanted, asyncio.get_running_loop().create_future()
        self._look()
        return self.found

    def _look(self):
        if self.wanted and self.wanted in self.tail:
            self.wanted, self.tail = None, self.tail.rpartition(self.wanted)[2]
            self.found.set_result(None)
        elif self.wanted and self.transport.is_closing() and not self.found.done():
            self.found.set_exception(ConnectionError(f"The socket closed after {self.tail[-60:]!r}"))

    def send(self, payload, opcode=0x1):
        size = len(payload)
        length = bytes([0x80 | size]) if size < 126 else b"\xfe" + size.to_bytes(2)
        self.transport.write(bytes([0x80 | opcode]) + length + bytes(4) + payload)


async def websocket(port, path):
    socket = await dial(Socket, port)
    socket.transport.write(UPGRADE.format(path).encode())
    await socket.until(b"\r\n\r\n")
    return socket


async def feed(seat):
    socket = await websocket(seat.server.port, f"{seat.path}/feed")
    socket.send(json.dumps({"token": seat.token}).encode())
    await socket.until(b'"waiting_for"')
    return socket


async def socket_io(port, namespace="", token=""):
    socket = await websocket(port, "/socket.io/?EIO=4&transport=websocket")
    await socket.until(b"pingTimeout")
    socket.send(f"40{namespace}{json.dumps({'token': token})}".encode())
    await socket.until(b'"sid"')
    return socket
