"""From a sheet to a creature, and what is shown beside its own fields."""

from collections.abc import Mapping
from typing import Annotated, Any

from msgspec import Meta
from msgspec.structs import asdict, replace

from rollbook_rules import names
from rollbook_rules.data import Amount
from rollbook_rules.engine.descriptions import Bar, Derived
from rollbook_rules.engine.forms import Tracks
from rollbook_rules.engine.secrecy import Own
from rollbook_rules.engine.sheets import carried_over
from rollbook_rules.refusal import Fault, refuse_faults
from rollbook_rules.rip import abilities, arms, defence, wounds
from rollbook_rules.rip.actions import move_allowance
from rollbook_rules.rip.creatures import Creature, Defence
from rollbook_rules.rip.equipment import Weapon
from rollbook_rules.rip.movement import run_allowance
from rollbook_rules.rip.state import MAX_SKILLS, RipSheet, RipTable
from rollbook_rules.shared import catalogue

GM_FIELDS = ("big", "cannon_fodder", "hands", "natural_defence", "run_modifier")
# These two are amounts rather than levels, and only big creatures have WND.
PLAYERS_BEST = {"mana": 30, "wounds": 0}


class RipTracks(Tracks):
    damage: Annotated[Amount, Meta(title="Damage taken")]
    wounds_left: Annotated[Amount, Meta(title="WND left")]
    mana: Annotated[Amount, Meta(title="Mana left")]
    conscious: bool
    bandaged: bool


class RipDerived(Derived):
    """A creature's ratings.

    `move` and `run` are metres a round. `defences` has no parry if there is nothing to parry with.
    """

    wound_level: Own[wounds.WoundLevel]
    thresholds: Own[dict[str, int]]
    defences: Own[dict[Defence, int]]
    attack_strengths: Own[dict[str, int]]
    levels: Own[dict[str, str]]
    move: Own[int]
    run: Own[int]


def build(table: RipTable, character: str, sheet: RipSheet, previous: Creature | None) -> Creature:
    def looked_up(shelf: str, entry: Any) -> Any:
        return catalogue.resolve(table, shelf, entry, shelf)

    scores, skills = _given(sheet.abilities), _given(sheet.skills)
    if not table.is_gm:
        _hold_to_the_scale(table, sheet, [*scores.items(), *skills.items()])
    weapons = tuple(looked_up("weapons", weapon) for weapon in sheet.weapons)
    fields: dict[str, Any] = asdict(sheet)
    fields |= {
        "abilities": abilities.ORDINARY_HUMAN | scores,
        "skills": {abilities.standard_name(name): number for name, number in skills.items()},
        "weapons": weapons,
        "ready": _ready(sheet, weapons, previous),
        "armour": looked_up("armour", sheet.armour).bands if isinstance(sheet.armour, str) else sheet.armour,
        "spells": tuple(looked_up("spells", spell) for spell in sheet.spells),
    }
    creature = replace(previous, **fields) if previous else Creature(id=character, **fields)
    mana, wounds_left = creature.abilities["mana"], creature.full_wounds
    if previous:
        mana = carried_over(previous.mana, previous.abilities["mana"], mana)
        wounds_left = carried_over(previous.wounds_left, previous.full_wounds, wounds_left)
    creature = replace(creature, mana=mana, wounds_left=wounds_left)
    refuse_faults("invalid_sheet", _faults(creature, [*skills], previous))
    return creature


def _given(levels: Mapping[Any, int | None]) -> dict[str, int]:
    return {name: level for name, level in levels.items() if level is not None}


def _hold_to_the_scale(table: RipTable, sheet: RipSheet, levels: list[tuple[str, int]]) -> None:
    """A player writes a human, with levels that the rule book has a word for."""
    human = RipSheet(name=sheet.name)
    for field in GM_FIELDS:
        if getattr(sheet, field) != getattr(human, field):
            table.reserve_for_gm(f"set a character's {field}")
    for name, level in levels:
        if level > (most := PLAYERS_BEST.get(name, len(abilities.SKILL_LEVELS) - 1)):
            table.reserve_for_gm(f"give {name} a level above {most}")
    listed = [armour.bands for armour in catalogue.shelf_of(table, "armour")]
    if not isinstance(sheet.armour, str) and sheet.armour not in ((), *listed):
        table.reserve_for_gm("write out armour. Name some from the catalogue")


