"""Work that keeps a database connection for long. A process takes on little of it, so that play goes on."""

from asyncio import Semaphore
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from rollbook.refusals import TooMany

MAX_HEAVY = 3
LIGHT_ACTIONS = 5000

_room = Semaphore(MAX_HEAVY)


@asynccontextmanager
async def heavy(actions: int | None = None) -> AsyncIterator[None]:
    """Room to work through this many actions, or through a number that is not known."""
    if actions is not None and actions <= LIGHT_ACTIONS:
        yield
    elif _room.locked():
        raise TooMany("too_busy", f"{MAX_HEAVY} imports, long forks or long totals are under way. Try again.")
    else:
        async with _room:
            yield
