"""What odds count in a run of events. It reads only the outcomes that all games share."""

from collections import defaultdict
from typing import Literal

from rollbook_rules.engine.descriptions import Severity
from rollbook_rules.engine.outcomes import Healed, HealthChanged, Hit, Missed, Tested, Wounded
from rollbook_rules.engine.state import AnyState
from rollbook_rules.engine.table import AnyTable, Rolled
from rollbook_rules.refusal import Forbidden

Kind = Literal[
    "hits", "criticals", "damage", "healing", "down", "dead", "tests", "passes", "partials", "total"
]
Measure = tuple[Kind, str | None, str]
"""What is counted, for which character, and the purpose if it is a test."""
Measures = dict[Measure, int]
"""They add up, from one part of a command to the next."""

FALLEN: tuple[tuple[Kind, Severity], ...] = (("down", Severity.DOWN), ("dead", Severity.DEAD))


def no_odds() -> Forbidden:
    return Forbidden("no_odds", "Only the GM gets odds when the numbers of a closed NPC enter them.")


def require_open(table: AnyTable, character: str | None) -> None:
    if character and not table.is_gm and table.state.exposure(character) != "open":
        raise no_odds()


def severity_of(table: AnyTable, state: AnyState, character: str) -> Severity:
    found = state.characters.get(character)
    return table.system.health(found, state.house_rules).severity if found else Severity.UNHURT


def measure(table: AnyTable, before: AnyState) -> Measures:
    """Of the table's events, which began in the state `before`. `down` and `dead` count the change."""
    found: Measures = defaultdict(int)
    for event in table.events:
        if isinstance(event, Rolled):
            require_open(table, event.against)
            if table.events[0] is event:
                found["total", None, ""] = event.total
        elif isinstance(event, Hit):
            found["hits", event.target, ""] += 1
            found["criticals", event.target, ""] += event.critical
        elif isinstance(event, Missed):
            found["hits", event.target, ""] += 0
        elif isinstance(event, Wounded):
            found["damage", event.character, ""] += event.amount
        elif isinstance(event, Healed):
            found["healing", event.character, ""] += event.amount
        elif isinstance(event, Tested):
            found["tests", event.character, event.purpose] += 1
            found["passes", event.character, event.purpose] += event.success
            found["partials", event.character, event.purpose] += event.partial
        elif isinstance(event, HealthChanged):
            was = severity_of(table, before, event.character)
            for kind, level in FALLEN:
                found[kind, event.character, ""] = (event.severity >= level) - (was >= level)
    return found
