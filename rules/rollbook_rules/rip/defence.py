"""The three defences: passive, parry and dodge."""

from rollbook_rules.rip import arms
from rollbook_rules.rip.abilities import level
from rollbook_rules.rip.creatures import Creature, Defence
from rollbook_rules.shared.effects import bonus

SHIELD_BONUS = {"none": 0, "normal": 1, "large": 2}
GOOD_PARRYING_ITEM = 1


def defences(creature: Creature, overwhelming: bool = False) -> dict[Defence, int]:
    """All three values. An ordinary shield is no passive defence against an `overwhelming` attack."""
    if not creature.conscious:
        return {"passive": 0, "parry": 0, "dodge": 0}
    agility, melee = level(creature, "agility"), level(creature, "melee")
    natural = creature.natural_defence
    passive = agility + creature.abilities["fate"] if natural is None else natural
    if not (overwhelming and creature.shield == "normal"):
        passive += SHIELD_BONUS[creature.shield]
    passive = max(0, passive - creature.burden + bonus(creature, "defence"))

    parry = melee + max(_parrying_items(creature), default=0) + bonus(creature, "parry")
    dodge = (agility + melee) // 2 - creature.burden + bonus(creature, "dodge")
    return {"passive": passive, "parry": passive + max(0, parry), "dodge": passive + max(0, dodge)}


def can_parry(creature: Creature) -> bool:
    return bool(_parrying_items(creature))


def _parrying_items(creature: Creature) -> list[int]:
    items = [
        min(weapon.parry, 0) if arms.too_weak(creature, weapon) else weapon.parry
        for weapon in arms.ready_for_melee(creature)
        if weapon.parry is not None
    ]
    return items if creature.shield == "none" else [*items, GOOD_PARRYING_ITEM]
