"""Initiative, which is rolled from the sheet or typed."""

from rollbook_rules.any.state import GenericCharacter, GenericState, GenericTable
from rollbook_rules.data import Signed
from rollbook_rules.dice.notation import parse
from rollbook_rules.engine.hints import Doer
from rollbook_rules.engine.messages import Command, Event
from rollbook_rules.engine.secrecy import Own, Subject
from rollbook_rules.refusal import Illegal
from rollbook_rules.shared import encounters
from rollbook_rules.turns import initiative, passing
from rollbook_rules.turns.state import TurnOrder


def roll(table: GenericTable, character: GenericCharacter) -> int:
    """A sheet with no dice for it starts at 0, until its initiative is typed."""
    if character.initiative is None:
        return character.initiative_from_effects
    dice, terms = parse(character.initiative, character.lookup()), character.roll_modifiers("initiative")
    return table.roll("initiative", dice, by=character.id, role=character.id, modifiers=terms)


class InitiativeTyped(Event, tag="any.initiative_typed"):
    character: Own[Subject]
    initiative: Own[int]

    wording = "{character}'s initiative is {initiative}."


class TurnsRestarted(Event, tag="any.turns_restarted"):
    """A fresh start to the first round, in which these are `waiting` and nobody is due."""

    waiting: tuple[str, ...]

    def apply(self, state: GenericState) -> GenericState:
        return state.change_encounter(waiting=self.waiting, due=())


class SetInitiative(Command, tag="any.set_initiative"):
    """Type a combatant's initiative. Until the first turn has ended, the turn goes to whoever is first."""

    character: Doer
    initiative: Signed

    gm_only = False
    example = {"character": "fighter", "initiative": 17}

    def decide(self, table: GenericTable) -> None:
        character = table.controlled(self.character)
        if character.initiative is not None and not table.state.house_rules.player_faces:
            table.reserve_for_gm(
                "type an initiative that the sheet rolls, unless the house rule player_faces is on"
            )
        if character.id not in encounters.running(table.state).members:
            raise Illegal("not_in_encounter", f"{character.name} is not in the encounter.")
        table.record(InitiativeTyped(character=character.id, initiative=self.initiative))
        _move(table, character.id, self.initiative)
        encounters.conceal(table, [character.id])


def _move(table: GenericTable, combatant: str, total: int) -> None:
    """Give a combatant another initiative. If no turn has ended yet, play starts again from the top."""
    before: TurnOrder = encounters.running(table.state)
    takers = [who for who in before.order if passing.takes_turns(table.state, who)]
    initiative.place(table, {combatant: total})
    if before.round > 1 or not {*takers} <= {before.turn, *before.waiting}:
        return
    # A hidden combatant may have had its turn already, which must neither show nor be given again.
    owed = {before.turn, *before.waiting, *before.due}
    queue = [who for who in encounters.running(table.state).order if who in owed]
    first = next(who for who in queue if who in takers)
    if first != takers[0]:
        table.record(TurnsRestarted(waiting=tuple(queue)))
        passing.begin_next(table)
        return
    # To announce the same turn again would tell players that a hidden combatant had moved.
    table.record(TurnsRestarted(waiting=tuple([who for who in queue if who != before.turn])))
    for who in queue[: queue.index(first)]:
        if not table.state.characters[who].is_down:
            table.record(table.own(passing.TurnDue)(character=who))
