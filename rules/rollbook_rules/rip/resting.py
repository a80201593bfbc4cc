"""Natural healing: END + FATE points for a month of total rest, and twice that under a healer's care."""

from typing import Annotated

from msgspec import Meta
from msgspec.structs import replace

from rollbook_rules.data import Id, Ids
from rollbook_rules.engine.messages import Command, Event
from rollbook_rules.engine.outcomes import announce_health
from rollbook_rules.engine.secrecy import Own, Subject
from rollbook_rules.engine.state import DAY
from rollbook_rules.refusal import Illegal, Invalid
from rollbook_rules.rip import wounds
from rollbook_rules.rip.abilities import level
from rollbook_rules.rip.actions import doing_of
from rollbook_rules.rip.creatures import Creature, Rest
from rollbook_rules.rip.state import RipState, RipTable

DAYS_IN_A_MONTH = 30


class RestSet(Event, tag="rip.rest_set"):
    character: Own[Subject]
    resting: Own[bool]
    rest: Own[Rest | None]

    wording = "{character} [{resting?}rests|is up and about]."

    def apply(self, state: RipState) -> RipState:
        return state.change(self.character, rest=self.rest)


class HealerLost(Event, tag="rip.healer_lost"):
    character: Subject

    wording = "{character} no longer has a healer."

    def apply(self, state: RipState) -> RipState:
        rest = state.characters[self.character].rest
        return state.change(self.character, rest=rest and replace(rest, healer=None))


class Rested(Event, tag="rip.rested"):
    character: Own[Subject]
    days: Own[int]
    rest: Own[Rest]
    mending: Own[int]
    mana: Own[int]
    mana_regained: Own[int]

    wording = "[{mana_regained?}{character} regains {mana_regained} mana.]"

    def apply(self, state: RipState) -> RipState:
        return state.change(self.character, rest=self.rest, mending=self.mending, mana=self.mana)


def is_resting(state: RipState, creature: Creature) -> bool:
    """Whether the creature is at rest. A fight or an open wound is no rest."""
    if creature.rest is None or creature.dead or creature.animated:
        return False
    return not wounds.is_bleeding(creature) and doing_of(state, creature.id) is None


def carer(state: RipState, patient: Creature) -> Creature | None:
    """The patient's healer, if it is awake and has herbs."""
    healer = state.characters.get(patient.rest.healer or "") if patient.rest else None
    return healer if healer and healer.conscious and healer.herbs else None


def lose_healer(table: RipTable, healer: str) -> None:
    for patient in table.state.characters.values():
        if patient.rest and patient.rest.healer == healer:
            table.record(HealerLost(character=patient.id))


def rest_for(table: RipTable, creature: Creature, seconds: int) -> None:
    missing, drained = wounds.missing(creature), creature.abilities["mana"] - creature.mana
    if not (creature.rest and seconds and (missing or drained) and is_resting(table.state, creature)):
        return
    days, left = divmod(creature.rest.seconds + seconds, DAY)
    rate = (level(creature, "endurance") + creature.abilities["fate"]) * (
        2 if carer(table.state, creature) else 1
    )
    points, mending = divmod(creature.mending + days * rate, DAYS_IN_A_MONTH)
    regained = drained if days else 0
    whole = points >= missing
    table.record(
        Rested(
            character=creature.id,
            days=days,
            rest=replace(creature.rest, seconds=0 if whole and regained == drained else left),
            mending=0 if whole else mending,
            mana=creature.mana + regained,
            mana_regained=regained,
        )
    )
    if points and missing:
        wounds.mend(table, creature, points)
        announce_health(table, creature)


class TakeRest(Command, tag="rip.rest"):
    """Begin or end total rest, which then heals as the clock runs. A full day of it restores mana."""

    characters: Ids
    resting: bool = True
    healer: Annotated[Id, Meta(description="A healer with herbs, who doubles the rate.")] | None = None
    daily_roll: Annotated[bool, Meta(description="The healer also makes each day's roll.")] = False

    gm_only = False
    example = {"characters": ["thrud"]}

    def decide(self, table: RipTable) -> None:
        if self.daily_roll and not self.healer:
            raise Invalid("invalid_request", "A daily roll needs a healer.", "healer")
        if self.healer and not (healer := table.controlled(self.healer, "healer")).herbs:
            raise Illegal("no_herbs", f"{healer.name} needs herbs on the sheet to care for anyone.")
        for creature in table.characters(self.characters):
            table.controlled(creature.id)
            so_far = creature.rest.seconds if creature.rest else 0
            rest = (
                Rest(seconds=so_far, healer=self.healer, daily_roll=self.daily_roll) if self.resting else None
            )
            table.record(RestSet(character=creature.id, resting=self.resting, rest=rest))
