"""RIP as the engine sees it."""

from collections.abc import Container, Iterable
from typing import Any, get_args

from msgspec.structs import replace

from rollbook_rules.engine.descriptions import Agenda, Bar, Derived, Health, LineupEntry, SheetSection
from rollbook_rules.engine.outcomes import announce_health
from rollbook_rules.engine.state import Encounter
from rollbook_rules.engine.system import Candidate, RuleSystem
from rollbook_rules.engine.timing import Place
from rollbook_rules.rip import (
    actions,
    answers,
    arms,
    attacks,
    buttons,
    checks,
    clashes,
    damage,
    death,
    first_aid,
    flags,
    gear_words,
    melee,
    movement,
    ranged,
    reactions,
    resting,
    rounds,
    rulings,
    sections,
    sheets,
    spells,
    standings,
    timekeeping,
    wounds,
)
from rollbook_rules.rip.creatures import Creature, Stat
from rollbook_rules.rip.equipment import WEAPONS
from rollbook_rules.rip.state import RipCatalogue, RipHouseRules, RipSheet, RipState, RipTable


class Rip(RuleSystem[Creature, RipState, RipTable]):
    name = "rip"
    title = "RIP"
    topics = (
        checks, actions, rounds, movement, arms, attacks, reactions, answers, melee, ranged, clashes, spells,
        damage, wounds, first_aid, resting, death, timekeeping, flags, rulings,
    )  # fmt: skip

    state_type = RipState
    derived_type = sheets.RipDerived
    sheet_type = RipSheet
    tracks_type = sheets.RipTracks
    encounter_view_type = standings.FightView
    catalogue = RipCatalogue(weapons=WEAPONS)

    stats = get_args(Stat)
    health_stat = "wounds"
    round_seconds = 5
    examples = {
        "add_character": {
            "id": "thrud",
            "name": "Thrud",
            "abilities": {"strength": 5, "fate": 2},
            "skills": {"melee": 4},
            "weapons": [{"name": "Sword", "rating": 2, "parry": 1}],
            "armour": [{"up_to": 2, "value": 4}, {"up_to": 3, "value": 2}],
        },
        "edit_character": {"character": "thrud", "skills": {"healing": 2}, "shield": "normal"},
        "override": {"character": "orc", "damage": 1, "reason": "an old wound"},
        "set_house_rules": {"damage_reroll": "flat"},
        "define": {
            "templates": [{"name": "Goblin", "npc": True, "cannon_fodder": True, "weapons": ["Club"]}]
        },
    }

    def build(self, table: RipTable, character: str, sheet: RipSheet, previous: Creature | None) -> Creature:
        return sheets.build(table, character, sheet, previous)

    def check(self, table: RipTable, character: Creature) -> None:
        sheets.check_tracks(character)

    def health(self, character: Creature, house_rules: RipHouseRules) -> Health:
        return wounds.health(character)

    def health_up_close(self, character: Creature, house_rules: RipHouseRules) -> Health:
        return wounds.health_up_close(character)

    def with_extra_health(self, character: Creature, extra: int, gain: int) -> dict[str, int]:
        full = replace(character, extra_wounds=extra).full_wounds
        return {"extra_wounds": extra, "wounds_left": min(full, character.wounds_left + gain)}

    def derive(self, character: Creature, house_rules: RipHouseRules) -> Derived:
        return sheets.derive(character)

    def value(self, character: Creature, name: str) -> int | None:
        return sheets.value(character, name)

    def sections(self, character: Creature, state: RipState, public: bool) -> Iterable[SheetSection]:
        return sections.sections(character, state, public, self.round_seconds)

    def describe(self, entry: Any) -> str:
        return gear_words.describe(entry)

    def hurt(self, table: RipTable, character: Creature, amount: int, by: str | None) -> None:
        wounds.suffer(table, character, amount, by)
        announce_health(table, character)

    def heal(self, table: RipTable, character: Creature, amount: int, by: str | None) -> None:
        wounds.mend(table, character, amount, by)
        announce_health(table, character)

    def rule_against_healing(self, character: Creature) -> str:
        return f"{character.name} is dead, and must be revived first."

    def set_health(self, table: RipTable, character: Creature, bar: Bar, value: int) -> None:
        # The bar stops at a critical wound, and damage does not.
        unshown = max(0, wounds.missing(character) - (bar.maximum - bar.value))
        super().set_health(table, character, bar, value + unshown if value > bar.value else value)

    def candidates(self, table: RipTable, character: Creature) -> Iterable[Candidate]:
        return buttons.candidates(table, character)

    def show_encounter(self, state: RipState, public: bool) -> Encounter | None:
        return standings.show_fight(state, public)

    def lineup(self, state: RipState, public: bool) -> list[LineupEntry]:
        return standings.lineup(state, public)

    def agenda(self, state: RipState, public: bool) -> Agenda:
        return standings.agenda(state, public)

    def conceal(
        self, state: RipState, revised: RipState | None = None, secret_slots: Container[int] = ()
    ) -> RipState:
        """The state without its secrets. An attack that was made in secret waits without its attacker."""
        attacks = (*state.waiting_attacks, *(revised.waiting_attacks if revised else ()))
        if not (secret := {a.id for a in attacks if a.visibility != "public" or a.slot in secret_slots}):
            return state
        waiting = [replace(a, attacker=None) if a.id in secret else a for a in state.waiting_attacks]
        return replace(state, waiting_attacks=tuple(waiting))

    def has_had_its_round(self, state: RipState, character: str) -> bool:
        return actions.has_had_its_round(state, character)

    def phase(self, state: RipState) -> rounds.Step:
        return rounds.phase(state)

    def catch_up(self, table: RipTable, until: Place) -> None:
        rounds.catch_up(table, until)

    def waiting_for(self, state: RipState, public: bool) -> tuple[str, ...]:
        return standings.waiting_for(state, public)

    def leaving(self, table: RipTable, character: Creature) -> None:
        rounds.leave(table, character.id)

    def removing(self, table: RipTable, character: Creature) -> None:
        reactions.call_off(table, character.id)
        resting.lose_healer(table, character.id)
        if table.state.encounter:
            table.record(rounds.RoundForgot(character=character.id))

    def ending(self, table: RipTable) -> None:
        reactions.call_off(table)

    def pass_time(self, table: RipTable, seconds: int, keep_going: bool) -> None:
        timekeeping.pass_time(table, seconds, keep_going)
