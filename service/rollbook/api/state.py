"""The routes that show state, now or at any earlier moment."""

import asyncio
from typing import Annotated, Literal

from fastapi import APIRouter, Query
from msgspec.structs import asdict

from rollbook.api.access import Context, RequestContext
from rollbook.api.routing import REPLY_ID, SAME_SESSION, Reply, Route, links
from rollbook.history.game_parts import ShownCharacter, ShownEncounter, ShownState
from rollbook.history.log import Head
from rollbook.history.revisions import MAX_SEQ
from rollbook.play.previews import asker
from rollbook.refusals import NotFound
from rollbook_rules import names
from rollbook_rules.data import Data
from rollbook_rules.engine.options import Option, options
from rollbook_rules.engine.sheets import SheetView, show_sheet
from rollbook_rules.engine.shelves import CatalogueView, show_catalogue
from rollbook_rules.engine.state import AnyState, Character
from rollbook_rules.engine.views import show_character, show_surroundings

router = APIRouter(prefix="/v1/sessions/{session}", tags=["State"], route_class=Route)

At = Annotated[int | None, Query(ge=0, le=MAX_SEQ, description="A seq: the state just after that action.")]
View = Annotated[
    Literal["happened", "story"],
    Query(description="`story` gives that moment as later revisions have left it."),
]


class Options(Data):
    options: list[Option]


def _character(state: AnyState, character: str, public: bool) -> Character:
    found: Character | None = state.characters.get(character)
    if found is None or (found.hidden and public):
        like = state.ids_like(character, public)
        detail = f"There is no character with that id.{names.hint(like)}"
        raise NotFound("unknown_character", detail, suggestions=like)
    return found


async def _moment(context: RequestContext, at: int | None) -> Head:
    live, head = context.live, context.head
    return await live.as_read(await live.at(head, at), head, context.caller.viewer)


@router.get("/state")
async def get_state(context: Context, at: At = None, view: View = "happened") -> Reply[ShownState]:
    """Characters, the encounter, the clock and house rules.

    State at a past seq, as it happened, never changes, except that players lose sight of what the GM has
    since hidden.
    """
    live, viewer = context.live, context.caller.viewer
    head = await _moment(context, at)
    if view == "story":
        return Reply(
            await live.shown(await live.as_revised(head, context.head, viewer), viewer), context.head
        )
    return Reply(await live.shown(head, viewer), head)


@router.get(
    "/characters/{character}", responses=links(200, list_options=SAME_SESSION | {"character": REPLY_ID})
)
async def get_character(context: Context, character: str, at: At = None) -> Reply[ShownCharacter]:
    """One character."""
    head, public = await _moment(context, at), not context.caller.viewer.gm
    found = _character(head.state, character, public)
    return Reply(show_character(context.live.system, head.state, found, public) or {}, head)


@router.get("/characters/{character}/sheet")
async def get_sheet(context: Context, character: str, at: At = None) -> Reply[SheetView]:
    """A character's sheet in words, as far as the caller may see it."""
    head, public = await _moment(context, at), not context.caller.viewer.gm
    found = _character(head.state, character, public)
    return Reply(show_sheet(context.live.system, head.state, found, public), head)


@router.get("/characters/{character}/options")
async def list_options(context: Context, character: str) -> Reply[Options]:
    """What a character may do now, and the reason for each thing that it may not."""
    state = context.head.state
    _character(state, character, not context.caller.viewer.gm)
    offered = await asyncio.to_thread(
        options, context.live.system, state, asker(context.caller, state), character
    )
    return Reply(Options(options=offered), context.head)


@router.get("/catalogue")
async def get_catalogue(context: Context) -> Reply[CatalogueView]:
    """The gear, skills and spells that a sheet can name, each with its numbers in words."""
    head, public = context.head, not context.caller.viewer.gm
    return Reply(await asyncio.to_thread(show_catalogue, context.live.system, head.state, public), head)


@router.get("/encounter", responses=links(200, get_recap=SAME_SESSION | {"encounter": REPLY_ID}))
async def get_encounter(context: Context, at: At = None) -> Reply[ShownEncounter]:
    """The running encounter, and whom the table is waiting for."""
    head = await _moment(context, at)
    shown = show_surroundings(context.live.system, head.state, not context.caller.viewer.gm)
    if shown["encounter"] is None:
        raise NotFound("no_encounter", "No encounter is running.")
    encounter = shown["encounter"] if isinstance(shown["encounter"], dict) else asdict(shown["encounter"])
    return Reply({"system": context.live.system.name, **encounter, "waiting_for": shown["waiting_for"]}, head)
