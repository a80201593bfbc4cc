"""Work that no request waits for."""

import asyncio
import logging
from collections.abc import Coroutine, Iterator
from contextlib import contextmanager, suppress

from rollbook.refusals import Unavailable
from rollbook.store import sessions, snapshots
from rollbook.store.database import Database

logger = logging.getLogger("rollbook")


@contextmanager
def logging_errors() -> Iterator[None]:
    """For one round of a loop that has to go on for as long as the process does."""
    try:
        yield
    except Exception:
        logger.exception("Background work failed")


class TaskSet:
    """Unlike a task group, it lets one task fail without taking the others, or the server, with it."""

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


PAUSE_SECONDS = 3600


async def clean_up_hourly(database: Database) -> None:
    """Once when the process starts, and then every hour."""
    while True:
        with logging_errors(), suppress(Unavailable):
            await sessions.purge_expired(database)
            await snapshots.delete_foreign(database)
        await asyncio.sleep(PAUSE_SECONDS)
