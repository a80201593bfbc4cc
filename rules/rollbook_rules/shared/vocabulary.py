"""Every command and event of one game, gathered from its topics and the shared ones."""

from collections.abc import Iterable
from functools import cache
from types import ModuleType
from typing import Any, NamedTuple, Union

from rollbook_rules.data import Data
from rollbook_rules.engine import outcomes, table
from rollbook_rules.engine.forms import Form, fill
from rollbook_rules.engine.messages import Command, Event, tag_of
from rollbook_rules.engine.state import Catalogue, Character, Encounter, HouseRules
from rollbook_rules.engine.system import AnySystem
from rollbook_rules.shared import catalogue, clock, effects, encounters, rolls, roster, rulings

SHARED_TOPICS = (rolls, roster, encounters, rulings, effects, clock, catalogue, table, outcomes)


class Vocabulary(NamedTuple):
    """The classes by tag, and the unions that decode them."""

    commands: dict[str, type[Command]]
    events: dict[str, type[Event]]
    any_command: Any
    any_event: Any


@cache
def vocabulary_of(system: AnySystem) -> Vocabulary:
    topics = (*SHARED_TOPICS, *system.topics)
    forms: dict[str, tuple[type[Form], type[Data]]] = {
        "add_character": (roster.AddCharacter, system.sheet_type),
        "edit_character": (roster.EditCharacter, system.sheet_type),
        "override": (roster.Override, system.tracks_type),
        "set_house_rules": (rulings.SetHouseRules, system.house_rules_type),
        "define": (catalogue.Define, type(system.catalogue)),
    }
    commands: dict[str, type[Command]] = {
        f"{system.name}.{name}": fill(form, f"{system.name}.{name}", blanks, system.examples.get(name, {}))
        for name, (form, blanks) in forms.items()
    }
    commands |= _tagged(Command, topics)
    events = _tagged(Event, topics)

    types = {
        Character: system.character_type,
        Encounter: system.encounter_type,
        HouseRules: system.house_rules_type,
        Catalogue: type(system.catalogue),
    }

    def concrete(kind: Any) -> Any:
        parameters = getattr(kind, "__parameters__", ())
        return kind[tuple(types[parameter.__bound__] for parameter in parameters)] if parameters else kind

    return Vocabulary(commands, events, union(commands.values()), union(map(concrete, events.values())))


def union(kinds: Iterable[Any]) -> Any:
    return Union[tuple(kinds)]  # noqa: UP007


def _tagged[M: Data](base: type[M], topics: Iterable[ModuleType]) -> dict[str, type[M]]:
    # A class that declares no tag is only a base: msgspec tags it with its own name.
    return {
        tag_of(kind): kind
        for topic in topics
        for kind in vars(topic).values()
        if isinstance(kind, type) and issubclass(kind, base) and tag_of(kind) != kind.__name__
    }
