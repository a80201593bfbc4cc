"""What the log is made of: actions, and the versions of slots that they write."""

from datetime import datetime
from enum import IntEnum
from typing import Literal, NamedTuple

from rollbook_rules.data import Data
from rollbook_rules.dice.source import Origin
from rollbook_rules.engine.messages import Actor, Event, Request, Visibility
from rollbook_rules.engine.secrecy import Exposure
from rollbook_rules.engine.state import AnyState

Kind = Literal["play", "undo", "redo", "amend", "rewind", "reveal"]


class Audience(IntEnum):
    PUBLIC = 0
    PRIVATE = 1
    GM = 2


class Screen(Data, omit_defaults=True):
    """What stood between an action and the players, fixed when it was written.

    `cast` has the name and exposure of each character in it. A private roll is for the token
    `author`, and for whoever plays `roller`. `parts` has the characters whose secret declarations the
    action completes, and `effects` those effects on the cast that only the GM knows of.
    """

    cast: dict[str, tuple[str, Exposure]] = {}
    visibility: Visibility = "public"
    author: str | None = None
    roller: str | None = None
    parts: dict[str, Visibility] = {}
    effects: dict[str, tuple[str, ...]] = {}

    def name(self, character: str) -> str:
        return self.cast[character][0]

    def exposure(self, character: str) -> Exposure:
        return self.cast[character][1] if character in self.cast else "hidden"


class Version(Data):
    """One slot of the story, as the action `seq` wrote it.

    An undone version has no events, but for the passing of its turn if later moves stand.
    `audiences` runs beside `events`. `news` is the widest audience to which the version tells
    something new. `dice` holds every face that any version of the slot has drawn.
    """

    slot: int
    seq: int
    standing: bool = True
    command: Request
    actor: Actor
    dice: dict[str, tuple[int, Origin]] = {}
    events: tuple[Event, ...]
    audiences: tuple[Audience, ...]
    news: Audience
    screen: Screen
    encounter: int | None = None
    round: int | None = None


class Action(Data):
    """`version` opens the action's own slot. A revision also writes `revised` versions of earlier ones.

    One that is read back has only the first of those, and counts the rest in `unlisted`, by their `news`.
    `replaced` is what stood in the lowest of those slots before. `screens` has, by slot, any screen that has
    been written since.
    """

    seq: int
    mark: str
    at: datetime
    kind: Kind
    version: Version
    revised: tuple[Version, ...] = ()
    unlisted: dict[Audience, int] = {}
    replaced: Version | None = None
    screens: dict[int, Screen] = {}


class Head(NamedTuple):
    """A point in one history, and the state there."""

    seq: int
    mark: str
    state: AnyState


NO_MARK = "0"
"""The mark at seq 0, which all histories share."""
