"""The log, read as it happened or as the story now stands."""

from collections.abc import AsyncGenerator
from typing import NamedTuple

from rollbook.history.log import Head, Version
from rollbook.history.sight import GM, Viewer, has_secrets, seen
from rollbook.history.views import as_read, is_visible, show_action, show_events
from rollbook.pacing import MANY_EVENTS, off_loop_if
from rollbook.play.paging import Page
from rollbook.store.log import Entry, Log
from rollbook.store.search import Filters, bounds, candidates
from rollbook_rules.engine.messages import tag_of
from rollbook_rules.engine.secrecy import Shown, parties

BATCH = 101
LISTED_IN_A_PAGE = 10
"""How many revised slots each of a page's actions lists. An action that is read by itself lists more."""


class Reading(NamedTuple):
    """The `story` leaves out revisions and what they undid, and has the rest as revised.

    With `passes` it also has the turns that passed in the place of undone moves.
    """

    after: int = 0
    before: int | None = None
    story: bool = False
    newest_first: bool = False
    filters: Filters = Filters()
    passes: bool = False


async def entries(
    log: Log, head: Head, viewer: Viewer, reading: Reading, batch: int = BATCH, listing: int = 0
) -> AsyncGenerator[Entry]:
    """Every entry that the viewer may see and that the reading asks for, up to `head`."""
    story, newest_first, filters = reading.story, reading.newest_first, reading.filters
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
        undone=reading.passes,
        newest_first=newest_first,
    ):
        found = log.entries(seqs, head=head.seq, listing=0 if story else listing, newest_first=newest_first)
        async for entry in found:
            if await (
                _in_story(entry, viewer, reading) if story else _happened(log, head, entry, viewer, filters)
            ):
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
        then = as_read(action, action.version, viewer)
        if show_events(then, viewer) != show_events(now, viewer):
            shown["status"] = "revised"
    return shown


async def _in_story(entry: Entry, viewer: Viewer, reading: Reading) -> bool:
    action, now, _ = entry
    if action.kind != "play" or not (now.standing or reading.passes) or not _placed(now, reading.filters):
        return False
    clearance = viewer.clearance(now.screen)
    if not any(audience <= clearance for audience in now.audiences):
        return False
    if has_secrets(now.screen) and not viewer.gm and not await off_loop_if(entry.large, seen, now, viewer):
        return False
    return await _holds(now, viewer, reading.filters)


async def _happened(log: Log, head: Head, entry: Entry, viewer: Viewer, filters: Filters) -> bool:
    action = entry.action
    if not (_placed(action.version, filters) and await off_loop_if(entry.large, is_visible, action, viewer)):
        return False
    if await _holds(
        as_read(action, action.version, viewer), viewer if action.kind == "play" else GM, filters
    ):
        return True
    if action.revised:
        async for version in log.written_by(action.seq, head.seq):
            if version.news <= viewer.clearance(version.screen) and await _holds(version, viewer, filters):
                return True
    return False


def _placed(version: Version, filters: Filters) -> bool:
    return filters.encounter in (None, version.encounter) and filters.round in (None, version.round)


async def _holds(version: Version, viewer: Viewer, filters: Filters) -> bool:
    """Whether one event that the viewer sees is of the type, and involves the character, asked for."""
    character, kind = filters.character, filters.type
    if character is None and kind is None:
        return True
    if character is not None and not viewer.gm and version.screen.exposure(character) == "hidden":
        return False

    def matches() -> bool:
        events = version.events if viewer.gm else (event for event, _ in seen(version, viewer))
        return any(kind in (None, tag_of(type(e))) and character in (None, *parties(e)) for e in events)

    return await off_loop_if(len(version.events) > MANY_EVENTS, matches)
