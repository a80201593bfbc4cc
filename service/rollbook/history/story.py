"""A stretch of slots with all their versions, which can be read as of any seq."""

from collections.abc import Iterable

from rollbook.history.log import Version


class Story:
    def __init__(self, versions: Iterable[Version]) -> None:
        self.slots: dict[int, list[Version]] = {}
        for version in sorted(versions, key=lambda version: (version.slot, version.seq)):
            self.slots.setdefault(version.slot, []).append(version)

    def __getitem__(self, slot: int) -> Version:
        """The slot as it now stands."""
        return self.slots[slot][-1]

    def as_of(self, slot: int, seq: int) -> Version | None:
        return next((version for version in reversed(self.slots[slot]) if version.seq <= seq), None)

    def written_by(self, seq: int) -> list[tuple[Version, Version]]:
        """Each slot that a revision wrote: the version before, and its own."""
        return [
            (versions[position - 1], version)
            for versions in self.slots.values()
            for position, version in enumerate(versions)
            if position and version.seq == seq
        ]

    def undone_by(self, slot: int) -> int:
        """The seq of the revision that took back a slot which is now undone."""
        versions = self.slots[slot]
        last_standing = max(position for position, version in enumerate(versions) if version.standing)
        return versions[last_standing + 1].seq