def _ready(sheet: RipSheet, weapons: tuple[Weapon, ...], previous: Creature | None) -> tuple[str, ...]:
    carried = tuple(names.names_of(weapons))
    if sheet.ready is None:
        return carried[:1]
    ready = tuple(dict.fromkeys(names.spelling(name, carried) or name for name in sheet.ready))
    if previous and ready and sheet.ready == previous.ready and weapons != previous.weapons:
        return tuple(name for name in ready if name in carried) or carried[:1]
    return ready


def _faults(creature: Creature, skills: list[str], previous: Creature | None) -> list[Fault]:
    carried = {weapon.name for weapon in creature.weapons}
    faults = [
        ("ready", f"{name} is not among the weapons.") for name in creature.ready if name not in carried
    ]
    faults += [("skills", f"{name} is an ability.") for name in creature.skills if abilities.is_ability(name)]
    if len(creature.skills) > MAX_SKILLS:
        faults.append(("skills", f"A sheet holds at most {MAX_SKILLS} skills."))
    # Two spellings that format 1 allowed must not stand in the way of an edit to something else.
    excused = {*map(names.key_of, names.repeated([*previous.skills] if previous else []))}
    listed = {
        "skills": [name for name in skills if names.key_of(name) not in excused],
        "weapons": names.names_of(creature.weapons),
        "spells": names.names_of(creature.spells),
    }
    for field, each in listed.items():
        faults += [(field, f"Two {field} are called {name}.") for name in names.repeated(each)]
    bounds = [band.up_to for band in creature.armour]
    if bounds != sorted(set(bounds)):
        faults.append(("armour", "Each band of armour must reach higher than the one before it."))
    return [Fault(field=field, detail=detail) for field, detail in faults]


def check_tracks(creature: Creature) -> None:
    limits = (
        ("mana", creature.mana > creature.abilities["mana"], "Mana cannot exceed the ability mana."),
        (
            "wounds_left",
            creature.wounds_left > creature.full_wounds,
            "WND cannot exceed the ability wounds.",
        ),
        ("conscious", creature.conscious and creature.dead, "The dead must be revived first."),
    )
    refuse_faults(
        "invalid_request", [Fault(field=field, detail=why) for field, broken, why in limits if broken]
    )


def derive(creature: Creature) -> RipDerived:
    thresholds = wounds.thresholds(creature)
    defences = defence.defences(creature)
    if not defence.can_parry(creature):
        del defences["parry"]
    return RipDerived(
        conditions=_conditions(creature),
        bars=_bars(creature, thresholds.critical),
        wound_level=wounds.wound_level(creature),
        thresholds=thresholds._asdict(),
        defences=defences,
        attack_strengths={weapon.name: arms.attack_strength(creature, weapon) for weapon in creature.weapons},
        levels=abilities.level_names(creature),
        move=move_allowance(creature),
        run=run_allowance(creature),
    )


def _conditions(creature: Creature) -> tuple[str, ...]:
    conditions = (
        ("bleeding", wounds.is_bleeding(creature)),
        ("bandaged", creature.bandaged and wounds.is_serious(creature)),
        ("animated", creature.animated),
    )
    return tuple([name for name, present in conditions if present])


def _bars(creature: Creature, critical: int) -> tuple[Bar, ...]:
    """Health is the points left until a critical wound, or until cannon fodder drops."""
    if creature.cannon_fodder:
        most, left = wounds.DROPS_CANNON_FODDER, wounds.DROPS_CANNON_FODDER * creature.conscious
    else:
        most, left = critical, max(0, critical - creature.damage)
    left = 0 if creature.dead else left + creature.wounds_left
    health = Bar(name="Health", value=left, maximum=most + creature.full_wounds)
    reserve = creature.abilities["mana"]
    return (health, Bar(name="Mana", value=creature.mana, maximum=reserve)) if reserve else (health,)


def value(creature: Creature, written: str) -> int | None:
    name = abilities.full_name(creature, written)
    if abilities.has_level(creature, name):
        return abilities.level(creature, name)
    defences = defence.defences(creature)
    others = {"pd": defences["passive"], "parry": defences["parry"], "dodge": defences["dodge"]}
    return {**others, "damage": creature.damage}.get(names.key_of(name))
