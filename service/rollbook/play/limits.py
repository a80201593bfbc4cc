"""What keeps one busy client, or one busy session, from using up what all of them share."""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager, asynccontextmanager, nullcontext
from time import monotonic, thread_time

from rollbook.refusals import TooMany

FLOOD = 10
COSTLY_SECONDS = 0.01
REST_PER_SECOND = 3
LONGEST_REST = 1


class RateLimiter:
    """So many a second, of which `burst_seconds` worth may be spent at once. A rate of 0 has no limit."""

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
    """A queue for each key, served `width` at a time. A flood waits behind itself, and nobody else does."""

    def __init__(self, width: int, length: int, code: str, what: str) -> None:
        self._width = width
        self._length = length
        self._refusal = code, f"{length:,} {what} are already waiting. Try again shortly."
        self._gates: dict[str, asyncio.Semaphore] = {}
        self._queued: Counter[str] = Counter()

    @asynccontextmanager
    async def acquire(self, key: str = "", throttled: bool = False) -> AsyncIterator[None]:
        """In a flood, a `throttled` turn that kept the event loop busy is followed by a rest."""
        if self._queued[key] >= self._length:
            raise TooMany(*self._refusal)
        if key not in self._gates:
            self._gates[key] = asyncio.Semaphore(self._width)
        gate = self._gates[key]
        self._queued[key] += 1
        try:
            await gate.acquire()
            began = thread_time()
            try:
                yield
            finally:
                if (
                    throttled
                    and self._queued[key] > FLOOD
                    and (busy := thread_time() - began) > COSTLY_SECONDS
                ):
                    rest = min(busy * REST_PER_SECOND, LONGEST_REST)
                    asyncio.get_running_loop().call_later(rest, gate.release)
                else:
                    gate.release()
        finally:
            self._queued[key] -= 1
            if not self._queued[key]:
                del self._queued[key], self._gates[key]


MAX_LONG_JOBS = 3
SHORT_JOB_ACTIONS = 5000

_long_jobs = ConcurrencyLimiter(
    MAX_LONG_JOBS, MAX_LONG_JOBS, "too_busy", "imports, long forks or long totals"
)


def long_job(actions: int | None = None) -> AbstractAsyncContextManager[None]:
    """Room to work through this many actions, or through a number that is not known."""
    return nullcontext() if actions is not None and actions <= SHORT_JOB_ACTIONS else _long_jobs.acquire()
