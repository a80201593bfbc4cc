"""Adding, editing and removing characters. Each game fills these commands with its own fields."""

import re
from collections.abc import Collection, Iterable
from typing import Annotated, Self

import msgspec
from msgspec import Meta
from msgspec.structs import asdict, fields, replace

from rollbook_rules import names
from rollbook_rules.data import Key, Line, Name, Positive
from rollbook_rules.engine import sheets
from rollbook_rules.engine.forms import Form, Sheet, merged
from rollbook_rules.engine.hints import Doer, suggests
from rollbook_rules.engine.messages import Command, Event, SecretEffects
from rollbook_rules.engine.outcomes import announce_health
from rollbook_rules.engine.secrecy import Own, Public, Subject
from rollbook_rules.engine.state import AnyState, Character
from rollbook_rules.engine.table import AnyTable
from rollbook_rules.refusal import Forbidden, Illegal, Invalid
from rollbook_rules.shared import catalogue, encounters
from rollbook_rules.shared.rulings import give_reason

MAX_CHARACTERS = 1000

FirstNumber = Annotated[
    Positive,
    Meta(description="Of the copies. By default they go on from those of the same id or name."),
]
_NUMBERED = re.compile(r"(.*)[ -](\d{1,6})")


class CharacterAdded[C: Character](Event, tag="character_added"):
    character: Public[Subject]
    sheet: Own[C]

    wording = "{character} joins the game."
    shows_afterwards = True

    def apply(self, state: AnyState) -> AnyState:
        return state.with_character(self.sheet)


class CharacterEdited[C: Character](Event, tag="character_edited"):
    character: Own[Subject]
    fields: Own[tuple[str, ...]]
    sheet: Own[C]

    wording = "The GM changes {character}[: {fields:words}]."

    def apply(self, state: AnyState) -> AnyState:
        return state.with_character(self.sheet)

    def without_effects(self, secret: SecretEffects) -> Self:
        return replace(self, sheet=self.sheet.without_effects(secret.get(self.character, ())))


class CharacterRevealed(Event, tag="character_revealed"):
    character: Public[Subject]

    wording = "{character} appears."
    shows_afterwards = True


class CharacterRemoved(Event, tag="character_removed"):
    character: Public[Subject]

    wording = "{character} leaves the game."
    shows_afterwards = True

    def apply(self, state: AnyState) -> AnyState:
        return replace(state, characters={k: c for k, c in state.characters.items() if k != self.character})


