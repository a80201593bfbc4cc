"""The log, read as it happened or as the story now stands."""

from collections.abc import AsyncGenerator
from contextlib import aclosing
from typing import NamedTuple

from rollbook.history.log import Action, Audience, Head, Version
from rollbook.history.screen import Viewer, seen
from rollbook.history.views import clearance_for, is_visible, show_action, show_events
from rollbook.store.log import Log
from rollbook.store.search import Filters, bounds, candidates
from rollbook_rules.core.messages import tag_of
from rollbook_rules.core.secrecy import Shown, parties

BATCH = 101


class Reading(NamedTuple):
    """The `story` leaves out revisions and what they undid, and has the rest as revised."""

    after: int = 0
    before: int | None = None
    story: bool = False
    newest_first: bool = False
    filters: Filters = Filters()


class Entry(NamedTuple):
    """An action, and the version of its slot that now stands."""

    action: Action
    now: Version


async def entries(
    log: Log, head: Head, viewer: Viewer, reading: Reading, batch: int = BATCH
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
        actions = await log.actions(seqs, revised=not story)
        latest = {version.slot: version for version in await log.later_versions(seqs, head.seq)}
        for action in reversed(actions) if newest_first else actions:
            entry = Entry(action, latest.get(action.seq, action.version))
            if _in_story(entry, viewer, filters) if story else _happened(action, viewer, filters):
                yield entry
        if len(seqs) < batch:
            return
        after, before = (after, seqs[-1]) if newest_first else (seqs[-1], before)
        batch = BATCH


async def page(log: Log, head: Head, viewer: Viewer, reading: Reading, limit: int) -> Shown:
    """`next` is the seq to read on from, and null at the end."""
    shown: list[Shown] = []
    async with aclosing(entries(log, head, viewer, reading, min(limit + 1, BATCH))) as found:
        async for entry in found:
            if len(shown) == limit:
                return {"actions": shown, "next": shown[-1]["seq"]}
            shown.append(show_entry(entry, viewer, reading.story))
    return {"actions": shown, "next": None}


def show_entry(entry: Entry, viewer: Viewer, story: bool) -> Shown:
    action, now = entry
    shown = show_action(action, viewer, now if story else None)
    shown["status"] = "standing" if now.standing else "undone"
    if now.standing and now is not action.version:
        then, since = (show_events(v, viewer.clearance(v.screen)) for v in (action.version, now))
        if then != since:
            shown["status"] = "revised"
    return shown


def _in_story(entry: Entry, viewer: Viewer, filters: Filters) -> bool:
    action, now = entry
    clearance = viewer.clearance(now.screen)
    visible = action.kind == "play" and any(audience <= clearance for audience in now.audiences)
    return visible and _placed(now, filters) and _holds(now, clearance, filters)


def _happened(action: Action, viewer: Viewer, filters: Filters) -> bool:
    if not (is_visible(action, viewer) and _placed(action.version, filters)):
        return False
    return _holds(action.version, clearance_for(action, viewer), filters) or any(
        version.news <= (clearance := viewer.clearance(version.screen))
        and _holds(version, clearance, filters)
        for version in action.revised
    )


def _placed(version: Version, filters: Filters) -> bool:
    return filters.encounter in (None, version.encounter) and filters.round in (None, version.round)


def _holds(version: Version, clearance: Audience, filters: Filters) -> bool:
    """Whether one event that the viewer sees is of the type, and involves the character, asked for."""
    character, kind = filters.character, filters.type
    if character is None and kind is None:
        return True
    events = list(version.events)
    if clearance is not Audience.GM:
        if character is not None and version.screen.exposure(character) == "hidden":
            return False
        events = [event for event, _ in seen(version, clearance)]
    return any(
        kind in (None, tag_of(type(event))) and character in (None, *parties(event)) for event in events
    )
