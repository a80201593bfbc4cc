"""The log, read as it happened or as the story now stands."""

from collections.abc import AsyncGenerator
from typing import NamedTuple

from rollbook.history.log import Audience, Head, Version
from rollbook.history.screen import Viewer, seen
from rollbook.history.views import clearance_for, is_visible, show_action, show_events
from rollbook.pacing import MANY_EVENTS, off_loop_if
from rollbook.play.paging import Page
from rollbook.store.log import Entry, Log
from rollbook.store.search import Filters, bounds, candidates
from rollbook_rules.core.messages import tag_of
from rollbook_rules.core.secrecy import Shown, parties

BATCH = 101
LISTED_IN_A_PAGE = 10
"""How many revised slots each of a page's actions lists. An action that is read by itself lists more."""


class Reading(NamedTuple):
    """The `story` leaves out revisions and what they undid, and has the rest as revised."""

    after: int = 0
    before: int | None = None
    story: bool = False
    newest_first: bool = False
    filters: Filters = Filters()


async def entries(
    log: Log, head: Head, viewer: Viewer, reading: Reading, batch: int = BATCH, listing: int = 0
) -> AsyncGenerator[Entry]:
    """Every entry that the viewer may see and that the reading asks for, up to `head`."""
    _, _, story, newest_first, filters = reading
    after, before = reading.after, min(reading.before or head.seq + 1, head.seq + 1)
    after, before = await bounds(log, filters, after, before)
    while seqs := await candidates(
        log,
        filters,
        after=after,
        before=before,
        limit=batch,
        gm=viewer.gm,
        story=story,
        newest_first=newest_first,
    ):
        found = log.entries(seqs, head=head.seq, listing=0 if story else listing, newest_first=newest_first)
        async for entry in found:
            if await (_in_story(entry, viewer, filters) if story else _happened(log, entry, viewer, filters)):
                yield entry
        if len(seqs) < batch:
            return
        after, before = (after, seqs[-1]) if newest_first else (seqs[-1], before)
        batch = BATCH


async def page(
    log: Log, head: Head, viewer: Viewer, reading: Reading, limit: int, listing: int = LISTED_IN_A_PAGE
) -> Page:
    filling = Page(limit)
    async for entry in entries(log, head, viewer, reading, min(limit + 1, BATCH), listing):
        if not filling.has_room():
            break
        shown = await off_loop_if(entry.large, _show_entry, entry, viewer, reading.story, listing)
        filling.add(entry.action.seq, shown)
    return filling


def _show_entry(entry: Entry, viewer: Viewer, story: bool, listing: int) -> Shown:
    action, now, _ = entry
    shown = show_action(action, viewer, now if story else None, listing)
    shown["status"] = "standing" if now.standing else "undone"
    if now.standing and now is not action.version:
        then, since = (show_events(v, viewer.clearance(v.screen)) for v in (action.version, now))
        if then != since:
            shown["status"] = "revised"
    return shown


async def _in_story(entry: Entry, viewer: Viewer, filters: Filters) -> bool:
    action, now, _ = entry
    clearance = viewer.clearance(now.screen)
    visible = action.kind == "play" and any(audience <= clearance for audience in now.audiences)
    return visible and _placed(now, filters) and await _holds(now, clearance, filters)


async def _happened(log: Log, entry: Entry, viewer: Viewer, filters: Filters) -> bool:
    action = entry.action
    if not (is_visible(action, viewer) and _placed(action.version, filters)):
        return False
    if await _holds(action.version, clearance_for(action, viewer), filters):
        return True
    if action.revised:
        async for version in log.written_by(action.seq):
            clearance = viewer.clearance(version.screen)
            if version.news <= clearance and await _holds(version, clearance, filters):
                return True
    return False


def _placed(version: Version, filters: Filters) -> bool:
    return filters.encounter in (None, version.encounter) and filters.round in (None, version.round)


async def _holds(version: Version, clearance: Audience, filters: Filters) -> bool:
    """Whether one event that the viewer sees is of the type, and involves the character, asked for."""
    character, kind = filters.character, filters.type
    if character is None and kind is None:
        return True
    gm = clearance is Audience.GM
    if character is not None and not gm and version.screen.exposure(character) == "hidden":
        return False

    def matches() -> bool:
        events = version.events if gm else (event for event, _ in seen(version, clearance))
        return any(kind in (None, tag_of(type(e))) and character in (None, *parties(e)) for e in events)

    return await off_loop_if(len(version.events) > MANY_EVENTS, matches)