class AddCharacter(Form):
    """Make a character from a sheet, from a template, or from both. Copies are numbered: `goblin-1`."""

    id: Key
    template: Annotated[Name, suggests("templates")] | None = None
    copies: Annotated[int, Meta(ge=1, le=100)] | None = None
    first_number: FirstNumber | None = None

    gm_only = False
    writes_sheets = True

    def resolved(self, state: AnyState, public: bool = False) -> Self:
        # Stored with the command, so that no revision gives later actions another goblin-4.
        if self.copies is None or self.first_number:
            return self
        template = names.named(state.catalogue.templates, self.template or "")
        written = (asdict(template) if template else {"name": self.template or ""}) | self.given()
        # A gap in the numbers that players see would tell of the hidden.
        counted = [c for c in state.characters.values() if written.get("hidden") or not c.hidden]
        return replace(self, first_number=self._next_number(written["name"], counted))

    def _next_number(self, name: str, among: Collection[Character]) -> int:
        by_id = _highest_number(self.id, [character.id for character in among])
        return max(by_id, _highest_number(name, names.names_of(among))) + 1

    def decide(self, table: AnyTable) -> None:
        if not table.controls(self.id):
            raise Forbidden("not_your_character", f"Your token does not name the character {self.id}.")
        written = self.given()
        if self.template or self.copies or any(written.get(flag) for flag in ("npc", "hidden", "open")):
            table.require_gm("add NPCs, hidden characters or copies")
        if written.get("portrait") or written.get("colour"):
            table.require_gm("give a character a portrait or a colour")
        if self.template:
            template = catalogue.find(table, "templates", self.template, "template")
            written = merged(asdict(template), written)
        for field in fields(table.system.sheet_type):
            if field.required and field.name not in written:
                raise Invalid(
                    "invalid_request", f"A character needs its {field.name}, or a template.", field.name
                )
        if len(table.state.characters) + (self.copies or 1) > MAX_CHARACTERS:
            raise Illegal("too_many_characters", f"A session holds at most {MAX_CHARACTERS:,} characters.")

        identities = self._identities(written["name"])
        if self.copies and not table.repeated:
            self._keep_clear_of_the_hidden(table, written["name"], identities)
        for character, name in identities:
            if character in table.state.characters:
                raise Illegal("character_exists", f"There is already a character with the id {character}.")
            sheet = table.system.sheet_type(**{**written, "name": name})
            table.record(CharacterAdded(character=character, sheet=_build(table, character, sheet, None)))

    def _keep_clear_of_the_hidden(self, table: AnyTable, name: str, copies: list[tuple[str, str]]) -> None:
        ids, keys = {each for each, _ in copies}, {names.key_of(each) for _, each in copies}
        everyone = table.state.characters.values()
        for other in everyone:
            if other.hidden and (other.id in ids or names.key_of(other.name) in keys):
                detail = (
                    f"{other.name} is hidden, and a gap in the numbers would tell players so. Give these "
                    f"copies another id and name, or {self._next_number(name, everyone)} as the first number."
                )
                raise Illegal("character_exists", detail)

    def _identities(self, name: str) -> list[tuple[str, str]]:
        if self.copies is None:
            if self.first_number:
                raise Invalid("invalid_request", "Only copies are numbered: say how many.", "copies")
            return [(self.id, name)]
        first = self.first_number or 1
        copies = [(f"{self.id}-{n}", f"{name} {n}") for n in range(first, first + self.copies)]
        try:
            msgspec.convert(copies[-1], tuple[Key, Name])
        except msgspec.ValidationError:
            raise Invalid("invalid_request", "The id or name is too long to number.", "copies") from None
        return copies


class EditCharacter(Form):
    """Change a sheet. A map, such as skills by name, is merged; anything else given is replaced whole.

    An edit that would change nothing is refused.
    """

    character: Doer
    reason: Line | None = None

    writes_sheets = True

    def decide(self, table: AnyTable) -> None:
        before = table.character(self.character)
        given = self.required()
        sheet = table.system.sheet_type(**merged(sheets.written(table.system, before), given))
        after = _build(table, before.id, sheet, before)
        if after == before and not table.repeated:
            raise Invalid("nothing_to_change", f"{before.name}'s sheet already says that.", next(iter(given)))
        _rewrite(table, before, after, tuple(given))
        give_reason(table, self.reason)


class Override(Form):
    """Set a character's changing numbers outright."""

    character: Doer
    reason: Line | None = None

    def decide(self, table: AnyTable) -> None:
        before = table.character(self.character)
        given = self.required()
        after = replace(before, **given)
        table.system.check(table, after)
        _rewrite(table, before, after, tuple(given))
        give_reason(table, self.reason)


class RemoveCharacter(Command, tag="remove_character"):
    """Take a character out of the session. Its history stays."""

    character: Doer

    example = {"character": "orc"}

    def decide(self, table: AnyTable) -> None:
        character = table.character(self.character)
        if table.state.encounter and character.id in table.state.encounter.members:
            encounters.leave(table, character)
        table.system.removing(table, table.character(self.character))
        table.record(CharacterRemoved(character=character.id))


def _build(table: AnyTable, character: str, sheet: Sheet, previous: Character | None) -> Character:
    """The game's character, with the looks that no game need know of."""
    built: Character = table.system.build(table, character, sheet, previous)
    return replace(built, portrait=sheet.portrait, colour=sheet.colour)


def _highest_number(stem: str, taken: Iterable[str]) -> int:
    numbered, key = filter(None, map(_NUMBERED.fullmatch, taken)), names.key_of(stem)
    return max((int(each[2]) for each in numbered if names.key_of(each[1]) == key), default=0)


def _rewrite(table: AnyTable, before: Character, after: Character, changed: tuple[str, ...]) -> None:
    table.record(CharacterEdited(character=after.id, fields=changed, sheet=after))
    if before.hidden and not after.hidden:
        table.record(CharacterRevealed(character=after.id))
    else:
        announce_health(table, before)
    if before.hidden != after.hidden:
        table.system.hiding_changed(table)
