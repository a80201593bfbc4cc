"""The routes that sum the story up: as a recap, as totals, or as one character's changes."""

from typing import Annotated

from fastapi import APIRouter, Depends, Path, Response

from rollbook.api.access import As, Context
from rollbook.api.log import After, Limit, Number
from rollbook.api.routing import Reply, Route, text
from rollbook.event_loop import MANY_BYTES, off_loop_if
from rollbook.history.filtering import SPECTATOR
from rollbook.history.markup import MARKUPS, Format
from rollbook.history.shapes import Encoded
from rollbook.play.committing import etag
from rollbook.play.queries.actions import LogQuery
from rollbook.play.queries.changes import Change, changes
from rollbook.play.queries.recaps import recap
from rollbook.play.queries.totals import Totals, totals
from rollbook.store import sessions
from rollbook.store.search import Filters
from rollbook_rules.data import Data
from rollbook_rules.refusal import Invalid

router = APIRouter(prefix="/v1/sessions/{session}", tags=["History"], route_class=Route)


class SessionTotals(Data):
    """The totals by character id, counting only what the caller may see."""

    characters: dict[str, Totals]


class Changes(Data):
    """A page of a character's changes. `next` is the seq to read on from, and null at the end."""

    changes: list[Encoded[Change]]
    next: int | None


async def stretch(
    context: Context, encounter: Number = None, round: Number = None, after: After = 0, before: Number = None
) -> LogQuery:
    if round and not encounter:
        if not context.head.state.encounter:
            detail = "encounter: No encounter is running, so name the one whose round you mean."
            raise Invalid("invalid_request", detail, "encounter")
        encounter = context.head.state.encounter.id
    return LogQuery(after, before, story=True, filters=Filters(encounter=encounter, round=round))


Stretch = Annotated[LogQuery, Depends(stretch)]


@router.get("/recap", responses=text(*(markup.media_type for markup in MARKUPS.values())))
async def get_recap(
    context: Context, stretch: Stretch, format: Format = "text", seen_as: As = None
) -> Response:
    """A round, an encounter or a range, ready to paste.

    Markdown and BBCode are for posting, so they take the spectator's view unless `as` names another.
    """
    viewer = context.caller.viewer if seen_as or format == "text" else SPECTATOR
    log, markup = context.live.log, MARKUPS[format]
    session = await sessions.describe(log.database, log.session)
    sections = await recap(log, context.head, viewer, stretch)
    headers = {"ETag": etag(context.head), "X-Content-Type-Options": "nosniff"}
    large = sum([len(line) for section in sections for line in section.lines]) > MANY_BYTES
    written = await off_loop_if(large, markup.write, session.name, sections)
    return Response(written, headers=headers, media_type=markup.media_type)


@router.get("/totals")
async def get_totals(context: Context, stretch: Stretch) -> Reply[SessionTotals]:
    """Each character's rolls, hits, damage and XP, in a round, an encounter, a range or the whole story."""
    found = await totals(context.live.log, context.head, context.caller.viewer, stretch)
    return Reply(SessionTotals(characters=found), context.head)


@router.get("/characters/{character}/changes")
async def list_changes(
    context: Context,
    character: Annotated[str, Path(max_length=64, pattern=r"^[^\x00]+$")],
    after: After = 0,
    limit: Limit = 100,
) -> Reply[Changes]:
    """Each change to a character, with before, after, cause and author. It is for the GM."""
    context.caller.require_gm_view("list a character's changes")
    found = await changes(context.live.log, context.head, character, after, limit)
    return Reply(Changes(changes=found.items, next=found.next), context.head)
