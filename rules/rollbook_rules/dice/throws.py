"""Every way that a die can fall, found by running its own `throw` on each sequence of faces."""

from collections import defaultdict
from functools import lru_cache

from rollbook_rules.dice.chances import Budget, Chances
from rollbook_rules.dice.kinds import Die

CUT_OFF = 1e-13
"""An open-ended die is followed until a run of faces is this unlikely."""


class _Needs(Exception):
    def __init__(self, sides: int) -> None:
        self.sides = sides


@lru_cache(maxsize=32)
def every_throw(die: Die) -> Chances[tuple[int, int]]:
    """By value and last face. It suits a die that draws few faces at a time, as `drip` does."""
    budget = Budget()
    found: Chances[tuple[int, int]] = defaultdict(float)
    runs: list[tuple[tuple[int, ...], float]] = [((), 1.0)]
    while runs:
        faces, chance = runs.pop()
        try:
            found[_value(die, faces), faces[-1] if faces else 0] += chance
        except _Needs as needs:
            if chance > CUT_OFF:
                budget.spend(needs.sides * (20 + 2 * len(faces)))
                runs += [((*faces, face), chance / needs.sides) for face in range(1, needs.sides + 1)]
    return dict(found)


def _value(die: Die, faces: tuple[int, ...]) -> int:
    remaining = iter(faces)

    def draw(sides: int) -> int:
        if (face := next(remaining, None)) is None:
            raise _Needs(sides)
        return face

    return die.throw(draw)
