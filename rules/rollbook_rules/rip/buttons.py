"""What a table page offers for one creature."""

from collections.abc import Iterator

from rollbook_rules.engine.stored import convert_stored
from rollbook_rules.engine.system import Candidate, Side
from rollbook_rules.rip import actions, arms, wounds
from rollbook_rules.rip.abilities import BASIC, SPLIT_FROM, level
from rollbook_rules.rip.actions import doing_of
from rollbook_rules.rip.answers import Answer
from rollbook_rules.rip.checks import MakeTest
from rollbook_rules.rip.creatures import Creature, Spell
from rollbook_rules.rip.death import CheckBloodLoss, Revive
from rollbook_rules.rip.defence import defences
from rollbook_rules.rip.equipment import UNARMED
from rollbook_rules.rip.first_aid import Bandage, Treat
from rollbook_rules.rip.melee import Strike
from rollbook_rules.rip.movement import Defend, Ready, Run, Wait
from rollbook_rules.rip.ranged import Shoot
from rollbook_rules.rip.resting import TakeRest
from rollbook_rules.rip.rulings import Wake
from rollbook_rules.rip.spells import Cast, UseItem
from rollbook_rules.rip.standings import may_strike_again
from rollbook_rules.rip.state import RipTable

ANSWERS = {"passive": "Stand", "parry": "Parry", "dodge": "Dodge"}
ENDS_DECLARATIONS = "This ends the round's declarations: no player can then begin a spell or a slow item."


def candidates(table: RipTable, creature: Creature) -> Iterator[Candidate]:
    me = creature.id
    yield from _answers(table, creature)
    if creature.dead and not creature.animated:
        if table.is_gm:
            yield Candidate("Revive", Revive(character=me))
        return
    warning = ENDS_DECLARATIONS if _others_may_declare(table, creature) else None
    yield from _attacks(table, creature, warning)
    yield from _spells(table, creature, warning)
    if doing_of(table.state, me):
        yield Candidate("Use an item", UseItem(character=me, item="an item"), asks=("item",))
        yield Candidate("Run", Run(character=me), warning=warning)
        yield Candidate("Flee", Run(character=me, fleeing=True), warning=warning)
        yield Candidate("Defend", Defend(character=me), warning=warning)
        yield Candidate("Wait", Wait(character=me))
    else:
        resting = creature.rest is not None
        yield Candidate(
            "Stop resting" if resting else "Rest", TakeRest(characters=(me,), resting=not resting)
        )
    yield from _care(table, creature, warning)
    yield from _tests(table, creature)


def _others_may_declare(table: RipTable, creature: Creature) -> bool:
    """Whether the creature's action would close the first step on a player who has yet to use it."""
    state, fight = table.state, table.state.encounter
    if not (fight and fight.step == actions.DECLARATIONS and creature.id in fight.members) or creature.hidden:
        return False
    idle = [who for who in fight.members if fight.doings.get(who, actions.FRESH).action == "none"]
    others = [state.characters[who] for who in idle if who != creature.id]
    return any(other.conscious and not (other.npc or other.hidden) for other in others)


def _answers(table: RipTable, creature: Creature) -> Iterator[Candidate]:
    """For the oldest attack that waits: the next one's come up once it is answered."""
    me = creature.id
    attack = next((attack for attack in table.state.waiting_attacks if attack.target == me), None)
    if attack is None:
        return
    overwhelming = table.is_gm and convert_stored(attack.command, Strike | Shoot).overwhelming
    values = defences(_as_known(table, creature), overwhelming)
    for defence in sorted(attack.defences, key=values.__getitem__, reverse=True):
        command = Answer(character=me, attack=attack.id, defence=defence)
        note = f"defence {values[defence]}" if table.may_read(creature) else None
        yield Candidate(ANSWERS[defence], command, answers=True, note=note)
    for reaction in attack.reactions:
        command = Answer(character=me, attack=attack.id, reaction=reaction)
        label = f"Answer: {reaction.replace('_', ' ')}"
        yield Candidate(label, command, group="Answer", answers=True, note="uses the action")


