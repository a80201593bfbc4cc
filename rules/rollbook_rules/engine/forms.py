"""Commands that all games share, and whose fields each game supplies, all of them optional."""

from types import new_class
from typing import Any, ClassVar, get_type_hints

from msgspec import UNSET, UnsetType

from rollbook_rules.data import Data
from rollbook_rules.engine.messages import Command
from rollbook_rules.refusal import Invalid


class Form(Command):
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
    title = tag.partition(".")[0].title() + form.__name__
    return new_class(title, (form,), {"tag": tag}, lambda namespace: namespace.update(body))


def merged(old: dict[str, Any], new: dict[str, Any]) -> dict[str, Any]:
    """`new` over `old`. Where both hold a map, its entries are merged."""
    maps = {k: old[k] | v for k, v in new.items() if isinstance(v, dict) and isinstance(old.get(k), dict)}
    return old | new | maps
