"""RIP as the core sees it."""

from collections.abc import Iterable
from typing import get_args

from rollbook_rules.core.outcomes import Health, Wounded, announce_health
from rollbook_rules.core.state import Encounter
from rollbook_rules.core.system import Candidate, Derived, RuleSystem
from rollbook_rules.rip import (
    actions,
    arms,
    attacks,
    checks,
    damage,
    flags,
    melee,
    movement,
    reactions,
    sheets,
    wounds,
)
from rollbook_rules.rip.creatures import Creature, Stat
from rollbook_rules.rip.equipment import WEAPONS
from rollbook_rules.rip.state import Fight, RipCatalogue, RipHouseRules, RipSheet, RipState, RipTable


class Rip(RuleSystem[Creature, RipState]):
    name = "rip"
    title = "RIP"
    topics = (checks, actions, movement, arms, attacks, reactions, melee, damage, wounds, flags)

    state_type = RipState
    character_type = Creature
    derived_type = sheets.RipDerived
    sheet_type = RipSheet
    tracks_type = sheets.RipTracks
    encounter_type = Fight
    encounter_view_type = Fight
    house_rules_type = RipHouseRules
    catalogue = RipCatalogue(weapons=WEAPONS)

    stats = get_args(Stat)
    round_seconds = 5
    has_turns = False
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

    def derive(self, character: Creature, house_rules: RipHouseRules) -> Derived:
        return sheets.derive(character)

    def value(self, character: Creature, name: str) -> int | None:
        return sheets.value(character, name)

    def hurt(self, table: RipTable, character: Creature, amount: int) -> None:
        if character.cannon_fodder and not character.wounds_left and amount < wounds.DROPS_CANNON_FODDER:
            table.record(Wounded(character=character.id, amount=0, tracks={}))
        wounds.suffer(table, character, amount)
        announce_health(table, character)

    def heal(self, table: RipTable, character: Creature, amount: int) -> None:
        if character.dead:
            table.forbid("dead", f"{character.name} is dead, and must be revived first.")
        wounds.mend(table, character, amount)
        announce_health(table, character)

    def candidates(self, table: RipTable, character: Creature) -> Iterable[Candidate]:
        return [Candidate("Strike", melee.Strike(attacker=character.id, target=""), "target")]

    def show_encounter(self, state: RipState, public: bool) -> Encounter | None:
        return state.encounter

    def waiting_for(self, state: RipState, public: bool) -> tuple[str, ...]:
        return ()
