"""Who is in the fight, and which round it is. Each game adds its own order of play."""

from collections.abc import Sequence
from typing import Any

from msgspec.structs import replace

from rollbook_rules.data import Ids, Name
from rollbook_rules.engine.hints import Doer
from rollbook_rules.engine.messages import Command, Event, Visibility
from rollbook_rules.engine.secrecy import Public, Subject
from rollbook_rules.engine.state import AnyState, Character, Encounter
from rollbook_rules.engine.table import AnyTable, Rolled
from rollbook_rules.refusal import Illegal
from rollbook_rules.shared import effects


class EncounterStarted[E: Encounter](Event, tag="encounter_started"):
    name: Public[str | None]
    encounter: E

    wording = "An encounter begins[: {name}]."
    shows_afterwards = True
    own_words = ("name",)

    def apply(self, state: AnyState) -> AnyState:
        return replace(state, encounter=self.encounter)


class Joined(Event, tag="joined"):
    character: Public[Subject]

    wording = "{character} enters the fight."
    shows_afterwards = True

    def apply(self, state: AnyState) -> AnyState:
        return state.change_encounter(members=(*running(state).members, self.character))


class Left(Event, tag="left"):
    character: Public[Subject]

    wording = "{character} leaves the fight."
    shows_afterwards = True

    def apply(self, state: AnyState) -> AnyState:
        encounter = running(state)
        return state.change_encounter(
            members=tuple(member for member in encounter.members if member != self.character),
            secrets={who: seen for who, seen in encounter.secrets.items() if who != self.character},
        )


class Concealed(Event, tag="concealed"):
    """What a secret action has left in the encounter: its `name`, or what characters hold.

    That is an initiative, a declaration or an extra strike.
    """

    visibility: Visibility
    name: bool
    characters: tuple[str, ...]

    def apply(self, state: AnyState) -> AnyState:
        encounter = running(state)
        return state.change_encounter(
            secret_name=encounter.secret_name or self.name,
            secrets=encounter.secrets | dict.fromkeys(self.characters, self.visibility),
        )


class RoundBegan(Event, tag="round_began"):
    round: Public[int]

    wording = "Round {round} begins."
    shows_afterwards = marks_time = True

    def apply(self, state: AnyState) -> AnyState:
        return state.change_encounter(round=self.round)


class EncounterEnded(Event, tag="encounter_ended"):
    rounds: Public[int]

    wording = "The encounter ends in round {rounds}."
    shows_afterwards = True

    def apply(self, state: AnyState) -> AnyState:
        return replace(state, encounter=None)


def running(state: AnyState) -> Any:
    if state.encounter is None:
        raise Illegal("no_encounter", "No encounter is running.")
    return state.encounter


def next_round(table: AnyTable) -> None:
    table.system.pass_time(table, table.system.round_seconds, True)
    table.record(RoundBegan(round=running(table.state).round + 1))


def conceal(table: AnyTable, characters: Sequence[str], name: bool = False) -> None:
    """If the action is secret, keep what it has left in the encounter out of the players' state."""
    if table.visibility != "public" and (characters or name):
        table.record(Concealed(visibility=table.visibility, name=name, characters=tuple(characters)))


def join(table: AnyTable, characters: Sequence[Character], named: bool = False) -> None:
    members = set(running(table.state).members)
    for character in characters:
        if character.id in members:
            raise Illegal("already_in_encounter", f"{character.name} is already in the encounter.")
        table.record(Joined(character=character.id))
    table.system.joined(table, characters)
    conceal(table, [e.character for e in table.events if isinstance(e, Rolled) and e.character], named)


def leave(table: AnyTable, character: Character) -> None:
    table.system.leaving(table, character)
    # No turn will come for an effect that waits on the leaver, nor for one that the leaver bears.
    everyone = table.state.characters.values()
    effects.end(
        table, everyone, lambda effect: bool(effect.until_turn and effect.until_turn.of == character.id)
    )
    now = table.state.clock
    effects.end(table, [table.state.characters[character.id]], lambda e: bool(e.until_turn) or e.is_up(now))
    table.record(Left(character=character.id))


class StartEncounter(Command, tag="start_encounter"):
    """Begin a fight between these characters."""

    characters: Ids
    name: Name | None = None

    has_odds = False
    example = {"characters": ["thrud", "orc"], "name": "The bridge"}

    def decide(self, table: AnyTable) -> None:
        if table.state.encounter:
            raise Illegal("encounter_running", "An encounter is already running: end it, or join it.")
        characters = table.characters(self.characters)
        encounter = table.system.encounter_type(id=table.slot, name=self.name)
        table.record(EncounterStarted(name=self.name, encounter=encounter))
        join(table, characters, named=self.name is not None)


class JoinEncounter(Command, tag="join_encounter"):
    """Bring more characters into the fight."""

    characters: Ids

    has_odds = False
    example = {"characters": ["goblin-1"]}

    def decide(self, table: AnyTable) -> None:
        join(table, table.characters(self.characters))


class LeaveEncounter(Command, tag="leave_encounter"):
    """Take a character out of the fight."""

    character: Doer

    example = {"character": "orc"}

    def decide(self, table: AnyTable) -> None:
        character = table.character(self.character)
        if character.id not in running(table.state).members:
            raise Illegal("not_in_encounter", f"{character.name} is not in the encounter.")
        leave(table, character)


class EndEncounter(Command, tag="end_encounter"):
    """End the fight, and the effects that last for it."""

    def decide(self, table: AnyTable) -> None:
        rounds = running(table.state).round
        table.system.ending(table)
        everyone, now = table.state.characters.values(), table.state.clock
        effects.end(table, everyone, lambda e: e.until_encounter_ends or bool(e.until_turn) or e.is_up(now))
        table.record(EncounterEnded(rounds=rounds))
