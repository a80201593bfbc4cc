"""What melee and ranged attacks share: who may make one, how the target meets it, and when it lapses."""

from collections.abc import Iterator
from typing import Annotated, NamedTuple

import msgspec
from msgspec import Meta
from msgspec.structs import replace

from rollbook_rules.data import Amount, Id, Name
from rollbook_rules.engine.hints import Doer, for_gm, suggests
from rollbook_rules.engine.messages import Command, Event, FreeModifiers
from rollbook_rules.engine.secrecy import Own, Subject, Who
from rollbook_rules.refusal import Illegal, Invalid
from rollbook_rules.rip import actions, arms, movement, reactions, wounds
from rollbook_rules.rip.actions import Hindrance
from rollbook_rules.rip.creatures import Creature, Defence
from rollbook_rules.rip.damage import Roles, Term
from rollbook_rules.rip.equipment import Weapon
from rollbook_rules.rip.flags import flag
from rollbook_rules.rip.reactions import Threat
from rollbook_rules.rip.state import Reaction, RipState, RipTable, WaitingAttack
from rollbook_rules.shared import effects


class Lapsed(Event, tag="rip.lapsed"):
    """An attack that was legal when it was announced, and no longer is."""

    character: Own[Subject]
    target: Own[Who]
    code: Own[str]
    rule: Own[str]

    wording = "{character}'s attack on {target} lapses. {rule}"


class Attack(Command):
    attacker: Doer
    target: Id
    weapon: (
        Annotated[Name, Meta(description="The first that is ready, if left out."), suggests("weapons")] | None
    ) = None
    move: Annotated[Amount, Meta(description="Metres moved first.")] = 0
    defence: Annotated[Defence, Meta(description="The target's; its standing choice if left out.")] | None = (
        None
    )
    reaction: (
        Annotated[Reaction, Meta(description="The target's; its standing choice if left out.")] | None
    ) = None
    unaware: Annotated[bool, for_gm("the target does not see it coming.")] = False
    overwhelming: Annotated[bool, for_gm("too much for an ordinary shield.")] = False
    attack_strength: Annotated[Amount, for_gm("in place of the weapon's.")] | None = None
    modifiers: FreeModifiers = ()

    gm_only = False

    def decide(self, table: RipTable) -> None:
        carry_out(table, admit(table, self))

    def choose_weapon(self, table: RipTable, attacker: Creature) -> Weapon:
        """Check the fields of this kind of attack, and pick what it is made with."""
        raise NotImplementedError

    def last_step(self) -> int:
        return actions.ATTACKS

    def hindrances(self, state: RipState, weapon: Weapon) -> Iterator[Hindrance]:
        attacker, target = state.characters[self.attacker], state.characters[self.target]
        if target.dead:
            yield Hindrance("target_dead", "The target is already dead.")
        if (actions.doing_of(state, attacker.id) or actions.FRESH).outreached:
            rule = f"{attacker.name} was hurt by a longer weapon, and cannot attack again this round."
            yield Hindrance("outreached", rule)
        if not arms.has(attacker, weapon):
            yield Hindrance("weapon_gone", f"{attacker.name}'s {weapon.name} is gone.")
        if not arms.is_ready(attacker, weapon) and not arms.empty_handed(attacker):
            rule = f"{attacker.name}'s {weapon.name} is not ready, and only empty hands can draw fast."
            yield Hindrance("weapon_not_ready", rule)
        yield from actions.against_moving(state, attacker, self.move)

    def counter(self, weapon: Weapon) -> Attack:
        """The target's own attack, when it strikes first or strikes back."""
        raise NotImplementedError

    def resolve(self, table: RipTable, threat: Threat, defences: tuple[Defence, ...], roles: Roles) -> None:
        """Spend the action and roll, against the best of `defences`."""
        raise NotImplementedError

    def hampering(self, threat: Threat) -> list[Term]:
        """The to-hit modifiers that every kind of attack takes."""
        return [
            wounds.penalty(threat.attacker, combat=True),
            ("too weak for the weapon", -arms.too_weak(threat.attacker, threat.weapon)),
            *effects.modifiers(threat.attacker, "to_hit"),
            *[(modifier.name, modifier.value) for modifier in self.modifiers],
        ]

    def strength(self, threat: Threat, *losses: Term) -> list[Term]:
        if self.attack_strength is not None:
            return [("attack strength", self.attack_strength)]
        base = arms.attack_strength(threat.attacker, threat.weapon)
        return [("attack strength", base), *losses, *effects.modifiers(threat.attacker, "attack_strength")]


class Plan(NamedTuple):
    """An attack that has been allowed. `excused` are the hindrances that the GM overruled."""

    attack: Attack
    weapon: Weapon
    excused: tuple[str, ...] = ()
    roles: Roles = Roles()

    def threat(self, state: RipState) -> Threat:
        attack, characters = self.attack, state.characters
        return Threat(characters[attack.attacker], characters[attack.target], self.weapon, attack.unaware)


