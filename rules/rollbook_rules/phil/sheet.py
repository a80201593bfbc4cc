"""What is written down to make a character."""

from typing import Annotated

from msgspec import Meta

from rollbook_rules.data import Amount, Data, Name, Positive, Signed
from rollbook_rules.engine.forms import Sheet, Tracks
from rollbook_rules.engine.hints import (
    GM_SETS,
    GM_WRITES_OUT,
    PROMINENT,
    maximum_of,
    suggests,
    under,
    usual_keys,
)
from rollbook_rules.phil.attributes import SHORT, Bonus, Scores
from rollbook_rules.phil.gear import Armour, Shield, Weapon
from rollbook_rules.phil.skills import MAX_SKILLS, Skill
from rollbook_rules.phil.spells import MAX_SPELLS, Spell

MEDIUM = 5
HUMAN = 10
MAX_LEVEL = 100

Spells = Annotated[tuple[Name | Spell, ...], Meta(max_length=MAX_SPELLS)]
Piece = Annotated[Name | Armour | None, suggests("armour"), GM_WRITES_OUT]
WORN, OTHER = under("Armour and shield"), under("Level, mana and size")


class StatLine(Data):
    """Final numbers, which attributes, ranks and gear do not change. Effects and wounds still do."""

    hp: Annotated[Positive, Meta(description="The maximum.")]
    at: Signed
    pa: Signed
    initiative: Signed = 0


class PhilSheet(Sheet):
    """A character's sheet.

    A skill, a piece of gear or a spell is a name in the catalogue, or is written out in full. A
    skill's bare name has rank 1.
    """

    attributes: Annotated[
        Scores,
        Meta(description="From -5 to +10, and 0 by default."),
        PROMINENT,
        usual_keys({name: {"default": 0} for name in SHORT}),
    ] = {}
    skills: Annotated[
        tuple[Name | Skill, ...],
        Meta(max_length=MAX_SKILLS, description="A new player character has none above rank 4."),
        PROMINENT,
        suggests("skills"),
    ] = ()
    weapons: Annotated[
        tuple[Name | Weapon, ...],
        Meta(max_length=20, description="A new character has the first in hand."),
        PROMINENT,
        suggests("weapons"),
        GM_WRITES_OUT,
    ] = ()
    armour: Annotated[Piece, PROMINENT, WORN] = None
    helmet: Annotated[Piece, WORN] = None
    gauntlets: Annotated[Piece, WORN] = None
    shield: Annotated[Name | Shield | None, PROMINENT, suggests("shields"), GM_WRITES_OUT, WORN] = None
    spells: Annotated[
        Spells,
        Meta(description="Abilities, and spells beyond the samples, which anyone with their skill can cast."),
        GM_SETS,
        suggests("spells"),
    ] = ()
    level: Annotated[int, Meta(ge=1, le=MAX_LEVEL), GM_SETS, OTHER] = 1
    stat_line: Annotated[
        StatLine | None,
        Meta(description="Final numbers, in place of those from attributes and gear."),
        GM_SETS,
        PROMINENT,
    ] = None
    mana: Annotated[
        Amount | None,
        Meta(title="Maximum mana", description="With none, it follows from the attributes."),
        maximum_of("Mana"),
        GM_SETS,
        OTHER,
    ] = None
    size: Annotated[Bonus, Meta(description="The defence bonus for size. Medium is 5."), GM_SETS, OTHER] = (
        MEDIUM
    )
    resistance: Annotated[
        Bonus, Meta(description="Base magic resistance. A human's is 10."), GM_SETS, OTHER
    ] = HUMAN


class PhilTracks(Tracks):
    hp: Annotated[Signed, Meta(title="HP left")]
    mana: Annotated[Amount, Meta(title="Mana left")]
    tp: Annotated[Amount, Meta(title="TP left")]
