"""The four steps of a round, and those who leave in the middle of one."""

from collections import Counter
from collections.abc import Sequence
from typing import Annotated, NamedTuple

from msgspec import Meta
from msgspec.structs import replace

from rollbook_rules.data import Positive
from rollbook_rules.dice.kinds import D6
from rollbook_rules.dice.source import MAX_DRAWS
from rollbook_rules.engine.messages import Command, Event
from rollbook_rules.engine.timing import Place
from rollbook_rules.refusal import Illegal
from rollbook_rules.rip import reactions, spells, wounds
from rollbook_rules.rip.actions import DECLARATIONS, ITEMS, SLOW, SPELLS, Acted, begin_step, doing_of
from rollbook_rules.rip.clashes import QuartersChanged
from rollbook_rules.rip.state import Action, Doing, Fight, RipState, RipTable
from rollbook_rules.shared import encounters

# The end of a round cannot be refused, so it stops short of the limit, by more than any last roll takes.
MOST_DRAWS = MAX_DRAWS - 100
DRAWS_FOR_A_TARGET = 10


class SpellsPaused(Event, tag="rip.spells_paused"):
    wording = "One action can roll no more dice, so the remaining spells wait. Go on again."


class SpellsOrdered(Event, tag="rip.spells_ordered"):
    """The order in which the round's spells take effect.

    For the GM alone: that a caster had to roll at all would tell of a hidden one.
    """

    order: tuple[str, ...]
    faces: dict[str, tuple[int, ...]]

    def apply(self, state: RipState) -> RipState:
        return state.change_encounter(spell_order=self.order)


class RoundCleared(Event, tag="rip.round_cleared"):
    marks_time = True

    def apply(self, state: RipState) -> RipState:
        return state.change_encounter(step=DECLARATIONS, doings={}, spell_order=(), secrets={})


class Step(NamedTuple):
    """The phase of a round. `casting` are those whose spells have yet to take effect."""

    step: int
    casting: tuple[str, ...]


def phase(state: RipState) -> Step:
    fight: Fight = encounters.running(state)
    return Step(fight.step, tuple(_busy_with(fight, "cast")))


def catch_up(table: RipTable, until: Place) -> None:
    """Go on to the step of the place. Only a command that ends the round takes play into the next."""
    while (fight := _fight(table)).round == until.round and fight.step < until.phase.step:
        if fight.step == SPELLS and not _complete_spells(table, _casters(table)):
            return
        _begin_next_step(table)


def _fight(table: RipTable) -> Fight:
    fight: Fight = encounters.running(table.state)
    return fight


def _busy_with(fight: Fight, action: Action) -> list[str]:
    return [
        member for member in fight.members if member in fight.doings and fight.doings[member].action == action
    ]


def _order_spells(table: RipTable) -> None:
    """A d6 each, highest first, and another for those who tie, for as long as the dice last."""
    faces: dict[str, tuple[int, ...]] = dict.fromkeys(_busy_with(_fight(table), "cast"), ())
    if len(faces) < 2:
        return
    while True:
        rivals = Counter(faces.values())
        tied = [caster for caster, own in faces.items() if rivals[own] > 1][
            : max(0, MOST_DRAWS - table.dice.draws)
        ]
        if not tied:
            break
        for caster in tied:
            faces[caster] += table.throw("spell order", D6, caster, caster, lambda value, _: value).faces
    table.record(SpellsOrdered(order=tuple(sorted(faces, key=faces.__getitem__, reverse=True)), faces=faces))


def _casters(table: RipTable) -> list[str]:
    """Those whose spells have yet to take effect, in the order that they will."""
    fight = _fight(table)
    casters = dict.fromkeys(_busy_with(fight, "cast"))
    return [caster for caster in dict.fromkeys((*fight.spell_order, *casters)) if caster in casters]


def _complete_spells(table: RipTable, casters: Sequence[str]) -> bool:
    """False if the action ran short of dice first. The rest then wait for the next."""
    for caster in casters:
        if casting := _fight(table).doings[caster].casting:
            if table.dice.draws + DRAWS_FOR_A_TARGET * max(1, len(casting.targets)) > MOST_DRAWS:
                table.record(SpellsPaused())
                return False
            _complete(table, caster)
    return True


def _complete_items(table: RipTable) -> None:
    for user in _busy_with(_fight(table), "use_item"):
        _complete(table, user)


def _complete(table: RipTable, character: str) -> None:
    fight, creature = _fight(table), table.state.characters[character]
    doing = fight.doings[character]
    if not creature.conscious:
        wounds.ruin(table, character)
        return
    if character in fight.secrets:
        table.secret_parts[character] = fight.secrets[character]
    if doing.casting:
        done = replace(_finished(doing), has_cast=True)
        spells.complete_spell(table, creature, doing.casting, done, character, MOST_DRAWS)
    elif doing.item:
        spells.complete_item(table, character, doing.item, _finished(doing))


def _finished(doing: Doing) -> Doing:
    return replace(doing, action="done", casting=None, item=None)


def _begin_next_step(table: RipTable) -> None:
    begin_step(table, step := _fight(table).step + 1)
    if step == SPELLS:
        _order_spells(table)
    elif step == ITEMS:
        _complete_items(table)


def _end_round(table: RipTable) -> None:
    if _fight(table).step < SPELLS:
        _order_spells(table)
    if _complete_spells(table, _casters(table)):
        _complete_items(table)
        table.record(RoundCleared())
        encounters.next_round(table)
    elif _fight(table).step < SPELLS:
        begin_step(table, SPELLS)


class _Advance(Command):
    round: Annotated[Positive, Meta(description="The round meant, so that a repeat is refused.")] | None = (
        None
    )

    only_advances = True

    def decide(self, table: RipTable) -> None:
        fight, until = _fight(table), table.until
        if self.round not in (None, fight.round):
            raise Illegal("wrong_round", f"It is round {fight.round}, not round {self.round}.")
        if table.state.waiting_attacks:
            if self.overrule or not table.repeated:
                table.forbid("attack_waiting", "An attack is still waiting for its answer.")
            reactions.call_off(table)
        if until is None:
            self.advance(table)
        elif (until.round or 0) > fight.round:
            _end_round(table)
        else:
            catch_up(table, until)
            if _fight(table).step == SPELLS:
                _complete_spells(table, [who for who in _casters(table) if who not in until.phase.casting])

    def advance(self, table: RipTable) -> None:
        raise NotImplementedError


class NextRound(_Advance, tag="rip.next_round"):
    """Run the remaining steps: spells in random order, then slow items. Unused actions are lost."""

    example = {"round": 1}

    def advance(self, table: RipTable) -> None:
        _end_round(table)


class NextStep(_Advance, tag="rip.next_step"):
    """Go on by one step, or in the spells' step by one spell, leaving room for interrupts between them."""

    def advance(self, table: RipTable) -> None:
        step, casters = _fight(table).step, _casters(table)
        # A hidden caster's spell takes no step of its own, which players would notice.
        seen = next((n for n, who in enumerate(casters, 1) if not table.state.characters[who].hidden), None)
        if step == ITEMS:
            _end_round(table)
        elif step != SPELLS or (_complete_spells(table, casters[:seen]) and seen is None):
            _begin_next_step(table)


def leave(table: RipTable, character: str) -> None:
    """Take a combatant out of the round.

    A leaver loses what it had begun. What it has done stays done, should it come back this round.
    """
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
