"""What a game says of its characters and its fights, in shapes that a client can draw without knowing it."""

from collections.abc import Iterable
from enum import IntEnum
from typing import Any, NamedTuple

from rollbook_rules.data import Data
from rollbook_rules.engine.secrecy import Own, Public


class Severity(IntEnum):
    UNHURT = 0
    HURT = 1
    SERIOUS = 2
    CRITICAL = 3
    DOWN = 4
    DEAD = 5


class Health(NamedTuple):
    """All that a player learns of a closed NPC's health. The word completes "Ace is ..."."""

    word: str
    severity: Severity


class Bar(Data, omit_defaults=True):
    """A gauge, full at `maximum`. One that is `limitless` has none, and repeats its value there."""

    name: str
    value: int
    maximum: int
    limitless: bool = False


class Derived(Data):
    """What follows from a character, shown beside its own fields.

    The first bar is its health. `caption` is a few words to go under its name, such as "level 3".
    """

    conditions: Public[tuple[str, ...]] = ()
    bars: Own[tuple[Bar, ...]] = ()
    caption: Own[str | None] = None


class Budget(Data):
    """Points of one kind that a new sheet may spend."""

    name: str
    spent: float
    available: int


class SheetEntry(Data):
    label: str
    value: str


class SheetSection(Data):
    """One part of a sheet, in words. Its entries are `figures` if they are all short numbers."""

    title: str
    figures: bool
    entries: tuple[SheetEntry, ...]


def section(title: str, entries: Iterable[tuple[str, object]], figures: bool = False) -> SheetSection:
    """A section of these labels and values, without those whose value is None."""
    kept = [SheetEntry(label=label, value=str(value)) for label, value in entries if value is not None]
    return SheetSection(title=title, figures=figures, entries=tuple(kept))


class LineupEntry(Data):
    """One combatant. `note` is its initiative, say, or what it has done with the round."""

    character: str
    note: str | None


class AgendaMove(Data):
    """A command that is ready to post."""

    label: str
    command: dict[str, Any]


class Agenda(Data):
    """Where play stands: the `phase` of the round in words, and whose move it is.

    `advances` are the commands that move play on, for the GM. `pending` has a sentence for whatever waits.
    """

    phase: str | None = None
    active: tuple[str, ...] = ()
    advances: tuple[AgendaMove, ...] = ()
    pending: tuple[str, ...] = ()


class FollowUpChoice(Data):
    label: str
    changes: dict[str, Any]


class FollowUp(Data):
    """A call for the GM to make on an action: amend it, with one choice's `changes` over its command."""

    title: str
    choices: tuple[FollowUpChoice, ...]
