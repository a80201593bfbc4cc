"""Limits on rate and concurrency, which keep one client or session from using up what all share."""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager, asynccontextmanager, nullcontext
from time import monotonic, thread_time

from rollbook.refusals import TooMany

LONG_QUEUE = 10
COSTLY_SECONDS = 0.01
PAUSE_PER_BUSY_SECOND = 3
LONGEST_PAUSE = 1

MAX_LONG_JOBS = 3
SHORT_JOB_ACTIONS = 5000


class RateLimiter:
    """A limit of so many a second, of which `burst_seconds` worth may come at once. 0 is no limit."""

    __slots__ = ("_burst", "_cost", "_paid_off")

    def __init__(self, per_second: float, burst_seconds: float) -> None:
        self._cost = 1 / per_second if per_second else 0
        self._burst = max(burst_seconds, self._cost)
        self._paid_off = 0.0

    def allow(self) -> bool:
        now = monotonic()
        debt = max(self._paid_off - now, 0) + self._cost
        if debt > self._burst:
            return False
        self._paid_off = now + debt
        return True


class ConcurrencyLimiter:
    """A bounded queue for each key, served `width` at a time, so that a busy key delays only itself."""

    def __init__(self, width: int, length: int, code: str, what: str) -> None:
        self._width = width
        self._length = length
        self._refusal = code, f"{length:,} {what} are already waiting. Try again shortly."
        self._semaphores: dict[str, asyncio.Semaphore] = {}
        self._queued: Counter[str] = Counter()

    @asynccontextmanager
    async def acquire(self, key: str = "", throttled: bool = False) -> AsyncIterator[None]:
        """Hold one of the key's places for the block. Raises `TooMany` if its queue is full.

        If the queue is long, a `throttled` block that kept the event loop busy is followed by a pause.
        """
        if self._queued[key] >= self._length:
            raise TooMany(*self._refusal)
        if key not in self._semaphores:
            self._semaphores[key] = asyncio.Semaphore(self._width)
        semaphore = self._semaphores[key]
        self._queued[key] += 1
        try:
            await semaphore.acquire()
            began = thread_time()
            try:
                yield
            finally:
                if (
                    throttled
                    and self._queued[key] > LONG_QUEUE
                    and (busy := thread_time() - began) > COSTLY_SECONDS
                ):
                    pause = min(busy * PAUSE_PER_BUSY_SECOND, LONGEST_PAUSE)
                    asyncio.get_running_loop().call_later(pause, semaphore.release)
                else:
                    semaphore.release()
        finally:
            self._queued[key] -= 1
            if not self._queued[key]:
                del self._queued[key], self._semaphores[key]


_long_jobs = ConcurrencyLimiter(
    MAX_LONG_JOBS, MAX_LONG_JOBS, "too_busy", "imports, long forks or long totals"
)


def long_job(actions: int | None = None) -> AbstractAsyncContextManager[None]:
    """Hold one of the process's few places for a job that keeps a connection for long, or raise `TooMany`.

    A job that is known to cover few `actions` needs none.
    """
    return nullcontext() if actions is not None and actions <= SHORT_JOB_ACTIONS else _long_jobs.acquire()
