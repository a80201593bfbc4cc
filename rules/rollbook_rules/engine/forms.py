"""Commands and events that are written once, and of which each game gets a class of its own."""

from functools import cache
from types import new_class
from typing import Annotated, Any, ClassVar, get_type_hints

from msgspec import UNSET, Meta, UnsetType

from rollbook_rules import names
from rollbook_rules.data import Amount, Colour, Data, Name, Picture
from rollbook_rules.engine.hints import GM_SETS
from rollbook_rules.engine.messages import Command
from rollbook_rules.refusal import Invalid


class Sheet(Data):
    """What is written down to make a character."""

    name: Name
    npc: Annotated[bool, Meta(description="Players see only an NPC's name, health and conditions.")] = False
    hidden: Annotated[bool, Meta(description="Players do not know that it exists.")] = False
    open: Annotated[bool, Meta(description="Players see this NPC's numbers.")] = False
    portrait: Annotated[Picture | None, GM_SETS, Meta(description="The HTTPS address of a picture.")] = None
    colour: Annotated[Colour | None, GM_SETS, Meta(description="For the table and the overlay.")] = None


class Tracks(Data):
    """The fields of a character that change in play, and that the GM may set outright."""

    xp: Amount


class Form(Command):
    """A command whose `blanks` each game fills with fields of its own, all of them optional."""

    blanks: ClassVar[tuple[str, ...]] = ()

    def given(self) -> dict[str, Any]:
        """The game's fields that the sender filled in."""
        return {name: value for name in self.blanks if (value := getattr(self, name)) is not UNSET}

    def required(self) -> dict[str, Any]:
        if given := self.given():
            return given
        raise Invalid("nothing_to_change", f"Give at least one of: {', '.join(self.blanks)}.", self.blanks[0])


def fill(form: type[Form], tag: str, blanks: type[Data], example: dict[str, Any]) -> type[Form]:
    """The command `tag`: the form, with an optional field for each field of `blanks`."""
    hints = get_type_hints(blanks, include_extras=True)
    names = blanks.__struct_fields__
    body = {
        "__module__": form.__module__,
        "__doc__": form.__doc__,
        "__annotations__": {name: hints[name] | UnsetType for name in names},
        "blanks": names,
        "example": example,
        **dict.fromkeys(names, UNSET),
    }
    filled: type[Form] = _subclass(form, tag, body)
    return filled


@cache
def copy_for(game: str, kind: Any) -> Any:
    """One game's own subclass of a command or an event that is marked `per_game`."""
    body = {"__module__": kind.__module__, "__doc__": kind.__doc__}
    return _subclass(kind, f"{game}.{kind.per_game}", body)


def _subclass(base: Any, tag: str, body: dict[str, Any]) -> Any:
    title = tag.partition(".")[0].title() + base.__name__
    return new_class(title, (base,), {"tag": tag}, lambda namespace: namespace.update(body))


def merged(old: dict[str, Any], new: dict[str, Any]) -> dict[str, Any]:
    """`new` over `old`. Where both hold a map, its entries are merged, however they are spelled."""
    maps = {
        field: {names.spelling(name, entries) or name: entry for name, entry in old[field].items()} | entries
        for field, entries in new.items()
        if isinstance(entries, dict) and isinstance(old.get(field), dict)
    }
    return old | new | maps
