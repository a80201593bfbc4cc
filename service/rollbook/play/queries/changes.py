"""One character's history in the story as it now stands: each change, with its cause and author."""

from datetime import datetime
from typing import Any

from rollbook.event_loop import off_loop_if
from rollbook.history.filtering import GM
from rollbook.history.log import Head
from rollbook.history.views import show_events
from rollbook.play.queries.actions import LogQuery, Page, entries
from rollbook.store.folding import fold_slots, state_at
from rollbook.store.log import Log
from rollbook.store.search import Filters
from rollbook.store.snapshots import SNAPSHOT_EVERY
from rollbook_rules.data import Data
from rollbook_rules.engine.messages import Actor, fold
from rollbook_rules.engine.sheets import SheetDifference, differences
from rollbook_rules.engine.views import show_character

DRAWN = {"bars", "severity"}
"""Fields that only repeat others, for clients to draw."""


class Change(Data):
    """One action's change to a character.

    `before` and `after` hold the fields that differ. One is null when the character comes or goes.
    `differences` tells the same in the words of its sheet.
    """

    seq: int
    at: datetime
    author: Actor
    cause: str
    before: dict[str, Any] | None
    after: dict[str, Any] | None
    differences: list[SheetDifference]


async def changes(log: Log, head: Head, character: str, after: int, limit: int) -> Page[Change]:
    page = Page[Change](limit)
    reached, state = 0, log.system.initial_state()
    async for entry in entries(
        log, head, GM, LogQuery(after, story=True, filters=Filters(character), passes=True)
    ):
        now = entry.now
        if now.slot - reached > SNAPSHOT_EVERY:
            state = await state_at(log, head.seq, head.mark, now.slot - 1)
        elif now.slot - reached > 1:
            state = await fold_slots(log, state, head.seq, head.mark, reached, now.slot - 1)
        reached, states = now.slot, (state, state := await off_loop_if(entry.large, fold, state, now.events))
        old, new = (show_character(log.system, s, s.characters.get(character), False) for s in states)
        if old == new:
            continue
        if not page.has_room():
            break
        told = differences(log.system, *states, character) if old and new else []
        if old and new:
            fields = [name for name in new if name not in DRAWN and old[name] != new[name]]
            old, new = ({name: view[name] for name in fields} for view in (old, new))
        cause = (await off_loop_if(entry.large, show_events, now, GM))["text"]
        at, author = entry.action.at, now.actor
        change = Change(
            seq=now.slot, at=at, author=author, cause=cause, before=old, after=new, differences=told
        )
        page.add(now.slot, change)
    return page
