"""Background checks for the feed: other processes' actions, revoked tokens and heartbeats."""

import asyncio
from collections.abc import Coroutine, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress

from rollbook.event_loop import time_sliced
from rollbook.play.background import TaskSet, logging_errors
from rollbook.play.cache import LiveSession
from rollbook.play.feed.stream import send_quick_heartbeat
from rollbook.refusals import Outdated, Unavailable
from rollbook.settings import Settings
from rollbook.store import notify, tokens
from rollbook.store.database import Database

SESSIONS_PER_CHECK = 200
QUICK_HEARTBEAT_SECONDS = 1.5


class Monitor:
    """The loops that keep this process's subscribed sessions up to date, and close dead sockets."""

    def __init__(self, database: Database, sessions: Mapping[str, LiveSession], tasks: TaskSet) -> None:
        self._database = database
        self._sessions = sessions
        self._tasks = tasks
        self._refreshing: set[str] = set()
        self._stale: set[str] = set()
        self._any_stale = asyncio.Event()

    def loops(self, settings: Settings) -> list[Coroutine[None, None, None]]:
        return [
            self._poll(settings.poll_seconds),
            self._send_heartbeats(settings.heartbeat_seconds),
            self._send_quick_heartbeats(),
            self._check_stale(),
        ]

    def mark_stale(self, sessions: Iterable[str]) -> None:
        """Queue a check of sessions that may have changed in another process."""
        self._stale.update(sessions)
        self._any_stale.set()

    async def check(self, sessions: Iterable[str]) -> None:
        watched = self._watched(sessions)
        if not watched:
            return
        moved = await notify.moved(self._database, {session: live.head for session, live in watched.items()})
        in_use = {token for live in watched.values() for token in live.subscribers.tokens()}
        if dead := await tokens.not_working(self._database, in_use):
            for live in watched.values():
                live.subscribers.close_revoked(dead)
        for session in set(moved) - self._refreshing:
            self._refreshing.add(session)
            self._tasks.spawn(self._refresh(watched[session]))

    def _watched(self, sessions: Iterable[str]) -> dict[str, LiveSession]:
        return {s: live for s in sessions if (live := self._sessions.get(s)) and live.subscribers.members}

    async def _refresh(self, live: LiveSession) -> None:
        async with live.lock:
            self._refreshing.remove(live.log.session)
            with self._tolerating_outages([live.log.session]):
                await live.catch_up()

    async def _check_stale(self) -> None:
        while await self._any_stale.wait():
            self._any_stale.clear()
            stale, self._stale = list(self._stale), set()
            for start in range(0, len(stale), SESSIONS_PER_CHECK):
                batch = stale[start : start + SESSIONS_PER_CHECK]
                with logging_errors(), self._tolerating_outages(batch):
                    await self.check(batch)

    @contextmanager
    def _tolerating_outages(self, sessions: Iterable[str]) -> Iterator[None]:
        """Let subscribers wait out a database outage, but close them if this process is outdated."""
        with suppress(Unavailable):
            try:
                yield
            except Outdated:
                for live in self._watched(sessions).values():
                    for subscriber in live.subscribers.members:
                        subscriber.close("outdated")

    async def _poll(self, seconds: float) -> None:
        while True:
            await asyncio.sleep(seconds)
            self.mark_stale(self._watched(list(self._sessions)))

    async def _send_heartbeats(self, seconds: float) -> None:
        while True:
            await asyncio.sleep(seconds)
            for live in self._watched(list(self._sessions)).values():
                live.subscribers.request_heartbeats()
                await asyncio.sleep(0)

    async def _send_quick_heartbeats(self) -> None:
        while True:
            await asyncio.sleep(QUICK_HEARTBEAT_SECONDS)
            watched = self._watched(list(self._sessions)).values()
            asking = [each for live in watched for each in live.subscribers.members if each.quick_heartbeats]
            async for subscriber in time_sliced(asking):
                send_quick_heartbeat(subscriber)
