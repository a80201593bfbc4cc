"""What a rule book would settle, and the GM's word does here: a sheet's approval, death and levels."""

from rollbook_rules.any.state import GenericCharacter, GenericState, GenericTable
from rollbook_rules.data import Ids
from rollbook_rules.engine.hints import Doer
from rollbook_rules.engine.messages import Command, Event
from rollbook_rules.engine.outcomes import announce_health
from rollbook_rules.engine.secrecy import Own, Public, Subject
from rollbook_rules.refusal import Illegal


class Approved(Event, tag="any.approved"):
    character: Own[Subject]

    wording = "The GM approves {character}'s sheet."
    shows_afterwards = True

    def apply(self, state: GenericState) -> GenericState:
        return state.change(self.character, approved=True)


class Approve(Command, tag="any.approve"):
    """Accept a sheet that a player has written, so that the character can roll and fight."""

    character: Doer

    example = {"character": "fighter"}

    def decide(self, table: GenericTable) -> None:
        character = table.character(self.character)
        # A sheet that the GM has since amended is approved from the start, which must not undo this.
        if character.approved and not table.repeated:
            raise Illegal("already_approved", f"{character.name}'s sheet is already approved.")
        table.record(Approved(character=character.id))


def require_approved(table: GenericTable, character: GenericCharacter) -> None:
    if not character.approved:
        table.forbid("awaiting_approval", f"{character.name}'s sheet waits for the GM's approval.")


class DeathRuled(Event, tag="any.death_ruled"):
    character: Own[Subject]
    dead: Own[bool]
    hp: Own[int]

    shows_afterwards = True

    def apply(self, state: GenericState) -> GenericState:
        return state.change(self.character, dead=self.dead, hp=self.hp)


class Kill(Command, tag="any.kill"):
    """Rule that a character is dead."""

    character: Doer

    example = {"character": "orc"}

    def decide(self, table: GenericTable) -> None:
        character = table.character(self.character)
        if character.dead:
            raise Illegal("dead", f"{character.name} is already dead.")
        table.record(DeathRuled(character=character.id, dead=True, hp=0))
        announce_health(table, character)


class Revive(Command, tag="any.revive"):
    """Bring a dead character back, with 1 HP."""

    character: Doer

    example = {"character": "orc"}

    def decide(self, table: GenericTable) -> None:
        character = table.character(self.character)
        if not character.dead:
            raise Illegal("not_dead", f"{character.name} is not dead.")
        table.record(DeathRuled(character=character.id, dead=False, hp=max(1, character.hp)))
        announce_health(table, character)


class LevelledUp(Event, tag="any.levelled_up"):
    character: Own[Subject]
    level: Public[int]

    wording = "{character} reaches level {level}."
    milestone = "Level {level}"
    shows_afterwards = True

    def apply(self, state: GenericState) -> GenericState:
        return state.change(self.character, level=self.level)


class LevelUp(Command, tag="any.level_up"):
    """Raise each character's level by one. One with no level counts as level 1. The rest is an edit."""

    characters: Ids

    example = {"characters": ["fighter"]}

    def decide(self, table: GenericTable) -> None:
        for character in table.characters(self.characters):
            level = 1 if character.level is None else character.level
            table.record(LevelledUp(character=character.id, level=level + 1))
