"""Answering an attack that waits."""

from typing import Annotated, Self, get_args

from msgspec import Meta
from msgspec.structs import replace

from rollbook_rules.data import Key
from rollbook_rules.engine.hints import Doer
from rollbook_rules.engine.messages import Command, Visibility
from rollbook_rules.engine.stored import convert_stored
from rollbook_rules.refusal import Illegal
from rollbook_rules.rip.attacks import Plan, carry_out, check_answer, lapses
from rollbook_rules.rip.creatures import Defence
from rollbook_rules.rip.melee import Strike
from rollbook_rules.rip.ranged import Shoot
from rollbook_rules.rip.reactions import WaitEnded
from rollbook_rules.rip.state import Reaction, RipState, RipTable, WaitingAttack


class Answer(Command, tag="rip.answer"):
    """Say how a character meets an attack that waits for it. The attack is then rolled."""

    character: Doer
    attack: Annotated[Key, Meta(description="The waiting attack's id; the oldest if left out.")] | None = None
    defence: Annotated[Defence, Meta(description="The safest if left out.")] | None = None
    reaction: Reaction = "none"

    gm_only = False
    example = {"character": "thrud", "defence": "parry"}

    def resolved(self, state: RipState, public: bool = False) -> Self:
        if (waiting := self._waiting(state)) is None:
            return self
        # An attack that was announced in secret is rolled in secret.
        asked = self.visibility, waiting.visibility
        return replace(self, attack=waiting.id, visibility=max(asked, key=get_args(Visibility).index))

    def decide(self, table: RipTable) -> None:
        target = table.controlled(self.character)
        waiting = self._waiting(table.state)
        if waiting is None:
            raise Illegal("no_waiting_attack", f"No such attack is waiting for {target.name}.")
        attack = convert_stored(waiting.command, Strike | Shoot)
        plan = Plan(
            replace(attack, defence=self.defence, reaction=self.reaction), waiting.weapon, waiting.excused
        )
        table.record(WaitEnded(attacker=waiting.attacker, target=waiting.target))
        if table.visibility == waiting.visibility == "private":
            # It is private to the attacker's player, and not to whoever answers it.
            table.secret_parts[waiting.attacker] = "private"
        if not table.is_gm and table.state.exposure(waiting.attacker) != "open":
            table.dice.relax()
        check_answer(table, plan)
        if lapses(table, plan):
            table.record(WaitEnded(attacker=waiting.attacker, target=waiting.target, called_off=True))
        else:
            carry_out(table, plan)

    def _waiting(self, state: RipState) -> WaitingAttack | None:
        mine = (attack for attack in state.waiting_attacks if attack.target == self.character)
        return next((attack for attack in mine if self.attack in (None, attack.id)), None)
