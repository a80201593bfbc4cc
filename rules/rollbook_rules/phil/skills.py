"""What a skill is: its kind, its three base attributes, its ranks and their price."""

from typing import Annotated, Literal

from msgspec import Meta

from rollbook_rules import names
from rollbook_rules.data import Data, Line, Name
from rollbook_rules.engine.hints import GM_SETS, PROMINENT, share_of
from rollbook_rules.phil.attributes import Attribute

Kind = Literal["ordinary", "magic", "knowledge", "supplemental"]

MAX_SKILLS = 100
MAX_RANK = 1000
RANKS_PER_LEVEL = 2

Rank = Annotated[int, Meta(ge=0, le=MAX_RANK)]
Basis = Annotated[tuple[Attribute, ...], Meta(min_length=3, max_length=3)]

MAGIC_BASIS: Basis = ("magic", "intuition", "wisdom")
KNOWLEDGE_BASIS: Basis = ("wisdom", "wisdom", "wisdom")
PRICES: dict[Kind, float] = {"ordinary": 1, "magic": 1, "knowledge": 0.5, "supplemental": 0.5}


class SkillEntry(Data, omit_defaults=True):
    """A line of the skills table. What is left out comes from the catalogue, or follows from the kind."""

    name: Name
    kind: Annotated[Kind | None, PROMINENT] = None
    attributes: Annotated[
        Basis | None, Meta(description="The base attributes, which may repeat."), PROMINENT
    ] = None
    cost: (
        Annotated[float, Meta(ge=0.5, le=100, multiple_of=0.5), Meta(description="Points a rank."), GM_SETS]
        | None
    ) = None
    ranks_per_level: (
        Annotated[int, Meta(ge=1, le=10), Meta(description="In place of the usual 2."), GM_SETS] | None
    ) = None
    requires: Annotated[Line, Meta(description="Prerequisites, to judge at the table."), GM_SETS] | None = (
        None
    )


class Skill(SkillEntry):
    """A skill that a character has."""

    rank: Annotated[Rank, Meta(examples=[1])]
    at_ranks: Annotated[
        Rank,
        Meta(title="To AT", description="A weapon skill's ranks in AT. The rest go to PA."),
        share_of("rank", rest="To PA", named_on="weapons"),
    ] = 0

    @property
    def price(self) -> float:
        return self.rank * (self.cost or PRICES[self.kind or "ordinary"])


def key_of(skill: str) -> str:
    """The rule book calls one skill both "Fire magic" and "fire"."""
    return names.key_of(skill).removesuffix("magic") or "magic"
