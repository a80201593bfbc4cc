"""The frames that one watcher gets: a state, then every later action that it may see, once and in order."""

from collections.abc import AsyncIterator

from rollbook.history.log import Head
from rollbook.play.cache import LiveSession
from rollbook.play.feed.encoding import ACTIONS_PER_FRAME, encode, frames_of, read_deliveries
from rollbook.play.feed.subscribers import Subscriber


async def frames(
    live: LiveSession, subscriber: Subscriber, after: int | None, mark: str | None
) -> AsyncIterator[bytes]:
    """The watcher is already in the gallery, and the session is up to date."""
    cursor = opened = live.head
    if after is not None:
        if after <= cursor.seq and mark in (None, await live.log.mark(after)):
            cursor = await live.at(cursor, after)
        else:
            yield _frame("reset", cursor)
    yield await _state(live, subscriber, await live.as_read(cursor, opened, subscriber.viewer))

    while not subscriber.closed.done():
        if subscriber.owed_heartbeat:
            subscriber.owed_heartbeat = False
            yield _frame("heartbeat", cursor)
        batch = subscriber.take(cursor, ACTIONS_PER_FRAME)
        if not batch and (cursor.mark == live.head.mark or live.subscribers.holds(cursor)):
            cursor = await subscriber.idle(cursor)
        elif batch := batch or await read_deliveries(
            live.log, cursor, min(live.head.seq, cursor.seq + ACTIONS_PER_FRAME), [subscriber.viewer], opened
        ):
            cursor = batch[-1].after
            for frame in frames_of(batch, subscriber.viewer):
                yield frame
        else:
            # The log does not go on from here, so one of the two is from before a restore.
            await live.refresh()
            if await live.log.mark(cursor.seq) != cursor.mark:
                cursor = opened = live.head
                yield _frame("reset", cursor)
                yield await _state(live, subscriber, cursor)


def _frame(kind: str, cursor: Head, **more: object) -> bytes:
    return encode({"type": kind, "seq": cursor.seq, "mark": cursor.mark, **more})


async def _state(live: LiveSession, subscriber: Subscriber, cursor: Head) -> bytes:
    return _frame("state", cursor, state=await live.shown(cursor, subscriber.viewer))
