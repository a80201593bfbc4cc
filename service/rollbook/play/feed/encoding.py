"""Encoding committed actions for replies and for the feed's frames."""

from collections.abc import Collection, Sequence
from typing import cast

import msgspec

from rollbook.event_loop import MANY_CHARACTERS, MANY_EVENTS, off_loop_if, time_sliced
from rollbook.history import shapes
from rollbook.history.filtering import Viewer
from rollbook.history.log import Action, Audience, Head
from rollbook.history.views import clearance_for, is_visible, show_action
from rollbook.history.visibility import States
from rollbook.play.feed.frames import ActionsFrame
from rollbook.play.redaction import Redactor
from rollbook.store.folding import state_at
from rollbook.store.log import Log
from rollbook_rules.engine.messages import fold
from rollbook_rules.engine.secrecy import Shown
from rollbook_rules.engine.system import AnySystem
from rollbook_rules.engine.views import LastSurroundings, show_changes, touched

ACTIONS_PER_FRAME = 50
BYTES_PER_FRAME = 1 << 20
"""A frame ends with the action that takes it past this."""

encode = msgspec.json.Encoder().encode


class Delivery:
    """A committed action with the heads around it, which is encoded once for each audience.

    It is `large` if encoding it may take long. Then `prepare` must come before any viewer asks for it.
    `redacted` are the two states for players, if the GM has since hidden something in them.
    """

    __slots__ = (
        "_changes",
        "_encoded",
        "_last",
        "_redacted",
        "action",
        "after",
        "before",
        "large",
        "personal",
        "system",
    )

    def __init__(
        self,
        system: AnySystem,
        action: Action,
        before: Head,
        after: Head,
        redacted: States | None = None,
        last: LastSurroundings | None = None,
    ) -> None:
        self._redacted = redacted
        self._last = last
        self.action = action
        self.before = before
        self.after = after
        self.system = system
        self._encoded: dict[object, bytes | None] = {}
        self._changes: dict[bool, Shown] = {}
        written = action.version, *action.revised
        policies = [*[version.policy for version in written], *action.policies.values()]
        self.personal = action.version.command.ref is not None or any(
            policy.visibility == "private" or policy.parts for policy in policies
        )
        self.large = sum([1 + len(version.events) for version in written]) > MANY_EVENTS or (
            len(before.state.characters) + len(after.state.characters) > MANY_CHARACTERS
            and len(touched(before.state, after.state)) > MANY_CHARACTERS
        )

    async def prepare(self, viewers: Collection[Viewer]) -> None:
        """Encode it for these viewers now, without holding up other sessions."""
        await off_loop_if(self.large, lambda: [self.seen_by(viewer) for viewer in viewers])

    def seen_by(self, viewer: Viewer) -> bytes | None:
        """The action with its `changes`, or None if the viewer may not know of it."""
        audience = self._audience(viewer) if self.personal and not viewer.gm else viewer.gm
        if audience not in self._encoded:
            self._encoded[audience] = self._encode(viewer) if self._is_for(viewer) else None
        return self._encoded[audience]

    def reply_to(self, viewer: Viewer) -> bytes:
        """The reply to the command's sender, who learns its seq even if the roll is for the GM alone."""
        return self.seen_by(viewer) or encode(
            shapes.UnseenAction(
                system=self.system.name,
                seq=self.after.seq,
                mark=self.after.mark,
                events=(),
                text="",
                prose="",
                summary="",
                outcomes=(),
                names={},
                changes={"characters": {}},
            )
        )

    def _audience(self, viewer: Viewer) -> object:
        action = self.action
        insider = clearance_for(action, viewer) is Audience.PRIVATE or viewer.wrote(action.version.policy)
        return viewer if insider or action.revised else False

    def _is_for(self, viewer: Viewer) -> bool:
        if is_visible(self.action, viewer):
            return True
        # Though all that it told may have become secret, a mirror of the state needs what it changed.
        may_show = self._redacted or self.action.version.news is Audience.PUBLIC
        return bool(may_show) and self._changes_for(viewer) != {"characters": {}}

    def _changes_for(self, viewer: Viewer) -> Shown:
        if viewer.gm not in self._changes:
            states = (not viewer.gm and self._redacted) or (self.before.state, self.after.state)
            self._changes[viewer.gm] = show_changes(self.system, *states, not viewer.gm, self._last)
        return self._changes[viewer.gm]

    def _encode(self, viewer: Viewer) -> bytes:
        shown = cast(shapes.Action, show_action(self.system, self.action, viewer))
        shown["changes"] = self._changes_for(viewer)
        return encode(shown)


def frames_of(deliveries: Sequence[Delivery], viewer: Viewer) -> tuple[bytes, ...]:
    """The feed's frames for a run of actions. There are none if the viewer may see none of them."""
    frames, size = [], 0
    seen: list[shapes.Encoded[shapes.Action]] = []
    for count, delivery in enumerate(deliveries, 1):
        if action := delivery.seen_by(viewer):
            seen.append(msgspec.Raw(action))
            size += len(action)
        if seen and (size > BYTES_PER_FRAME or count % ACTIONS_PER_FRAME == 0 or count == len(deliveries)):
            seq, mark, _ = delivery.after
            frames.append(encode(ActionsFrame(seq=seq, mark=mark, system=delivery.system.name, actions=seen)))
            seen, size = [], 0
    return tuple(frames)


async def read_deliveries(
    log: Log, head: Head, last: int, viewers: Collection[Viewer] = (), as_of: Head | None = None
) -> list[Delivery]:
    """The actions after `head`, prepared for the viewers: up to `last`, or fewer if they are large.

    There are none at all if `head` is not in the log's history. Players get none of what the GM has
    hidden by the point `as_of`.
    """
    entries, size = [], 0
    if as_of and (as_of.seq <= head.seq or all(viewer.gm for viewer in viewers)):
        as_of = None
    seqs = range(head.seq + 1, last + 1)
    async for entry in log.entries(seqs, head=as_of.seq if as_of else 0, listing=shapes.MAX_LISTED):
        entries.append(entry)
        if (size := size + entry.size) > BYTES_PER_FRAME:
            break
    # A restore may have come before the reading, or between two of its queries.
    if not entries or not await log.holds(
        {head.seq: head.mark} | {e.action.seq: e.action.mark for e in entries}
    ):
        return []
    deliveries = []
    redactor = as_of and await Redactor.over(log, head, entries[-1].action.seq, as_of)
    async for entry in time_sliced(entries):
        if (action := entry.action).kind == "play":
            state = await off_loop_if(entry.large, fold, head.state, action.version.events)
        else:
            state = await state_at(log, action.seq, action.mark)
        redacted = (redactor.state, await redactor.follow(entry, state)) if redactor else None
        before, head = head, Head(action.seq, action.mark, state)
        deliveries.append(Delivery(log.system, action, before, head, redacted))
        await deliveries[-1].prepare(viewers)
    return deliveries
