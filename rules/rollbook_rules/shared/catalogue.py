"""Things that a sheet can name: what ships with a game, and what a session defines for itself."""

from typing import Annotated, Any, TypeVar

from msgspec import Meta
from msgspec.structs import asdict, replace

from rollbook_rules.data import Name
from rollbook_rules.engine.forms import Form
from rollbook_rules.engine.hints import suggests
from rollbook_rules.engine.messages import Command, Event
from rollbook_rules.engine.state import AnyState, Catalogue
from rollbook_rules.engine.table import AnyTable
from rollbook_rules.refusal import Illegal, Invalid

MAX_SHELF = 500

T = TypeVar("T")
Shelf = Annotated[tuple[T, ...], Meta(max_length=MAX_SHELF)]


def shelf_of(table: AnyTable, shelf: str) -> dict[str, Any]:
    """By name in lower case. The session's own entry hides a shipped one of the same name."""
    return _by_name(getattr(table.system.catalogue, shelf) + getattr(table.state.catalogue, shelf))


def find(table: AnyTable, shelf: str, name: str, field: str) -> Any:
    if entry := shelf_of(table, shelf).get(name.casefold()):
        return entry
    raise Invalid("not_in_catalogue", f"The catalogue has no {name} among its {shelf}.", field)


def resolve(table: AnyTable, shelf: str, written: Any, field: str) -> Any:
    """What a sheet names or writes out. Only the GM may write out what the catalogue does not have."""
    if isinstance(written, str):
        return find(table, shelf, written, field)
    if written and not table.is_gm and written != shelf_of(table, shelf).get(written.name.casefold()):
        table.reserve_for_gm(f"give {written.name} numbers of its own. Name one of the catalogue's {shelf}")
    return written


def _by_name(entries: tuple[Any, ...]) -> dict[str, Any]:
    return {entry.name.casefold(): entry for entry in entries}


class Defined[K: Catalogue](Event, tag="defined"):
    names: tuple[str, ...]
    entries: K

    wording = "The catalogue gains {names}."

    def apply(self, state: AnyState) -> AnyState:
        shelves = {
            shelf: tuple(_by_name(getattr(state.catalogue, shelf) + entries).values())
            for shelf, entries in asdict(self.entries).items()
        }
        return replace(state, catalogue=replace(state.catalogue, **shelves))


class Forgotten(Event, tag="forgotten"):
    shelf: str
    name: str

    wording = "The catalogue loses {name}."

    def apply(self, state: AnyState) -> AnyState:
        kept = tuple(entry for entry in getattr(state.catalogue, self.shelf) if entry.name != self.name)
        return replace(state, catalogue=replace(state.catalogue, **{self.shelf: kept}))


class Define(Form):
    """Add to the session's catalogue, or replace entries of the same name. Existing sheets keep theirs."""

    writes_sheets = True

    def decide(self, table: AnyTable) -> None:
        shelves = self.required()
        names = tuple(entry.name for entries in shelves.values() for entry in entries)
        table.record(Defined(names=names, entries=type(table.state.catalogue)(**shelves)))
        if any(len(getattr(table.state.catalogue, shelf)) > MAX_SHELF for shelf in shelves):
            raise Illegal("catalogue_full", f"A session may define at most {MAX_SHELF} things of one kind.")


class Forget(Command, tag="forget"):
    """Remove something that the session defined from its catalogue."""

    shelf: Annotated[Name, suggests("shelves")]
    name: Name

    example = {"shelf": "templates", "name": "Goblin"}

    def decide(self, table: AnyTable) -> None:
        shelves = asdict(table.state.catalogue)
        if self.shelf not in shelves:
            raise Invalid("invalid_request", f"The shelves are: {', '.join(shelves)}.", "shelf")
        entry = _by_name(shelves[self.shelf]).get(self.name.casefold())
        if entry is None:
            detail = f"The session has defined no {self.name} among its {self.shelf}."
            raise Invalid("not_in_catalogue", detail, "name")
        table.record(Forgotten(shelf=self.shelf, name=entry.name))
