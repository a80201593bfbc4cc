"""Ways to do long work without holding up the event loop, which every session in the process shares."""

import asyncio
from collections.abc import AsyncIterator, Callable, Iterable
from time import monotonic

SLICE_SECONDS = 0.002

# Below each of these, one step of work takes a few milliseconds at most.
MANY_EVENTS = 100
MANY_CHARACTERS = 50
MANY_BYTES = 1 << 17


class TimeSlicer:
    """A timer for a job of many small steps, which yields to the event loop every few milliseconds."""

    def __init__(self) -> None:
        self._pause = monotonic() + SLICE_SECONDS

    async def step(self) -> None:
        if monotonic() > self._pause:
            await asyncio.sleep(0)
            self._pause = monotonic() + SLICE_SECONDS


async def time_sliced[T](steps: Iterable[T]) -> AsyncIterator[T]:
    slicer = TimeSlicer()
    for step in steps:
        yield step
        await slicer.step()


async def off_loop_if[**P, T](large: bool, work: Callable[P, T], *arguments: P.args, **named: P.kwargs) -> T:
    """Run one step that cannot be split: on a thread if it is `large`, so that the event loop goes on."""
    return await asyncio.to_thread(work, *arguments, **named) if large else work(*arguments, **named)
