"""What a character may do now. The rules themselves answer, by deciding each move up to its first roll."""

from typing import Any

import msgspec
from msgspec.structs import replace

from rollbook_rules.data import Data
from rollbook_rules.dice.source import Dice, WouldRoll, never_roll
from rollbook_rules.engine.messages import Actor, Command
from rollbook_rules.engine.state import AnyState
from rollbook_rules.engine.system import AnySystem, Candidate, Side
from rollbook_rules.engine.table import AnyTable, Table
from rollbook_rules.refusal import Refusal

TARGETS_TRIED = 4


class Option(Data):
    """One move. `command` is ready to post once the field named by `aim`, if any, holds its target.

    Moves of one `group` belong together, each under its `name`. `asks` has the fields that only the user can
    fill in, for which the command holds a stand-in. An aimed move is `meant_for` one side, and may take
    `several` targets. A move that `answers` another's is one that play waits for: the safest comes first.
    `note` has its numbers, such as a cost, and `warning` what it would cost the others.
    """

    label: str
    group: str | None
    name: str
    command: dict[str, Any]
    aim: str | None
    asks: tuple[str, ...]
    meant_for: Side | None
    several: bool
    answers: bool
    note: str | None
    warning: str | None
    allowed: bool
    code: str | None = None
    reason: str | None = None


def options(system: AnySystem, state: AnyState, actor: Actor, character: str) -> list[Option]:
    def fresh() -> AnyTable:
        return Table(system, state, actor, 0, Dice(never_roll))

    def refusal_of(command: Command) -> Refusal | None:
        try:
            fresh().play(command.resolved(state, actor.role != "gm"))
        except Refusal as refusal:
            return refusal
        except WouldRoll:
            pass
        return None

    def judge(candidate: Candidate) -> Option:
        label, command, aim, group, *_ = candidate
        attempts = [command]
        if aim:
            attempts = [replace(command, **{aim: (t,) if aim == "targets" else t}) for t in targets]
        refusals = [refusal_of(attempt) for attempt in attempts]
        body = {name: value for name, value in msgspec.to_builtins(command).items() if name != aim}
        first = None if None in refusals else refusals[0]
        return Option(
            label=label,
            group=group,
            name=label.removeprefix(group).lstrip(": ") if group else label,
            command=body,
            aim=aim,
            asks=candidate.asks,
            meant_for=aim and candidate.meant_for,
            several=aim == "targets" and not candidate.one_target,
            answers=candidate.answers,
            note=candidate.note,
            warning=candidate.warning,
            allowed=first is None,
            code=first.code if first else None,
            reason=first.detail if first else None,
        )

    table = fresh()
    found = table.controlled(character)
    targets = _likely_targets(table, character)
    return [judge(candidate) for candidate in system.candidates(table, found)]


def _likely_targets(table: AnyTable, character: str) -> list[str]:
    """A few others who can be seen, the healthiest combatants first, and then the character itself."""
    state = table.state
    members = set(state.encounter.members) if state.encounter else ()
    others = [c for c in state.characters.values() if c.id != character and (table.is_gm or not c.hidden)]
    others.sort(key=lambda c: (c.id not in members, table.system.health(c, state.house_rules).severity))
    return [*(other.id for other in others[:TARGETS_TRIED]), character]
