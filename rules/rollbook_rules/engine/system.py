"""What a game gives the engine: its types, its topics, and its answers to the shared commands."""

from abc import ABC, abstractmethod
from collections.abc import Container, Iterable, Sequence
from types import ModuleType
from typing import Any, ClassVar, Literal, NamedTuple

from rollbook_rules.data import Data
from rollbook_rules.engine.messages import Command
from rollbook_rules.engine.outcomes import Health
from rollbook_rules.engine.secrecy import Own, Public
from rollbook_rules.engine.state import AnyState, Catalogue, Character, Encounter, HouseRules
from rollbook_rules.engine.table import Table
from rollbook_rules.engine.timing import Place
from rollbook_rules.shared import clock
from rollbook_rules.shared.roster import Sheet, Tracks


class Bar(Data):
    """A gauge for a client to draw, full at `maximum`."""

    name: str
    value: int
    maximum: int


class Derived(Data):
    """What follows from a character, shown beside its own fields. The first bar is its health."""

    conditions: Public[tuple[str, ...]] = ()
    bars: Own[tuple[Bar, ...]] = ()


class Candidate(NamedTuple):
    """Something that a character might do. `aim` names the field that still needs a target."""

    label: str
    command: Command
    aim: Literal["target", "targets"] | None = None


class RuleSystem[C: Character, S: AnyState](ABC):
    name: ClassVar[str]
    title: ClassVar[str]
    topics: ClassVar[Sequence[ModuleType]]
    """The modules whose commands and events make up the game."""

    state_type: ClassVar[type[AnyState]]
    character_type: ClassVar[type[Character]]
    derived_type: ClassVar[type[Derived]]
    sheet_type: ClassVar[type[Sheet]]
    tracks_type: ClassVar[type[Tracks]]
    encounter_type: ClassVar[type[Encounter]]
    encounter_view_type: ClassVar[type[Encounter]]
    house_rules_type: ClassVar[type[HouseRules]]
    catalogue: ClassVar[Catalogue]
    """What ships with the game."""

    stats: ClassVar[Sequence[str]]
    """What an effect can modify."""
    round_seconds: ClassVar[int]
    has_turns: ClassVar[bool]
    examples: ClassVar[dict[str, dict[str, Any]]] = {}
    """For the commands that take the game's own fields, by name: `add_character` and the like."""

    def initial_state(self) -> AnyState:
        return self.state_type(house_rules=self.house_rules_type(), catalogue=type(self.catalogue)())

    @abstractmethod
    def build(self, table: Table[C, S], character: str, sheet: Any, previous: C | None) -> C:
        """Check a sheet and make its character. An edit keeps what happened to `previous`."""

    @abstractmethod
    def health(self, character: C, house_rules: Any) -> Health: ...

    @abstractmethod
    def derive(self, character: C, house_rules: Any) -> Derived: ...

    @abstractmethod
    def value(self, character: C, name: str) -> int | None:
        """What `@name` stands for in dice notation. `name` is in lower case."""

    @abstractmethod
    def hurt(self, table: Table[C, S], character: C, amount: int) -> None:
        """Damage by the GM's word."""

    @abstractmethod
    def heal(self, table: Table[C, S], character: C, amount: int) -> None:
        """Healing by the GM's word."""

    @abstractmethod
    def candidates(self, table: Table[C, S], character: C) -> Iterable[Candidate]:
        """The buttons to offer, legal now or not: the rules are asked about each."""

    @abstractmethod
    def show_encounter(self, state: S, public: bool) -> Encounter | None:
        """The encounter to show. For the `public`, a hidden combatant leaves no gap or marker in it."""

    @abstractmethod
    def waiting_for(self, state: S, public: bool) -> tuple[str, ...]:
        """Who must act before play can go on."""

    @abstractmethod
    def phase(self, state: S) -> object:
        """Where the running round stands: its turn, or its step."""

    @abstractmethod
    def catch_up(self, table: Table[C, S], until: Place) -> None:
        """After a repeated action, move play on to where it went the first time. Those on the way pass."""

    def place(self, state: S) -> Place:
        encounter = state.encounter
        return Place(encounter.id, encounter.round, self.phase(state)) if encounter else Place()

    def secret_effects(self, character: C) -> tuple[str, ...]:
        """The names of the effects on a character that only the GM knows of."""
        return tuple([effect.name for effect in character.effects if not effect.visible])

    def conceal(self, state: S, revised: S | None = None, secret_slots: Container[int] = ()) -> S:
        """The state without the secrets that its marks do not cover.

        A past state also loses what is secret in its `revised` form, or comes from one of the `secret_slots`.
        """
        return state

    def check(self, table: Table[C, S], character: C) -> None:
        """Refuse a character whose tracks the GM has set to what cannot be."""

    def xp_awarded(self, table: Table[C, S], character: C) -> None:
        """After an award."""

    def joined(self, table: Table[C, S], characters: Sequence[C]) -> None:
        """After characters have entered the encounter."""

    def leaving(self, table: Table[C, S], character: C) -> None:
        """Before a character leaves the encounter."""

    def hiding_changed(self, table: Table[C, S]) -> None:
        """After a character has been hidden or revealed."""

    def removing(self, table: Table[C, S], character: C) -> None:
        """Before a character, already out of any encounter, leaves the session."""

    def ending(self, table: Table[C, S]) -> None:
        """Before the encounter ends."""

    def pass_time(self, table: Table[C, S], seconds: int, keep_going: bool) -> None:
        """Move the clock on. A game may stop short for the GM's attention, unless told to keep going."""
        clock.tick(table, seconds)


AnySystem = RuleSystem[Any, Any]
