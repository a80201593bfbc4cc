"""The dice that the games throw."""

from collections.abc import Callable
from typing import NamedTuple, Protocol

Draw = Callable[[int], int]
"""Gives one face, from 1 up, of a die with that many sides."""


class _Fudge(int):
    pass


FUDGE = _Fudge(3)
"""The sides of a Fudge die. It is drawn like any d3, but entered and recorded as -1, 0 or 1."""


def offset(sides: int) -> int:
    """From a face as it is drawn to the face as it is printed."""
    return -2 if sides is FUDGE else 0


class Die(Protocol):
    @property
    def name(self) -> str:
        """In dice notation."""

    def throw(self, draw: Draw) -> int:
        """The value of one throw."""

    def __hash__(self) -> int: ...


class Pool(NamedTuple):
    """Like dice, added up."""

    number: int
    sides: int

    @property
    def name(self) -> str:
        return f"{self.number}d{self.sides}"

    def throw(self, draw: Draw) -> int:
        return sum([draw(self.sides) for _ in range(self.number)])


class OpenEnded:
    """RIP's d6: a 1 is rolled again 5 lower, and a 6 may climb without limit."""

    name = "drip"

    def throw(self, draw: Draw) -> int:
        shift = 0
        while (face := draw(6)) == 1:
            shift -= 5
        if face < 6:
            return shift + face
        while (face := draw(6)) == 6:
            shift += 3
        return shift + 6 + max(0, face - 3)


D6 = Pool(1, 6)
D20 = Pool(1, 20)
OPEN_D6 = OpenEnded()
