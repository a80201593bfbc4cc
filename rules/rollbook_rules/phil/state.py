"""The house rules, the encounter and the state of a game."""

from typing import Annotated, Literal

from msgspec import Meta

from rollbook_rules.data import Positive
from rollbook_rules.engine.secrecy import Public
from rollbook_rules.engine.state import Encounter, HouseRules, State
from rollbook_rules.engine.table import Table
from rollbook_rules.phil.catalogue import PhilCatalogue
from rollbook_rules.phil.character import PhilCharacter
from rollbook_rules.phil.sheet import MAX_LEVEL

Penalty = Annotated[int, Meta(ge=-100, le=0)]
Critical = Annotated[
    Literal["gm", "auto"], Meta(description="The GM names each multiplier, or a wide margin gives x4.")
]
Surplus = Annotated[Literal["reset", "carry"], Meta(description="What becomes of XP beyond a level's cost.")]
Thresholds = Annotated[
    tuple[Positive, ...], Meta(max_length=MAX_LEVEL - 8, description="The XP to reach level 9, 10 and so on.")
]
AimPenalty = Annotated[Penalty, Meta(description="Until this is set, only the GM may send an aimed shot.")]


class PhilHouseRules(HouseRules):
    critical: Public[Critical] = "gm"
    xp_surplus: Public[Surplus] = "reset"
    xp_thresholds: Public[Thresholds] = ()
    slash_penalty: Public[Penalty] = -2
    aim_penalty: Public[AimPenalty | None] = None
    near_death_percent: Public[Annotated[int, Meta(ge=0, le=99)]] = 20
    near_death_penalty: Public[Penalty] = -6


class PhilEncounter(Encounter):
    """`rolled` holds initiative without effects, and `initiative` what this round's order was made from.

    `parries` counts the defence rolls made this round. `waiting` are those whose turn is still to come in it.
    `due` are the hidden combatants whose turn has come, and who have yet to take it.
    """

    rolled: dict[str, int] = {}
    initiative: dict[str, int] = {}
    order: tuple[str, ...] = ()
    turn: str | None = None
    waiting: tuple[str, ...] = ()
    due: tuple[str, ...] = ()
    parries: dict[str, int] = {}

    def after(self, combatant: str | None) -> tuple[str, ...]:
        return self.order[self.order.index(combatant) + 1 :] if combatant in self.order else ()


class PhilState(State[PhilCharacter, PhilEncounter, PhilHouseRules, PhilCatalogue]):
    def encounter_of(self, character: str) -> PhilEncounter | None:
        """The running encounter, if the character is in it."""
        return self.encounter if self.encounter and character in self.encounter.initiative else None


PhilTable = Table[PhilCharacter, PhilState]
