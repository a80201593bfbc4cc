"""The feed's two senders, which give each subscriber every action that it may see, once and in order.

`frames` is a subscriber's own loop, and can catch up from any point. The `Broadcaster` writes new actions to
all the subscribers that are up to date, and wakes no task. They share each subscriber's cursor.

The invariant: the cursor is the last action that the socket has been sent or may not see, and one sender
holds it at a time. The loop lends it, as `idle_at`, only while it waits with nothing left to send. A sender
sends only a run of actions that starts at the cursor's mark, and moves the cursor to the end of that run.
Whatever the broadcaster cannot send in this way, it leaves to the loop, and wakes it.
"""

import asyncio
from collections.abc import AsyncIterator
from typing import TYPE_CHECKING

from rollbook.history.log import Head
from rollbook.play.feed.encoding import ACTIONS_PER_FRAME, Delivery, encode, frames_of, read_deliveries
from rollbook.play.feed.frames import HeartbeatFrame, ResetFrame, StateFrame
from rollbook.play.feed.subscribers import Subscriber, Subscribers

if TYPE_CHECKING:
    from rollbook.play.cache import LiveSession

MAX_BACKLOG = 200
"""A subscriber that falls further behind than this reads from the database."""

PAUSE_PER_SUBSCRIBER = 50e-6
"""After sending to a crowd, leave this long for commands, whose actions then share the next frame."""


class Broadcaster:
    """The sender of a session's new actions to its idle subscribers. It frames them once per audience."""

    def __init__(self, subscribers: Subscribers) -> None:
        self._subscribers = subscribers
        self._unsent: list[Delivery] = []
        self._due = False

    def publish(self, delivery: Delivery) -> None:
        if self._subscribers.members:
            self._unsent.append(delivery)
            if not self._due:
                self._due = True
                asyncio.get_running_loop().call_soon(self._send)

    def _send(self) -> None:
        unsent, self._unsent, self._due = self._unsent, [], False
        if not unsent:
            return
        if (pause := PAUSE_PER_SUBSCRIBER * len(self._subscribers.members)) >= 0.001:
            self._due = True
            asyncio.get_running_loop().call_later(pause, self._send)

        start, end = unsent[0].before.mark, unsent[-1].after
        personal = any(delivery.personal for delivery in unsent)
        frames: dict[object, tuple[bytes, ...]] = {}
        for subscriber in self._subscribers.members:
            if subscriber.try_send and subscriber.idle_at and subscriber.idle_at.mark == start:
                audience = subscriber.viewer if personal else subscriber.viewer.gm
                if audience not in frames:
                    frames[audience] = frames_of(unsent, subscriber.viewer)
                if subscriber.try_send(frames[audience]):
                    subscriber.idle_at = end
                    continue
            subscriber.backlog += unsent
            if len(subscriber.backlog) > MAX_BACKLOG:
                subscriber.backlog.clear()
            subscriber.awake.set()

    def start_over(self) -> None:
        """Drop all that waits, since the head has jumped. The subscribers read the database instead."""
        self._unsent.clear()
        for subscriber in self._subscribers.members:
            subscriber.backlog.clear()
            subscriber.awake.set()

    def holds(self, cursor: Head) -> bool:
        """Whether the action after `cursor` is still waiting here."""
        return any(delivery.before.mark == cursor.mark for delivery in self._unsent)


def send_quick_heartbeat(subscriber: Subscriber) -> None:
    """Tell an idle subscriber that its link works, if possible without waking its task."""
    if cursor := subscriber.idle_at:
        frame = encode(HeartbeatFrame(seq=cursor.seq, mark=cursor.mark))
        if not (subscriber.try_send and subscriber.try_send((frame,))):
            subscriber.owed_quick_heartbeat = True
            subscriber.awake.set()


async def frames(
    live: LiveSession, subscriber: Subscriber, after: int | None, mark: str | None, has_state: bool
) -> AsyncIterator[bytes]:
    """Yield one subscriber's frames: a state, then each later action that the broadcaster does not send.

    The subscriber must already be among the session's, and the session up to date.
    """
    cursor = opened = live.head
    # A client that is behind gets the state all the same, since it may hold what has been hidden since.
    is_current = has_state and (after, mark) == (cursor.seq, cursor.mark)
    if after is not None and not is_current:
        if after <= cursor.seq and mark in (None, await live.log.mark(after)):
            cursor = await live.at(cursor, after)
        else:
            yield encode(ResetFrame(seq=cursor.seq, mark=cursor.mark))
    if not is_current:
        yield await _state(live, subscriber, await live.as_read(cursor, opened, subscriber.viewer))

    while not subscriber.closed.done():
        if subscriber.owed_heartbeat or (subscriber.owed_quick_heartbeat and cursor.seq >= opened.seq):
            subscriber.owed_heartbeat = False
            subscriber.owed_quick_heartbeat &= cursor.seq < opened.seq
            yield encode(HeartbeatFrame(seq=cursor.seq, mark=cursor.mark))
        batch = _take_backlog(subscriber, cursor)
        if not batch and (cursor.mark == live.head.mark or live.broadcaster.holds(cursor)):
            cursor = await _idle(subscriber, cursor)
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
                yield encode(ResetFrame(seq=cursor.seq, mark=cursor.mark))
                yield await _state(live, subscriber, cursor)


async def _idle(subscriber: Subscriber, cursor: Head) -> Head:
    """Lend the cursor to the broadcaster until there is work, and return it wherever it has been moved."""
    subscriber.awake.clear()
    subscriber.idle_at = cursor
    if not subscriber.owed_heartbeat:
        await subscriber.awake.wait()
    cursor, subscriber.idle_at = subscriber.idle_at, None
    return cursor


def _take_backlog(subscriber: Subscriber, cursor: Head) -> list[Delivery]:
    """Take up to a frame of the actions that follow `cursor` from the backlog, which is one unbroken run."""
    backlog = subscriber.backlog
    start = cursor.seq - backlog[0].before.seq if backlog else 0
    end = start + ACTIONS_PER_FRAME
    batch, subscriber.backlog = backlog[max(start, 0) : end], backlog[max(end, 0) :]
    return batch if batch and batch[0].before.mark == cursor.mark else []


async def _state(live: LiveSession, subscriber: Subscriber, cursor: Head) -> bytes:
    state = await live.shown(cursor, subscriber.viewer)
    return encode(StateFrame(seq=cursor.seq, mark=cursor.mark, system=live.system.name, state=state))
