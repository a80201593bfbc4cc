"""The moves that a table page offers for a character. The rules then say which are legal now."""

from collections.abc import Iterator
from typing import get_args

from rollbook_rules.engine.system import Candidate
from rollbook_rules.phil import spellbook
from rollbook_rules.phil.advancement import SpendAttempts
from rollbook_rules.phil.attributes import SHORT
from rollbook_rules.phil.character import PhilCharacter
from rollbook_rules.phil.equipment import ChangeWeapon, SetShield
from rollbook_rules.phil.gear import ShieldUse
from rollbook_rules.phil.levels import TP_PER_LEVEL, GrantTp
from rollbook_rules.phil.magic import Cast
from rollbook_rules.phil.melee import STROKES, Attack
from rollbook_rules.phil.raising_skills import Side, SkillAttempt, is_for_a_weapon
from rollbook_rules.phil.skill_rolls import UseSkill
from rollbook_rules.phil.spells import Spell
from rollbook_rules.phil.state import PhilTable
from rollbook_rules.turns.holding import end_turn

SHIELD_LABELS: dict[ShieldUse, str] = {
    "parry": "Parry with the shield",
    "decline": "Decline shield parries",
    "stow": "Stow the shield",
}


def candidates(table: PhilTable, character: PhilCharacter) -> Iterator[Candidate]:
    who = character.id
    for style in STROKES:
        yield Candidate(style.title(), Attack(attacker=who, target=who, style=style), "target")
    yield from end_turn(table, character)
    # A player who runs a closed NPC must not read its sheet off its buttons.
    if table.may_read(character):
        yield from _from_the_sheet(table, character)


def _from_the_sheet(table: PhilTable, character: PhilCharacter) -> Iterator[Candidate]:
    who = character.id
    yield from _spells(table, character)
    for weapon in character.weapons:
        if weapon.name != character.ready:
            yield Candidate(
                f"Take up {weapon.name}", ChangeWeapon(character=who, weapon=weapon.name), group="Take up"
            )
    for use, label in SHIELD_LABELS.items():
        if character.shield and use != character.shield_use:
            yield Candidate(label, SetShield(character=who, use=use))
    for skill in character.skills:
        if skill.kind != "supplemental":
            yield Candidate(f"Roll {skill.name}", UseSkill(character=who, skill=skill.name), group="Roll")
    if character.advances:
        yield from _attempts(character)
    if character.tp_due and table.is_gm:
        yield from (
            Candidate(f"Grant {tp} TP", GrantTp(character=who, amount=tp), group="Grant")
            for tp in TP_PER_LEVEL
        )


def _spells(table: PhilTable, caster: PhilCharacter) -> Iterator[Candidate]:
    for spell in spellbook.spells_of(table.state, caster):
        if spell not in caster.spells and spell.skill and not caster.skill(spell.skill):
            continue
        choices = spell.effect.modifiers if spell.effect and spell.effect.choose_one else [None]
        for choice in choices:
            label = f"Cast {spell.name}" + (f" ({choice})" if choice else "")
            command = Cast(caster=caster.id, spell=spell.name, choice=choice)
            yield Candidate(
                label,
                command,
                None if spell.reach == "self" else "targets",
                "Cast",
                meant_for="friend" if (spell.willing or spell.healing) and not spell.damage else "foe",
                one_target=spell.reach == "one",
                note=_cost(spell),
            )


def _cost(spell: Spell) -> str | None:
    costs = [f"{amount} {pool}" for amount, pool in ((spell.mana, "mana"), (spell.tp, "TP")) if amount]
    return ", ".join(costs) + (" a rank" if spell.choose_rank else "") if costs else None


def _attempts(character: PhilCharacter) -> Iterator[Candidate]:
    who = character.id
    if character.advances[0].skill_attempts is None:
        for attribute in SHORT:
            if attribute != "magic":
                command = SpendAttempts(character=who, primary=attribute, secondary=attribute)
                yield Candidate(f"Raise {attribute} with both attempts", command, group="Raise")
        return
    for skill in character.skills:
        for side in get_args(Side) if is_for_a_weapon(character, skill) else [None]:
            label = f"Raise {skill.name}" + (f" ({side.upper()})" if side else "")
            command = SpendAttempts(character=who, skills=(SkillAttempt(name=skill.name, to=side),))
            yield Candidate(label, command, group="Raise")
    yield Candidate("Forgo this level's attempts", SpendAttempts(character=who, forgo=True))
