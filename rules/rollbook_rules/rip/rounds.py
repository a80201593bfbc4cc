"""The four steps of a round, and those who leave in the middle of one."""

from typing import Annotated

from msgspec import Meta
from msgspec.structs import replace

from rollbook_rules.core import encounters
from rollbook_rules.core.messages import Command, Event
from rollbook_rules.data import Positive
from rollbook_rules.dice.kinds import D6
from rollbook_rules.refusal import Illegal
from rollbook_rules.rip import reactions, spells, wounds
from rollbook_rules.rip.actions import ATTACKS, DECLARATIONS, ITEMS, SLOW, SPELLS, Acted, begin_step, doing_of
from rollbook_rules.rip.clashes import QuartersChanged
from rollbook_rules.rip.state import Action, Doing, Fight, RipState, RipTable


class SpellsOrdered(Event, tag="rip.spells_ordered"):
    """For the GM alone: that a caster had to roll at all would tell of a hidden one."""

    order: tuple[str, ...]
    faces: dict[str, tuple[int, ...]]

    def apply(self, state: RipState) -> RipState:
        return state.change_encounter(spell_order=self.order)


class RoundCleared(Event, tag="rip.round_cleared"):
    def apply(self, state: RipState) -> RipState:
        return state.change_encounter(step=DECLARATIONS, doings={}, spell_order=())


def _fight(table: RipTable) -> Fight:
    fight: Fight = encounters.running(table.state)
    return fight


def _busy_with(table: RipTable, action: Action) -> list[str]:
    fight = _fight(table)
    return [
        member for member in fight.members if member in fight.doings and fight.doings[member].action == action
    ]


def _order_spells(table: RipTable) -> None:
    """A d6 each, highest first, and another for those who tie."""
    faces: dict[str, tuple[int, ...]] = dict.fromkeys(_busy_with(table, "cast"), ())
    if len(faces) < 2:
        return
    while tied := [caster for caster, own in faces.items() if [*faces.values()].count(own) > 1]:
        for caster in tied:
            faces[caster] += table.throw("spell order", D6, caster, caster, lambda value, _: value).faces
    table.record(SpellsOrdered(order=tuple(sorted(faces, key=faces.__getitem__, reverse=True)), faces=faces))


def _next_spell(table: RipTable) -> bool:
    """Complete the next spell, if there is one."""
    casters = _busy_with(table, "cast")
    if casters:
        _complete(
            table, next((caster for caster in _fight(table).spell_order if caster in casters), casters[0])
        )
    return bool(casters)


def _complete_items(table: RipTable) -> None:
    for user in _busy_with(table, "use_item"):
        _complete(table, user)


def _complete(table: RipTable, character: str) -> None:
    creature, doing = table.state.characters[character], _fight(table).doings[character]
    if not creature.conscious:
        wounds.ruin(table, character)
    elif doing.casting:
        spells.complete_spell(
            table, creature, doing.casting, replace(_finished(doing), has_cast=True), character
        )
    elif doing.item:
        spells.complete_item(table, character, doing.item, _finished(doing))


def _finished(doing: Doing) -> Doing:
    return replace(doing, action="done", casting=None, item=None)


def _end_round(table: RipTable) -> None:
    if _fight(table).step < SPELLS:
        _order_spells(table)
    while _next_spell(table):
        pass
    _complete_items(table)
    table.record(RoundCleared())
    encounters.next_round(table)


class _Advance(Command):
    round: Annotated[Positive, Meta(description="The round meant, so that a repeat is refused.")] | None = (
        None
    )

    def admit(self, table: RipTable) -> Fight:
        fight = _fight(table)
        if self.round not in (None, fight.round):
            raise Illegal("wrong_round", f"It is round {fight.round}, not round {self.round}.")
        if table.state.waiting_attacks:
            table.forbid("attack_waiting", "An attack is still waiting for its answer.")
            reactions.call_off(table)
        return fight


class NextRound(_Advance, tag="rip.next_round"):
    """Run the remaining steps: spells in random order, then slow items. Unused actions are lost."""

    example = {"round": 1}

    def decide(self, table: RipTable) -> None:
        self.admit(table)
        _end_round(table)


class NextStep(_Advance, tag="rip.next_step"):
    """Go on by one step, or in the spells' step by one spell, leaving room for interrupts between them."""

    def decide(self, table: RipTable) -> None:
        step = self.admit(table).step
        if step == DECLARATIONS:
            begin_step(table, ATTACKS)
        elif step == ATTACKS:
            begin_step(table, SPELLS)
            _order_spells(table)
        elif step == ITEMS:
            _end_round(table)
        elif not _next_spell(table):
            begin_step(table, ITEMS)
            _complete_items(table)


def leave(table: RipTable, character: str) -> None:
    """A leaver loses what it had begun. What it has done stays done, should it come back this round."""
    reactions.call_off(table, character)
    doing = doing_of(table.state, character)
    if doing and doing.action in SLOW:
        table.record(Acted(character=character, doing=_finished(doing)))
    if character in _fight(table).close_quarters:
        table.record(QuartersChanged(character=character, close=False))


class RoundForgot(Event, tag="rip.round_forgot"):
    """The round drops every mention of a character that is being removed."""

    character: str

    def apply(self, state: RipState) -> RipState:
        def without(ids: tuple[str, ...]) -> tuple[str, ...]:
            return tuple(other for other in ids if other != self.character)

        def cleaned(doing: Doing) -> Doing:
            casting = doing.casting and replace(doing.casting, targets=without(doing.casting.targets))
            return replace(doing, casting=casting, after=without(doing.after))

        fight = encounters.running(state)
        doings = {who: cleaned(doing) for who, doing in fight.doings.items() if who != self.character}
        return state.change_encounter(doings=doings, spell_order=without(fight.spell_order))
