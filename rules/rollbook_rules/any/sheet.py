"""What is written down to make a character."""

from typing import Annotated

from msgspec import Meta

from rollbook_rules.data import Amount, Data, Formula, Name, Positive, Signed
from rollbook_rules.engine.forms import Sheet, Tracks
from rollbook_rules.engine.hints import PROMINENT, suggests

MAX_VALUES = 200

Faces = Annotated[tuple[Signed, ...], Meta(max_length=100)]
ToHit = Annotated[Formula, Meta(description="Such as `1d20+@str`. With none, it hits.")]
Against = Annotated[Name, Meta(description="One of the target's values, such as `ac`.")]
Needs = Annotated[Formula, Meta(description="A number, or one from the sheet, such as `@dodge`.")]
Under = Annotated[bool, Meta(description="The total must be that number or less, not that or more.")]


class ExtraBar(Data, omit_defaults=True):
    """A bar beside HP, such as mana, sanity or temporary HP."""

    name: Name
    maximum: Annotated[Amount, Meta(description="With none, it has no limit."), PROMINENT] | None = None
    value: Annotated[
        Amount | None, Meta(title="Set it to", description="A new bar is full, or 0 if it has no limit.")
    ] = None
    absorbs: Annotated[bool, Meta(description="It takes damage before HP does."), PROMINENT] = False


class NamedRoll(Data, omit_defaults=True):
    """A skill, a save or any other roll. With `needs`, it succeeds or fails."""

    name: Name
    dice: Annotated[Formula, Meta(description="Such as `1d20+@dex` or `1d100`.")]
    needs: Needs | None = None
    under: Under = False


class NamedAttack(Data, omit_defaults=True):
    """An attack. Its `to_hit` must reach the target's value `against`, or `needs`, or the sum of the two."""

    name: Name
    to_hit: Annotated[ToHit, PROMINENT] | None = None
    against: Annotated[Against, PROMINENT, suggests("values")] | None = None
    needs: Annotated[Needs, PROMINENT] | None = None
    under: Annotated[Under, PROMINENT] = False
    damage: Annotated[Formula, Meta(description="Such as `1d8+@str`."), PROMINENT] | None = None
    half_on_miss: bool = False
    critical_faces: Annotated[Faces, Meta(description="Natural rolls that are a critical hit.")] = ()
    critical_damage: Annotated[Formula, Meta(description="Rolled in place of the damage.")] | None = None
    fumble_faces: Annotated[Faces, Meta(description="Natural rolls that always miss.")] = ()


Values = Annotated[
    dict[Name, Signed | None],
    Meta(max_length=MAX_VALUES, description="Numbers by name, which dice can read as `@name`."),
]
Initiative = Annotated[Formula, Meta(description="Such as `1d20+@dex`. With none, it is typed.")]


class GenericSheet(Sheet):
    hp: Annotated[Positive, Meta(description="The maximum."), PROMINENT]
    values: Annotated[Values, PROMINENT, suggests("values")] = {}
    initiative: Annotated[Initiative, PROMINENT] | None = None
    attacks: Annotated[tuple[NamedAttack, ...], Meta(max_length=50), PROMINENT] = ()
    rolls: Annotated[tuple[NamedRoll, ...], Meta(max_length=100), PROMINENT] = ()
    bars: Annotated[tuple[ExtraBar, ...], Meta(max_length=20), PROMINENT] = ()
    level: Annotated[int, Meta(ge=0, le=1000), PROMINENT] | None = None


class GenericTracks(Tracks):
    hp: Annotated[Amount, Meta(title="HP left")]
