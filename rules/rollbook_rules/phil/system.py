"""Phil's RP System, as the engine sees it."""

from collections.abc import Iterable
from typing import Any, get_args

from msgspec.structs import replace

from rollbook_rules.dice.kinds import Pool
from rollbook_rules.engine.descriptions import Budget, Health, SheetSection
from rollbook_rules.engine.system import Candidate
from rollbook_rules.phil import (
    advancement,
    buttons,
    creation,
    criticals,
    defence,
    equipment,
    gear_words,
    health,
    learning,
    levels,
    magic,
    melee,
    pools,
    raising_attributes,
    raising_skills,
    ratings,
    sections,
    skill_rolls,
    views,
)
from rollbook_rules.phil.catalogue import SHIPPED
from rollbook_rules.phil.character import PhilCharacter
from rollbook_rules.phil.sheet import PhilSheet, PhilTracks
from rollbook_rules.phil.skills import SkillEntry
from rollbook_rules.phil.spells import Stat
from rollbook_rules.phil.state import PhilHouseRules, PhilState, PhilTable
from rollbook_rules.refusal import Invalid
from rollbook_rules.shared.encounters import running
from rollbook_rules.turns.system import TurnBased

INITIATIVE_DICE = Pool(2, 6)


class Phil(TurnBased[PhilCharacter, PhilState]):
    name = "phil"
    title = "Phil's RP System"
    topics = (
        skill_rolls,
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
    derived_type = views.PhilDerived
    sheet_type = PhilSheet
    tracks_type = PhilTracks
    encounter_view_type = views.PhilEncounterView
    catalogue = SHIPPED

    stats = get_args(Stat)
    health_stat = "max_hp"
    # The rule book gives a round no length.
    round_seconds = 6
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

    def with_extra_health(self, character: PhilCharacter, extra: int, gain: int) -> dict[str, int]:
        hp = character.hp if character.is_dead else character.hp + gain
        return {"extra_hp": extra, "hp": min(hp, replace(character, extra_hp=extra).max_hp)}

    def derive(self, character: PhilCharacter, house_rules: PhilHouseRules) -> views.PhilDerived:
        return views.derive(character, house_rules)

    def value(self, character: PhilCharacter, name: str) -> int | None:
        return views.value_of(character, name)

    def sections(self, character: PhilCharacter, state: PhilState, public: bool) -> Iterable[SheetSection]:
        return sections.sections(character, state)

    def describe(self, entry: Any) -> str:
        return gear_words.describe(entry)

    def as_taken(self, entry: Any) -> Any:
        return learning.implied(entry) if isinstance(entry, SkillEntry) else entry

    def budgets(self, character: PhilCharacter) -> tuple[Budget, ...]:
        return character.points.budgets() if character.points and not character.npc else ()

    def hurt(self, table: PhilTable, character: PhilCharacter, amount: int, by: str | None) -> None:
        health.wound(table, character.id, amount, by)

    def heal(self, table: PhilTable, character: PhilCharacter, amount: int, by: str | None) -> None:
        health.heal(table, character.id, amount, by)

    def xp_awarded(self, table: PhilTable, character: PhilCharacter) -> None:
        levels.gain_levels(table, character)

    def candidates(self, table: PhilTable, character: PhilCharacter) -> Iterable[Candidate]:
        return buttons.candidates(table, character)

    def roll_initiative(self, table: PhilTable, character: PhilCharacter) -> int:
        who, terms = character.id, ratings.initiative(character)
        return table.roll("initiative", INITIATIVE_DICE, by=who, role=who, modifiers=terms)

    def secret_effects(self, character: PhilCharacter) -> tuple[str, ...]:
        # An enchantment is no visible condition, but whoever holds the weapon knows of it.
        return tuple([e.name for e in character.effects if not e.visible and not ratings.is_on_weapon(e)])

    def encounter_fields(self, state: PhilState, public: bool) -> dict[str, Any]:
        parries = running(state).parries
        if public:
            parries = {who: number for who, number in parries.items() if state.exposure(who) == "open"}
        return super().encounter_fields(state, public) | {"parries": parries}
