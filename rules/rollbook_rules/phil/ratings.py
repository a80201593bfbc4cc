"""The numbers that go into a character's rolls, each under its own name."""

from typing import Literal

from rollbook_rules.engine.state import Effect
from rollbook_rules.phil.character import PhilCharacter
from rollbook_rules.phil.gear import Armour, with_weapon
from rollbook_rules.phil.health import NEAR_DEATH, health_of
from rollbook_rules.phil.skills import Skill
from rollbook_rules.phil.spells import Stat
from rollbook_rules.phil.state import PhilHouseRules
from rollbook_rules.shared import effects

Terms = list[tuple[str, int]]


def total(terms: Terms) -> int:
    return sum([value for _, value in terms])


def is_on_weapon(effect: Effect) -> bool:
    return any(with_weapon("", "") in stat for stat in effect.modifiers)


def from_effects(character: PhilCharacter, stat: Stat) -> Terms:
    if not character.effects:
        return []
    terms = effects.modifiers(character, stat)
    if character.ready:
        terms += effects.modifiers(character, with_weapon(stat, character.ready))
    return terms


def melee(character: PhilCharacter, stat: Literal["at", "pa"], rules: PhilHouseRules) -> Terms:
    """Attack or parry."""
    if character.stat_line:
        terms = [(stat.upper(), getattr(character.stat_line, stat))]
    else:
        scores = character.attributes
        terms = [("base", scores["agility"] + scores["intuition"] + scores["strength"] + scores["courage"])]
        if weapon := character.weapon:
            if weapon.skill and (skill := character.skill(weapon.skill)):
                terms.append((skill.name, skill.at_ranks if stat == "at" else skill.rank - skill.at_ranks))
            terms.append((weapon.name, getattr(weapon, stat)))
        terms += [(piece.name, getattr(piece, stat)) for piece in character.worn]
    if health_of(character, rules) is NEAR_DEATH:
        terms.append((NEAR_DEATH.word, rules.near_death_penalty))
    return terms + from_effects(character, stat)


def defence(character: PhilCharacter, rules: PhilHouseRules) -> Terms:
    return [*melee(character, "pa", rules), ("size", character.size)]


def armour_class(character: PhilCharacter, piece: Armour | None) -> int:
    """What is blocked where this piece is worn."""
    return max(0, (piece.ac if piece else 0) + total(from_effects(character, "ac")))


def initiative(character: PhilCharacter) -> Terms:
    return [("initiative", character.base_initiative), *from_effects(character, "initiative")]


def skill_roll(character: PhilCharacter, skill: Skill, casting: bool) -> Terms:
    terms = [(skill.name, skill.rank), *character.basis(skill), *from_effects(character, "skill")]
    if casting:
        terms += [(piece.name, piece.casting) for piece in character.worn]
        terms += from_effects(character, "casting")
    return terms


def resistance(character: PhilCharacter) -> Terms:
    return [
        ("resistance", character.resistance),
        ("2 x COU", 2 * character.attributes["courage"]),
        ("INT", character.attributes["intuition"]),
        *[(piece.name, piece.shielding) for piece in character.worn],
        *from_effects(character, "resistance"),
    ]
