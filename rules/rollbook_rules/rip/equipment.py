"""Weapons and armour. The figures are from RIP's first-edition equipment list, and the reaches are ours."""

from typing import Annotated, Literal

from msgspec import Meta
from msgspec.structs import replace

from rollbook_rules.data import Amount, Data, Name, Signed
from rollbook_rules.engine.hints import PROMINENT


class Weapon(Data, omit_defaults=True):
    name: Name
    kind: Annotated[Literal["melee", "thrown", "bow", "crossbow"], PROMINENT] = "melee"
    rating: Annotated[Amount, Meta(description="Attack STR, before half the user's STR."), PROMINENT] = 0
    strength: Annotated[Amount, Meta(title="STR needed", description="To use it well."), PROMINENT] = 0
    two_handed_strength: Annotated[Amount | None, Meta(title="STR needed in two hands")] = None
    hands: Annotated[int, Meta(ge=0, le=2, description="0 for claws and the like: always ready.")] = 1
    parry: Annotated[
        Signed | None, Meta(description="1 if good, -2 if small. With none, it cannot parry."), PROMINENT
    ] = 0
    pierce: Annotated[Amount, Meta(description="What it takes off the armour that it strikes.")] = 0
    reach: Annotated[Amount, Meta(description="0 for a dagger, 1 for a sword, 3 for a spear."), PROMINENT] = 1
    mass: Annotated[int, Meta(ge=0, le=4, description="What a big weapon adds to its user's mass.")] = 0
    strength_loss: Annotated[Amount, Meta(description="STR counts this much less for damage.")] = 0
    most_strength: Annotated[Amount, Meta(description="The highest attack STR that it reaches.")] | None = (
        None
    )
    range_step: Annotated[int, Meta(ge=1, le=100_000, description="Metres; times STR if thrown.")] = 5
    loading_aid: Annotated[Amount, Meta(description="STR for loading: 1 for a belt, 2 for a winch.")] = 0
    skill: Annotated[Name, Meta(description="For a ranged weapon, in place of thrown or bow.")] | None = None


class Band(Data, omit_defaults=True):
    """Armour of this `value` is struck by a location roll of `up_to` or less."""

    up_to: Annotated[Signed, Meta(title="Covers up to")]
    value: Annotated[Amount, Meta(title="Protection")]
    name: Annotated[Name | None, PROMINENT] = None


Bands = Annotated[
    tuple[Band, ...],
    Meta(max_length=20, description="Each piece is struck by location rolls up to its number, lowest first."),
]


class Armour(Data):
    name: Name
    bands: Bands


UNARMED = Weapon(name="Unarmed", hands=0, parry=None, reach=0)

_AXE = Weapon(name="Axe", rating=2, strength=5, two_handed_strength=3, pierce=1)
_HALBERD = Weapon(name="Halberd", rating=4, strength=5, hands=2, pierce=1, reach=3)

WEAPONS = (
    Weapon(name="Sword", rating=2, strength=3, parry=1),
    Weapon(name="One-handed sword", rating=2, strength=3, parry=1),
    Weapon(name="Bastard sword", rating=3, strength=4, two_handed_strength=2, parry=1),
    Weapon(name="Two-handed sword", rating=4, strength=6, two_handed_strength=4, parry=1, reach=2),
    _AXE,
    replace(_AXE, name="Mace"),
    Weapon(name="Great axe", rating=4, strength=8, two_handed_strength=5, pierce=1, reach=2),
    _HALBERD,
    replace(_HALBERD, name="Halberd thrust", rating=1, strength=4),
    Weapon(name="Club", rating=1, strength=4, two_handed_strength=2),
    Weapon(name="Spear", rating=1, strength=3, hands=2, parry=1, reach=3),
    Weapon(name="Staff", rating=0, strength=2, hands=2, parry=1, reach=2),
    Weapon(name="Dagger", rating=1, strength=1, parry=-2, reach=0, most_strength=4),
    replace(UNARMED, name="Claws"),
    replace(UNARMED, name="Rock", hands=1),
    Weapon(name="Thrown dagger", kind="thrown", rating=1, strength=1, range_step=5, strength_loss=1),
    Weapon(name="Thrown spear", kind="thrown", rating=1, strength=2, range_step=6, strength_loss=1),
    Weapon(name="Thrown axe", kind="thrown", rating=2, strength=3, range_step=3),
    Weapon(name="Bow", kind="bow", rating=4, strength=3, hands=2, range_step=30),
    Weapon(name="Longbow", kind="bow", rating=5, strength=4, hands=2, range_step=60, pierce=1),
    Weapon(name="Crossbow", kind="crossbow", rating=5, strength=4, hands=2, range_step=40, pierce=1),
    Weapon(name="Heavy crossbow", kind="crossbow", rating=7, strength=7, hands=2, range_step=60, pierce=1),
    Weapon(name="Ballista", kind="crossbow", rating=10, strength=10, hands=2, range_step=100, pierce=2),
)
