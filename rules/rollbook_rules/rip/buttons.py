"""What a table page offers for one creature."""

from collections.abc import Iterator

from rollbook_rules.engine.system import Candidate
from rollbook_rules.rip import arms, wounds
from rollbook_rules.rip.actions import doing_of
from rollbook_rules.rip.answers import Answer
from rollbook_rules.rip.creatures import Creature
from rollbook_rules.rip.death import CheckBloodLoss
from rollbook_rules.rip.equipment import UNARMED
from rollbook_rules.rip.first_aid import Bandage, Treat
from rollbook_rules.rip.melee import Strike
from rollbook_rules.rip.movement import Defend, Ready, Run, Wait
from rollbook_rules.rip.ranged import Shoot
from rollbook_rules.rip.resting import TakeRest
from rollbook_rules.rip.rulings import Wake
from rollbook_rules.rip.spells import Cast, UseItem
from rollbook_rules.rip.state import RipTable

ANSWERS = {"passive": "Stand", "parry": "Parry", "dodge": "Dodge"}


def candidates(table: RipTable, creature: Creature) -> Iterator[Candidate]:
    yield from _answers(table, creature)
    yield from _attacks(table, creature)
    me, fighting = creature.id, doing_of(table.state, creature.id) is not None
    for spell in creature.spells:
        verb = "Declare" if fighting and not spell.fast else "Cast"
        yield Candidate(
            f"{verb} {spell.name}",
            Cast(caster=me, spell=spell.name),
            "targets" if spell.targets else None,
            verb,
        )
    if fighting:
        yield Candidate("Use an item", UseItem(character=me, item="an item"))
        yield Candidate("Run", Run(character=me))
        yield Candidate("Flee", Run(character=me, fleeing=True))
        yield Candidate("Defend", Defend(character=me))
        yield Candidate("Wait", Wait(character=me))
    else:
        resting = creature.rest is not None
        yield Candidate(
            "Stop resting" if resting else "Rest", TakeRest(characters=(me,), resting=not resting)
        )
    yield from _care(table, creature)


def _answers(table: RipTable, creature: Creature) -> Iterator[Candidate]:
    """For the oldest attack that waits: the next one's come up once it is answered."""
    attack = next((attack for attack in table.state.waiting_attacks if attack.target == creature.id), None)
    if attack:
        for defence in attack.defences:
            yield Candidate(
                ANSWERS[defence], Answer(character=creature.id, attack=attack.id, defence=defence)
            )
        for reaction in attack.reactions:
            label = f"Answer: {reaction.replace('_', ' ')}"
            yield Candidate(
                label, Answer(character=creature.id, attack=attack.id, reaction=reaction), group="Answer"
            )


def _attacks(table: RipTable, creature: Creature) -> Iterator[Candidate]:
    me, doing = creature.id, doing_of(table.state, creature.id)
    unarmed = () if any(weapon.kind == "melee" for weapon in creature.weapons) else (UNARMED,)
    for weapon in (*creature.weapons, *unarmed):
        name = weapon.name
        if weapon.kind == "melee":
            yield Candidate(
                f"Strike: {name}", Strike(attacker=me, target="", weapon=name), "target", "Strike"
            )
        else:
            interrupt = doing is not None and doing.action != "none"
            verb = "Interrupt" if interrupt else "Throw" if weapon.kind == "thrown" else "Shoot"
            shot = Shoot(attacker=me, target="", weapon=name, interrupt=interrupt)
            yield Candidate(f"{verb}: {name}", shot, "target", verb)
        if not arms.is_ready(creature, weapon):
            yield Candidate(f"Ready: {name}", Ready(character=me, weapons=(name,)), group="Ready")


def _care(table: RipTable, creature: Creature) -> Iterator[Candidate]:
    me = creature.id
    for patient in table.state.characters.values():
        if patient.hidden and not table.is_gm:
            continue
        if wounds.is_bleeding(patient):
            yield Candidate(
                f"Bandage {patient.name}", Bandage(healer=me, patient=patient.id), group="Bandage"
            )
        if creature.herbs and patient.exposure == "open" and wounds.missing(patient) and not patient.dead:
            yield Candidate(f"Treat {patient.name}", Treat(healer=me, patient=patient.id), group="Treat")
    if table.is_gm and not (creature.conscious or creature.dead):
        yield Candidate("Wake", Wake(characters=(me,)))
    if table.is_gm and wounds.is_bleeding(creature):
        yield Candidate("Check blood loss", CheckBloodLoss(character=me))
