"""Looking after watchers: news from other processes, revoked tokens and heartbeats."""

import asyncio
from collections.abc import Coroutine, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress

from rollbook.play.background import Background, surviving
from rollbook.play.live import LiveSession
from rollbook.refusals import Outdated, Unavailable
from rollbook.settings import Settings
from rollbook.store import hints, tokens
from rollbook.store.database import Database

SESSIONS_PER_SURVEY = 200


class Usher:
    def __init__(self, database: Database, sessions: Mapping[str, LiveSession], tasks: Background) -> None:
        self._database = database
        self._sessions = sessions
        self._tasks = tasks
        self._refreshing: set[str] = set()
        self._doubted: set[str] = set()
        self._doubts = asyncio.Event()

    def rounds(self, settings: Settings) -> list[Coroutine[None, None, None]]:
        return [
            self._poll(settings.poll_seconds),
            self._beat(settings.heartbeat_seconds),
            self._settle_doubts(),
        ]

    def doubt(self, sessions: Iterable[str]) -> None:
        """These sessions may have changed in another process."""
        self._doubted.update(sessions)
        self._doubts.set()

    async def survey(self, sessions: Iterable[str]) -> None:
        watched = self._watched(sessions)
        if not watched:
            return
        moved = await hints.moved(self._database, {session: live.head for session, live in watched.items()})
        in_use = {token for live in watched.values() for token in live.gallery.tokens()}
        if dead := await tokens.not_working(self._database, in_use):
            for live in watched.values():
                live.gallery.dismiss(dead)
        for session in set(moved) - self._refreshing:
            self._refreshing.add(session)
            self._tasks.spawn(self._refresh(watched[session]))

    def _watched(self, sessions: Iterable[str]) -> dict[str, LiveSession]:
        return {s: live for s in sessions if (live := self._sessions.get(s)) and live.gallery.watchers}

    async def _refresh(self, live: LiveSession) -> None:
        async with live.turn:
            self._refreshing.remove(live.log.session)
            with self._tolerating_outages([live.log.session]):
                await live.catch_up()

    async def _settle_doubts(self) -> None:
        while await self._doubts.wait():
            self._doubts.clear()
            doubted, self._doubted = list(self._doubted), set()
            for start in range(0, len(doubted), SESSIONS_PER_SURVEY):
                batch = doubted[start : start + SESSIONS_PER_SURVEY]
                with surviving(), self._tolerating_outages(batch):
                    await self.survey(batch)

    @contextmanager
    def _tolerating_outages(self, sessions: Iterable[str]) -> Iterator[None]:
        """Watchers wait for a database that is away. From an outdated process they must go elsewhere."""
        with suppress(Unavailable):
            try:
                yield
            except Outdated:
                for live in self._watched(sessions).values():
                    for watcher in live.gallery.watchers:
                        watcher.dismiss("outdated")

    async def _poll(self, seconds: float) -> None:
        while True:
            await asyncio.sleep(seconds)
            self.doubt(self._watched(list(self._sessions)))

    async def _beat(self, seconds: float) -> None:
        while True:
            await asyncio.sleep(seconds)
            for live in self._watched(list(self._sessions)).values():
                live.gallery.beat()
                await asyncio.sleep(0)
