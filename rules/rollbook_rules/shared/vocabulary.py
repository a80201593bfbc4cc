"""Every command and event of one game, gathered from its topics and the shared ones."""

from collections.abc import Iterable
from functools import cache
from types import ModuleType
from typing import Any, NamedTuple, Union

from rollbook_rules.data import Data
from rollbook_rules.engine import outcomes, table
from rollbook_rules.engine.forms import Form, copy_for, fill
from rollbook_rules.engine.messages import Command, Event, tag_of
from rollbook_rules.engine.state import Catalogue, Character, Encounter, HouseRules
from rollbook_rules.engine.system import AnySystem
from rollbook_rules.shared import bars, catalogue, clock, effects, encounters, rolls, roster, rulings

SHARED_TOPICS = (rolls, roster, encounters, bars, rulings, effects, clock, catalogue, table, outcomes)


class Vocabulary(NamedTuple):
    """The classes by tag, and the unions that decode them."""

    commands: dict[str, type[Command]]
    events: dict[str, type[Event]]
    any_command: Any
    any_event: Any


def forms_of(system: AnySystem) -> dict[str, tuple[type[Form], type[Data]]]:
    """By name, each command that takes the game's own fields, and the class that has those fields."""
    return {
        "add_character": (roster.AddCharacter, system.sheet_type),
        "edit_character": (roster.EditCharacter, system.sheet_type),
        "override": (roster.Override, system.tracks_type),
        "set_house_rules": (rulings.SetHouseRules, system.house_rules_type),
        "define": (catalogue.Define, type(system.catalogue)),
    }


@cache
def vocabulary_of(system: AnySystem) -> Vocabulary:
    topics = (*SHARED_TOPICS, *system.all_topics())
    commands: dict[str, type[Command]] = {
        f"{system.name}.{name}": fill(form, f"{system.name}.{name}", blanks, system.examples.get(name, {}))
        for name, (form, blanks) in forms_of(system).items()
    }
    commands |= _tagged(Command, topics, system.name)
    events = _tagged(Event, topics, system.name)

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


def messages_in[M: Data](base: type[M], topics: Iterable[ModuleType], game: str) -> list[type[M]]:
    """The commands or the events of some topics. A class that declares no tag is only a base."""
    kinds = [kind for topic in topics for kind in vars(topic).values() if isinstance(kind, type)]
    own = [
        copy_for(game, kind) if "per_game" in vars(kind) else kind for kind in kinds if issubclass(kind, base)
    ]
    # msgspec tags a base with its own name.
    return [kind for kind in dict.fromkeys(own) if tag_of(kind) != kind.__name__]


def _tagged[M: Data](base: type[M], topics: Iterable[ModuleType], game: str) -> dict[str, type[M]]:
    return {tag_of(kind): kind for kind in messages_in(base, topics, game)}
