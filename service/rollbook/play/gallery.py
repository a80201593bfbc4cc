"""Those who watch one session, and the actions that wait for each."""

import asyncio
from collections.abc import Callable
from typing import Literal

from rollbook.history.log import Head
from rollbook.history.sight import Viewer
from rollbook.play.delivery import Delivery, frames_of

MAX_BACKLOG = 200
"""A watcher that falls further behind than this reads from the database."""

REST_PER_WATCHER = 50e-6
"""After sending to a crowd, leave this long for commands, whose actions then share the next frame."""

Dismissal = Literal["revoked", "stalled", "outdated"]
Offer = Callable[[tuple[bytes, ...]], bool]


class Watcher:
    """The socket dies with any of its `tokens`. `offer` sends it frames at once, if it can take them."""

    def __init__(self, viewer: Viewer, tokens: frozenset[str], offer: Offer | None) -> None:
        self.offer = offer
        self.idle_at: Head | None = None
        self.viewer = viewer
        self.tokens = tokens
        self.backlog: list[Delivery] = []
        self.owed_heartbeat = False
        self.awake = asyncio.Event()
        self.dismissed: asyncio.Future[Dismissal] = asyncio.get_running_loop().create_future()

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

    def dismiss(self, reason: Dismissal) -> None:
        self.offer = None
        if not self.dismissed.done():
            self.dismissed.set_result(reason)


class Gallery:
    def __init__(self) -> None:
        self.watchers: set[Watcher] = set()
        self._unsent: list[Delivery] = []
        self._due = False

    def viewers(self) -> set[Viewer]:
        return {watcher.viewer for watcher in self.watchers}

    def tokens(self) -> set[str]:
        return {token for watcher in self.watchers for token in watcher.tokens}

    def publish(self, delivery: Delivery) -> None:
        if self.watchers:
            self._unsent.append(delivery)
            if not self._due:
                self._due = True
                asyncio.get_running_loop().call_soon(self._send)

    def _send(self) -> None:
        unsent, self._unsent, self._due = self._unsent, [], False
        if not unsent:
            return
        if (rest := REST_PER_WATCHER * len(self.watchers)) >= 0.001:
            self._due = True
            asyncio.get_running_loop().call_later(rest, self._send)

        start, end = unsent[0].before.mark, unsent[-1].after
        personal = any(delivery.personal for delivery in unsent)
        frames: dict[object, tuple[bytes, ...]] = {}
        for watcher in self.watchers:
            if watcher.offer and watcher.idle_at and watcher.idle_at.mark == start:
                audience = watcher.viewer if personal else watcher.viewer.gm
                if audience not in frames:
                    frames[audience] = frames_of(unsent, watcher.viewer)
                if watcher.offer(frames[audience]):
                    watcher.idle_at = end
                    continue
            watcher.backlog += unsent
            if len(watcher.backlog) > MAX_BACKLOG:
                watcher.backlog.clear()
            watcher.awake.set()

    def start_over(self) -> None:
        """The session has jumped, so what waits does not lead to its head. Watchers read the database."""
        self._unsent.clear()
        for watcher in self.watchers:
            watcher.backlog.clear()
            watcher.awake.set()

    def holds(self, cursor: Head) -> bool:
        """Whether the action after `cursor` is still waiting here."""
        return any(delivery.before.mark == cursor.mark for delivery in self._unsent)

    def beat(self) -> None:
        """Ask for a heartbeat. A watcher that still owes the last one has stopped reading."""
        for watcher in self.watchers:
            if watcher.owed_heartbeat:
                watcher.dismiss("stalled")
            watcher.owed_heartbeat = True
            watcher.awake.set()

    def dismiss(self, dead_tokens: set[str]) -> None:
        for watcher in self.watchers:
            if not watcher.tokens.isdisjoint(dead_tokens):
                watcher.dismiss("revoked")
