"""The types that differ from game to game, and the schemas that join them."""

from collections.abc import Iterable
from functools import cache
from types import new_class
from typing import Annotated, Any

from msgspec import UNSET, Meta, UnsetType
from msgspec.structs import fields

from rollbook.api.contract.schemas import Schema, describe, link, name_of
from rollbook.history.codec import codec_of
from rollbook_rules.data import Data
from rollbook_rules.engine.descriptions import Agenda, LineupEntry, Severity
from rollbook_rules.engine.secrecy import Clearance
from rollbook_rules.engine.system import AnySystem
from rollbook_rules.registry import SYSTEMS

JOINED = {
    "Command": "Anything that can be posted as an action. A session takes the commands of its own game.",
    "Event": "One fact. A field that is not required may be withheld from players and spectators.",
    "State": "A session's state. A field that is not required may be withheld from players and spectators.",
    "StateChanges": "Each part of the state that changed, whole. A character that is null has gone.",
    "CharacterView": "A character, with what follows from its sheet. A closed NPC shows players little.",
    "EncounterReport": "The running encounter, and whom the table is waiting for.",
    "HouseRules": "The choices that a game leaves to its table.",
    "Catalogue": "Weapons, armour, spells and templates.",
}

Hints = dict[str, Any]
WaitingFor = Annotated[tuple[str, ...], Meta(description="Who must act before play can go on.")]
Time = Annotated[str, Meta(description="The game clock in words, such as `day 1, 06:00`.")]
Mark = Annotated[str, Meta(description="Tells this seq from the same one in another history.")]


def schemas_with(requests: Iterable[type], replies: Iterable[type]) -> dict[str, Schema]:
    """Those of both games, and of these further classes. `RipState` and `PhilState` join as `State`."""
    sent, received = {name_of(kind): kind for kind in requests}, {name_of(kind): kind for kind in replies}
    for system in SYSTEMS.values():
        for name, kind in _types_of(system).items():
            (sent if name in ("Command", "HouseRules") else received)[system.name.title() + name] = kind
    joined = {
        name: {"description": description, "anyOf": [link(game.title() + name) for game in SYSTEMS]}
        for name, description in JOINED.items()
    }
    return joined | describe(sent, received)


@cache
def _types_of(system: AnySystem) -> dict[str, Any]:
    """The views are put together as `engine.views` does it, from the same classes and marks."""
    game, encounter = system.name.title(), system.encounter_view_type
    sheet = _hints(system.character_type) | _hints(system.derived_type)
    character = _view(f"{game}CharacterView", sheet | _public(system=str, health=str, severity=Severity))
    surroundings = _hints(system.state_type) | _public(
        encounter=encounter | None, waiting_for=WaitingFor, time=Time, lineup=list[LineupEntry], agenda=Agenda
    )
    del surroundings["characters"]
    state = _public(system=str, seq=int, mark=Mark, characters=_by_id(character)) | surroundings
    changed = _public(characters=_by_id(character | None))
    report = _hints(encounter) | _public(waiting_for=WaitingFor)
    return {
        "Command": codec_of(system).any_request,
        "Event": codec_of(system).any_event,
        "State": _view(f"{game}State", state),
        "StateChanges": _view(f"{game}StateChanges", changed, optional=surroundings),
        "CharacterView": character,
        "EncounterReport": _view(f"{game}EncounterReport", report),
        "HouseRules": system.house_rules_type,
        "Catalogue": type(system.catalogue),
    }


def _view(name: str, hints: Hints, optional: Hints | None = None) -> Any:
    unset = {field: hint | UnsetType for field, hint in (optional or {}).items()}
    body = {"__module__": __name__, "__annotations__": hints | unset, **dict.fromkeys(unset, UNSET)}
    return new_class(name, (Data,), {}, lambda namespace: namespace.update(body))


def _hints(kind: type[Data]) -> Hints:
    return {field.name: field.type for field in fields(kind)}


def _public(**hints: Any) -> Hints:
    return {field: Annotated[hint, Clearance.PUBLIC] for field, hint in hints.items()}


def _by_id(hint: Any) -> Any:
    return dict[str, hint]
