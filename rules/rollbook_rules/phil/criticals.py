"""How well a blow or a spell lands, and what a critical multiplies its damage by."""

from collections.abc import Sequence
from enum import IntEnum
from typing import Annotated

from msgspec import Meta

from rollbook_rules.engine.descriptions import FollowUp, FollowUpChoice
from rollbook_rules.engine.hints import for_gm
from rollbook_rules.engine.messages import Event
from rollbook_rules.engine.outcomes import Hit, Missed
from rollbook_rules.engine.secrecy import Own, Shared, Subject, Who
from rollbook_rules.phil.health import wound
from rollbook_rules.phil.state import PhilTable

USUAL_MULTIPLIER = 4

Multiplier = Annotated[int, Meta(ge=1, le=100), for_gm("what a critical multiplies damage by.")]


CALL = FollowUp(
    title="Call a critical",
    choices=tuple(
        FollowUpChoice(label=f"\N{MULTIPLICATION SIGN}{n}", changes={"critical": n}) for n in (2, 3, 4)
    ),
)


def follow_ups(named: int | None, events: Sequence[Event]) -> tuple[FollowUp, ...]:
    """The GM may name a multiplier for any hit that has none yet."""
    return (CALL,) if not named and Hit in map(type, events) else ()


class Degree(IntEnum):
    MISS = 0
    HIT = 1
    CRITICAL = 2


def degree_of(margin: int, critical_margin: int | None) -> Degree:
    """A tie goes to the defender."""
    if margin <= 0:
        return Degree.MISS
    return Degree.CRITICAL if critical_margin is not None and margin >= critical_margin else Degree.HIT


def multiplier_of(table: PhilTable, degree: Degree, named: int | None) -> int:
    if degree is not Degree.CRITICAL:
        return 1
    return named or (USUAL_MULTIPLIER if table.state.house_rules.critical == "auto" else 1)


def announce(table: PhilTable, degree: Degree, attacker: str, target: str, attack: int, defence: int) -> None:
    if degree is Degree.MISS:
        table.record(Missed(attacker=attacker, target=target, attack=attack, defence=defence))
    else:
        critical = degree is Degree.CRITICAL
        table.record(Hit(attacker=attacker, target=target, critical=critical, attack=attack, defence=defence))


class DamageAdjusted(Event, tag="phil.damage_adjusted"):
    """What came between a damage roll and its wound."""

    character: Own[Subject]
    by: Own[Who]
    rolled: Shared[int]
    multiplier: Own[int | None]
    blocked: Own[int | None]

    wording = (
        "[The damage is multiplied by {multiplier}, and AC takes off {blocked}."
        "|The damage is multiplied by {multiplier}.|AC takes {blocked} off the damage.]"
    )
    brief = ""


def deal(
    table: PhilTable,
    attacker: str,
    target: str,
    rolled: int,
    multiplier: int,
    ac: int = 0,
    where: str | None = None,
) -> None:
    """Multiply, and then let armour block its share."""
    if multiplier > 1 or ac:
        table.record(
            DamageAdjusted(
                character=target,
                by=attacker,
                rolled=rolled,
                multiplier=multiplier if multiplier > 1 else None,
                blocked=ac or None,
            )
        )
    wound(table, target, max(0, rolled * multiplier - ac), attacker, where)


def no_less_than_nothing(total: int, last_face: int) -> int:
    return max(0, total)
