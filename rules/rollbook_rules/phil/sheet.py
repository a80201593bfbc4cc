"""What is written down to make a character."""

from typing import Annotated

from msgspec import Meta

from rollbook_rules.data import Amount, Data, Name, Positive, Signed
from rollbook_rules.phil.attributes import Bonus, Scores
from rollbook_rules.phil.gear import Armour, Shield, Weapon
from rollbook_rules.phil.skills import MAX_SKILLS, Skill
from rollbook_rules.phil.spells import MAX_SPELLS, Spell
from rollbook_rules.shared.roster import Sheet, Tracks

MEDIUM = 5
HUMAN = 10
MAX_LEVEL = 100

Spells = Annotated[tuple[Name | Spell, ...], Meta(max_length=MAX_SPELLS)]


class StatLine(Data):
    """Final numbers, which attributes, ranks and gear do not change. Effects and wounds still do."""

    hp: Positive
    at: Signed
    pa: Signed
    initiative: Signed = 0


class PhilSheet(Sheet):
    """A skill, a piece of gear or a spell is a name in the catalogue, or is written out in full."""

    attributes: Annotated[Scores, Meta(description="From -5 to +10. One that is left out is 0.")] = {}
    skills: Annotated[
        tuple[Name | Skill, ...], Meta(max_length=MAX_SKILLS, description="A bare name has rank 1.")
    ] = ()
    weapons: Annotated[
        tuple[Name | Weapon, ...], Meta(max_length=20, description="The first is in hand.")
    ] = ()
    armour: Name | Armour | None = None
    helmet: Name | Armour | None = None
    gauntlets: Name | Armour | None = None
    shield: Name | Shield | None = None
    spells: Annotated[Spells, Meta(description="GM only: spells and abilities beyond the samples.")] = ()
    level: Annotated[int, Meta(ge=1, le=MAX_LEVEL, description="GM only.")] = 1
    stat_line: Annotated[StatLine, Meta(description="GM only.")] | None = None
    mana: Annotated[Amount, Meta(description="GM only: full mana, in place of the formula.")] | None = None
    size: Annotated[Bonus, Meta(description="GM only: the defence bonus for size. Medium is 5.")] = MEDIUM
    resistance: Annotated[Bonus, Meta(description="GM only: base magic resistance. A human's is 10.")] = HUMAN


class PhilTracks(Tracks):
    hp: Signed
    mana: Amount
    tp: Amount