def admit(table: RipTable, attack: Attack) -> Plan:
    """Make every refusal that an attack can meet, before any die is rolled."""
    attacker = table.controlled(attack.attacker, "attacker")
    target = table.character(attack.target, "target")
    if attacker is target:
        raise Invalid("invalid_request", f"{attacker.name} cannot be both attacker and target.", "target")
    if attack.modifiers or attack.attack_strength is not None or attack.unaware or attack.overwhelming:
        table.require_gm("add modifiers, give an attack STR, or call an attack unseen or overwhelming")
    if (attack.defence or attack.reaction) and not table.controls(target.id):
        table.require_gm("choose the defence or reaction of another's character")

    weapon = attack.choose_weapon(table, attacker)
    plan = Plan(attack, weapon, actions.enforce(table, attack.hindrances(table.state, weapon)))
    actions.keep_out(table, attacker, target.id)
    actions.keep_order(table, attacker, attack.last_step())
    check_answer(table, plan)
    return plan


def check_answer(table: RipTable, plan: Plan) -> None:
    """Refuse a defence or a reaction that is not open to the target."""
    state, defence, reaction = table.state, plan.attack.defence, plan.attack.reaction
    threat = plan.threat(state)
    name = threat.target.name
    if reaction and reaction != "none" and reaction not in reactions.open_reactions(state, threat):
        raise Illegal("cannot_react", f"{name} cannot {reaction.replace('_', ' ')} against this attack.")
    if defence in (None, "passive") or not threat.target.conscious:
        return
    if defence not in reactions.usable_defences(threat):
        rule = (
            "a parry needs an item and a melee attack, a dodge a melee or thrown one, and both need warning"
        )
        table.forbid("defence_unavailable", f"{name} cannot {defence} here: {rule}.")
        return
    guards = reaction == "defend" or (
        reaction == "strike_back" and state.house_rules.attacker_defence == "full"
    )
    if not guards and not reactions.on_guard(state, threat.target, chosen=True):
        table.forbid("off_guard", f"{name} has only passive defence without giving up the action to defend.")


def lapses(table: RipTable, plan: Plan) -> bool:
    """Whether something has come in an attack's way since it was allowed."""
    attack = plan.attack
    for code, rule in attack.hindrances(table.state, plan.weapon):
        if code not in plan.excused:
            table.record(Lapsed(character=attack.attacker, target=attack.target, code=code, rule=rule))
            return True
    return False


def carry_out(table: RipTable, plan: Plan, moment: RipState | None = None) -> None:
    """Let the target react, and then roll. Simultaneous attacks share the `moment` before any of them."""
    attack = plan.attack
    threat = plan.threat(table.state)
    reaction = _reaction(table, plan, threat)
    if reaction is None:
        return
    if reaction != "none" and not table.controls(attack.target):
        table.dice.relax()
    if reaction == "defend":
        movement.defend(table, threat.target)
    elif reaction == "flee":
        movement.run(table, threat.target, fleeing=True)
    elif reaction == "strike_first":
        _counter(table, plan)
    elif reaction == "strike_back":
        table.record(actions.Acted(character=attack.target, doing=actions.take(table, threat.target, "none")))
    if reaction in ("flee", "strike_first") and lapses(table, plan):
        return

    if moment or reaction != "none":
        threat = plan.threat(moment or table.state)
    if not arms.is_ready(threat.attacker, plan.weapon):
        table.record(arms.Readied(character=attack.attacker, ready=(plan.weapon.name,)))
        flag(table, attack.attacker, "fast_draw")
    attack.resolve(table, threat, _defences(table.state, attack, threat), plan.roles)
    if reaction == "strike_back":
        _counter(table, plan)


def _reaction(table: RipTable, plan: Plan, threat: Threat) -> Reaction | None:
    """What the target does, or None if the attack now waits for it to say."""
    attack, habits, state = plan.attack, threat.target.reactions, table.state
    if attack.reaction == "none" or (attack.reaction is None and habits == reactions.UNPREPARED):
        return "none"
    possible = reactions.open_reactions(state, threat)
    if attack.reaction:
        return attack.reaction if attack.reaction in possible else "none"

    defences = reactions.open_defences(state, threat, chosen=True)
    usual: Reaction = next(
        (reaction for reaction in possible if getattr(habits, reaction) == "always"), "none"
    )
    unsure = any(getattr(habits, reaction) == "ask" for reaction in possible)
    unsure |= habits.defence == "ask" and (len(defences) > 1 or usual in ("defend", "strike_back"))
    if attack.defence or not unsure:
        return usual
    waiting = WaitingAttack(
        id=f"{table.slot}-{sum(other.target == attack.target for other in state.waiting_attacks) + 1}",
        attacker=attack.attacker,
        target=attack.target,
        defences=defences,
        reactions=possible,
        command=msgspec.json.decode(
            msgspec.json.encode(replace(attack, faces=None, visibility=table.visibility))
        ),
        weapon=plan.weapon,
        excused=plan.excused,
    )
    table.record(reactions.AttackWaits(attacker=attack.attacker, target=attack.target, attack=waiting))
    return None


def _defences(state: RipState, attack: Attack, threat: Threat) -> tuple[Defence, ...]:
    if attack.defence and threat.target.conscious:
        return (attack.defence,)
    habit = threat.target.reactions.defence
    possible = reactions.open_defences(state, threat, chosen=habit != "best")
    return tuple([defence for defence in possible if defence == habit]) or possible


def _counter(table: RipTable, plan: Plan) -> None:
    weapon = reactions.counter_weapon(table.state, plan.threat(table.state))
    assert weapon is not None
    reply = Plan(plan.attack.counter(weapon), weapon, roles=Roles(*reversed(plan.roles)))
    if not lapses(table, reply):
        carry_out(table, reply)
