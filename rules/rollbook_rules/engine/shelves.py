"""The catalogue as a reader gets it: what a sheet can name, each thing with its numbers in words."""

from typing import Any

from msgspec import to_builtins

from rollbook_rules import names
from rollbook_rules.data import Data
from rollbook_rules.engine.secrecy import marks_of
from rollbook_rules.engine.state import AnyState
from rollbook_rules.engine.system import AnySystem


class CatalogueEntry(Data):
    """One thing. `written` has its fields as a sheet holds them."""

    name: str
    words: str
    written: dict[str, Any]


class CatalogueView(Data):
    """Each shelf but the templates. What the session has defined comes first, and hides what ships."""

    shelves: dict[str, list[CatalogueEntry]]


def show_catalogue(system: AnySystem, state: AnyState, public: bool) -> CatalogueView:
    kind = type(system.catalogue)
    seen = marks_of(kind).clearances if public else kind.__struct_fields__
    return CatalogueView(shelves={name: _shelf(system, state, name) for name in seen if name != "templates"})


def _shelf(system: AnySystem, state: AnyState, shelf: str) -> list[CatalogueEntry]:
    own = getattr(state.catalogue, shelf)
    taken = {names.key_of(entry.name) for entry in own}
    shipped = [entry for entry in getattr(system.catalogue, shelf) if names.key_of(entry.name) not in taken]
    entries: list[Any] = [system.as_taken(entry) for entry in (*own, *shipped)]
    return [CatalogueEntry(name=e.name, words=system.describe(e), written=to_builtins(e)) for e in entries]
