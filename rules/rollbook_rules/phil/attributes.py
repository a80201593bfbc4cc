"""The nine attributes, and the scale that they are graded on."""

from typing import Annotated, Literal

from msgspec import Meta

Attribute = Literal[
    "courage", "wisdom", "intuition", "charisma", "agility", "dexterity", "strength", "stamina", "magic"
]

SHORT: dict[Attribute, str] = {
    "courage": "COU",
    "wisdom": "WIS",
    "intuition": "INT",
    "charisma": "CHA",
    "agility": "AGI",
    "dexterity": "DEX",
    "strength": "STR",
    "stamina": "STA",
    "magic": "MAG",
}

WORST = -5
BEST = 10
# Wider than the scale, so that a sheet hears of a bad score among its other faults and the GM can overrule.
MAX_SCORE = 100

Score = Annotated[int, Meta(ge=-MAX_SCORE, le=MAX_SCORE)]
Scores = Annotated[dict[Attribute, Score], Meta(max_length=len(SHORT))]
Bonus = Annotated[int, Meta(ge=-1000, le=1000)]


def lowest(attribute: Attribute) -> int:
    return 0 if attribute == "magic" else WORST
