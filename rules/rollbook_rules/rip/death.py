"""Dying of blood loss, the soul's departure, animation and revival."""

from typing import Annotated

from msgspec import Meta

from rollbook_rules.data import Amount, Line
from rollbook_rules.engine.hints import Doer
from rollbook_rules.engine.messages import Command, Event
from rollbook_rules.engine.outcomes import announce_health
from rollbook_rules.engine.secrecy import Own, Public, Subject
from rollbook_rules.refusal import Illegal
from rollbook_rules.rip import wounds
from rollbook_rules.rip.abilities import level
from rollbook_rules.rip.checks import passes
from rollbook_rules.rip.creatures import Creature
from rollbook_rules.rip.flags import flag
from rollbook_rules.rip.state import RipState, RipTable
from rollbook_rules.shared.rulings import give_reason

SOUL_BONUS = 4


class Died(Event, tag="rip.died"):
    character: Public[Subject]
    bled: Public[bool]

    wording = "[{bled?}{character} bleeds to death.]"
    shows_afterwards = True

    def apply(self, state: RipState) -> RipState:
        return state.change(self.character, dead=True, conscious=False, animated=False, deadlines=None)


class SoulDeparted(Event, tag="rip.soul_departed"):
    character: Own[Subject]

    wording = "{character}'s soul departs for the netherworld."

    def apply(self, state: RipState) -> RipState:
        return state.change(self.character, soul_departed=True, deadlines=None)


class Raised(Event, tag="rip.raised"):
    """The dead get up: revived with their wounds closed, or `animated` without a soul."""

    character: Public[Subject]
    animated: Public[bool]
    damage: Own[int]

    wording = "{character} [{animated?}rises, animated|is brought back to life]."
    shows_afterwards = True

    def apply(self, state: RipState) -> RipState:
        return state.change(
            self.character,
            dead=False,
            conscious=True,
            animated=self.animated,
            soul_departed=self.animated,
            bandaged=not self.animated,
            damage=self.damage,
            deadlines=None,
        )


def die(table: RipTable, creature: Creature, bled: bool) -> None:
    table.record(Died(character=creature.id, bled=bled))
    announce_health(table, creature)


def check_blood_loss(table: RipTable, creature: Creature, role: str) -> None:
    beyond = max(0, creature.damage - wounds.thresholds(creature).critical)
    terms = [("endurance", level(creature, "endurance")), ("damage past critical", -beyond)]
    if not passes(table, "blood loss", creature.id, role, terms):
        die(table, creature, bled=True)


def has_soul(creature: Creature) -> bool:
    return not (creature.soulless or creature.soul_departed)


def soul_stays(table: RipTable, corpse: Creature, role: str) -> bool:
    stays = passes(table, "soul", corpse.id, role, [("fate", corpse.abilities["fate"]), ("soul", SOUL_BONUS)])
    if not stays:
        table.record(SoulDeparted(character=corpse.id))
    return stays


def _corpse(table: RipTable, character: str) -> Creature:
    creature = table.character(character)
    if not creature.dead:
        raise Illegal("not_dead", f"{creature.name} is not dead.")
    return creature


class CheckBloodLoss(Command, tag="rip.check_blood_loss"):
    """Call for a critical patient's END test against dying, besides those that the clock calls for."""

    character: Doer

    example = {"character": "orc"}

    def decide(self, table: RipTable) -> None:
        creature = table.character(self.character)
        if not wounds.is_bleeding(creature) or wounds.wound_level(creature) != "critical":
            table.forbid("not_bleeding", f"{creature.name} is not bleeding from a critical wound.")
        check_blood_loss(table, creature, "patient")


class Kill(Command, tag="rip.kill"):
    """Rule that a character is dead: no amount of damage kills by itself. Only the GM sees the reason."""

    character: Doer
    reason: Line | None = None

    example = {"character": "orc", "reason": "beheaded"}

    def decide(self, table: RipTable) -> None:
        creature = table.character(self.character)
        if creature.dead:
            raise Illegal("dead", f"{creature.name} is already dead.")
        die(table, creature, bled=False)
        give_reason(table, self.reason)


class Animate(Command, tag="rip.animate"):
    """Try to raise a corpse as a zombie. A soul that is still there resists with FATE + 4, or departs."""

    character: Doer

    example = {"character": "orc"}

    def decide(self, table: RipTable) -> None:
        corpse = _corpse(table, self.character)
        if not (has_soul(corpse) and soul_stays(table, corpse, "corpse")):
            table.record(Raised(character=corpse.id, animated=True, damage=0))
            announce_health(table, corpse)


class Revive(Command, tag="rip.revive"):
    """Bring the dead back to life, awake and with their wounds closed, while the soul is in the body."""

    character: Doer
    damage: Annotated[Amount, Meta(description="Its damage afterwards; unchanged if left out.")] | None = None
    soul_fetched: Annotated[bool, Meta(description="An outer-planar power brings the soul back.")] = False

    example = {"character": "orc", "damage": 1}

    def decide(self, table: RipTable) -> None:
        corpse = _corpse(table, self.character)
        if corpse.soulless:
            table.forbid("soulless", f"{corpse.name} has no soul, and can never be revived.")
        elif corpse.soul_departed and not self.soul_fetched:
            table.forbid("soul_departed", f"Only a power of the outer planes can fetch {corpse.name}'s soul.")
        damage = corpse.damage if self.damage is None else self.damage
        table.record(Raised(character=corpse.id, animated=False, damage=damage))
        announce_health(table, corpse)
        flag(table, corpse.id, "netherworld")
