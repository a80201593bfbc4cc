"""How a target meets an attack: its defence, or striking first, striking back, fleeing or defending."""

from typing import NamedTuple, Self

from msgspec.structs import replace

from rollbook_rules.engine.hints import Doer
from rollbook_rules.engine.messages import Command, Event
from rollbook_rules.engine.secrecy import Own, Public, Subject, Who
from rollbook_rules.refusal import Invalid
from rollbook_rules.rip import actions, arms
from rollbook_rules.rip.creatures import Creature, Defence, Habit, Reactions, StandingDefence
from rollbook_rules.rip.defence import can_parry
from rollbook_rules.rip.equipment import Weapon
from rollbook_rules.rip.state import Reaction, RipState, RipTable, WaitingAttack

USEFUL_AGAINST: dict[str, tuple[Defence, ...]] = {
    "melee": ("passive", "dodge", "parry"),
    "thrown": ("passive", "dodge"),
    "bow": ("passive",),
    "crossbow": ("passive",),
}
OFF_GUARD = (*actions.SLOW, "run", "flee", "ruined")
UNPREPARED = Reactions()


class Threat(NamedTuple):
    """An attack as its target sees it coming."""

    attacker: Creature
    target: Creature
    weapon: Weapon
    unaware: bool


def usable_defences(threat: Threat) -> tuple[Defence, ...]:
    """What would serve the target if it were on its guard."""
    if threat.unaware or not threat.target.conscious:
        return ("passive",)
    useful = USEFUL_AGAINST[threat.weapon.kind]
    return useful[:-1] if "parry" in useful and not can_parry(threat.target) else useful


def on_guard(state: RipState, target: Creature, chosen: bool) -> bool:
    """Whether it may parry or dodge. Outside an encounter, to have `chosen` one of them is to defend."""
    doing = actions.doing_of(state, target.id)
    if state.house_rules.attacker_defence == "full":
        return doing is None or doing.action not in OFF_GUARD
    return chosen if doing is None else doing.action == "defend"


def open_defences(state: RipState, threat: Threat, chosen: bool) -> tuple[Defence, ...]:
    return usable_defences(threat) if on_guard(state, threat.target, chosen) else ("passive",)


def counter_weapon(state: RipState, threat: Threat) -> Weapon | None:
    """The target's longest ready weapon, or at close quarters its shortest."""
    close = actions.at_close_quarters(state, threat.attacker.id, threat.target.id)
    pick = min if close else max
    return pick(arms.ready_for_melee(threat.target), key=lambda weapon: weapon.reach, default=None)


def open_reactions(state: RipState, threat: Threat) -> tuple[Reaction, ...]:
    """Each of these spends the target's round, so there are none outside an encounter."""
    attacker, target, weapon, unaware = threat
    doing = actions.doing_of(state, target.id)
    if doing is None or unaware or any(actions.against_anything(state, target)):
        return ()
    found: list[Reaction] = []
    if weapon.kind == "melee":
        counter = None if attacker.hidden or doing.outreached else counter_weapon(state, threat)
        if counter and doing.action == "none" and counter.reach != weapon.reach:
            close = actions.at_close_quarters(state, attacker.id, target.id)
            if (counter.reach < weapon.reach) == close:
                found.append("strike_first")
        if counter and doing.action in actions.SLOW:
            found.append("strike_back")
        if doing.action == "none":
            found.append("flee")
    would_help = not on_guard(state, target, False) and len(usable_defences(threat)) > 1
    if would_help and not any(actions.against_interrupt(state, target)):
        found.append("defend")
    return tuple(found)


class AttackWaits(Event, tag="rip.attack_waits"):
    attacker: Public[Who]
    target: Public[Subject]
    attack: Public[WaitingAttack]

    wording = "{attacker} attacks {target}, who must answer."

    def apply(self, state: RipState) -> RipState:
        return replace(state, waiting_attacks=(*_others(state, self.attacker), self.attack))

    def aftermath(self) -> Self:
        return replace(self, attacker=None, attack=replace(self.attack, attacker=None))


class WaitEnded(Event, tag="rip.wait_ended"):
    attacker: Public[Who]
    target: Public[Subject]
    called_off: Public[bool] = False

    wording = "[{called_off?}The attack on {target} comes to nothing.]"
    opens_part_of = "attacker"

    def apply(self, state: RipState) -> RipState:
        return replace(state, waiting_attacks=_others(state, self.attacker))


def _others(state: RipState, attacker: str) -> tuple[WaitingAttack, ...]:
    return tuple(attack for attack in state.waiting_attacks if attack.attacker != attacker)


def call_off(table: RipTable, involving: str | None = None) -> None:
    """Drop the attacks that wait: all of them, or those by and on one character."""
    for attack in table.state.waiting_attacks:
        if involving in (None, attack.attacker, attack.target):
            if attack.visibility != "public":
                table.secret_parts[attack.attacker] = attack.visibility
            table.record(WaitEnded(attacker=attack.attacker, target=attack.target, called_off=True))


class ReactionsSet(Event, tag="rip.reactions_set"):
    character: Own[Subject]
    reactions: Own[Reactions]

    wording = "{character} has new standing reactions."

    def apply(self, state: RipState) -> RipState:
        return state.change(self.character, reactions=self.reactions)


class SetReactions(Command, tag="rip.set_reactions"):
    """Say what a character does when attacked. Those left out stay as they are."""

    character: Doer
    defence: StandingDefence | None = None
    strike_first: Habit | None = None
    strike_back: Habit | None = None
    flee: Habit | None = None
    defend: Habit | None = None

    gm_only = False
    example = {"character": "thrud", "defence": "parry", "strike_first": "ask"}

    def decide(self, table: RipTable) -> None:
        creature = table.controlled(self.character)
        names = Reactions.__struct_fields__
        given = {name: value for name in names if (value := getattr(self, name))}
        if not given:
            raise Invalid("nothing_to_change", f"Give at least one of: {', '.join(names)}.", names[0])
        table.record(ReactionsSet(character=creature.id, reactions=replace(creature.reactions, **given)))
