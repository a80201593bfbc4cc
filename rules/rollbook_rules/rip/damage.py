"""From a hit to a wound: location, armour, the damage roll, and the check against falling unconscious."""

from collections.abc import Sequence
from typing import NamedTuple

from rollbook_rules.data import Data
from rollbook_rules.dice.kinds import OPEN_D6
from rollbook_rules.engine.messages import Event
from rollbook_rules.engine.outcomes import Hit, announce_health
from rollbook_rules.engine.secrecy import Own, Shared, Subject, Who
from rollbook_rules.rip import wounds
from rollbook_rules.rip.abilities import level
from rollbook_rules.rip.checks import SUCCESS, passes
from rollbook_rules.rip.creatures import Creature
from rollbook_rules.rip.equipment import Band
from rollbook_rules.rip.flags import flag
from rollbook_rules.rip.state import RipTable
from rollbook_rules.shared import effects

WELL_PLACED = 10
WELL_PLACED_BONUS = 3
CRITICAL = 8
CRITICAL_BONUS = 3
ONE_POINT = 3

Term = tuple[str, int]


class Roles(NamedTuple):
    """Whose dice are whose, in words that outlast a change of cast."""

    attacker: str = "attacker"
    target: str = "target"


class Blow(NamedTuple):
    """Something that has hit. `softened` is what a parry takes off each damage roll.

    A blow that cannot be refused has `most_dice`, after which its damage is not rolled again.
    """

    attacker: str | None
    target: Creature
    strength: Sequence[Term]
    roles: Roles = Roles()
    pierce: int = 0
    physical: bool = True
    to_hit: int | None = None
    well_placed: bool = False
    softened: int = 0
    most_dice: int | None = None


class Struck(Event, tag="rip.struck"):
    """Where a blow landed and what it did. A scratch may become infected, if the GM so rules."""

    character: Own[Subject]
    by: Own[Who | None]
    where: Own[str | None]
    armour: Shared[int]
    attack_strength: Shared[int]
    points: Own[int]
    scratched: Own[bool]

    wording = "[{points?}|{scratched?}{character} is only scratched.|{character} is unharmed.]"


def land(table: RipTable, blow: Blow) -> int:
    """Resolve a hit, and give the points that it rolled."""
    target = blow.target
    # Harm with nobody behind it is rolled by the target, so that it is as secret as the target is.
    roller, drawn = blow.attacker or target.id, table.dice.draws
    band, critical = _locate(table, blow, roller)
    if blow.attacker:
        needed = None if blow.to_hit is None else SUCCESS
        table.record(
            Hit(
                attacker=blow.attacker,
                target=target.id,
                critical=critical,
                attack=blow.to_hit,
                defence=needed,
            )
        )

    armour = 0
    if blow.physical:
        armour = max(0, (band.value if band else 0) + effects.bonus(target, "armour") - blow.pierce)
    strength = [*blow.strength, ("critical hit", CRITICAL_BONUS if critical else 0)]
    resistance = [("toughness", -level(target, "toughness")), ("armour", -armour), ("parry", -blow.softened)]
    flat = table.state.house_rules.damage_reroll == "flat"
    points = roll_points(
        table,
        "damage",
        roller,
        blow.roles.attacker,
        strength,
        target.id,
        resistance,
        target.abilities["fate"],
        flat,
        None if blow.most_dice is None else drawn + blow.most_dice,
    )
    attack_strength = sum([value for _, value in strength])
    table.record(
        Struck(
            character=target.id,
            by=blow.attacker,
            where=band.name if band else None,
            armour=armour,
            attack_strength=attack_strength,
            points=points,
            scratched=blow.physical and not armour,
        )
    )

    # `target` may be from before a simultaneous blow, whose damage still adds to this one's.
    before = table.state.characters[target.id]
    if points:
        wounds.suffer(table, before, points, blow.attacker)
    elif attack_strength >= level(target, "power"):
        wounds.ruin(table, target.id)
    _check_knock_out(table, table.state.characters[target.id], blow.roles.target)
    announce_health(table, before)
    return points


def roll_points(
    table: RipTable,
    purpose: str,
    by: str,
    role: str,
    strength: Sequence[Term],
    against: str,
    resistance: Sequence[Term],
    fate: int = 0,
    flat: bool = False,
    most_draws: int | None = None,
) -> int:
    """The damage roll: 3 or more is a point, and 7 or more is a point and another, harder roll."""
    points = 0
    while True:
        rerolls = min(points, 1) if flat else points
        (point, again), _ = table.judge(
            purpose,
            OPEN_D6,
            _point_and_reroll,
            by=by,
            role=role,
            modifiers=(*strength, ("reroll", -rerolls)),
            against=against,
            opposed=(*resistance, ("fate", -rerolls * fate)),
        )
        points += point
        if not again:
            return points
        if most_draws is not None and table.dice.draws >= most_draws:
            flag(table, against, "more_damage")
            return points


def _point_and_reroll(total: int, last_face: int) -> tuple[bool, bool]:
    return total >= ONE_POINT, total >= SUCCESS


class _ReadLocation(Data):
    bands: tuple[Band, ...]

    def __call__(self, total: int, last_face: int) -> tuple[Band | None, bool]:
        return next((band for band in self.bands if total <= band.up_to), None), total >= CRITICAL


def _locate(table: RipTable, blow: Blow, roller: str) -> tuple[Band | None, bool]:
    """The armour that is struck, and whether the hit is critical."""
    bands = blow.target.armour
    if not blow.physical or (not bands and table.state.house_rules.location_roll == "armoured_only"):
        return None, False

    # The bonus follows from the to-hit total, and so from the target's defence.
    bonus = [("well placed", WELL_PLACED_BONUS)] if blow.well_placed else []
    return table.judge(
        "location",
        OPEN_D6,
        _ReadLocation(bands=bands),
        by=roller,
        role=blow.roles.attacker,
        against=blow.target.id,
        opposed=bonus,
    ).outcome


def _check_knock_out(table: RipTable, creature: Creature, role: str) -> None:
    if creature.conscious and wounds.is_serious(creature):
        best = max(("endurance", "power"), key=lambda name: level(creature, name))
        if not passes(table, "knock-out", creature.id, role, [(best, level(creature, best))]):
            table.record(wounds.KnockedOut(character=creature.id))
