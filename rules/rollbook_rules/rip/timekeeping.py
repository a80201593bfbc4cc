"""What the clock brings: blood loss, dawns, a healer's daily roll and rest.

Time jumps from one thing that is due to the next, so ten quiet years cost no more than one quiet day.
"""

from collections import defaultdict
from collections.abc import Iterator
from enum import IntEnum
from heapq import heappop, heappush
from typing import Literal, NamedTuple

from msgspec.structs import replace

from rollbook_rules.dice.source import MAX_DRAWS
from rollbook_rules.engine.messages import Event
from rollbook_rules.engine.secrecy import Own, Subject
from rollbook_rules.engine.state import DAY, HOUR, MINUTE
from rollbook_rules.rip import death, first_aid, resting, wounds
from rollbook_rules.rip.creatures import Creature, Deadlines
from rollbook_rules.rip.state import RipState, RipTable
from rollbook_rules.shared import clock

BETWEEN_BLOOD_LOSS_CHECKS = 5 * MINUTE
TO_BLEED_OUT = HOUR
# An open-ended roll has no longest throw, so the clock stops well short of the limit.
MOST_DRAWS = MAX_DRAWS - 200

Reason = Literal["death", "bleeding", "dawn", "dice"]
REASONS: dict[Reason, str] = {
    "death": "has died",
    "bleeding": "has bled for an hour, and dies unbandaged if time goes on",
    "dawn": "is dead, and the soul may depart at dawn",
    "dice": "is due a roll, and one action can roll no more",
}


class Cause(IntEnum):
    TREATMENT = 0
    BLOOD_LOSS = 1
    BLEEDS_OUT = 2
    DAWN = 3


class Due(NamedTuple):
    when: int
    cause: Cause
    character: str


class DeadlinesSet(Event, tag="rip.deadlines_set"):
    character: Subject
    deadlines: Deadlines | None

    def apply(self, state: RipState) -> RipState:
        return state.change(self.character, deadlines=self.deadlines)


class ClockStopped(Event, tag="rip.clock_stopped"):
    character: Own[Subject]
    reason: Own[Reason]
    why: Own[str]

    wording = "The clock stops: {character} {why}."


class DayNamed(Event, tag="rip.day_named"):
    """The day of the rolls that follow, in an action that passes a dawn. The `character` makes them."""

    character: Own[Subject]
    day: Own[int]

    wording = "Day {day}:"
    only_explains = True


