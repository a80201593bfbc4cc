"""One slot of the story with all its versions, which can be read as of any seq."""

from collections.abc import Iterable
from itertools import groupby, pairwise
from operator import attrgetter
from typing import NamedTuple

from rollbook.history.log import Version


class Slot(NamedTuple):
    """`versions` are in the order that they were written."""

    number: int
    versions: list[Version]

    @property
    def now(self) -> Version:
        return self.versions[-1]

    def as_of(self, seq: int) -> Version | None:
        return next((version for version in reversed(self.versions) if version.seq <= seq), None)

    def written_by(self, seq: int) -> tuple[Version, Version] | None:
        """If the revision wrote this slot: the version before, and its own."""
        return next((pair for pair in pairwise(self.versions) if pair[1].seq == seq), None)

    def undone_by(self) -> int:
        """The seq of the revision that took back a slot which is now undone."""
        last_standing = max(position for position, version in enumerate(self.versions) if version.standing)
        return self.versions[last_standing + 1].seq


def slots_of(versions: Iterable[Version]) -> list[Slot]:
    ordered = sorted(versions, key=attrgetter("slot", "seq"))
    return [Slot(number, list(own)) for number, own in groupby(ordered, attrgetter("slot"))]
