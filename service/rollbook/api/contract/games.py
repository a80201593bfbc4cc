"""The types that stand for each part of a reply in one game."""

from functools import cache
from types import new_class
from typing import Annotated, Any

from msgspec import UNSET, Meta, UnsetType
from msgspec.structs import fields

from rollbook.history.codec import codec_of
from rollbook.history.game_parts import GameTag
from rollbook.history.shapes import Mark
from rollbook_rules.data import Data
from rollbook_rules.engine.descriptions import Agenda, LineupEntry, Severity
from rollbook_rules.engine.secrecy import Clearance
from rollbook_rules.engine.system import AnySystem

PARTS = {
    "Command": "Anything that can be posted as an action. A session takes the commands of its own game.",
    "Event": "One fact. A field that is not required may be withheld from players and spectators.",
    "State": "A session's state. A field that is not required may be withheld from players and spectators.",
    "StateChanges": "Each part of the state that changed, whole. A character that is null has gone.",
    "CharacterView": "A character, with what follows from its sheet. A closed NPC shows players little.",
    "EncounterReport": "The running encounter, and whom the table is waiting for.",
    "HouseRules": "The choices that a game leaves to its table.",
    "Catalogue": "Weapons, armour, spells and templates.",
}
SENT_PARTS = ("Command", "HouseRules")

Hints = dict[str, Any]
WaitingFor = Annotated[tuple[str, ...], Meta(description="Who must act before play can go on.")]
Time = Annotated[str, Meta(description="The game clock in words, such as `day 1, 06:00`.")]


@cache
def parts_of(system: AnySystem) -> Hints:
    """The game's type for each of the `PARTS`."""
    return {
        "Command": codec_of(system).any_request,
        "Event": codec_of(system).any_event,
        **views_of(system.state_type, system.character_type, system.derived_type, system.encounter_view_type),
        "HouseRules": system.house_rules_type,
        "Catalogue": type(system.catalogue),
    }


def views_of(state: Any, character: type[Data], derived: type[Data], encounter: type[Data]) -> Hints:
    """The views, put together as `engine.views` does it, from the same classes and marks."""
    tag = _public(system=GameTag)
    sheet = _hints(character) | _hints(derived)
    shown = _view("CharacterView", tag | sheet | _public(health=str, severity=Severity))
    surroundings = _hints(state) | _public(
        encounter=encounter | None, waiting_for=WaitingFor, time=Time, lineup=list[LineupEntry], agenda=Agenda
    )
    del surroundings["characters"]
    head = _public(seq=int, mark=Mark, characters=_by_id(shown))
    changed = _public(characters=_by_id(shown | None))
    views = (
        shown,
        _view("State", tag | head | surroundings),
        _view("StateChanges", changed, optional=surroundings),
        _view("EncounterReport", tag | _hints(encounter) | _public(waiting_for=WaitingFor)),
    )
    return {view.__name__: view for view in views}


def _view(name: str, hints: Hints, optional: Hints | None = None) -> Any:
    unset = {field: hint | UnsetType for field, hint in (optional or {}).items()}
    body = {"__module__": __name__, "__doc__": PARTS[name], "__annotations__": hints | unset}
    return new_class(name, (Data,), {}, lambda space: space.update(body | dict.fromkeys(unset, UNSET)))


def _hints(kind: type[Data]) -> Hints:
    return {field.name: field.type for field in fields(kind)}


def _public(**hints: Any) -> Hints:
    return {field: Annotated[hint, Clearance.PUBLIC] for field, hint in hints.items()}


def _by_id(hint: Any) -> Any:
    return dict[str, hint]
