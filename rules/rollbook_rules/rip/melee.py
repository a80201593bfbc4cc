"""Striking in melee: the to-hit table, extra strikes, reach, and blows that go through a parry."""

from collections.abc import Iterator
from typing import Annotated, NamedTuple

from msgspec.structs import replace

from rollbook_rules.data import Data
from rollbook_rules.dice.kinds import OPEN_D6
from rollbook_rules.engine.hints import for_gm
from rollbook_rules.engine.messages import Event, Stated
from rollbook_rules.engine.outcomes import Missed
from rollbook_rules.engine.secrecy import Own, Subject, Who
from rollbook_rules.refusal import Invalid
from rollbook_rules.rip import actions, arms, damage, defence
from rollbook_rules.rip.abilities import level
from rollbook_rules.rip.actions import FRESH, Acted, Hindrance, doing_of
from rollbook_rules.rip.attacks import Attack
from rollbook_rules.rip.checks import SUCCESS
from rollbook_rules.rip.creatures import Creature, Defence
from rollbook_rules.rip.equipment import UNARMED, Weapon
from rollbook_rules.rip.flags import flag
from rollbook_rules.rip.reactions import Threat
from rollbook_rules.rip.state import RipState, RipTable
from rollbook_rules.shared import encounters

# The bonus for a defence of at most so many quarters of the attacker's melee skill.
TO_HIT = ((0, 6), (1, 5), (2, 4), (4, 3), (6, 2), (8, 1), (12, 0), (16, -1))
OUTCLASSED = -2

STRIKES_THE_PARRY = 4
MASS_TO_BLOW_THROUGH = 4
MASS_FOR_FULL_DAMAGE = 8
MOST_POWER_HELD_OFF = 5


def to_hit_bonus(melee: int, defence: int) -> int:
    for quarters, bonus in TO_HIT:
        if 4 * defence <= quarters * melee:
            return bonus
    return OUTCLASSED


class Swing(NamedTuple):
    """What a to-hit roll comes to. `extra` lists the weapons that may strike again."""

    hit: bool = False
    parried: bool = False
    well_placed: bool = False
    extra: tuple[str, ...] = ()


class _ReadSwing(Data):
    """A hit on a last face of 2 gives an extra strike with any ready weapon, and on 3 with the `others`."""

    parrying: bool
    weapon: str
    others: tuple[str, ...]

    def __call__(self, total: int, last_face: int) -> Swing:
        if total < SUCCESS:
            return Swing(parried=self.parrying and total >= STRIKES_THE_PARRY)
        extra = (self.weapon, *self.others) if last_face == 2 else self.others if last_face == 3 else ()
        return Swing(hit=True, well_placed=total >= damage.WELL_PLACED, extra=extra)


class Parried(Event, tag="rip.parried"):
    character: Own[Subject]
    attacker: Own[Who]
    blown_through: Own[bool]

    wording = "The blow [{blown_through?}drives through|lands on] {character}'s parry."


class ExtraStrikeEarned(Acted, tag="rip.extra_strike_earned"):
    character: Own[Subject]
    weapons: Own[tuple[str, ...]]

    wording = "{character} may strike again, with: {weapons}."


class Outreached(Acted, tag="rip.outreached"):
    character: Own[Subject]

    wording = "{character} is held off by the longer weapon for this round."


