"""The house rules, the encounter and the state of a game."""

from typing import Annotated, Literal, Self

from msgspec import Meta
from msgspec.structs import replace

from rollbook_rules.data import Positive
from rollbook_rules.engine.secrecy import Public
from rollbook_rules.engine.state import HouseRules, State
from rollbook_rules.engine.table import Table
from rollbook_rules.phil.catalogue import PhilCatalogue
from rollbook_rules.phil.character import PhilCharacter
from rollbook_rules.phil.sheet import MAX_LEVEL
from rollbook_rules.turns.state import TurnOrder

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


class PhilEncounter(TurnOrder):
    """An encounter. `parries` counts the defence rolls made this round."""

    parries: dict[str, int] = {}

    def renewed(self) -> Self:
        return replace(self, parries={})


class PhilState(State[PhilCharacter, PhilEncounter, PhilHouseRules, PhilCatalogue]):
    def encounter_of(self, character: str) -> PhilEncounter | None:
        """The running encounter, if the character is in it."""
        return self.encounter if self.encounter and character in self.encounter.initiative else None


PhilTable = Table[PhilCharacter, PhilState]
