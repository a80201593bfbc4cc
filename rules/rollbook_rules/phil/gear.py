"""Weapons, armour and shields, as the rule book's tables describe them."""

from typing import Annotated, Literal

from msgspec import Meta

from rollbook_rules.data import Amount, Data, Line, Name
from rollbook_rules.engine.hints import PROMINENT, suggests
from rollbook_rules.phil.attributes import Bonus

Style = Literal["thrust", "slash", "chop"]
ShieldUse = Literal["parry", "decline", "stow"]

StyleBonus = Annotated[
    Bonus | None, Meta(description="The damage bonus. Without one, the style is forbidden."), PROMINENT
]


class Item(Data, omit_defaults=True):
    """A piece of gear. Weight, cost and notes are only recorded."""

    name: Name
    at: Annotated[Bonus, Meta(description="Added to AT: a penalty is negative."), PROMINENT] = 0
    pa: Annotated[Bonus, Meta(description="Added to PA: a penalty is negative."), PROMINENT] = 0
    weight: Amount | None = None
    cost: Amount | None = None
    notes: Line | None = None


class Weapon(Item):
    skill: Annotated[
        Name | None, Meta(description="The skill whose ranks go to AT and PA."), suggests("skills"), PROMINENT
    ] = None
    thrust: StyleBonus = None
    slash: StyleBonus = None
    chop: StyleBonus = None

    def __post_init__(self) -> None:
        if self.thrust is None and self.slash is None and self.chop is None:
            raise ValueError("A weapon needs a damage bonus, if only 0, for thrust, slash or chop")


class Armour(Item):
    """Body armour, a helmet or gauntlets. Durability is only recorded."""

    ac: Annotated[Amount, Meta(description="The damage that it blocks."), PROMINENT] = 0
    casting: Annotated[Bonus, Meta(description="Added to casting rolls: a penalty is negative.")] = 0
    shielding: Annotated[Bonus, Meta(description="Added to magic resistance.")] = 0
    durability: Amount | None = None


class Shield(Armour):
    parries: Annotated[int, Meta(ge=1, le=2, description="Extra parries a round: 2 for a body shield.")] = 1


def with_weapon(stat: str, weapon: str) -> str:
    """The stat that an enchantment modifies, so that it counts only while its weapon is in hand."""
    return f"{stat} with {weapon}"
