"""A character's sheet in words."""

from collections.abc import Iterator

from rollbook_rules.engine.descriptions import SheetSection, section
from rollbook_rules.engine.phrases import joined
from rollbook_rules.engine.wording import count
from rollbook_rules.phil import gear_words, ratings, spellbook
from rollbook_rules.phil.attributes import SHORT
from rollbook_rules.phil.character import PhilCharacter
from rollbook_rules.phil.gear import Armour, Weapon
from rollbook_rules.phil.skills import Skill
from rollbook_rules.phil.state import PhilState
from rollbook_rules.phil.views import PhilDerived, derive

SHIELD_USES = {"parry": "parrying", "decline": "not parrying", "stow": "stowed"}


def sections(character: PhilCharacter, state: PhilState) -> Iterator[SheetSection]:
    derived = derive(character, state.house_rules)
    numbers = {
        "Level": character.level,
        "AT": derived.at,
        "PA": derived.pa,
        "Defence": derived.defence,
        "AC": derived.ac,
        "Initiative": derived.initiative,
        "Magic resistance": derived.magic_resistance,
        "TP": f"{character.tp}/{character.max_tp}",
        "Dead at": derived.dead_at,
    }
    yield section("Ratings", numbers.items(), figures=True)
    scores = [(name.capitalize(), character.attributes[name]) for name in SHORT]
    yield section("Attributes", scores, figures=True)
    yield section("Weapons", [(w.name, _weapon(w, w.name == character.ready)) for w in character.weapons])
    yield section("Armour", _armour(character))
    yield section("Skills", [(skill.name, _skill(character, skill)) for skill in character.skills])
    spells = spellbook.known_to(state, character)
    yield section("Spells and abilities", [(spell.name, gear_words.spell(spell)) for spell in spells])
    yield section("Advancement", _advancement(character, derived))


def _weapon(weapon: Weapon, in_hand: bool) -> str:
    return joined("in hand" * in_hand, gear_words.weapon(weapon))


def _armour(character: PhilCharacter) -> Iterator[tuple[str, str]]:
    worn: list[tuple[Armour | None, str]] = [
        (character.armour, "body"),
        (character.helmet, "head"),
        (character.gauntlets, "arms"),
        (character.shield, SHIELD_USES[character.shield_use]),
    ]
    for piece, where in worn:
        if piece:
            yield piece.name, joined(where, gear_words.armour(piece))


def _skill(character: PhilCharacter, skill: Skill) -> str:
    bonus = ratings.total(ratings.skill_roll(character, skill, casting=skill.kind == "magic"))
    split = f"{skill.at_ranks} to AT and {skill.rank - skill.at_ranks} to PA"
    for_a_weapon = skill.at_ranks or any(
        w.skill and character.skill(w.skill) is skill for w in character.weapons
    )
    rolled = "" if skill.kind == "supplemental" else f"rolls at {bonus:+}"
    return joined(f"rank {skill.rank}", split if for_a_weapon else rolled)


def _advancement(character: PhilCharacter, derived: PhilDerived) -> Iterator[tuple[str, str]]:
    if derived.next_level and not character.npc:
        yield "Next level", f"at {derived.next_level:,} XP"
    if unspent := derived.unspent:
        attributes = count(unspent.attribute_attempts, "attribute attempt")
        yield "To spend", f"{attributes} and {count(unspent.skill_attempts, 'skill attempt')}"
    if character.tp_due:
        yield "TP", f"the GM has yet to give them for {count(character.tp_due, 'level')}"
