"""`RuleSystem`, the one interface of a game: its types, its topics, and its answers to the engine."""

import sys
from abc import ABC, abstractmethod
from collections.abc import Container, Iterable, Sequence
from functools import cached_property
from types import ModuleType
from typing import Any, ClassVar, Literal, NamedTuple, get_args

from msgspec.structs import fields

from rollbook_rules.data import Data
from rollbook_rules.engine.descriptions import Agenda, Bar, Budget, Derived, Health, LineupEntry, SheetSection
from rollbook_rules.engine.forms import Sheet, Tracks
from rollbook_rules.engine.messages import Command
from rollbook_rules.engine.phrases import fields_in_words
from rollbook_rules.engine.state import AnyState, Catalogue, Character, Effect, Encounter, HouseRules
from rollbook_rules.engine.timing import Place

Side = Literal["foe", "friend", "anyone"]


class Candidate(NamedTuple):
    """Something that a character might do.

    `aim` names the field that still needs a target, and `asks` any that need an answer from the user.
    `group` is a word that several labels begin with, such as "Cast". `Option` explains the others.
    """

    label: str
    command: Command
    aim: Literal["target", "targets"] | None = None
    group: str | None = None
    asks: tuple[str, ...] = ()
    meant_for: Side = "foe"
    one_target: bool = False
    answers: bool = False
    note: str | None = None
    warning: str | None = None


