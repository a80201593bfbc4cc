"""One process's share of the service: its connections, its caches and its background work."""

from collections.abc import AsyncIterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from weakref import WeakValueDictionary

from cachetools import LRUCache

from rollbook.play.background import Background
from rollbook.play.fairness import Allowance, Lanes
from rollbook.play.housekeeping import keep_house
from rollbook.play.live import LiveSession
from rollbook.play.seats import Seat, digest, seat_of
from rollbook.play.usher import Usher
from rollbook.refusals import TooMany
from rollbook.settings import Settings
from rollbook.store import hints, tokens
from rollbook.store.database import Database
from rollbook.store.log import Log
from rollbook.store.tokens import Grant
from rollbook.store.writer import Writer
from rollbook_rules.registry import SYSTEMS

CACHED_TOKENS = 20_000
CACHED_CHARACTERS = 50_000
"""Idle sessions stay in memory up to this many characters, each session counting for ten more."""

MAX_WAITING_READS = 2500
MAX_WAITING_PREVIEWS = 100
MAX_WAITING_LARGE_COMMANDS = 16
MAX_WAITING_STRANGERS = 20_000


class Service:
    def __init__(self, settings: Settings, database: Database) -> None:
        self.settings = settings
        self.database = database
        self.writer = Writer(database)
        self.hints = hints.Hints(database)
        # A cached token may have been revoked: the query that serves a request is what checks it.
        self._grants: LRUCache[bytes, tuple[Grant, Seat, Allowance]] = LRUCache(CACHED_TOKENS)
        # A session in use stays the same object, even once the cache has let go of it.
        self._open: WeakValueDictionary[str, LiveSession] = WeakValueDictionary()
        self._recent: LRUCache[str, LiveSession] = LRUCache(CACHED_CHARACTERS, _weight)
        self.tasks = Background()
        self.usher = Usher(database, self._open, self.tasks)
        self.sockets = 0

        self.reads = Lanes(3, MAX_WAITING_READS, "too_many_reads", "reads of this session")
        self.previews = Lanes(1, MAX_WAITING_PREVIEWS, "too_many_previews", "previews of this session")
        self.large_commands = Lanes(1, MAX_WAITING_LARGE_COMMANDS, "too_many_commands", "large commands")
        self._strangers = Lanes(3, MAX_WAITING_STRANGERS, "too_many_requests", "tokens to look up")
        # Every busy thread competes with the event loop for the interpreter.
        self.odds = ThreadPoolExecutor(2, "odds")

    async def admit(self, secret: str) -> tuple[Grant, Seat]:
        """Each call counts against the token's rate."""
        key, settings = digest(secret), self.settings
        if (known := self._grants.get(key)) is None:
            known = await self._look_up(key)
        grant, seat, allowance = known
        if not allowance.spend():
            detail = f"A token may make {settings.requests_per_second:,g} requests a second."
            raise TooMany("too_many_requests", detail)
        return grant, seat

    async def _look_up(self, key: bytes) -> tuple[Grant, Seat, Allowance]:
        async with self._strangers.turn():
            if key not in self._grants:
                if (grant := await tokens.grant_for(self.database, key)) is None:
                    raise tokens.invalid_token()
                allowance = Allowance(self.settings.requests_per_second, self.settings.burst_seconds)
                self._grants.setdefault(key, (grant, seat_of(grant.token), allowance))
            return self._grants[key]

    def live(self, grant: Grant) -> LiveSession:
        if (live := self._open.get(grant.session)) is None:
            log = Log(self.database, grant.session, SYSTEMS[grant.system])
            live = self._open[grant.session] = LiveSession(log)
        self._recent[grant.session] = live
        return live

    def in_memory(self) -> list[LiveSession]:
        return list(self._open.values())

    async def tokens_died(self, session: str) -> None:
        """Close the sockets of revoked tokens: here at once, and elsewhere on the hint."""
        self.hints.give(session)
        self._recent.pop(session, None)
        await self.usher.survey([session])


@asynccontextmanager
async def running(settings: Settings, url: str) -> AsyncIterator[Service]:
    async with Database(url) as database:
        service = Service(settings, database)
        usher = service.usher
        for work in (service.hints.send(), service.hints.listen(usher.doubt), *usher.rounds(settings)):
            service.tasks.spawn(work)
        service.tasks.spawn(keep_house(database))
        try:
            yield service
        finally:
            await service.writer.close()
            await service.tasks.cancel()
            service.odds.shutdown(wait=False, cancel_futures=True)


def _weight(live: LiveSession) -> int:
    return 10 + len(live.head.state.characters)
