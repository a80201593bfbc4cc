"""The story summed up: as a recap, as totals, or as one character's changes."""

from typing import Annotated

from fastapi import APIRouter, Depends, Path, Response

from rollbook.api.access import As, Visitor
from rollbook.api.bodies import reply
from rollbook.api.log import After, Limit, Number
from rollbook.history.markup import MARKUPS, Format
from rollbook.history.sight import SPECTATOR
from rollbook.pacing import MANY_BYTES, off_loop_if
from rollbook.play.changes import changes
from rollbook.play.committing import tag
from rollbook.play.reading import Reading
from rollbook.play.recaps import recap
from rollbook.play.totals import totals
from rollbook.store import sessions
from rollbook.store.search import Filters
from rollbook_rules.refusal import Invalid

router = APIRouter(prefix="/v1/sessions/{session}", tags=["History"])


async def stretch(
    visitor: Visitor, encounter: Number = None, round: Number = None, after: After = 0, before: Number = None
) -> Reading:
    if round and not encounter:
        if not visitor.head.state.encounter:
            detail = "encounter: No encounter is running, so name the one whose round you mean."
            raise Invalid("invalid_request", detail, "encounter")
        encounter = visitor.head.state.encounter.id
    return Reading(after, before, story=True, filters=Filters(encounter=encounter, round=round))


Stretch = Annotated[Reading, Depends(stretch)]


@router.get("/recap")
async def get_recap(
    visitor: Visitor, stretch: Stretch, format: Format = "text", seen_as: As = None
) -> Response:
    """A round, an encounter or a range, ready to paste.

    Markdown and BBCode are for posting, so they take the spectator's view unless `as` names another.
    """
    viewer = visitor.seat.viewer if seen_as or format == "text" else SPECTATOR
    log, markup = visitor.live.log, MARKUPS[format]
    session = await sessions.describe(log.database, log.session)
    sections = await recap(log, visitor.head, viewer, stretch)
    headers = {"ETag": tag(visitor.head), "X-Content-Type-Options": "nosniff"}
    large = sum([len(line) for section in sections for line in section.lines]) > MANY_BYTES
    written = await off_loop_if(large, markup.write, session.name, sections)
    return Response(written, headers=headers, media_type=markup.media_type)


@router.get("/totals")
async def get_totals(visitor: Visitor, stretch: Stretch) -> Response:
    """Each character's rolls, hits, damage and XP, in a round, an encounter, a range or the whole story."""
    found = await totals(visitor.live.log, visitor.head, visitor.seat.viewer, stretch)
    return reply({"characters": found}, visitor.head)


@router.get("/characters/{character}/changes")
async def list_changes(
    visitor: Visitor,
    character: Annotated[str, Path(max_length=64, pattern=r"^[^\x00]+$")],
    after: After = 0,
    limit: Limit = 100,
) -> Response:
    """Each change to a character, with before, after, cause and author. It is for the GM."""
    visitor.seat.require_gm_view("list a character's changes")
    found = await changes(visitor.live.log, visitor.head, character, after, limit)
    return reply({"changes": found.items, "next": found.next}, visitor.head)
