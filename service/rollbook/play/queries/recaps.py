"""Recaps: a range of the story as it now stands, told for one viewer, and how things stand after it."""

from itertools import groupby

from rollbook.event_loop import MANY_CHARACTERS, off_loop_if
from rollbook.history.filtering import Viewer
from rollbook.history.log import Head
from rollbook.history.markup import Section
from rollbook.history.views import show_events
from rollbook.play.queries.actions import LogQuery, entries
from rollbook.store.folding import state_at
from rollbook.store.log import Log
from rollbook.store.search import Filters
from rollbook_rules.engine.secrecy import Shown
from rollbook_rules.engine.views import show_state

MAX_RECAP = 1000
MAX_RECAP_CHARACTERS = 500_000
"""Of a longer stretch, only the last so many actions, or so much text, is told."""


async def recap(log: Log, head: Head, viewer: Viewer, query: LogQuery) -> list[Section]:
    sections = [Section("For the GM alone: this may hold secrets.", [])] if viewer.gm else []
    told: list[tuple[int, tuple[int | None, int | None], str]] = []
    length = 0
    async for entry in entries(log, head, viewer, query._replace(newest_first=True, passes=True)):
        if len(told) == MAX_RECAP or length > MAX_RECAP_CHARACTERS:
            sections.append(Section(f"What came before action {told[-1][0]} is left out.", []))
            break
        now = entry.now
        text = (await off_loop_if(entry.large, show_events, now, viewer))["text"]
        told.append((now.slot, (now.encounter, now.round), text))
        length += len(text)

    for (_, round), run in groupby(reversed(told), lambda entry: entry[1]):
        if lines := [text for *_, text in run if text]:
            sections.append(Section(f"Round {round}" if round else "Out of combat", lines))
    if not told:
        return [*sections, Section("Nothing has happened in this stretch.", [])]

    last = min(head.seq, (query.before or head.seq + 1) - 1) if query.filters == Filters() else told[0][0]
    state = head.state if last == head.seq else await state_at(log, head.seq, head.mark, last)
    shown = await off_loop_if(
        len(state.characters) > MANY_CHARACTERS, show_state, log.system, state, not viewer.gm
    )
    return sections + _standing(shown)


def _standing(state: Shown) -> list[Section]:
    characters = state["characters"]
    sections = [Section("How everyone is", list(map(_condition, characters.values())))] if characters else []
    if waiting := [characters[who]["name"] for who in state["waiting_for"]]:
        sections.append(Section(f"Next: {', '.join(waiting)}", []))
    return sections


def _condition(character: Shown) -> str:
    bars = [f"{bar.name} {bar.value}/{bar.maximum}" for bar in character.get("bars", ())]
    words = dict.fromkeys([character["health"], *bars, *character["conditions"]])
    return f"{character['name']}: {', '.join(words)}"