class RuleSystem[C: Character, S: AnyState, T](ABC):
    """A game, over its character, its state and its `Table`. It keeps no state of its own.

    A method that takes `public` answers for players and spectators if that is true, and must then keep out
    whatever only the GM may know.
    """

    name: ClassVar[str]
    """What sessions call it, and what its commands' and events' tags begin with."""
    title: ClassVar[str]
    topics: ClassVar[Sequence[ModuleType]] = ()
    """The modules whose commands and events make up the game. By default, the one that defines it."""

    state_type: ClassVar[type[AnyState]]
    sheet_type: ClassVar[type[Sheet]]
    tracks_type: ClassVar[type[Tracks]] = Tracks
    derived_type: ClassVar[type[Derived]] = Derived
    encounter_view_type: ClassVar[type[Encounter]]
    catalogue: ClassVar[Catalogue]
    """What ships with the game."""

    stats: ClassVar[Sequence[str]] = ()
    """What an effect can modify."""
    health_stat: ClassVar[str | None] = None
    """The one of those that moves the end of the first bar. It needs `with_extra_health`."""
    round_seconds: ClassVar[int] = 6
    has_turns: ClassVar[bool] = False
    examples: ClassVar[dict[str, dict[str, Any]]] = {}
    """For the docs of the commands that take the game's own fields, by name: `add_character` and the like."""

    @cached_property
    def character_type(self) -> type[Character]:
        found: type[Character] = get_args(self._state_fields["characters"])[1]
        return found

    @cached_property
    def encounter_type(self) -> type[Encounter]:
        found: type[Encounter] = get_args(get_args(self._state_fields["encounter"])[0])[0]
        return found

    @cached_property
    def house_rules_type(self) -> type[HouseRules]:
        found: type[HouseRules] = get_args(self._state_fields["house_rules"])[0]
        return found

    @cached_property
    def _state_fields(self) -> dict[str, Any]:
        return {field.name: field.type for field in fields(self.state_type)}

    def all_topics(self) -> Sequence[ModuleType]:
        return self.topics or (sys.modules[type(self).__module__],)

    def initial_state(self) -> AnyState:
        return self.state_type(house_rules=self.house_rules_type(), catalogue=type(self.catalogue)())

    # Characters

    @abstractmethod
    def build(self, table: T, character: str, sheet: Any, previous: C | None) -> C:
        """Check a sheet and make its character. An edit keeps what happened to `previous`."""

    def check(self, table: T, character: C) -> None:
        """Refuse a character whose tracks the GM has set to what cannot be."""

    def value(self, character: C, name: str) -> int | None:
        """What `@name` stands for in dice notation. Compare it by `names.key_of`."""
        return None

    def stats_of(self, character: C) -> Sequence[str]:
        """What an effect on this character can modify."""
        return self.stats

    def secret_effects(self, character: C) -> tuple[str, ...]:
        """The names of the effects on a character that only the GM knows of."""
        return tuple([effect.name for effect in character.effects if not effect.visible])

    def xp_awarded(self, table: T, character: C) -> None:
        """After an award."""

    def hiding_changed(self, table: T) -> None:
        """After a character has been hidden or revealed."""

    def removing(self, table: T, character: C) -> None:
        """Before a character, already out of any encounter, leaves the session."""

    # Health

    @abstractmethod
    def health(self, character: C, house_rules: Any) -> Health:
        """How the character is, in a word."""

    def health_up_close(self, character: C, house_rules: Any) -> Health:
        """The word for those who may read the sheet, where `health` leaves out harm that does not show."""
        return self.health(character, house_rules)

    def with_extra_health(self, character: C, extra: int, gain: int) -> dict[str, int]:
        """The tracks once effects add `extra` to its full health. What it has left rises by `gain`."""
        raise NotImplementedError

    @abstractmethod
    def hurt(self, table: T, character: C, amount: int, by: str | None) -> None:
        """Record damage that no attack dealt, past any armour."""

    @abstractmethod
    def heal(self, table: T, character: C, amount: int, by: str | None) -> None:
        """Record healing, no further than whole."""

    def rule_against_healing(self, character: C) -> str:
        """The sentence that refuses to heal the dead."""
        return f"{character.name} is dead."

    def set_health(self, table: T, character: C, bar: Bar, value: int) -> None:
        """Take the character's first bar to another value."""
        if value < bar.value:
            self.hurt(table, character, bar.value - value, None)
        else:
            self.heal(table, character, value - bar.value, None)

    # What clients draw

    @abstractmethod
    def derive(self, character: C, house_rules: Any) -> Derived:
        """The character's bars and conditions, and whatever else follows from its fields."""

    def sections(self, character: C, state: S, public: bool) -> Iterable[SheetSection]:
        """The sheet in words, but for its health, effects and XP. A closed NPC's is never asked for."""
        return ()

    def describe(self, entry: Any) -> str:
        """An entry of the catalogue in words, without its name. A template is never asked for."""
        return fields_in_words(entry)

    def as_taken(self, entry: Any) -> Data:
        """An entry of the catalogue as a sheet holds it, if `build` fills in what the entry leaves out."""
        taken: Data = entry
        return taken

    def budgets(self, character: C) -> tuple[Budget, ...]:
        """The points that the character's sheet has spent, if the game counts any."""
        return ()

    @abstractmethod
    def candidates(self, table: T, character: C) -> Iterable[Candidate]:
        """The buttons to offer, legal now or not: the rules are asked about each."""

    @abstractmethod
    def show_encounter(self, state: S, public: bool) -> Encounter | None:
        """The encounter to show. For the `public`, a hidden combatant leaves no gap or marker in it."""

    @abstractmethod
    def lineup(self, state: S, public: bool) -> list[LineupEntry]:
        """Those in the running encounter, in order. The engine leaves out the hidden."""

    @abstractmethod
    def agenda(self, state: S, public: bool) -> Agenda:
        """Where play stands, in or out of an encounter. The engine keeps its `advances` for the GM."""

    @abstractmethod
    def waiting_for(self, state: S, public: bool) -> tuple[str, ...]:
        """Who must act before play can go on."""

    def conceal(self, state: S, revised: S | None = None, secret_slots: Container[int] = ()) -> S:
        """The state without the secrets that its marks do not cover.

        A past state also loses what is secret in its `revised` form, or comes from one of the `secret_slots`.
        """
        return state

    # Encounters and time

    def joined(self, table: T, characters: Sequence[C]) -> None:
        """After characters have entered the encounter."""

    def leaving(self, table: T, character: C) -> None:
        """Before a character leaves the encounter."""

    def ending(self, table: T) -> None:
        """Before the encounter ends."""

    @abstractmethod
    def pass_time(self, table: T, seconds: int, keep_going: bool) -> None:
        """Move the clock on. A game may stop short for the GM's attention, unless told to keep going."""

    def outlasts_the_clock(self, state: S, bearer: C, effect: Effect) -> bool:
        """Whether an effect whose time is up as a round begins lasts into it. The game must then end it."""
        return False

    def has_had_its_round(self, state: S, character: str) -> bool:
        """Whether an effect of some rounds that begins now should count them from the next."""
        return False

    @abstractmethod
    def phase(self, state: S) -> object:
        """Where the running round stands: its turn, or its step."""

    @abstractmethod
    def catch_up(self, table: T, until: Place) -> None:
        """After a repeated action, move play on to where it went the first time. Those on the way pass."""

    def place(self, state: S) -> Place:
        encounter = state.encounter
        return Place(encounter.id, encounter.round, self.phase(state)) if encounter else Place()


AnySystem = RuleSystem[Any, Any, Any]
