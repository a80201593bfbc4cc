"""The checks that a game must pass to be registered, so that a mistake in it shows at once and by name."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

import msgspec

from rollbook_rules.engine.forms import Form, Sheet, Tracks
from rollbook_rules.engine.messages import Command, Event, tag_of
from rollbook_rules.engine.state import Catalogue, State
from rollbook_rules.engine.system import AnySystem
from rollbook_rules.engine.views import show_state
from rollbook_rules.engine.wording import fields_in
from rollbook_rules.shared import roster
from rollbook_rules.shared.vocabulary import SHARED_TOPICS, forms_of, messages_in, vocabulary_of
from rollbook_rules.turns.state import Combatant, TurnOrder
from rollbook_rules.turns.system import TurnBased

NAME = re.compile(r"[a-z][a-z0-9_]{0,31}")
ADDED_TO_CHARACTERS = ("system", "health", "severity", "conditions", "bars", "caption")
ADDED_TO_STATE = ("system", "seq", "mark", "time", "waiting_for", "lineup", "agenda")


def faults_of(system: AnySystem) -> list[str]:
    """What is wrong with a game, a sentence each. Each stage of the checks relies on those before it."""
    for stage in (_declarations, _types, _messages, _encodings):
        try:
            if faults := list(stage(system)):
                return faults
        except Exception as error:
            return [f"{type(error).__name__}: {error}"]
    return []


def _declarations(system: AnySystem) -> Iterator[str]:
    if not NAME.fullmatch(getattr(system, "name", "")):
        yield "Its name must be up to 32 small letters, digits and underscores, and begin with a letter."
    if not getattr(system, "title", ""):
        yield "It needs a title."
    for name, base in (("state_type", State), ("sheet_type", Sheet), ("tracks_type", Tracks)):
        if not (isinstance(kind := getattr(system, name, None), type) and issubclass(kind, base)):
            yield f"Its {name} must be a subclass of {base.__name__}."
    catalogue = getattr(system, "catalogue", None)
    if not (isinstance(catalogue, Catalogue) and hasattr(catalogue, "templates")):
        yield "Its catalogue must be an instance of a Catalogue that has a shelf of templates."


def _types(system: AnySystem) -> Iterator[str]:
    character = system.character_type
    if isinstance(system, TurnBased):
        if getattr(character, "is_down", None) in (None, Combatant.is_down):
            yield f"{character.__name__} must be a Combatant with a property is_down."
        if not issubclass(system.encounter_type, TurnOrder):
            yield "The encounter of a game with turns must be a TurnOrder."
    for field in system.tracks_type.__struct_fields__:
        if field not in character.__struct_fields__:
            yield f"The track {field} is not a field of {character.__name__}."
    forms: tuple[type[Form], ...] = (roster.AddCharacter, roster.EditCharacter)
    taken: list[tuple[Any, Any]] = [
        (character, ADDED_TO_CHARACTERS),
        (system.state_type, ADDED_TO_STATE),
        (system.sheet_type, {"type", *(field for form in forms for field in form.__struct_fields__)}),
    ]
    for kind, names in taken:
        for field in kind.__struct_fields__:
            if field in names:
                yield f"{kind.__name__} cannot have a field called {field}: Rollbook uses that name."
    show_state(system, system.initial_state(), public=True)


def _messages(system: AnySystem) -> Iterator[str]:
    game, topics = system.name, system.all_topics()
    for base in (Command, Event):
        shared = messages_in(base, SHARED_TOPICS, game)
        own: list[Any] = [kind for kind in messages_in(base, topics, game) if kind not in shared]
        forms = [f"{game}.{name}" for name in forms_of(system) if base is Command]
        for tag, times in Counter([*map(tag_of, own), *forms]).items():
            if not tag.startswith(f"{game}."):
                yield f"The tag {tag} must begin with `{game}.`."
            if times > 1:
                yield f"Two classes have the tag {tag}."
        for kind in own:
            yield from _of_a_command(kind) if base is Command else _of_an_event(kind)
    for kind in (kind for topic in topics for kind in vars(topic).values() if _is_forgotten(kind)):
        yield f"{kind.__name__} has no tag, and nothing is derived from it."


def _is_forgotten(kind: Any) -> bool:
    is_message = isinstance(kind, type) and issubclass(kind, Command | Event)
    return is_message and tag_of(kind) == kind.__name__ and not kind.__subclasses__()


def _of_a_command(kind: type[Command]) -> Iterator[str]:
    if kind.decide is Command.decide:
        yield f"{tag_of(kind)} has no decide."
    if kind.fare_alone not in (None, *kind.__struct_fields__):
        yield f"{tag_of(kind)} has no field {kind.fare_alone} for fare_alone."


def _of_an_event(kind: type[Event]) -> Iterator[str]:
    for template in (kind.wording, kind.brief or "", kind.milestone):
        try:
            for field in sorted(fields_in(template).difference(kind.__struct_fields__)):
                yield f"The wording of {tag_of(kind)} names {field}, which is not one of its fields."
        except ValueError as error:
            yield f"The wording of {tag_of(kind)} cannot be read: {error}."


def _encodings(system: AnySystem) -> Iterator[str]:
    """Every type must have a JSON form and a schema, and every example must be a command."""
    vocabulary = vocabulary_of(system)
    views = system.state_type, system.derived_type, system.encounter_view_type
    msgspec.json.schema_components([vocabulary.any_command, vocabulary.any_event, *views])
    for tag, kind in vocabulary.commands.items():
        try:
            if kind.example:
                msgspec.convert({"type": tag, **kind.example}, kind)
        except msgspec.ValidationError as error:
            yield f"The example of {tag} is not valid: {error}."
