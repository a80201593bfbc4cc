"""A RIP session's state: the sheets and catalogue, the house rules, the round, and attacks that wait."""

from typing import Annotated, Any, Literal

from msgspec import Meta

from rollbook_rules.data import Amount, Data, Name, Signed
from rollbook_rules.engine.forms import Sheet
from rollbook_rules.engine.hints import GM_SETS, GM_WRITES_OUT, PROMINENT, marks, suggests, under, usual_keys
from rollbook_rules.engine.messages import Visibility
from rollbook_rules.engine.secrecy import Own, Public, Subject, Who
from rollbook_rules.engine.state import Catalogue, Encounter, HouseRules, State
from rollbook_rules.engine.table import Table
from rollbook_rules.rip.abilities import BASIC, READ_BY_THE_RULES, SPLIT_FROM
from rollbook_rules.rip.creatures import Creature, Defence, Reactions, Shield, Spell
from rollbook_rules.rip.equipment import Armour, Bands, Weapon
from rollbook_rules.shared.catalogue import Shelf

MAX_SKILLS = 100

Ability = Literal[
    "strength", "speed", "toughness", "endurance", "intelligence", "will", "power", "fate", "mana", "wounds",
    "agility", "perception", "memory",
]  # fmt: skip
WeaponNames = Annotated[tuple[Name, ...], Meta(max_length=20)]
Action = Literal[
    "none", "attack", "cast", "use_item", "run", "flee", "defend", "interrupt", "wait", "ruined", "done"
]
Reaction = Literal["none", "strike_first", "strike_back", "flee", "defend"]

ABILITIES: dict[str, dict[str, Any]] = {
    **{name: {"default": 3} for name in BASIC},
    "fate": {"default": 0},
    "mana": {"default": 0, "title": "Max mana"},
    "wounds": {"default": 0, "title": "WND", "description": "For big creatures.", "x-gm-only": True},
    **{name: {"description": f"If blank, as {whole}."} for name, whole in SPLIT_FROM.items()},
}
ARMOUR, BODY = under("Armour and shield"), under("Body")


class RipSheet(Sheet):
    """A creature's sheet. Null takes a skill away, and sets an ability back to its default."""

    abilities: Annotated[
        dict[Ability, Amount | None],
        Meta(max_length=13, description="An ordinary human has 3, and no fate or mana."),
        PROMINENT,
        usual_keys(ABILITIES),
    ] = {}
    skills: Annotated[
        dict[Name, Amount | None],
        Meta(max_length=MAX_SKILLS, description="3 is skilled, and 5 expert. One that is not listed is 0."),
        PROMINENT,
        suggests("skills"),
        usual_keys({name: {} for name in READ_BY_THE_RULES}),
    ] = {}
    weapons: Annotated[
        tuple[Name | Weapon, ...], Meta(max_length=20), PROMINENT, suggests("weapons"), GM_WRITES_OUT
    ] = ()
    ready: Annotated[
        WeaponNames | None,
        Meta(title="In hand", description="The weapons in hand; the first if left out."),
        suggests("weapons"),
        marks("weapons"),
    ] = None
    armour: Annotated[Name | Bands, PROMINENT, suggests("armour"), GM_WRITES_OUT, ARMOUR] = ()
    shield: Annotated[Shield, PROMINENT, ARMOUR] = "none"
    burden: Annotated[Amount, Meta(description="What encumbrance takes from its defences."), ARMOUR] = 0
    spells: Annotated[tuple[Name | Spell, ...], Meta(max_length=50), suggests("spells"), GM_WRITES_OUT] = ()
    herbs: Annotated[bool, Meta(description="It carries what a healer needs."), BODY] = False
    big: Annotated[
        bool, Meta(description="Its blows can go through a parry, and knock back."), GM_SETS, BODY
    ] = False
    cannon_fodder: Annotated[bool, Meta(description="It ignores 1 point, and drops at 2."), GM_SETS, BODY] = (
        False
    )
    soulless: Annotated[bool, Meta(description="Once dead, it cannot be revived."), BODY] = False
    hands: Annotated[int, Meta(ge=0, le=20), GM_SETS, BODY] = 2
    natural_defence: Annotated[Amount | None, Meta(description="In place of SPD + FATE."), GM_SETS, BODY] = (
        None
    )
    run_modifier: Annotated[Signed, Meta(description="Metres added to a round's run."), GM_SETS, BODY] = 0
    reactions: Annotated[Reactions, Meta(description="What it does when it is attacked.")] = Reactions()


class RipCatalogue(Catalogue):
    weapons: Public[Shelf[Weapon]] = ()
    armour: Public[Shelf[Armour]] = ()
    spells: Public[Shelf[Spell]] = ()
    templates: Shelf[RipSheet] = ()


class RipHouseRules(HouseRules):
    attacker_defence: Public[Literal["full", "passive"]] = "full"
    damage_reroll: Public[Literal["cumulative", "flat"]] = "cumulative"
    location_roll: Public[Literal["always", "armoured_only"]] = "always"
    interrupts: Public[bool] = True


class Casting(Data):
    spell: Spell
    targets: tuple[str, ...]


class Doing(Data, omit_defaults=True):
    """What one combatant has done with this round.

    `extra` lists the weapons that an extra strike may use, `loosed` those thrown or fired, and
    `after` the combatants who beat it in an order roll.
    """

    action: Action = "none"
    casting: Casting | None = None
    item: str | None = None
    moved: int = 0
    has_cast: bool = False
    outreached: bool = False
    extra: tuple[str, ...] = ()
    loosed: tuple[str, ...] = ()
    after: tuple[str, ...] = ()


class Fight(Encounter):
    step: int = 1
    doings: dict[str, Doing] = {}
    spell_order: tuple[str, ...] = ()
    close_quarters: tuple[str, ...] = ()


class WaitingAttack(Data):
    """An attack, still unrolled, whose target must say how it is met. `excused` are the rules overruled."""

    id: Public[str]
    attacker: Public[Who]
    target: Public[Subject]
    defences: Own[tuple[Defence, ...]]
    reactions: Own[tuple[Reaction, ...]]
    command: dict[str, Any]
    weapon: Weapon
    excused: tuple[str, ...]

    @property
    def slot(self) -> int:
        return int(self.id.partition("-")[0])

    @property
    def visibility(self) -> Visibility:
        found: Visibility = self.command.get("visibility", "public")
        return found


class RipState(State[Creature, Fight, RipHouseRules, RipCatalogue]):
    waiting_attacks: Public[tuple[WaitingAttack, ...]] = ()


RipTable = Table[Creature, RipState]
