"""A committed action on its way out, encoded once for each audience."""

from collections.abc import Sequence

import msgspec

from rollbook.history.log import Action, Audience, Head
from rollbook.history.screen import Viewer
from rollbook.history.views import clearance_for, is_visible, show_action
from rollbook.store.folding import state_at
from rollbook.store.log import Log
from rollbook_rules.core.messages import fold
from rollbook_rules.core.system import AnySystem
from rollbook_rules.core.views import show_changes

ACTIONS_PER_FRAME = 50

encode = msgspec.json.Encoder().encode


class Delivery:
    __slots__ = ("_encoded", "_system", "action", "after", "before", "personal")

    def __init__(self, system: AnySystem, action: Action, before: Head, after: Head) -> None:
        self.action = action
        self.before = before
        self.after = after
        self._system = system
        self._encoded: dict[object, bytes | None] = {}
        version = action.version
        self.personal = version.command.ref is not None or any(
            written.screen.visibility == "private" for written in (version, *action.revised)
        )

    def seen_by(self, viewer: Viewer) -> bytes | None:
        """The action with its `changes`, or None if the viewer may not know of it."""
        audience = self._audience(viewer) if self.personal and not viewer.gm else viewer.gm
        if audience not in self._encoded:
            self._encoded[audience] = self._encode(viewer) if is_visible(self.action, viewer) else None
        return self._encoded[audience]

    def reply_to(self, viewer: Viewer) -> bytes:
        """Whoever sends a command learns its seq, even when the roll is for the GM's eyes alone."""
        unseen = {"seq": self.after.seq, "mark": self.after.mark, "events": (), "text": ""}
        return self.seen_by(viewer) or encode(unseen | {"changes": {"characters": {}}})

    def _audience(self, viewer: Viewer) -> object:
        action = self.action
        insider = clearance_for(action, viewer) is Audience.PRIVATE or viewer.wrote(action.version.screen)
        return viewer if insider or action.revised else False

    def _encode(self, viewer: Viewer) -> bytes:
        shown = show_action(self.action, viewer)
        shown["changes"] = show_changes(self._system, self.before.state, self.after.state, not viewer.gm)
        return encode(shown)


def frames_of(deliveries: Sequence[Delivery], viewer: Viewer) -> tuple[bytes, ...]:
    """The feed's frames for a run of actions. There are none if the viewer may see none of them."""
    frames = []
    for start in range(0, len(deliveries), ACTIONS_PER_FRAME):
        batch = deliveries[start : start + ACTIONS_PER_FRAME]
        if seen := [action for delivery in batch if (action := delivery.seen_by(viewer))]:
            parts = batch[-1].after.seq, batch[-1].after.mark.encode(), b",".join(seen)
            frames.append(b'{"type":"actions","seq":%d,"mark":"%s","actions":[%s]}' % parts)
    return tuple(frames)


async def follow(log: Log, head: Head, last: int) -> list[Delivery]:
    """The actions after `head`, up to `last`. None at all if `head` is not in the log's history."""
    actions = await log.actions(range(head.seq, last + 1))
    if head.seq and (not actions or actions.pop(0).mark != head.mark):
        return []
    deliveries = []
    for action in actions:
        if action.kind == "play":
            state = fold(head.state, action.version.events)
        else:
            state = await state_at(log, action.seq, action.mark)
        deliveries.append(Delivery(log.system, action, head, head := Head(action.seq, action.mark, state)))
    return deliveries
