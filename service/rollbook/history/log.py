"""What the log is made of: actions, and the versions of slots that they write."""

from collections.abc import Iterable
from datetime import datetime
from enum import IntEnum
from itertools import groupby, pairwise
from operator import attrgetter
from typing import Literal, NamedTuple

from msgspec import field

from rollbook_rules.data import Data
from rollbook_rules.dice.source import Origin
from rollbook_rules.engine.messages import Actor, Event, Request, Visibility
from rollbook_rules.engine.secrecy import Exposure
from rollbook_rules.engine.state import AnyState

Kind = Literal["play", "undo", "redo", "amend", "rewind", "reveal"]


class Audience(IntEnum):
    """Who may see something, from the widest audience to the narrowest."""

    PUBLIC = 0
    PRIVATE = 1
    GM = 2


class VisibilityPolicy(Data, omit_defaults=True):
    """What one version hides from players, fixed when it was written. It is stored as `screen`.

    `cast` has the name and exposure of each character in it. A private roll is for the token `author`, and
    for whoever plays `roller`. `parts` has the characters whose secret declarations the action completes, and
    `effects` those effects on the cast that only the GM knows of.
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
    policy: VisibilityPolicy = field(name="screen")
    encounter: int | None = None
    round: int | None = None


class Action(Data):
    """One accepted command, with the versions that it wrote.

    `version` opens the action's own slot. A revision also writes `revised` versions of earlier ones. One that
    is read back has only the first of those, and counts the rest in `unlisted`, by their `news`. `replaced`
    is what stood in the lowest of those slots before. `policies` has, by slot, any policy that has been
    written since.
    """

    seq: int
    mark: str
    at: datetime
    kind: Kind
    version: Version
    revised: tuple[Version, ...] = ()
    unlisted: dict[Audience, int] = {}
    replaced: Version | None = None
    policies: dict[int, VisibilityPolicy] = {}


class Head(NamedTuple):
    """A point in one history, and the state there."""

    seq: int
    mark: str
    state: AnyState


NO_MARK = "0"
"""The mark at seq 0, which all histories share."""


class Slot(NamedTuple):
    """One slot of the story with all its `versions`, in the order that they were written."""

    number: int
    versions: list[Version]

    @property
    def now(self) -> Version:
        return self.versions[-1]

    def as_of(self, seq: int) -> Version | None:
        return next((version for version in reversed(self.versions) if version.seq <= seq), None)

    def written_by(self, seq: int) -> tuple[Version, Version] | None:
        """The version before the revision `seq` and the one that it wrote, if it wrote this slot."""
        return next((pair for pair in pairwise(self.versions) if pair[1].seq == seq), None)

    def undone_by(self) -> int:
        """The seq of the revision that took back a slot which is now undone."""
        last_standing = max(position for position, version in enumerate(self.versions) if version.standing)
        return self.versions[last_standing + 1].seq


def slots_of(versions: Iterable[Version]) -> list[Slot]:
    ordered = sorted(versions, key=attrgetter("slot", "seq"))
    return [Slot(number, list(own)) for number, own in groupby(ordered, attrgetter("slot"))]