class Strike(Attack, tag="rip.strike"):
    """Strike in melee, through to-hit, location, damage and the knock-out check. Also an extra strike."""

    higher_ground: bool = False
    bad_visibility: bool = False
    caught: Annotated[bool, for_gm("the attacker has caught a fleeing target.")] = False

    example = {"attacker": "thrud", "target": "orc"}

    def choose_weapon(self, table: RipTable, attacker: Creature) -> Weapon:
        if self.caught:
            table.require_gm("say that a fleeing target is caught")
        if self.weapon:
            weapon = arms.named(table, attacker, self.weapon)
            if weapon.kind != "melee":
                raise Invalid("wrong_weapon", f"{weapon.name} is for rip.shoot, not for melee.", "weapon")
            return weapon
        weapons = arms.ready_for_melee(attacker)
        if extra := (doing_of(table.state, attacker.id) or FRESH).extra:
            weapons = [weapon for weapon in weapons if weapon.name in extra]
        elif not weapons and arms.empty_handed(attacker):
            weapons = [weapon for weapon in attacker.weapons if weapon.kind == "melee"]
        return weapons[0] if weapons else UNARMED

    def hindrances(self, state: RipState, weapon: Weapon) -> Iterator[Hindrance]:
        attacker = state.characters[self.attacker]
        if extra := (doing_of(state, attacker.id) or FRESH).extra:
            yield from actions.against_anything(state, attacker)
            if weapon.name not in extra or self.move:
                rule = f"The extra strike comes at once, without moving, and with: {', '.join(extra)}."
                yield Hindrance("wrong_extra_strike", rule)
        else:
            yield from actions.against_action(state, attacker)
        flees = (doing_of(state, self.target) or FRESH).action == "flee"
        if flees and state.characters[self.target].conscious and not self.caught:
            yield Hindrance(
                "target_fleeing", "One who flees cannot be struck, unless the GM says it is caught."
            )
        yield from super().hindrances(state, weapon)

    def counter(self, weapon: Weapon) -> Attack:
        return Strike(
            attacker=self.target,
            target=self.attacker,
            weapon=weapon.name,
            reaction="none",
            bad_visibility=self.bad_visibility,
        )

    def resolve(
        self, table: RipTable, threat: Threat, defences: tuple[Defence, ...], roles: damage.Roles
    ) -> None:
        attacker, target, weapon, _ = threat
        if doing := doing_of(table.state, attacker.id):
            spent = actions.take(table, attacker, "attack", moved=doing.moved + self.move)
            table.record(Acted(character=attacker.id, doing=spent))

        excess = arms.mass(attacker, weapon) - level(target, "strength") if attacker.big else 0
        heavy = excess >= MASS_TO_BLOW_THROUGH
        swing, total = self._roll_to_hit(table, threat, defences, heavy, roles.attacker)
        if swing.parried:
            table.record(Parried(character=target.id, attacker=attacker.id, blown_through=heavy))
        if not swing.hit and not (swing.parried and heavy):
            table.record(Missed(attacker=attacker.id, target=target.id, attack=total, defence=SUCCESS))
            return

        blow = damage.Blow(
            attacker=attacker.id,
            target=target,
            strength=self.strength(threat),
            roles=roles,
            pierce=weapon.pierce,
            to_hit=total if swing.hit else None,
            well_placed=swing.well_placed,
            softened=0 if swing.hit else max(0, MASS_FOR_FULL_DAMAGE - excess),
        )
        if damage.land(table, blow):
            _hold_off(table, threat)
        elif level(attacker, "power") > level(target, "will"):
            flag(table, target.id, "fear")
        if swing.parried:
            flag(table, target.id, "item_damage")
        if excess - weapon.mass >= MASS_TO_BLOW_THROUGH:
            flag(table, target.id, "knock_back")
        if swing.extra:
            doing = actions.take(table, attacker, "attack", extra=swing.extra)
            table.record(ExtraStrikeEarned(character=attacker.id, doing=doing, weapons=swing.extra))
            encounters.conceal(table, [attacker.id] if doing else [])

    def _roll_to_hit(
        self, table: RipTable, threat: Threat, defences: tuple[Defence, ...], heavy: bool, role: str
    ) -> tuple[Swing, int]:
        attacker, target, weapon, _ = threat
        melee, values = level(attacker, "melee"), defence.defences(target, self.overwhelming)

        def danger(choice: Defence) -> tuple[int, int]:
            through = SUCCESS - STRIKES_THE_PARRY if heavy and choice == "parry" else 0
            return to_hit_bonus(melee, values[choice]) + through, -values[choice]

        chosen = min(defences, key=danger)
        others = tuple([other.name for other in arms.ready_for_melee(attacker) if other.name != weapon.name])
        read = _ReadSwing(parrying=chosen == "parry", weapon=weapon.name, others=others)
        modifiers = [
            ("higher ground", int(self.higher_ground)),
            ("large shield", -(attacker.shield == "large")),
            ("bad visibility", -self.bad_visibility),
            *self.hampering(threat),
        ]
        guard = values[chosen]
        opposed = [Stated(f"melee {melee} against {chosen} {guard}", to_hit_bonus(melee, guard))]
        return table.judge(
            "to hit",
            OPEN_D6,
            read,
            by=attacker.id,
            role=role,
            modifiers=modifiers,
            against=target.id,
            opposed=opposed,
        )


def _hold_off(table: RipTable, threat: Threat) -> None:
    """One who is damaged by a longer weapon cannot attack for the rest of the round."""
    attacker, target, weapon, _ = threat
    doing = doing_of(table.state, target.id)
    if doing is None or doing.outreached or level(target, "power") > MOST_POWER_HELD_OFF:
        return
    reach = max([own.reach for own in arms.ready_for_melee(target)], default=UNARMED.reach)
    if weapon.reach > reach and not actions.at_close_quarters(table.state, attacker.id, target.id):
        table.record(Outreached(character=target.id, doing=replace(doing, outreached=True)))