def pass_time(table: RipTable, seconds: int, keep_going: bool) -> None:
    start = table.state.clock
    end = start + seconds
    for creature in table.state.characters.values():
        _keep_deadlines(table, creature, start)
    # How far each of those whom time affects has been brought.
    reached = {c.id: start for c in table.state.characters.values() if c.deadlines or c.rest}
    stops: list[tuple[str, Reason]] = []

    for due in _in_order(table, reached):
        if due.when > end:
            break
        # The clock is public, so stopping it for a hidden creature would give that creature away.
        goes_on = keep_going or table.state.characters[due.character].hidden
        if reason := _reason_to_stop(table, due, goes_on):
            end = max(start, due.when if reason == "bleeding" else due.when - 1)
            stops.append((due.character, reason))
            break
        _happen(table, due, reached, dated=start // DAY < end // DAY)
        if due.cause is Cause.BLOOD_LOSS and table.state.characters[due.character].dead and not goes_on:
            end = max(start, due.when)
            stops.append((due.character, "death"))

    for character, since in reached.items():
        resting.rest_for(table, _as_of(table.state.characters[character], end), max(0, end - since))
    # A single tick, so that the public learns nothing from where the time was broken up.
    if end > start:
        clock.tick(table, end - start)
    for character, reason in stops:
        table.record(ClockStopped(character=character, reason=reason, why=REASONS[reason]))


def _next_dawn(now: int) -> int:
    return (now // DAY + 1) * DAY


def deadlines_of(creature: Creature, now: int, met: Deadlines | None = None) -> Deadlines | None:
    """Its deadlines with those that it lacks, and without those that no longer apply."""
    old = met or creature.deadlines or Deadlines()
    if creature.dead and death.has_soul(creature):
        return Deadlines(dawn=old.dawn or _next_dawn(now))
    if wounds.is_bleeding(creature):
        critical = wounds.wound_level(creature) == "critical"
        check = (old.blood_loss or now + BETWEEN_BLOOD_LOSS_CHECKS) if critical else None
        return Deadlines(blood_loss=check, bleeds_out=old.bleeds_out or now + TO_BLEED_OUT)
    return None


def _keep_deadlines(table: RipTable, creature: Creature, now: int, met: Deadlines | None = None) -> None:
    if (new := deadlines_of(creature, now, met)) != creature.deadlines:
        table.record(DeadlinesSet(character=creature.id, deadlines=new))


def _in_order(table: RipTable, reached: dict[str, int]) -> Iterator[Due]:
    """Whatever is due next, again and again. What befalls a creature bears only on it and its patients."""
    patients: dict[str | None, list[str]] = defaultdict(list)
    for character in reached:
        if rest := table.state.characters[character].rest:
            patients[rest.healer].append(character)
    queue: list[Due] = []

    def next_due(character: str) -> Due | None:
        return min(_all_due(table.state, character, reached[character]), default=None)

    def look_at(*characters: str) -> None:
        for due in filter(None, map(next_due, characters)):
            heappush(queue, due)

    look_at(*reached)
    while queue:
        if (due := heappop(queue)) == next_due(due.character):
            yield due
            look_at(due.character, *patients[due.character])


def _all_due(state: RipState, character: str, since: int) -> Iterator[Due]:
    creature = state.characters[character]
    if limits := creature.deadlines:
        times = {
            Cause.BLOOD_LOSS: limits.blood_loss,
            Cause.BLEEDS_OUT: limits.bleeds_out,
            Cause.DAWN: limits.dawn,
        }
        yield from (Due(when, cause, character) for cause, when in times.items() if when)
    wants_roll = creature.rest and creature.rest.daily_roll and wounds.missing(creature)
    if wants_roll and resting.is_resting(state, creature) and resting.carer(state, creature):
        yield Due(_next_dawn(since), Cause.TREATMENT, character)


def _reason_to_stop(table: RipTable, due: Due, keep_going: bool) -> Reason | None:
    if not keep_going and due.cause is Cause.BLEEDS_OUT:
        return "bleeding"
    if not keep_going and due.cause is Cause.DAWN:
        return "dawn"
    return "dice" if table.dice.draws >= MOST_DRAWS else None


def _happen(table: RipTable, due: Due, reached: dict[str, int], dated: bool) -> None:
    when, cause, character = due

    def name_the_day(roller: str, day: int) -> None:
        if dated:
            table.record(DayNamed(character=roller, day=day + 1))

    creature = _as_of(table.state.characters[character], when)
    met = creature.deadlines or Deadlines()
    if cause is Cause.TREATMENT:
        resting.rest_for(table, creature, when - reached[character])
        reached[character] = when
        # The roll is for the day that ends at this dawn.
        patient, day = table.state.characters[character], when // DAY - 1
        if healer := _healer_due(table.state, patient, day):
            name_the_day(healer.id, day)
            first_aid.treat(table, _as_of(healer, when), patient, day, f"healer of {patient.id}")
    elif cause is Cause.BLOOD_LOSS:
        name_the_day(character, when // DAY)
        death.check_blood_loss(table, creature, character)
        met = replace(met, blood_loss=None)
    elif cause is Cause.BLEEDS_OUT:
        death.die(table, creature, bled=True)
    else:
        name_the_day(character, when // DAY)
        death.soul_stays(table, creature, character)
        met = Deadlines()
    _keep_deadlines(table, table.state.characters[character], when, met)


def _healer_due(state: RipState, patient: Creature, day: int) -> Creature | None:
    """The patient's healer, if there is something to heal and the day's roll has yet to be made."""
    healer, tried = resting.carer(state, patient), first_aid.treatment_on(patient, day).healers
    return healer if healer and wounds.missing(patient) and healer.id not in tried else None


def _as_of(creature: Creature, when: int) -> Creature:
    """Without the effects that have run out by then, which the clock has yet to end."""
    return replace(creature, effects=tuple(e for e in creature.effects if (e.until_clock or when) >= when))
