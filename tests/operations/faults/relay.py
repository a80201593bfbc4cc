"""A wire between two programs that the harness can cut, at any moment or at the worst one."""

import asyncio
from contextlib import suppress


class Relay:
    """`dial` opens the far end. Only connections on which `request` has been sent can lose a reply."""

    def __init__(self, dial, request, acknowledges):
        self._dial, self._request, self._acknowledges = dial, request, acknowledges
        self._ends = set()
        self._loss = None

    def cut(self):
        for end in list(self._ends):
            end.transport.abort()

    def lose_a_reply(self):
        """Cut the connection that next carries word of a commit, in place of passing it on."""
        self._loss = asyncio.get_running_loop().create_future()
        return self._loss

    async def carry(self, near_reader, near):
        try:
            far_reader, far = await self._dial()
        except OSError:
            near.transport.abort()
            return
        commits = False

        def asking(data):
            nonlocal commits
            commits = commits or self._request in data
            return True

        def answering(data):
            if commits and self._loss and not self._loss.done() and self._acknowledges(data):
                self._loss.set_result(None)
                return False
            return True

        self._ends |= {near, far}
        await asyncio.gather(_pump(near_reader, far, asking), _pump(far_reader, near, answering))
        self._ends -= {near, far}


async def _pump(reader, writer, passes):
    with suppress(OSError):
        while (data := await reader.read(2**16)) and not writer.is_closing() and passes(data):
            writer.write(data)
            await writer.drain()
    writer.close()


def to_server(port):
    def is_new_action(data):
        return data.startswith(b"HTTP/1.1 201") and b"idempotent-replayed" not in data.lower()

    return Relay(lambda: asyncio.open_connection("127.0.0.1", port), b"POST ", is_new_action)


def to_postgres(socket):
    def is_commit(data):
        # A row for each action appended, and then "ready, with no transaction open".
        return data.endswith(b"Z\0\0\0\5I") and b"SELECT " in data and b"SELECT 0" not in data

    return Relay(lambda: asyncio.open_unix_connection(socket), b"INSERT INTO actions", is_commit)
