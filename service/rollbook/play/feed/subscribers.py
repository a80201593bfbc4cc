"""The sockets that follow one session's feed."""

import asyncio
from collections.abc import Callable
from typing import Literal

from rollbook.history.filtering import Viewer
from rollbook.history.log import Head
from rollbook.play.feed.encoding import Delivery

CloseReason = Literal["revoked", "stalled", "outdated"]
TrySend = Callable[[tuple[bytes, ...]], bool]


class Subscriber:
    """One socket of the feed. It is closed when any of its `tokens` is revoked.

    `try_send` writes frames to it at once, if it can take them. `idle_at`, `backlog` and `awake` belong to
    the two senders in `stream`.
    """

    def __init__(
        self, viewer: Viewer, tokens: frozenset[str], try_send: TrySend | None, quick_heartbeats: bool = False
    ) -> None:
        self.try_send = try_send
        self.idle_at: Head | None = None
        self.viewer = viewer
        self.tokens = tokens
        self.backlog: list[Delivery] = []
        self.owed_heartbeat = False
        self.quick_heartbeats = self.owed_quick_heartbeat = quick_heartbeats
        self.awake = asyncio.Event()
        self.closed: asyncio.Future[CloseReason] = asyncio.get_running_loop().create_future()

    def close(self, reason: CloseReason) -> None:
        self.try_send = None
        if not self.closed.done():
            self.closed.set_result(reason)


class Subscribers:
    """One session's subscribers in this process."""

    def __init__(self) -> None:
        self.members: set[Subscriber] = set()

    def viewers(self) -> set[Viewer]:
        return {subscriber.viewer for subscriber in self.members}

    def tokens(self) -> set[str]:
        return {token for subscriber in self.members for token in subscriber.tokens}

    def request_heartbeats(self) -> None:
        """Ask for a heartbeat. A subscriber that still owes the last one has stopped reading."""
        for subscriber in self.members:
            if subscriber.owed_heartbeat:
                subscriber.close("stalled")
            subscriber.owed_heartbeat = True
            subscriber.awake.set()

    def close_revoked(self, dead_tokens: set[str]) -> None:
        for subscriber in self.members:
            if not subscriber.tokens.isdisjoint(dead_tokens):
                subscriber.close("revoked")
