"""Where play stands in an encounter. A revision changes outcomes, and leaves each action in its place."""

from typing import Any, NamedTuple


class Place(NamedTuple):
    """A point in an encounter.

    `phase` is the game's own account of the turn or the step. The `present` is where play will go on.
    """

    encounter: int | None = None
    round: int | None = None
    phase: Any = None
    present: bool = False

    def shares_round(self, other: Place) -> bool:
        return (self.encounter, self.round) == (other.encounter, other.round)
