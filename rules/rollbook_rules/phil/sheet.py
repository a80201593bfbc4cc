"""What is written down to make a character."""

from typing import Annotated

from msgspec import Meta

from rollbook_rules.data import Amount, Data, Name, Positive, Signed
from rollbook_rules.engine.forms import Sheet, Tracks
from rollbook_rules.engine.hints import PROMINENT, for_gm, suggests
from rollbook_rules.phil.attributes import Bonus, Scores
from rollbook_rules.phil.gear import Armour, Shield, Weapon
from rollbook_rules.phil.skills import MAX_SKILLS, Skill
from rollbook_rules.phil.spells import MAX_SPELLS, Spell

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
    """A character's sheet.

    A skill, a piece of gear or a spell is a name in the catalogue, or is written out in full.
    """

    attributes: Annotated[
        Scores, Meta(description="From -5 to +10. One that is left out is 0."), PROMINENT
    ] = {}
    skills: Annotated[
        tuple[Name | Skill, ...],
        Meta(max_length=MAX_SKILLS, description="A bare name has rank 1."),
        PROMINENT,
        suggests("skills"),
    ] = ()
    weapons: Annotated[
        tuple[Name | Weapon, ...],
        Meta(max_length=20, description="The first is in hand."),
        PROMINENT,
        suggests("weapons"),
    ] = ()
    armour: Annotated[Name | Armour | None, PROMINENT, suggests("armour")] = None
    helmet: Annotated[Name | Armour | None, suggests("armour")] = None
    gauntlets: Annotated[Name | Armour | None, suggests("armour")] = None
    shield: Annotated[Name | Shield | None, PROMINENT, suggests("shields")] = None
    spells: Annotated[Spells, for_gm("spells and abilities beyond the samples."), suggests("spells")] = ()
    level: Annotated[int, Meta(ge=1, le=MAX_LEVEL), for_gm()] = 1
    stat_line: Annotated[StatLine | None, for_gm(), PROMINENT] = None
    mana: Annotated[Amount, for_gm("full mana, in place of the formula.")] | None = None
    size: Annotated[Bonus, for_gm("the defence bonus for size. Medium is 5.")] = MEDIUM
    resistance: Annotated[Bonus, for_gm("base magic resistance. A human's is 10.")] = HUMAN


class PhilTracks(Tracks):
    hp: Signed
    mana: Amount
    tp: Amount