def _as_known(table: RipTable, creature: Creature) -> Creature:
    """The creature without the effects that whoever asks may not know of."""
    return creature if table.is_gm else creature.without_effects(table.system.secret_effects(creature))


def _attacks(table: RipTable, creature: Creature, warning: str | None) -> Iterator[Candidate]:
    me, doing = creature.id, doing_of(table.state, creature.id)
    extra = doing.extra if doing and may_strike_again(table.state, creature) else ()
    unarmed = () if any(weapon.kind == "melee" for weapon in creature.weapons) else (UNARMED,)
    for weapon in (*creature.weapons, *unarmed):
        name = weapon.name
        if weapon.kind == "melee":
            strike = Strike(attacker=me, target="", weapon=name)
            note = "extra strike" if name in extra else None
            yield Candidate(f"Strike: {name}", strike, "target", "Strike", note=note, warning=warning)
        else:
            interrupt = doing is not None and doing.action != "none"
            verb = "Interrupt" if interrupt else "Throw" if weapon.kind == "thrown" else "Shoot"
            shot = Shoot(attacker=me, target="", weapon=name, interrupt=interrupt)
            yield Candidate(f"{verb}: {name}", shot, "target", verb, warning=warning)
        if not arms.is_ready(creature, weapon):
            ready = Ready(character=me, weapons=(name,))
            yield Candidate(f"Ready: {name}", ready, group="Ready", warning=warning)


def _spells(table: RipTable, caster: Creature, warning: str | None) -> Iterator[Candidate]:
    for spell in caster.spells:
        verb = "Declare" if doing_of(table.state, caster.id) and not spell.fast else "Cast"
        yield Candidate(
            f"{verb} {spell.name}",
            Cast(caster=caster.id, spell=spell.name),
            "targets" if spell.targets else None,
            verb,
            meant_for=_side_for(spell),
            one_target=spell.targets == 1,
            note=f"{spell.mana} mana" if spell.mana else None,
            warning=warning if spell.fast else None,
        )


def _side_for(spell: Spell) -> Side:
    """A spell that only raises numbers is a friend's. One that is mixed, or has none, could be anyone's."""
    raises = {number > 0 for number in spell.effect.modifiers.values() if number} if spell.effect else set()
    if spell.attack_strength is not None or raises == {False}:
        return "foe"
    return "friend" if raises == {True} else "anyone"


def _care(table: RipTable, creature: Creature, warning: str | None) -> Iterator[Candidate]:
    me = creature.id
    for patient in table.state.characters.values():
        if patient.hidden and not table.is_gm:
            continue
        if wounds.is_bleeding(patient):
            bandage = Bandage(healer=me, patient=patient.id)
            yield Candidate(f"Bandage {patient.name}", bandage, group="Bandage", warning=warning)
        if creature.herbs and patient.exposure == "open" and wounds.missing(patient) and not patient.dead:
            treat = Treat(healer=me, patient=patient.id)
            yield Candidate(f"Treat {patient.name}", treat, group="Treat", warning=warning)
    if table.is_gm and not (creature.conscious or creature.dead):
        yield Candidate("Wake", Wake(characters=(me,)))
    if table.is_gm and wounds.is_bleeding(creature):
        yield Candidate("Check blood loss", CheckBloodLoss(character=me))


def _tests(table: RipTable, creature: Creature) -> Iterator[Candidate]:
    # A player who runs a closed NPC must not read its sheet off these.
    known = _as_known(table, creature) if table.may_read(creature) else None
    for name in (*(creature.skills if known else ()), *BASIC, *SPLIT_FROM):
        note = str(level(known, name)) if known else None
        yield Candidate(f"Test {name}", MakeTest(character=creature.id, using=name), group="Test", note=note)
