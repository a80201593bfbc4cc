"""Those who watch one session, and the actions that wait for each."""

import asyncio
from typing import Literal

from rollbook.history.log import Head
from rollbook.history.screen import Viewer
from rollbook.play.delivery import Delivery

MAX_BACKLOG = 200
"""A watcher that falls further behind than this reads from the database."""

REST_PER_WATCHER = 50e-6
"""After waking a crowd, leave this long for commands, whose actions then share the next frame."""

Dismissal = Literal["revoked", "stalled"]


class Watcher:
    """The socket dies with any of its `tokens`."""

    def __init__(self, viewer: Viewer, tokens: frozenset[str]) -> None:
        self.viewer = viewer
        self.tokens = tokens
        self.backlog: list[Delivery] = []
        self.owed_heartbeat = False
        self.awake = asyncio.Event()
        self.dismissed: asyncio.Future[Dismissal] = asyncio.get_running_loop().create_future()

    def take(self, cursor: Head, most: int) -> list[Delivery]:
        """The waiting actions that follow `cursor`. The backlog is one unbroken run."""
        backlog = self.backlog
        start = cursor.seq - backlog[0].before.seq if backlog else 0
        batch, self.backlog = backlog[max(start, 0) : start + most], backlog[max(start + most, 0) :]
        return batch if batch and batch[0].before.mark == cursor.mark else []

    def dismiss(self, reason: Dismissal) -> None:
        if not self.dismissed.done():
            self.dismissed.set_result(reason)


class Gallery:
    def __init__(self) -> None:
        self.watchers: set[Watcher] = set()
        self._unsent: list[Delivery] = []
        self._resting = False

    def publish(self, delivery: Delivery) -> None:
        if self.watchers:
            self._unsent.append(delivery)
            if not self._resting:
                self._wake()

    def _wake(self) -> None:
        unsent, self._unsent = self._unsent, []
        for watcher in self.watchers:
            watcher.backlog += unsent
            if len(watcher.backlog) > MAX_BACKLOG:
                watcher.backlog.clear()
            watcher.awake.set()
        rest = REST_PER_WATCHER * len(self.watchers)
        if rest >= 0.001 and not self._resting:
            self._resting = True
            asyncio.get_running_loop().call_later(rest, self._rested)

    def start_over(self) -> None:
        """The session has jumped, so what waits does not lead to its head. Watchers read the database."""
        self._unsent.clear()
        for watcher in self.watchers:
            watcher.backlog.clear()
            watcher.awake.set()

    def holds(self, cursor: Head) -> bool:
        """Whether the action after `cursor` is waiting here for the end of a rest."""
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

    def _rested(self) -> None:
        self._resting = False
        if self._unsent:
            self._wake()
