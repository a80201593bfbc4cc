"""A character as it is stored, and the vital statistics that follow from its attributes."""

from typing import Any, Self

from msgspec.structs import replace

from rollbook_rules import names
from rollbook_rules.data import LARGEST, Data
from rollbook_rules.engine.descriptions import Budget
from rollbook_rules.engine.secrecy import Own
from rollbook_rules.engine.sheets import carried_over
from rollbook_rules.phil.attributes import SHORT, Attribute
from rollbook_rules.phil.gear import Armour, Shield, ShieldUse, Weapon, with_weapon
from rollbook_rules.phil.sheet import HUMAN, MEDIUM, StatLine
from rollbook_rules.phil.skills import Skill, key_of
from rollbook_rules.phil.spells import Spell
from rollbook_rules.shared.effects import bonus
from rollbook_rules.turns.state import Combatant

STARTING_TP = 20


class Points(Data):
    """What the sheet spent at creation, and what it had to spend."""

    attributes_spent: int
    attributes_available: int
    skills_spent: float
    skills_available: int

    def budgets(self) -> tuple[Budget, ...]:
        return (
            Budget(name="attribute points", spent=self.attributes_spent, available=self.attributes_available),
            Budget(name="skill points", spent=self.skills_spent, available=self.skills_available),
        )


class Advance(Data):
    """What is left of one level's attempts. Skill attempts are counted once the attribute rolls are made."""

    level: int
    skill_attempts: int | None = None
    ranks_gained: dict[str, int] = {}


class PhilCharacter(Combatant):
    """A character.

    `ready` names the weapon in hand, and `tp_due` counts the levels whose TP the GM has yet to give.
    `extra_hp` is what effects add to its full HP.
    """

    level: Own[int] = 1
    hp: Own[int] = 0
    mana: Own[int] = 0
    tp: Own[int] = STARTING_TP
    max_tp: Own[int] = STARTING_TP
    attributes: Own[dict[Attribute, int]]
    skills: Own[tuple[Skill, ...]] = ()
    spells: Own[tuple[Spell, ...]] = ()
    weapons: Own[tuple[Weapon, ...]] = ()
    ready: Own[str | None] = None
    armour: Own[Armour | None] = None
    helmet: Own[Armour | None] = None
    gauntlets: Own[Armour | None] = None
    shield: Own[Shield | None] = None
    shield_use: Own[ShieldUse] = "parry"
    stat_line: Own[StatLine | None] = None
    size: Own[int] = MEDIUM
    resistance: Own[int] = HUMAN
    base_mana: Own[int | None] = None
    bonus_hp: Own[int] = 0
    bonus_mana: Own[int] = 0
    points: Own[Points | None] = None
    advances: Own[tuple[Advance, ...]] = ()
    tp_due: Own[int] = 0
    extra_hp: Own[int] = 0

    @property
    def max_hp(self) -> int:
        base = self.stat_line.hp if self.stat_line else 55 + 5 * self.attributes["stamina"]
        return max(1, base + self.bonus_hp + self.extra_hp)

    @property
    def dead_at(self) -> int:
        return -max(1, 10 + self.attributes["stamina"])

    @property
    def max_mana(self) -> int:
        base, scores = self.base_mana, self.attributes
        if base is None:
            base = max(0, 10 * scores["magic"] + 5 * scores["intuition"] + 5 * scores["wisdom"])
        return min(max(0, base + self.bonus_mana), LARGEST)

    @property
    def base_initiative(self) -> int:
        if self.stat_line:
            return self.stat_line.initiative
        return self.attributes["agility"] + self.attributes["courage"]

    @property
    def tie_breaker(self) -> int:
        return self.base_initiative

    @property
    def initiative_from_effects(self) -> int:
        if not self.effects:
            return 0
        on_weapon = bonus(self, with_weapon("initiative", self.ready)) if self.ready else 0
        return bonus(self, "initiative") + on_weapon

    @property
    def is_down(self) -> bool:
        return self.hp <= 0

    @property
    def is_dead(self) -> bool:
        return self.hp <= self.dead_at

    @property
    def weapon(self) -> Weapon | None:
        for weapon in self.weapons:
            if weapon.name == self.ready:
                return weapon
        return None

    @property
    def worn(self) -> list[Armour]:
        shield = None if self.shield_use == "stow" else self.shield
        return [piece for piece in (self.armour, self.helmet, self.gauntlets, shield) if piece]

    def as_written(self) -> dict[str, Any]:
        """A sheet's mana and HP are the maxima, with what levels and grants have added."""
        fields = super().as_written()
        if self.stat_line:
            fields["stat_line"]["hp"] += self.bonus_hp
        return fields | {"mana": None if self.base_mana is None else self.base_mana + self.bonus_mana}

    def skill(self, name: str) -> Skill | None:
        return names.named(self.skills, name, key_of)

    def basis(self, skill: Skill) -> list[tuple[str, int]]:
        """The skill's base attributes, by name."""
        return [(SHORT[attribute], self.attributes[attribute]) for attribute in skill.attributes or ()]

    def with_skill(self, skill: Skill) -> Self:
        skills = {known.name: known for known in (*self.skills, skill)}
        return replace(self, skills=tuple(skills.values()))

    def grown_from(self, before: Self) -> Self:
        """With the HP and mana of `before`, fitted to their new maxima. It fells nobody, and kills nobody."""
        hp = carried_over(before.hp, before.max_hp, self.max_hp)
        mana = carried_over(before.mana, before.max_mana, self.max_mana)
        return replace(self, hp=hp if before.is_dead else max(hp, self.dead_at + 1), mana=mana)
