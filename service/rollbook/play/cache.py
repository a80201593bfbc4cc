"""The cache of a session in this process's memory. The database is the authority."""

import asyncio

from msgspec import Raw

from rollbook.event_loop import MANY_CHARACTERS, off_loop_if
from rollbook.history.filtering import Viewer
from rollbook.history.log import NO_MARK, Head
from rollbook.play.feed.encoding import Delivery, encode, read_deliveries
from rollbook.play.feed.stream import Broadcaster
from rollbook.play.feed.subscribers import Subscribers
from rollbook.play.redaction import Redactor
from rollbook.refusals import NotFound
from rollbook.store import tokens
from rollbook.store.folding import state_at
from rollbook.store.log import Check, Log
from rollbook_rules.engine.views import LastSurroundings, show_state

LONG_GAP = 100
"""Past this many actions, a snapshot is the quicker way to catch up."""


class LiveSession:
    """One session's cached state, and its subscribers.

    It starts at seq 0, and catches up like any that is behind. One command at a time holds the `lock`.

    The head moves only while the subscribers' tokens are known to work: after a look at them, or by an append
    that found `last_revoked` unchanged. So no action reaches a token that was revoked before it.
    """

    def __init__(self, log: Log) -> None:
        self.log = log
        self.system = log.system
        self.head = Head(0, NO_MARK, log.system.initial_state())
        self.lock = asyncio.Lock()
        self.last_revoked = ""
        self.waiting = 0
        self.outages = 0
        self.surroundings = LastSurroundings()
        self.subscribers = Subscribers()
        self.broadcaster = Broadcaster(self.subscribers)
        self._shown: dict[bool, asyncio.Task[Raw]] = {}

    def advance(self, delivery: Delivery) -> None:
        self.head, self._shown = delivery.after, {}
        self.broadcaster.publish(delivery)

    async def shown(self, head: Head, viewer: Viewer) -> Raw:
        """The state as JSON. That of the current head is encoded once, however large a crowd asks for it."""
        kept = self._shown if head is self.head else {}
        if viewer.gm not in kept:
            large = len(head.state.characters) > MANY_CHARACTERS
            kept[viewer.gm] = asyncio.create_task(off_loop_if(large, self._encode, head, not viewer.gm))
        return await asyncio.shield(kept[viewer.gm])

    def _encode(self, head: Head, public: bool) -> Raw:
        return Raw(
            encode({"seq": head.seq, "mark": head.mark, **show_state(self.system, head.state, public)})
        )

    async def check(self, token: str, key: str | None = None) -> tuple[Check, bool]:
        """What the database says of the token and the key, and whether this copy is up to date."""
        asked = self.head
        check = await self.log.check(token, asked.seq, key)
        if check is None:
            raise await tokens.refusal_of(self.log.database, token)
        if check.last_revoked != self.last_revoked:
            await self._close_revoked()
            self.last_revoked = check.last_revoked
            return check, False
        return check, check.mark == asked.mark and check.head <= self.head.seq

    async def read(self, token: str) -> Head:
        """A head that includes every action acknowledged so far, by any process."""
        asked = self.head
        _, current = await self.check(token)
        if not current:
            await self.refresh()
        if (head := self.head) is not asked:
            # The head may have moved past the token's end.
            await self.check(token)
        return head

    async def refresh(self) -> None:
        async with self.lock:
            await self.catch_up()

    async def catch_up(self) -> None:
        """Move the head to the database's, and publish what came between. The caller holds the `lock`."""
        seq, mark = await self.log.head()
        await self._close_revoked()
        while self.head.seq and 0 < seq - self.head.seq <= LONG_GAP:
            if not (
                deliveries := await read_deliveries(self.log, self.head, seq, self.subscribers.viewers())
            ):
                break
            for delivery in deliveries:
                self.advance(delivery)
        if self.head.mark != mark:
            self.head, self._shown = Head(seq, mark, await state_at(self.log, seq, mark)), {}
            self.broadcaster.start_over()

    async def _close_revoked(self) -> None:
        if in_use := self.subscribers.tokens():
            self.subscribers.close_revoked(await tokens.not_working(self.log.database, in_use))

    async def as_read(self, past: Head, head: Head, viewer: Viewer) -> Head:
        """A point as the viewer may read it at `head`. For a player, it lacks what has been hidden since."""
        redactor = None if viewer.gm else await Redactor.over(self.log, past, past.seq, head)
        return past._replace(state=redactor.state) if redactor else past

    async def as_revised(self, read: Head, head: Head, viewer: Viewer) -> Head:
        """A point in the story as it stands at `head`. For a player, it also hides whatever `read` does."""
        if read.seq == head.seq:
            return read
        story = await state_at(self.log, head.seq, head.mark, read.seq)
        if not viewer.gm:
            story = await Redactor.hiding(self.log, head, story, like=read)
        return read._replace(state=story)

    async def at(self, head: Head, seq: int | None) -> Head:
        """An earlier point of the history that leads to `head`."""
        if seq is None or seq == head.seq:
            return head
        mark = await self.log.mark(seq) if seq < head.seq else None
        if mark is None:
            raise NotFound("no_such_action", f"There is no action {seq}: the log ends at {head.seq}.")
        return Head(seq, mark, await state_at(self.log, seq, mark))
