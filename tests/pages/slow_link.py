"""A slow link to a server of the tests, as a TCP proxy on loopback, which can also fall silent."""

import asyncio
from contextlib import suppress
from copy import copy

PACKET = 1460


class SlowLink:
    """A link with a round trip in seconds, and a rate in bits a second, each way, that its connections share.

    A new connection costs a round trip, as TCP's handshake does. Nothing is lost, and there is no slow start.
    """

    def __init__(self, port, round_trip=0.0, rate=1e9):
        self._port, self._round_trip, self._rate = port, round_trip, rate
        self._free_at = {"up": 0.0, "down": 0.0}
        self._ends = set()
        self.carried = {"up": 0, "down": 0}
        self.working = asyncio.Event()
        """While it is clear, nothing gets through and nothing is closed."""
        self.working.set()

    async def __aenter__(self):
        self._listener = await asyncio.start_server(self._carry, "127.0.0.1", 0)
        self.url = f"http://127.0.0.1:{self._listener.sockets[0].getsockname()[1]}"
        return self

    async def __aexit__(self, *_):
        self._listener.close()
        self.hang_up()
        self.working.set()
        await self._listener.wait_closed()

    def to(self, seat):
        """The seat, for addresses that lead over this link."""
        front = copy(seat.server)
        front.url = self.url
        return seat.at(front)

    def hang_up(self):
        for end in list(self._ends):
            end.transport.abort()

    async def _carry(self, near_reader, near):
        connected_at = asyncio.get_running_loop().time() + self._round_trip
        far_reader, far = await asyncio.open_connection("127.0.0.1", self._port)
        self._ends |= {near, far}
        await asyncio.gather(
            self._pump("up", near_reader, far, connected_at), self._pump("down", far_reader, near, 0)
        )
        self._ends -= {near, far}

    async def _pump(self, way, reader, writer, not_before):
        now, in_flight = asyncio.get_running_loop().time, asyncio.Queue()
        delivering = asyncio.create_task(self._deliver(in_flight, writer))
        with suppress(OSError):
            while packet := await reader.read(PACKET):
                # A connection queues little at a time, so that others get their share.
                await asyncio.sleep(max(not_before, self._free_at[way] - 0.01) - now())
                self._free_at[way] = max(self._free_at[way], now()) + 8 * len(packet) / self._rate
                self.carried[way] += len(packet)
                in_flight.put_nowait((self._free_at[way] + self._round_trip / 2, packet))
        in_flight.put_nowait((now() + self._round_trip / 2, b""))
        await delivering

    async def _deliver(self, in_flight, writer):
        while not writer.is_closing():
            due, packet = await in_flight.get()
            await asyncio.sleep(due - asyncio.get_running_loop().time())
            await self.working.wait()
            if packet and not writer.is_closing():
                writer.write(packet)
            else:
                writer.close()
