"""Whose turn it is, how it passes, and how much of that players may see."""

from collections.abc import Sequence
from typing import Annotated, Self

from msgspec import Meta
from msgspec.structs import replace

from rollbook_rules.core import effects
from rollbook_rules.core.encounters import next_round, running
from rollbook_rules.core.messages import Command, Event
from rollbook_rules.core.secrecy import Public, Subject
from rollbook_rules.data import Id, Positive
from rollbook_rules.phil import initiative
from rollbook_rules.phil.character import PhilCharacter
from rollbook_rules.phil.health import require_standing
from rollbook_rules.phil.state import PhilEncounter, PhilState, PhilTable
from rollbook_rules.refusal import Illegal

KeepTurn = Annotated[bool, Meta(description="Do not end the turn afterwards.")]


class TurnBegan(Event, tag="phil.turn_began"):
    """The first turn of a round renews everyone's defence rolls."""

    character: Public[Subject]
    first_of_round: bool = False

    wording = "It is {character}'s turn."

    def apply(self, state: PhilState) -> PhilState:
        encounter: PhilEncounter = running(state)
        return state.change_encounter(
            turn=self.character,
            last_seen=encounter.last_seen if state.characters[self.character].hidden else self.character,
            parries={} if self.first_of_round else encounter.parries,
        )


class TurnEnded(Event, tag="phil.turn_ended"):
    character: Public[Subject]

    wording = "{character}'s turn ends."

    def apply(self, state: PhilState) -> PhilState:
        return state.change_encounter(turn=None)


class EndTurn(Command, tag="phil.end_turn"):
    """Pass the turn on. Name the character and the round, and a double click advances only once."""

    character: Annotated[Id, Meta(description="Whose turn ends. If left out, whoever has it.")] | None = None
    round: Positive | None = None

    gm_only = False
    example = {"character": "jak", "round": 1}

    def resolved(self, state: PhilState) -> Self:
        if self.character or not state.encounter:
            return self
        return replace(self, character=state.encounter.turn)

    def decide(self, table: PhilTable) -> None:
        encounter: PhilEncounter = running(table.state)
        turn = encounter.turn
        is_named = self.character in (None, turn) and self.round in (None, encounter.round)
        # One refusal for every case, naming nobody: the turn may be a hidden combatant's.
        if turn is None or not is_named or not table.controls(turn):
            raise Illegal("not_your_turn", "That turn is over, has not come, or is not yours to end.")
        table.record(TurnEnded(character=turn))
        _pass_on(table, turn)


def require_turn(table: PhilTable, actor: PhilCharacter, targets: Sequence[str] = ()) -> None:
    """The downed do not act. Turn order binds players, and the GM may act out of turn."""
    require_standing(table, actor)
    state = table.state
    if table.is_gm or not state.encounter:
        return
    if not state.encounter_of(actor.id):
        if any(map(state.encounter_of, targets)):
            table.forbid("not_in_encounter", f"{actor.name} must join the encounter to act in it.")
    elif state.encounter.turn != actor.id:
        table.forbid("not_your_turn", f"{actor.name} must wait for a turn.")


def has_turn(state: PhilState, character: str) -> bool:
    return state.encounter is not None and state.encounter.turn == character


def acted(table: PhilTable, *actors: str) -> None:
    """Pass the turn on for as long as one of the actors has it, within this round."""
    encounter = table.state.encounter
    while (
        (now := table.state.encounter) and now.turn in actors and encounter and now.round == encounter.round
    ):
        _pass_on(table, now.turn)


def joined(table: PhilTable, characters: Sequence[PhilCharacter]) -> None:
    initiative.roll(table, characters)
    encounter: PhilEncounter = running(table.state)
    if encounter.turn is None:
        _begin_next(table, encounter.order, first_of_round=True)


def leaving(table: PhilTable, leaver: str) -> None:
    had_turn, later = has_turn(table.state, leaver), _after(table.state, leaver)
    initiative.strike_out(table, leaver)
    if had_turn:
        table.record(TurnEnded(character=leaver))
        if running(table.state).order:
            _move_to(table, later)


def shown_turn(state: PhilState, public: bool) -> str | None:
    """For players the marker waits on the last combatant that they saw, or else on the next."""
    encounter = state.encounter
    turn = encounter.turn if encounter else None
    if not encounter or not turn or not public or not state.characters[turn].hidden:
        return turn
    last = [encounter.last_seen] if encounter.last_seen and encounter.last_seen in encounter.order else []
    seen = initiative.visible(state, [*last, *_after(state, turn), *encounter.order])
    return seen[0] if seen else None


def _after(state: PhilState, combatant: str) -> tuple[str, ...]:
    order: tuple[str, ...] = running(state).order
    return order[order.index(combatant) + 1 :]


def _pass_on(table: PhilTable, combatant: str) -> None:
    effects.pass_turn_edge(table, combatant, "end")
    _move_to(table, _after(table.state, combatant))


def _move_to(table: PhilTable, later: Sequence[str]) -> None:
    if not _begin_next(table, later, first_of_round=False):
        next_round(table)
        initiative.reorder(table)
        _begin_next(table, running(table.state).order, first_of_round=True)


def _begin_next(table: PhilTable, waiting: Sequence[str], first_of_round: bool) -> bool:
    """Give the turn to the first who stands. With everyone down, nobody is skipped."""
    characters, order = table.state.characters, running(table.state).order
    for who in waiting:
        if not characters[who].is_down or all(characters[other].is_down for other in order):
            table.record(TurnBegan(character=who, first_of_round=first_of_round))
            effects.pass_turn_edge(table, who, "start")
            return True
        effects.pass_turn_edge(table, who, "start")
        effects.pass_turn_edge(table, who, "end")
    return False
