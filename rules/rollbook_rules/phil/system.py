"""Phil's RP System, as the engine sees it."""

from collections.abc import Iterable, Sequence
from typing import get_args

from rollbook_rules.engine.outcomes import Health
from rollbook_rules.engine.system import Candidate, RuleSystem
from rollbook_rules.engine.timing import Place
from rollbook_rules.phil import (
    advancement,
    buttons,
    creation,
    criticals,
    defence,
    equipment,
    health,
    initiative,
    levels,
    magic,
    melee,
    passing,
    pools,
    raising_attributes,
    raising_skills,
    ratings,
    skill_rolls,
    turns,
    views,
)
from rollbook_rules.phil.catalogue import SHIPPED
from rollbook_rules.phil.character import PhilCharacter
from rollbook_rules.phil.sheet import PhilSheet, PhilTracks
from rollbook_rules.phil.spells import Stat
from rollbook_rules.phil.state import PhilEncounter, PhilHouseRules, PhilState, PhilTable
from rollbook_rules.refusal import Invalid


class Phil(RuleSystem[PhilCharacter, PhilState]):
    name = "phil"
    title = "Phil's RP System"
    topics = (
        skill_rolls,
        initiative,
        passing,
        turns,
        melee,
        defence,
        criticals,
        equipment,
        magic,
        pools,
        levels,
        advancement,
        raising_attributes,
        raising_skills,
    )

    state_type = PhilState
    character_type = PhilCharacter
    derived_type = views.PhilDerived
    sheet_type = PhilSheet
    tracks_type = PhilTracks
    encounter_type = PhilEncounter
    encounter_view_type = views.PhilEncounterView
    house_rules_type = PhilHouseRules
    catalogue = SHIPPED

    stats = get_args(Stat)
    # The rule book gives a round no length.
    round_seconds = 6
    has_turns = True
    examples = {
        "add_character": {
            "id": "jak",
            "name": "Jak Snide",
            "attributes": {
                "courage": 4,
                "wisdom": 5,
                "intuition": 2,
                "charisma": -2,
                "agility": 1,
                "dexterity": 2,
                "strength": 1,
                "stamina": 2,
                "magic": 6,
            },
            "skills": [{"name": "Daggers", "rank": 4, "at_ranks": 4}, {"name": "Fire magic", "rank": 4}],
            "weapons": ["Dagger"],
            "armour": "Robes",
        },
        "edit_character": {"character": "ace", "armour": {"name": "Chain shirt", "ac": 4}},
        "override": {"character": "ace", "hp": 40, "reason": "a miscount"},
        "set_house_rules": {"critical": "auto", "xp_surplus": "carry"},
        "define": {"templates": [{"name": "Goblin", "npc": True, "stat_line": {"hp": 20, "at": 6, "pa": 3}}]},
    }

    def build(
        self, table: PhilTable, character: str, sheet: PhilSheet, previous: PhilCharacter | None
    ) -> PhilCharacter:
        return creation.build(table, character, sheet, previous)

    def check(self, table: PhilTable, character: PhilCharacter) -> None:
        for track, full in (("hp", character.max_hp), ("mana", character.max_mana), ("tp", character.max_tp)):
            if getattr(character, track) > full:
                raise Invalid("above_maximum", f"{character.name}'s {track} is full at {full}.", track)

    def health(self, character: PhilCharacter, house_rules: PhilHouseRules) -> Health:
        return health.health_of(character, house_rules)

    def derive(self, character: PhilCharacter, house_rules: PhilHouseRules) -> views.PhilDerived:
        return views.derive(character, house_rules)

    def value(self, character: PhilCharacter, name: str) -> int | None:
        return views.value_of(character, name)

    def hurt(self, table: PhilTable, character: PhilCharacter, amount: int) -> None:
        health.wound(table, character.id, amount)

    def heal(self, table: PhilTable, character: PhilCharacter, amount: int) -> None:
        health.require_alive(table, character)
        health.heal(table, character.id, amount)

    def xp_awarded(self, table: PhilTable, character: PhilCharacter) -> None:
        levels.gain_levels(table, character)

    def candidates(self, table: PhilTable, character: PhilCharacter) -> Iterable[Candidate]:
        return buttons.candidates(table, character)

    def joined(self, table: PhilTable, characters: Sequence[PhilCharacter]) -> None:
        turns.joined(table, characters)

    def leaving(self, table: PhilTable, character: PhilCharacter) -> None:
        turns.leaving(table, character)

    def hiding_changed(self, table: PhilTable) -> None:
        turns.settle(table)

    def phase(self, state: PhilState) -> passing.Turn:
        return passing.phase(state)

    def catch_up(self, table: PhilTable, until: Place) -> None:
        passing.catch_up(table, until)

    def secret_effects(self, character: PhilCharacter) -> tuple[str, ...]:
        # An enchantment is no visible condition, but whoever holds the weapon knows of it.
        return tuple([e.name for e in character.effects if not e.visible and not ratings.is_on_weapon(e)])

    def show_encounter(self, state: PhilState, public: bool) -> views.PhilEncounterView | None:
        return views.show_encounter(state, public)

    def waiting_for(self, state: PhilState, public: bool) -> tuple[str, ...]:
        return turns.waiting_for(state, public)
