"""Spells and special abilities as data, and the rule book's nine samples in that form."""

from typing import Annotated, Literal

from msgspec import Meta

from rollbook_rules.data import Amount, Data, Line, Name
from rollbook_rules.engine.hints import PROMINENT, suggests
from rollbook_rules.phil.attributes import Bonus
from rollbook_rules.phil.skills import Rank
from rollbook_rules.shared.durations import Span

Stat = Literal["at", "pa", "damage", "ac", "initiative", "casting", "resistance", "skill", "max_hp"]

MAX_SPELLS = 100


class Scaled(Data, omit_defaults=True):
    """A number that may grow with the rank cast."""

    flat: Bonus = 0
    per_rank: Bonus = 0

    def at_rank(self, rank: int) -> int:
        return self.flat + self.per_rank * rank


class Formula(Scaled):
    """A number that may grow with the rank cast, and dice."""

    dice: Annotated[int, Meta(ge=0, le=20)] = 0
    sides: Annotated[int, Meta(ge=2, le=100)] = 6


class Lasts(Span):
    """How long a spell's effect lasts.

    It ends with the first of its limits. With none, it lasts until the GM removes it.
    """

    turns: Annotated[int, Meta(ge=0, le=1000, description="Turns of its bearer's.")] | None = None
    encounter: bool = False
    per_rank: Annotated[bool, Meta(description="Multiply the length by the caster's skill rank.")] = False

    def limits(self) -> tuple[object, ...]:
        return *super().limits(), self.turns, self.encounter or None


class SpellEffect(Data, omit_defaults=True):
    """What stays on a target."""

    name: Annotated[Name, Meta(description="The spell's own name, if left out.")] | None = None
    modifiers: Annotated[dict[Stat, Scaled], Meta(max_length=9)] = {}
    lasts: Lasts = Lasts()
    chance: Annotated[int, Meta(ge=5, le=100, multiple_of=5, description="In percent, on a d20.")] = 100
    choose_one: Annotated[bool, Meta(description="The caster picks one of the modifiers.")] = False
    on_weapon: Annotated[bool, Meta(description="It counts only while that weapon is in hand.")] = False

    def __post_init__(self) -> None:
        if self.choose_one and not self.modifiers:
            raise ValueError("An effect with a choice needs modifiers to choose from")
        if self.on_weapon and "max_hp" in self.modifiers:
            raise ValueError("An effect on a weapon cannot change full HP")


class Spell(Data, omit_defaults=True):
    """A spell or a special ability. One without a `skill` is not rolled, and always works."""

    name: Name
    skill: Annotated[Name | None, suggests("skills"), PROMINENT] = None
    rank: Annotated[Rank, Meta(description="The rank that it requires in the skill.")] = 0
    mana: Annotated[Amount, PROMINENT] = 0
    tp: Amount = 0
    reach: Literal["one", "area", "self"] = "one"
    willing: Annotated[bool, Meta(description="Its targets do not resist.")] = False
    choose_rank: Annotated[bool, Meta(description="The caster picks a rank, and pays for each.")] = False
    damage: Annotated[Formula | None, PROMINENT] = None
    healing: Annotated[Formula | None, PROMINENT] = None
    effect: Annotated[SpellEffect | None, PROMINENT] = None
    notes: Line | None = None


_THE_FIGHT = Lasts(encounter=True)
_PER_RANK = Scaled(per_rank=1)

SAMPLES = (
    Spell(
        name="Poison",
        skill="Malediction magic",
        rank=1,
        mana=8,
        damage=Formula(flat=5, per_rank=1, dice=1),
        effect=SpellEffect(name="Poisoned", chance=50),
    ),
    Spell(name="Foi", skill="Fire magic", rank=1, mana=4, damage=Formula(flat=6, per_rank=1, dice=1)),
    Spell(name="Gifoi", skill="Fire magic", rank=4, mana=12, damage=Formula(flat=10, per_rank=3, dice=3)),
    Spell(
        name="Gra",
        skill="Lightning magic",
        rank=1,
        mana=10,
        reach="area",
        damage=Formula(flat=5, per_rank=2, dice=1),
    ),
    Spell(
        name="Gigra",
        skill="Lightning magic",
        rank=4,
        mana=33,
        reach="area",
        damage=Formula(flat=15, per_rank=2, dice=3),
    ),
    Spell(
        name="Slow",
        skill="Malediction magic",
        rank=3,
        mana=7,
        effect=SpellEffect(
            modifiers={"initiative": Scaled(flat=-4), "at": Scaled(flat=-2), "pa": Scaled(flat=-2)},
            lasts=_THE_FIGHT,
        ),
    ),
    Spell(
        name="Combat Sense",
        skill="Mental magic",
        rank=1,
        mana=6,
        reach="self",
        willing=True,
        effect=SpellEffect(modifiers={"pa": Scaled(flat=3)}, lasts=_THE_FIGHT),
    ),
    Spell(
        name="Frenzy",
        skill="Mental magic",
        rank=2,
        mana=13,
        willing=True,
        effect=SpellEffect(
            modifiers={"damage": _PER_RANK, "at": _PER_RANK, "pa": Scaled(per_rank=-1)}, lasts=_THE_FIGHT
        ),
    ),
    Spell(
        name="Enchant Weapon",
        skill="Enchanting",
        rank=1,
        mana=20,
        willing=True,
        choose_rank=True,
        effect=SpellEffect(
            modifiers={"damage": _PER_RANK, "at": _PER_RANK, "initiative": _PER_RANK},
            lasts=Lasts(hours=2, per_rank=True),
            choose_one=True,
            on_weapon=True,
        ),
    ),
)
