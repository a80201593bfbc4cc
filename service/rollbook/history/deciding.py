"""From a command to the version that records it."""

from msgspec.structs import replace

from rollbook.history.log import Audience, Version
from rollbook.history.screen import audiences_of, raise_screen
from rollbook_rules.core.messages import Actor, Command
from rollbook_rules.core.state import AnyState
from rollbook_rules.core.system import AnySystem
from rollbook_rules.core.table import AnyTable, Table
from rollbook_rules.core.views import show_changes
from rollbook_rules.dice.kinds import Draw
from rollbook_rules.dice.source import Dice, Kept


def decide(
    system: AnySystem,
    state: AnyState,
    command: Command,
    actor: Actor,
    slot: int,
    generate: Draw,
    author: str | None = None,
    kept: Kept | None = None,
    most_events: int | None = None,
) -> tuple[Version, AnyState]:
    """The slot's version and the state after it. Entered faces move from the command into the dice."""
    command = command.resolved(state)
    table: AnyTable = Table(system, state, actor, slot, Dice(generate, command.faces, kept), most_events)
    table.play(command)
    screen = raise_screen(table.events, state, table.state, command.visibility, author)
    audiences = audiences_of(table.events, screen)
    news = min(audiences, default=Audience.GM)
    encounter = state.encounter or table.state.encounter
    version = Version(
        slot=slot,
        seq=slot,
        command=command if command.faces is None else replace(command, faces=None),
        actor=actor,
        dice=table.dice.kept,
        events=tuple(table.events),
        audiences=audiences,
        news=Audience.PUBLIC if news and shows(system, state, table.state) else news,
        screen=screen,
        encounter=encounter.id if encounter else None,
        round=encounter.round if encounter else None,
    )
    return version, table.state


def shows(system: AnySystem, before: AnyState, after: AnyState) -> bool:
    """Whether the public can tell the two states apart."""
    return show_changes(system, before, after, public=True) != {"characters": {}}
