"""What turn order forbids in Phil's system."""

from collections.abc import Sequence
from typing import Annotated

from rollbook_rules.engine.hints import for_gm
from rollbook_rules.phil.character import PhilCharacter
from rollbook_rules.phil.health import require_standing
from rollbook_rules.phil.state import PhilTable
from rollbook_rules.turns.holding import may_act

KeepTurn = Annotated[bool, for_gm("do not end the turn afterwards.")]


def require_turn(
    table: PhilTable, actor: PhilCharacter, targets: Sequence[str] = (), keep_turn: bool = False
) -> None:
    """Refuse a move that is not the actor's to make now.

    The downed do not act. Turn order binds players, and the GM may act out of turn.
    """
    if keep_turn:
        table.reserve_for_gm("keep the turn after an attack or a spell")
    require_standing(table, actor)
    state = table.state
    if table.is_gm or not state.encounter:
        return
    if not state.encounter_of(actor.id):
        if any(map(state.encounter_of, targets)):
            table.forbid("not_in_encounter", f"{actor.name} must join the encounter to act in it.")
    elif not may_act(table, actor.id):
        table.forbid("not_your_turn", f"{actor.name} must wait for a turn.")
