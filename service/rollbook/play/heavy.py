"""Work that keeps a database connection for long. A process takes on little of it, so that play goes on."""

from contextlib import AbstractAsyncContextManager, nullcontext

from rollbook.play.fairness import Lanes

MAX_HEAVY = 3
LIGHT_ACTIONS = 5000

_room = Lanes(MAX_HEAVY, MAX_HEAVY, "too_busy", "imports, long forks or long totals")


def heavy(actions: int | None = None) -> AbstractAsyncContextManager[None]:
    """Room to work through this many actions, or through a number that is not known."""
    return nullcontext() if actions is not None and actions <= LIGHT_ACTIONS else _room.turn()
