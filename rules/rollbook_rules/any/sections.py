"""A character's sheet in words."""

from collections.abc import Iterator

from rollbook_rules.any.sheet import NamedAttack, NamedRoll
from rollbook_rules.any.state import GenericCharacter
from rollbook_rules.engine.descriptions import SheetSection, section


def sections(character: GenericCharacter) -> Iterator[SheetSection]:
    lookup = character.lookup()
    values = [(_label(name), lookup(name)) for name in character.values]
    yield section("Values", [("Level", character.level), *values], figures=True)
    yield section("Attacks", [(attack.name, _attack(attack)) for attack in character.attacks])
    rolls = [(roll.name, _roll(roll.dice, roll)) for roll in character.rolls]
    yield section("Rolls", [("Initiative", character.initiative or "typed"), *rolls])
    yield section("Bars", [(pool.name, "takes damage before HP") for pool in character.pools if pool.absorbs])


def _label(name: str) -> str:
    """A short name that was typed in lower case, such as `ac` or `str`, is an abbreviation."""
    return (
        name
        if not name.islower()
        else name.upper()
        if len(name) <= 3
        else name.replace("_", " ").capitalize()
    )


def _roll(dice: str, entry: NamedRoll | NamedAttack, against: str | None = None) -> str:
    needed = " + ".join(filter(None, (entry.needs, against and f"the target's {_label(against)}")))
    return f"{dice}, needing {needed}{' or less' * entry.under}" if needed else dice


def _attack(attack: NamedAttack) -> str:
    faces = {"critical": attack.critical_faces, "misses": attack.fumble_faces}
    parts = (
        _roll(attack.to_hit, attack, attack.against) if attack.to_hit else "always hits",
        attack.damage and f"damage {attack.damage}{', half on a miss' * attack.half_on_miss}",
        *[f"{what} on {', '.join(map(str, shown))}" for what, shown in faces.items() if shown],
        attack.critical_damage and f"critical damage {attack.critical_damage}",
    )
    return "; ".join(filter(None, parts))
