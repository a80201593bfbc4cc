"""What players and spectators may know. Data declares it field by field, and `project` applies it.

A field is for the GM alone unless it is marked:

    Public[T]   anyone may see it
    Own[T]      if the subject is open: a player character, or an NPC marked `open`
    Shared[T]   if the subject and every other character named beside it are open

`Who` marks a character's id, which is masked while that character is hidden. `Subject` marks the
character that the data is about: nothing is shown about a hidden subject, nor about a closed one
under `Own[Subject]`. A field whose type has no marks inside it is a plain value, shown whole or not at all.
"""

from collections.abc import Callable, Iterator
from enum import Enum, IntEnum
from functools import cache
from typing import Annotated, Any, Literal, NamedTuple, TypeVar, get_args, get_origin, get_type_hints

from rollbook_rules.data import Data


class Clearance(IntEnum):
    PUBLIC = 0
    OWN = 1
    SHARED = 2


class Reference(Enum):
    WHO = "who"
    SUBJECT = "subject"


# No `type` statements here: they would hide the marks from `get_args`.
T = TypeVar("T")
Public = Annotated[T, Clearance.PUBLIC]
Own = Annotated[T, Clearance.OWN]
Shared = Annotated[T, Clearance.SHARED]
Who = Annotated[str, Reference.WHO]
Subject = Annotated[str, Reference.WHO, Reference.SUBJECT]

Exposure = Literal["open", "closed", "hidden"]
Exposures = Callable[[str], Exposure]
Shown = dict[str, Any]


class Marks(NamedTuple):
    """What one class declares. `shown_if` has the exposures of the subject that let the data be seen."""

    clearances: dict[str, Clearance]
    subject: str | None
    references: tuple[str, ...]
    nested: tuple[str, ...]
    others: tuple[str, ...]
    shown_if: tuple[Exposure, ...]


@cache
def marks_of(kind: type[Data]) -> Marks:
    hints = get_type_hints(kind, include_extras=True)
    parts = {name: list(_parts(hints[name])) for name in kind.__struct_fields__}
    clearances = {name: p for name, found in parts.items() for p in found if isinstance(p, Clearance)}
    subject = next((name for name, found in parts.items() if Reference.SUBJECT in found), None)
    references = tuple(name for name, found in parts.items() if Reference.WHO in found)
    shown_if: tuple[Exposure, ...] = ()
    if subject in clearances:
        shown_if = ("open", "closed") if clearances[subject] is Clearance.PUBLIC else ("open",)
    return Marks(
        clearances=clearances,
        subject=subject,
        references=references,
        nested=tuple(name for name, found in parts.items() if any(map(_may_hold_secrets, found))),
        others=tuple(name for name in references if name != subject),
        shown_if=shown_if,
    )


def _parts(hint: object) -> Iterator[object]:
    yield get_origin(hint) or hint
    for part in get_args(hint):
        yield from _parts(part)


def _may_hold_secrets(part: object) -> bool:
    if isinstance(part, type) and issubclass(part, Data):
        return any(marks_of(part))
    return isinstance(part, TypeVar)


def named(data: Data) -> list[str]:
    """The characters that the data names, at any depth."""
    marks = marks_of(type(data))
    ids: list[str] = []
    for name in marks.references:
        value = getattr(data, name)
        if isinstance(value, str):
            ids.append(value)
        elif value:
            ids.extend(value)
    for name in marks.nested:
        value = getattr(data, name)
        items = value.values() if isinstance(value, dict) else value if isinstance(value, tuple) else (value,)
        ids.extend(who for item in items if isinstance(item, Data) for who in named(item))
    return ids


def parties(data: Data) -> tuple[str | None, str | None]:
    """Whom the data is about, and the other character in it: an attacker, say, but not a list."""
    marks = marks_of(type(data))
    subject = getattr(data, marks.subject) if marks.subject else None
    for name in marks.others:
        if type(other := getattr(data, name)) is str:
            return subject, other
    return subject, None


def is_shown(data: Data, exposures: Exposures) -> bool:
    """Whether a player may know of the data at all."""
    marks = marks_of(type(data))
    if marks.subject and (subject := getattr(data, marks.subject)) is not None:
        return exposures(subject) in marks.shown_if
    return bool(marks.clearances)


def project(data: Data, exposures: Exposures, is_open: bool = True) -> Shown | None:
    """The data as a player sees it. Data with no subject of its own takes `is_open` from its holder."""
    if not is_shown(data, exposures):
        return None
    marks = marks_of(type(data))
    if marks.subject and (subject := getattr(data, marks.subject)) is not None:
        is_open = exposures(subject) == "open"
    clearance = Clearance.OWN if is_open else Clearance.PUBLIC
    if is_open and all(exposures(who) == "open" for who in named(data)):
        clearance = Clearance.SHARED

    tag = data.__struct_config__.tag
    shown: Shown = {"type": tag} if tag else {}
    for name, needed in marks.clearances.items():
        if needed <= clearance:
            value = getattr(data, name)
            if name in marks.references:
                value = _mask(value, exposures)
            shown[name] = _project_within(value, exposures, is_open) if name in marks.nested else value
    return shown


def _mask(value: Any, exposures: Exposures) -> Any:
    if isinstance(value, tuple):
        return tuple(who for who in value if exposures(who) != "hidden")
    if isinstance(value, dict):
        return {who: item for who, item in value.items() if exposures(who) != "hidden"}
    return None if value is None or exposures(value) == "hidden" else value


def _project_within(value: Any, exposures: Exposures, is_open: bool) -> Any:
    if isinstance(value, tuple):
        items = (_project_within(item, exposures, is_open) for item in value)
        return tuple(item for item in items if item is not None)
    if isinstance(value, dict):
        pairs = ((key, _project_within(item, exposures, is_open)) for key, item in value.items())
        return {key: item for key, item in pairs if item is not None}
    return project(value, exposures, is_open) if isinstance(value, Data) else value
