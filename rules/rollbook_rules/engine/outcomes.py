"""Outcomes that all games record alike, so that clients, odds and totals need know none of them."""

from typing import Self

from rollbook_rules.engine.descriptions import Severity
from rollbook_rules.engine.messages import Event
from rollbook_rules.engine.secrecy import Own, Public, Shared, Subject, Who
from rollbook_rules.engine.state import AnyState, Character
from rollbook_rules.engine.table import AnyTable


class Tested(Event, tag="tested"):
    """A roll against a fixed number. `partial` marks a success that the GM may count as partial.

    The roll had to reach `needed` or, if it is `under`, not to pass it.
    """

    character: Own[Subject | None]
    purpose: Own[str]
    success: Own[bool]
    partial: Own[bool] = False
    needed: int | None = None
    under: bool = False

    wording = "[{partial?}A bare success|{success?}Success|Failure][, needing {needed}][{under?} or less]."
    brief = "[{character}|The roll] [{partial?}barely succeeds|{success?}succeeds|fails]."


class Hit(Event, tag="hit"):
    attacker: Public[Who]
    target: Public[Subject]
    critical: Public[bool] = False
    attack: Shared[int | None] = None
    defence: Shared[int | None] = None

    wording = "{attacker} hits {target}[{critical?} critically][, {attack} against {defence}]."
    brief = "{attacker} hits {target}[{critical?} critically]."


class Missed(Event, tag="missed"):
    attacker: Public[Who]
    target: Public[Subject]
    attack: Shared[int | None] = None
    defence: Shared[int | None] = None

    wording = "{attacker} misses {target}[, {attack} against {defence}]."
    brief = "{attacker} misses {target}."


class _Tracked(Event):
    character: Own[Subject]
    by: Own[Who | None] = None
    amount: Own[int]
    tracks: Own[dict[str, int]]

    def apply(self, state: AnyState) -> AnyState:
        return state.with_character(state.characters[self.character].with_tracks(self.tracks))

    def aftermath(self) -> Self | None:
        return super().aftermath() if self.amount else None


class Wounded(_Tracked, tag="wounded"):
    """Damage taken. `tracks` holds the character's numbers afterwards."""

    where: Own[str | None] = None

    wording = "{character} takes [{amount?}{amount}|no] damage[ to the {where}]."
    shows_afterwards = True
    own_words = ("by", "where")


class Healed(_Tracked, tag="healed"):
    """Health regained. `tracks` holds the character's numbers afterwards."""

    wording = "{character} heals {amount}."
    shows_afterwards = True
    own_words = ("by",)


class HealthChanged(Event, tag="health_changed"):
    character: Public[Subject]
    health: Public[str]
    severity: Public[Severity]

    wording = "{character} is {health}."
    shows_afterwards = True


def announce_health(table: AnyTable, before: Character) -> None:
    """Tell the table if the word for a character's health has changed since `before`."""
    rules = table.state.house_rules
    health = table.system.health(table.state.characters[before.id], rules)
    if health != table.system.health(before, rules):
        table.record(HealthChanged(character=before.id, health=health.word, severity=health.severity))
