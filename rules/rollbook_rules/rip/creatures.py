"""A creature as it is stored: what its sheet says, and what has happened to it."""

from typing import Annotated, Any, Literal

from msgspec import Meta

from rollbook_rules.data import Amount, Data, Name, Signed
from rollbook_rules.engine.hints import PROMINENT
from rollbook_rules.engine.secrecy import Own
from rollbook_rules.engine.state import Character
from rollbook_rules.rip.equipment import Band, Weapon
from rollbook_rules.shared.durations import Span

Shield = Literal["none", "normal", "large"]
Defence = Literal["passive", "parry", "dodge"]
StandingDefence = Literal["best", "passive", "parry", "dodge", "ask"]
Habit = Literal["never", "always", "ask"]
Stat = Literal[
    "strength", "speed", "agility", "toughness", "endurance", "intelligence", "perception", "memory",
    "will", "power", "melee", "thrown", "bow", "healing",
    "defence", "parry", "dodge", "to_hit", "attack_strength", "armour", "tests", "run", "wounds",
]  # fmt: skip
StatModifiers = Annotated[dict[Stat, Signed], Meta(max_length=20)]


class SpellEffect(Data, omit_defaults=True):
    """What a spell leaves on its targets. With no time in `lasts`, it stays until it is removed."""

    modifiers: StatModifiers = {}
    lasts: Span = Span()
    visible: bool = True


class Spell(Data, omit_defaults=True):
    name: Name
    mana: Annotated[Amount, PROMINENT] = 0
    fast: Annotated[bool, Meta(description="Cast at once, as an interrupt.")] = False
    targets: Annotated[int, Meta(ge=0, le=20, description="At most; 0 for the caster alone.")] = 1
    test: Annotated[Name, Meta(description="A skill or ability that the caster must test.")] | None = None
    attack_strength: Annotated[Amount | None, Meta(title="Attack STR"), PROMINENT] = None
    armour_counts: Annotated[bool, Meta(description="If so, a location is rolled.")] = True
    effect: Annotated[SpellEffect | None, PROMINENT] = None


class Reactions(Data):
    """What a creature does when it is attacked. On `ask`, the attack waits for an answer."""

    defence: StandingDefence = "best"
    strike_first: Habit = "never"
    strike_back: Habit = "never"
    flee: Habit = "never"
    defend: Annotated[Habit, Meta(description="Give up a spell or other action to defend.")] = "never"


class Rest(Data):
    """Total rest. `seconds` is how much of the next full day has passed."""

    seconds: Own[int] = 0
    daily_roll: Own[bool] = False
    healer: str | None = None


class Treatment(Data):
    """One day's healers' rolls: the damage before the first, and the best so far."""

    day: int
    damage: int
    best: int = 0
    healers: tuple[str, ...] = ()


class Deadlines(Data):
    """The times on the game clock when something is due."""

    blood_loss: int | None = None
    bleeds_out: int | None = None
    dawn: int | None = None


class Creature(Character):
    """A character or a monster. `mending` is natural healing short of a whole point, in thirtieths."""

    abilities: Own[dict[str, int]]
    skills: Own[dict[str, int]]
    weapons: Own[tuple[Weapon, ...]]
    ready: Own[tuple[str, ...]]
    armour: Own[tuple[Band, ...]]
    shield: Own[Shield]
    burden: Own[int]
    spells: Own[tuple[Spell, ...]]
    herbs: Own[bool]
    big: Own[bool]
    cannon_fodder: Own[bool]
    soulless: Own[bool]
    hands: Own[int]
    natural_defence: Own[int | None]
    run_modifier: Own[int]
    reactions: Own[Reactions]

    damage: Own[int] = 0
    wounds_left: Own[int] = 0
    extra_wounds: Own[int] = 0
    mana: Own[int] = 0
    conscious: Own[bool] = True
    bandaged: Own[bool] = False
    dead: Own[bool] = False
    soul_departed: Own[bool] = False
    animated: Own[bool] = False
    rest: Own[Rest | None] = None
    mending: Own[int] = 0
    deadlines: Deadlines | None = None
    treatment: Treatment | None = None
    failed_to_bandage: tuple[str, ...] = ()

    @property
    def full_wounds(self) -> int:
        """WND, with what effects add to it."""
        return max(0, self.abilities["wounds"] + self.extra_wounds)

    def as_written(self) -> dict[str, Any]:
        # As on a new sheet, the first weapon that it is given goes into its hand.
        return super().as_written() | ({} if self.weapons else {"ready": None})
