"""Background tasks, which no request waits for, and the hourly clean-up that is one of them."""

import asyncio
import logging
from collections.abc import Coroutine, Iterator
from contextlib import contextmanager, suppress

from rollbook.refusals import Unavailable
from rollbook.store import sessions, snapshots
from rollbook.store.database import Database

CLEAN_UP_SECONDS = 3600

logger = logging.getLogger("rollbook")


@contextmanager
def logging_errors() -> Iterator[None]:
    """Log an exception and go on, in a loop that has to last as long as the process does."""
    try:
        yield
    except Exception:
        logger.exception("Background work failed")


class TaskSet:
    """A set of background tasks. Unlike in a task group, one may fail without ending the others."""

    def __init__(self) -> None:
        self._tasks: set[asyncio.Task[None]] = set()

    def spawn(self, work: Coroutine[None, None, None]) -> None:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._finished)

    async def cancel(self) -> None:
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)

    def _finished(self, task: asyncio.Task[None]) -> None:
        self._tasks.discard(task)
        if not task.cancelled() and task.exception():
            logger.error("Background work failed", exc_info=task.exception())


async def clean_up_hourly(database: Database) -> None:
    """Delete expired sessions and other programs' snapshots, at the start and then every hour."""
    while True:
        with logging_errors(), suppress(Unavailable):
            await sessions.purge_expired(database)
            await snapshots.delete_foreign(database)
        await asyncio.sleep(CLEAN_UP_SECONDS)
