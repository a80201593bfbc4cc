"""The state that all games share. Each game subclasses the parts that it adds to."""

from collections.abc import Sequence
from typing import Annotated, Any, Literal, Self

from msgspec import Meta, to_builtins
from msgspec.structs import replace

from rollbook_rules import names
from rollbook_rules.data import Data
from rollbook_rules.engine.messages import Visibility
from rollbook_rules.engine.secrecy import Exposure, Own, Public, Subject, Who

MINUTE = 60
HOUR = 60 * MINUTE
DAY = 24 * HOUR
DAWN = 6 * HOUR


def time_of(clock: int) -> str:
    """The game clock counts seconds from the first dawn, and days turn at dawn."""
    hours, seconds = divmod((clock + DAWN) % DAY, HOUR)
    return f"day {clock // DAY + 1}, {hours:02}:{seconds // MINUTE:02}"


class TurnEdge(Data):
    """The start or the end of a combatant's turn, the `turns`th time that it comes."""

    of: Own[Who]
    edge: Own[Literal["start", "end"]]
    turns: Own[int]


class Effect(Data):
    """Something that lasts on a character. It ends with the first of its limits, if it has any."""

    name: Own[str]
    modifiers: Own[dict[str, int]] = {}
    visible: Own[bool] = True
    until_clock: Own[int | None] = None
    until_turn: Own[TurnEdge | None] = None
    until_encounter_ends: Own[bool] = False

    def is_up(self, clock: int) -> bool:
        return self.until_clock is not None and self.until_clock <= clock


class Character(Data):
    id: Public[Subject]
    name: Public[str]
    npc: Public[bool] = False
    hidden: Public[bool] = False
    open: Public[bool] = False
    portrait: Public[str | None] = None
    colour: Public[str | None] = None
    xp: Own[int] = 0
    effects: Own[tuple[Effect, ...]] = ()

    @property
    def exposure(self) -> Exposure:
        if self.hidden:
            return "hidden"
        return "closed" if self.npc and not self.open else "open"

    def without_effects(self, names: Sequence[str]) -> Self:
        return (
            replace(self, effects=tuple([e for e in self.effects if e.name not in names])) if names else self
        )

    def with_tracks(self, tracks: dict[str, int]) -> Self:
        """The character with these numbers, which an event has recorded by the names of their fields."""
        return replace(self, **tracks)

    def track_of(self, bar: str) -> str:
        """The track that holds the value of one of its bars, other than the first."""
        return bar.lower()

    def as_written(self) -> dict[str, Any]:
        """Its fields, as its sheet would have them."""
        fields: dict[str, Any] = to_builtins(self)
        return fields


class Encounter(Data):
    """A fight.

    `id` is the seq of the action that started it.

    `secrets` has the combatants whose initiative or declaration was made in secret.
    """

    id: Public[int]
    name: Public[str | None] = None
    round: Public[int] = 1
    members: Public[tuple[Who, ...]] = ()
    secret_name: bool = False
    secrets: dict[str, Visibility] = {}

    def timing(self, bearer: Character, effect: str) -> Self:
        """The encounter once a timed effect has begun in it."""
        return self


PlayerFaces = Annotated[bool, Meta(description="Players may enter the faces of their own dice.")]
PlayerBars = Annotated[
    bool, Meta(description="Players may harm, heal and set the bars of their own characters.")
]


class HouseRules(Data):
    player_faces: Public[PlayerFaces] = False
    player_bars: Public[PlayerBars] = False


class Catalogue(Data):
    """The things that a sheet can name.

    Each field is a shelf: a tuple of things with a `name`. Each game has a shelf of `templates`.
    """


class State[C: Character, E: Encounter, H: HouseRules, K: Catalogue](Data):
    """All that the events of a session fold to.

    `catalogue` holds what the session has defined, without what ships with the game.
    """

    characters: dict[str, C] = {}
    encounter: Public[E | None] = None
    clock: Public[int] = 0
    house_rules: Public[H]
    catalogue: Public[K]

    def with_character(self, character: C) -> Self:
        return replace(self, characters={**self.characters, character.id: character})

    def change(self, character: str, /, **fields: object) -> Self:
        return self.with_character(replace(self.characters[character], **fields))

    def change_encounter(self, **fields: object) -> Self:
        assert self.encounter is not None
        return replace(self, encounter=replace(self.encounter, **fields))

    def exposure(self, character: str) -> Exposure:
        # One that has been removed may have been hidden.
        found = self.characters.get(character)
        return found.exposure if found else "hidden"

    def ids_like(self, written: str, public: bool) -> list[str]:
        """The characters whose id or name is nearest to what was written, of those that the reader sees."""
        seen = [c for c in self.characters.values() if not (public and c.hidden)]
        return names.nearest_meanings(written, [(name, c.id) for c in seen for name in (c.id, c.name)])

    def name_of(self, character: str | None, public: bool, unknown: str = "Something") -> str:
        """A character's name, for a sentence that the GM or the public will read."""
        found = self.characters.get(character or "")
        return found.name if found and not (public and found.hidden) else unknown


AnyState = State[Any, Any, Any, Any]
