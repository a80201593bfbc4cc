"""The defence roll: one a round with the weapon, more with a shield, and then none."""

from typing import Literal

from rollbook_rules.engine.messages import Event
from rollbook_rules.engine.secrecy import Own, Public, Subject
from rollbook_rules.phil.character import PhilCharacter
from rollbook_rules.phil.state import PhilState, PhilTable
from rollbook_rules.shared.encounters import running

Guard = Literal["weapon", "shield"]
ShieldChoice = Literal["parry", "decline"]


class ParrySpent(Event, tag="phil.parry_spent"):
    """The use of a defence roll. `parries` counts the character's defence rolls this round."""

    character: Own[Subject]
    parries: Own[int]

    def apply(self, state: PhilState) -> PhilState:
        return state.change_encounter(parries={**running(state).parries, self.character: self.parries})


class ShieldParried(Event, tag="phil.shield_parried"):
    character: Public[Subject]

    wording = "{character} takes the blow on a shield."


def raise_guard(table: PhilTable, defender: PhilCharacter, choice: ShieldChoice | None) -> Guard | None:
    """Spend one of the defender's rolls and say what it is made with, if there is one to spend."""
    if defender.is_down:
        return None
    encounter = table.state.encounter_of(defender.id)
    if encounter is None:
        return "weapon"
    spent = encounter.parries.get(defender.id, 0)
    if spent > _shield_parries(defender, choice):
        return None
    table.record(ParrySpent(character=defender.id, parries=spent + 1))
    return "shield" if spent else "weapon"


def _shield_parries(defender: PhilCharacter, choice: ShieldChoice | None) -> int:
    if defender.shield is None or defender.shield_use == "stow":
        return 0
    return defender.shield.parries if (choice or defender.shield_use) == "parry" else 0
