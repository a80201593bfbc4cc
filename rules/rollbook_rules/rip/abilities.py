"""Levels of abilities and skills, and their names."""

from rollbook_rules.rip.creatures import Creature
from rollbook_rules.shared.effects import bonus

BASIC = ("strength", "speed", "toughness", "endurance", "intelligence", "will", "power")
ORDINARY_HUMAN = {**dict.fromkeys(BASIC, 3), "fate": 0, "mana": 0, "wounds": 0}
SPLIT_FROM = {"agility": "speed", "perception": "intelligence", "memory": "intelligence"}
ABBREVIATIONS = {
    "str": "strength",
    "spd": "speed",
    "tgn": "toughness",
    "end": "endurance",
    "int": "intelligence",
    "wil": "will",
    "pow": "power",
    "wnd": "wounds",
}

ABILITY_LEVELS = ("none", "minimal", "weak", "normal", "strong", "exceptional", "superhuman", "10-timer")
SKILL_LEVELS = ("none", "pathetic", "beginner", "skilled", "good", "expert", "artist", "master")


def level(creature: Creature, name: str) -> int:
    """An ability or a skill, with effects. A split that the sheet does not make has its parent's level."""
    base = creature.abilities.get(name)
    if base is None:
        base = level(creature, SPLIT_FROM[name]) if name in SPLIT_FROM else creature.skills.get(name, 0)
    return max(0, base + bonus(creature, name)) if creature.effects else base


def full_name(creature: Creature, written: str) -> str:
    name = written.lower()
    return name if name in creature.skills else ABBREVIATIONS.get(name, name)


def is_ability(name: str) -> bool:
    return name in ORDINARY_HUMAN or name in SPLIT_FROM


def level_names(creature: Creature) -> dict[str, str]:
    abilities = creature.abilities.items()
    names = {name: _word(ABILITY_LEVELS, n) for name, n in abilities if name in BASIC or name in SPLIT_FROM}
    return names | {name: _word(SKILL_LEVELS, n) for name, n in creature.skills.items()}


def _word(scale: tuple[str, ...], number: int) -> str:
    return scale[number] if number < len(scale) else f"beyond {scale[-1]}"
