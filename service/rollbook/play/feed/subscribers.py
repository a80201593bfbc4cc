"""Those who watch one session, and the actions that wait for each."""

import asyncio
from collections.abc import Callable
from typing import Literal

from rollbook.history.filtering import Viewer
from rollbook.history.log import Head
from rollbook.play.feed.encoding import Delivery, frames_of

MAX_BACKLOG = 200
"""A watcher that falls further behind than this reads from the database."""

PAUSE_PER_SUBSCRIBER = 50e-6
"""After sending to a crowd, leave this long for commands, whose actions then share the next frame."""

CloseReason = Literal["revoked", "stalled", "outdated"]
TrySend = Callable[[tuple[bytes, ...]], bool]


class Subscriber:
    """The socket dies with any of its `tokens`. `try_send` sends it frames at once, if it can take them."""

    def __init__(self, viewer: Viewer, tokens: frozenset[str], try_send: TrySend | None) -> None:
        self.try_send = try_send
        self.idle_at: Head | None = None
        self.viewer = viewer
        self.tokens = tokens
        self.backlog: list[Delivery] = []
        self.owed_heartbeat = False
        self.awake = asyncio.Event()
        self.closed: asyncio.Future[CloseReason] = asyncio.get_running_loop().create_future()

    async def idle(self, cursor: Head) -> Head:
        """Wait for something to do. The gallery may send actions meanwhile, and so move the cursor."""
        self.awake.clear()
        self.idle_at = cursor
        if not self.owed_heartbeat:
            await self.awake.wait()
        cursor, self.idle_at = self.idle_at, None
        return cursor

    def take(self, cursor: Head, most: int) -> list[Delivery]:
        """The waiting actions that follow `cursor`. The backlog is one unbroken run."""
        backlog = self.backlog
        start = cursor.seq - backlog[0].before.seq if backlog else 0
        batch, self.backlog = backlog[max(start, 0) : start + most], backlog[max(start + most, 0) :]
        return batch if batch and batch[0].before.mark == cursor.mark else []

    def close(self, reason: CloseReason) -> None:
        self.try_send = None
        if not self.closed.done():
            self.closed.set_result(reason)


class Subscribers:
    def __init__(self) -> None:
        self.members: set[Subscriber] = set()
        self._unsent: list[Delivery] = []
        self._due = False

    def viewers(self) -> set[Viewer]:
        return {subscriber.viewer for subscriber in self.members}

    def tokens(self) -> set[str]:
        return {token for subscriber in self.members for token in subscriber.tokens}

    def publish(self, delivery: Delivery) -> None:
        if self.members:
            self._unsent.append(delivery)
            if not self._due:
                self._due = True
                asyncio.get_running_loop().call_soon(self._send)

    def _send(self) -> None:
        unsent, self._unsent, self._due = self._unsent, [], False
        if not unsent:
            return
        if (rest := PAUSE_PER_SUBSCRIBER * len(self.members)) >= 0.001:
            self._due = True
            asyncio.get_running_loop().call_later(rest, self._send)

        start, end = unsent[0].before.mark, unsent[-1].after
        personal = any(delivery.personal for delivery in unsent)
        frames: dict[object, tuple[bytes, ...]] = {}
        for subscriber in self.members:
            if subscriber.try_send and subscriber.idle_at and subscriber.idle_at.mark == start:
                audience = subscriber.viewer if personal else subscriber.viewer.gm
                if audience not in frames:
                    frames[audience] = frames_of(unsent, subscriber.viewer)
                if subscriber.try_send(frames[audience]):
                    subscriber.idle_at = end
                    continue
            subscriber.backlog += unsent
            if len(subscriber.backlog) > MAX_BACKLOG:
                subscriber.backlog.clear()
            subscriber.awake.set()

    def start_over(self) -> None:
        """The session has jumped, so what waits does not lead to its head. Watchers read the database."""
        self._unsent.clear()
        for subscriber in self.members:
            subscriber.backlog.clear()
            subscriber.awake.set()

    def holds(self, cursor: Head) -> bool:
        """Whether the action after `cursor` is still waiting here."""
        return any(delivery.before.mark == cursor.mark for delivery in self._unsent)

    def request_heartbeats(self) -> None:
        """Ask for a heartbeat. A watcher that still owes the last one has stopped reading."""
        for subscriber in self.members:
            if subscriber.owed_heartbeat:
                subscriber.close("stalled")
            subscriber.owed_heartbeat = True
            subscriber.awake.set()

    def close(self, dead_tokens: set[str]) -> None:
        for subscriber in self.members:
            if not subscriber.tokens.isdisjoint(dead_tokens):
                subscriber.close("revoked")
