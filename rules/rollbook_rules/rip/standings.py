"""The encounter as it is shown: the step, and what each combatant has done and may still do."""

from msgspec.structs import replace

from rollbook_rules.data import Data
from rollbook_rules.engine.descriptions import Agenda, AgendaMove, LineupEntry
from rollbook_rules.engine.secrecy import Own, Public, Subject, Who
from rollbook_rules.engine.state import Encounter
from rollbook_rules.rip import actions
from rollbook_rules.rip.actions import FRESH
from rollbook_rules.rip.creatures import Creature
from rollbook_rules.rip.state import Action, Doing, Fight, RipState
from rollbook_rules.shared.encounters import running

STATUS: dict[Action, str] = {
    "none": "yet to act",
    "attack": "has attacked",
    "cast": "casting",
    "use_item": "using an item",
    "run": "running",
    "flee": "fleeing",
    "defend": "defending",
    "interrupt": "has interrupted",
    "wait": "waiting",
    "ruined": "action ruined",
    "done": "has acted",
}


class Standing(Data):
    """One combatant's part in the round.

    `may` is what the round still leaves open, and `doing` the spell or item that is under way.
    """

    character: Public[Subject]
    status: Public[str]
    may: Own[tuple[str, ...]]
    doing: Own[str | None]
    moved: Own[int]


class FightView(Encounter):
    step: Public[str]
    combatants: Public[tuple[Standing, ...]]
    close_quarters: Public[tuple[Who, ...]]
    spell_order: tuple[str, ...]


def show_fight(state: RipState, public: bool) -> FightView | None:
    fight = state.encounter
    if fight is None:
        return None
    return FightView(
        id=fight.id,
        name=fight.name,
        round=fight.round,
        members=fight.members,
        step=actions.STEPS[fight.step],
        combatants=tuple(
            [_standing(state, fight, state.characters[member], public) for member in fight.members]
        ),
        close_quarters=fight.close_quarters,
        spell_order=fight.spell_order,
    )


def lineup(state: RipState, public: bool) -> list[LineupEntry]:
    fight: Fight = running(state)
    creatures = [state.characters[member] for member in fight.members]
    return [LineupEntry(character=c.id, note=_status(c, _doing(fight, c, public))) for c in creatures]


def agenda(state: RipState, public: bool) -> Agenda:
    pending = tuple(
        f"{state.name_of(attack.attacker, public)} attacks {state.name_of(attack.target, public)}."
        for attack in state.waiting_attacks
        if not (public and state.characters[attack.target].hidden)
    ) + tuple(f"{state.name_of(who, public)} may strike again." for who in _striking_again(state, public))
    if (fight := state.encounter) is None:
        return Agenda(pending=pending)
    return Agenda(
        phase=actions.STEPS[fight.step].capitalize(),
        active=waiting_for(state, public),
        advances=(
            AgendaMove(label="Next step", command={"type": "rip.next_step", "round": fight.round}),
            AgendaMove(label="Next round", command={"type": "rip.next_round", "round": fight.round}),
        ),
        pending=pending,
    )


def waiting_for(state: RipState, public: bool) -> tuple[str, ...]:
    """Those who must answer an attack, or else those who may strike again or have yet to act."""
    fight = state.encounter
    asked = [attack.target for attack in state.waiting_attacks]
    if asked := [target for target in asked if not (public and state.characters[target].hidden)]:
        return tuple(dict.fromkeys(asked))
    if fight is None or fight.step > actions.ATTACKS:
        return ()
    idle = [member for member in fight.members if fight.doings.get(member, FRESH).action == "none"]
    return (*_striking_again(state, public), *[who for who in idle if state.characters[who].conscious])


def _striking_again(state: RipState, public: bool) -> list[str]:
    """Those who have earned an extra strike and can still make it. Players know only of open ones."""
    if (fight := state.encounter) is None:
        return []
    return [
        who
        for who, doing in fight.doings.items()
        if doing.extra
        and may_strike_again(state, state.characters[who])
        and not (public and (state.exposure(who) != "open" or who in fight.secrets))
    ]


def may_strike_again(state: RipState, creature: Creature) -> bool:
    fight, doing = state.encounter, actions.doing_of(state, creature.id)
    return bool(fight and doing and "extra strike" in _may(state, fight.step, creature, doing))


def _doing(fight: Fight, creature: Creature, public: bool) -> Doing:
    doing = fight.doings.get(creature.id, FRESH)
    if public and creature.id in fight.secrets:
        action = "done" if doing.action in actions.SLOW else doing.action
        return replace(doing, action=action, casting=None, item=None, extra=())
    return doing


def _status(creature: Creature, doing: Doing) -> str:
    return STATUS[doing.action] if creature.conscious else "down"


def _standing(state: RipState, fight: Fight, creature: Creature, public: bool) -> Standing:
    doing = _doing(fight, creature, public)
    return Standing(
        character=creature.id,
        status=_status(creature, doing),
        may=_may(state, fight.step, creature, doing),
        doing=doing.casting.spell.name if doing.casting else doing.item,
        moved=doing.moved,
    )


def _may(state: RipState, step: int, creature: Creature, doing: Doing) -> tuple[str, ...]:
    if any(actions.against_anything(state, creature)):
        return ()
    in_time = step <= actions.ATTACKS
    acts = in_time and doing.action == "none"
    interrupts = not any(actions.against_interrupt(state, creature))
    unspent = (weapon for weapon in creature.weapons if weapon.name not in doing.loosed)
    choices = (
        ("declare", acts and step == actions.DECLARATIONS and not doing.moved),
        ("move", acts and doing.moved < actions.move_allowance(creature)),
        ("attack", acts and not doing.outreached),
        ("run", acts),
        ("extra strike", in_time and doing.extra and not doing.outreached),
        ("defend", interrupts and doing.action != "defend"),
        (
            "throw or fire",
            interrupts
            and not doing.outreached
            and any(w.kind != "melee" and w.name in creature.ready for w in unspent),
        ),
        ("fast spell", interrupts and not doing.has_cast and any(spell.fast for spell in creature.spells)),
    )
    return tuple([choice for choice, is_open in choices if is_open])
