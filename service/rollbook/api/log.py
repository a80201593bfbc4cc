"""Reading the log."""

from typing import Annotated, Literal

from fastapi import APIRouter, Path, Query, Response

from rollbook.api.access import Context
from rollbook.api.bodies import reply
from rollbook.history.revisions import MAX_SEQ
from rollbook.history.views import MAX_LISTED
from rollbook.play.queries.actions import LogQuery, page
from rollbook.refusals import NotFound
from rollbook.store.search import Filters

router = APIRouter(prefix="/v1/sessions/{session}", tags=["History"])

After = Annotated[int, Query(ge=0, le=MAX_SEQ)]
Limit = Annotated[int, Query(ge=1, le=1000)]
Number = Annotated[int | None, Query(ge=1, le=MAX_SEQ)]
Word = Annotated[str | None, Query(max_length=64, pattern=r"^[^\x00]+$")]
View = Annotated[
    Literal["happened", "story"],
    Query(description="`story` leaves out revisions and what they undid, and has the rest as revised."),
]


@router.get("/actions")
async def list_actions(
    context: Context,
    after: After = 0,
    before: Number = None,
    limit: Limit = 100,
    view: View = "happened",
    order: Literal["oldest", "newest"] = "oldest",
    character: Word = None,
    type: Word = None,
    encounter: Number = None,
    round: Number = None,
) -> Response:
    """A page of the log. Pass its `next` as `after`, or as `before` when the newest come first.

    A page of very long actions holds fewer than `limit`, so only a null `next` means the end.
    """
    query = LogQuery(
        after, before, view == "story", order == "newest", Filters(character, type, encounter, round)
    )
    found = await page(context.live.log, context.head, context.caller.viewer, query, limit)
    return reply({"actions": found.items, "next": found.next}, context.head)


@router.get("/actions/{seq}")
async def get_action(
    context: Context, seq: Annotated[int, Path(ge=1, lt=MAX_SEQ)], view: View = "happened"
) -> Response:
    """One action."""
    query = LogQuery(seq - 1, seq + 1, view == "story")
    for action in (
        await page(context.live.log, context.head, context.caller.viewer, query, 1, MAX_LISTED)
    ).items:
        return reply(action, context.head)
    raise NotFound("no_such_action", f"There is no action {seq} in this view.")
