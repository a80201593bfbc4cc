"""Mana and TP: spending them, physical drain, potions and rest."""

from typing import Annotated, Self

from msgspec import Meta

from rollbook_rules.data import Amount, Ids, Line
from rollbook_rules.engine.hints import Doer
from rollbook_rules.engine.messages import Command, Event
from rollbook_rules.engine.secrecy import Own, Public, Subject
from rollbook_rules.engine.state import DAY
from rollbook_rules.phil import health
from rollbook_rules.phil.character import PhilCharacter
from rollbook_rules.phil.state import PhilState, PhilTable
from rollbook_rules.refusal import Invalid


class _Pooled(Event):
    character: Own[Subject]
    pool: Own[str]
    amount: Own[int]
    left: Own[int]
    reason: Own[str | None] = None

    shows_afterwards = True
    own_words = ("reason",)

    def apply(self, state: PhilState) -> PhilState:
        return state.change(self.character, **{self.pool.lower(): self.left})

    def aftermath(self) -> Self | None:
        return super().aftermath() if self.amount else None


class Spent(_Pooled, tag="phil.spent"):
    """Mana or TP spent. `pool` says which."""

    wording = "{character} spends {amount} {pool}[ on {reason}]."


class Restored(_Pooled, tag="phil.restored"):
    """Mana or TP regained. `pool` says which."""

    wording = "{character} regains {amount} {pool}[ from {reason}]."


class Drained(Event, tag="phil.drained"):
    character: Own[Subject]
    shortfall: Own[int]

    wording = "{character} is {shortfall} mana short, and pays in HP."


class Rested(Event, tag="phil.rested"):
    character: Public[Subject]

    wording = "{character} rests."


def require_tp(table: PhilTable, character: PhilCharacter, tp: int) -> None:
    if tp > character.tp:
        table.forbid("not_enough_tp", f"That takes {tp} TP, which is more than {character.name} has.")


def pay(table: PhilTable, character: PhilCharacter, mana: int, tp: int, reason: str | None = None) -> None:
    """What mana cannot cover comes off HP, one for one and past any armour."""
    for pool, cost, held in (("mana", mana, character.mana), ("TP", tp, character.tp)):
        if paid := min(cost, held):
            table.record(
                Spent(character=character.id, pool=pool, amount=paid, left=held - paid, reason=reason)
            )
    if (shortfall := mana - character.mana) > 0:
        table.record(Drained(character=character.id, shortfall=shortfall))
        health.wound(table, character.id, shortfall)


def _restore(
    table: PhilTable, character: PhilCharacter, mana: int, tp: int, reason: str | None = None
) -> None:
    pools = (("mana", mana, character.mana, character.max_mana), ("TP", tp, character.tp, character.max_tp))
    for pool, amount, held, full in pools:
        if amount:
            left = min(held + amount, full)
            table.record(
                Restored(character=character.id, pool=pool, amount=left - held, left=left, reason=reason)
            )


class _PoolCommand(Command):
    character: Doer
    mana: Amount = 0
    tp: Amount = 0
    reason: Annotated[Line, Meta(description="Players see it, unless the action is secret.")] | None = None

    def require_amount(self) -> None:
        if not self.mana and not self.tp:
            raise Invalid("invalid_request", "Give some mana or TP.", "mana")


class Spend(_PoolCommand, tag="phil.spend"):
    """Spend mana or TP on something that the GM runs. Mana that is not there comes off HP."""

    gm_only = False
    example = {"character": "jak", "tp": 5, "reason": "a feint"}

    def decide(self, table: PhilTable) -> None:
        character = table.controlled(self.character)
        self.require_amount()
        health.require_standing(table, character)
        require_tp(table, character, self.tp)
        pay(table, character, self.mana, self.tp, self.reason)


class Restore(_PoolCommand, tag="phil.restore"):
    """Give mana or TP back at once, as a potion does, no further than full."""

    example = {"character": "jak", "mana": 30, "reason": "a potion"}

    def decide(self, table: PhilTable) -> None:
        character = table.character(self.character)
        self.require_amount()
        health.require_alive(table, character)
        _restore(table, character, self.mana, self.tp, self.reason)


class Rest(Command, tag="phil.rest"):
    """A day passes, and these characters regain all their mana. HP and TP return as the GM says."""

    characters: Ids
    hp: Amount = 0
    tp: Amount = 0

    example = {"characters": ["jak", "ace"], "hp": 10}

    def decide(self, table: PhilTable) -> None:
        sleepers = table.characters(self.characters)
        for character in sleepers:
            health.require_alive(table, character)
            if table.state.encounter_of(character.id):
                table.forbid("in_encounter", f"{character.name} cannot rest during a fight.")
        for character in sleepers:
            table.record(Rested(character=character.id))
            _restore(table, character, character.max_mana - character.mana, self.tp)
            if self.hp:
                health.heal(table, character.id, self.hp)
        table.system.pass_time(table, DAY, True)
