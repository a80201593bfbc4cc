"""A creature's sheet in words."""

from collections.abc import Iterator

from rollbook_rules.engine.descriptions import SheetSection, section
from rollbook_rules.engine.phrases import joined, time_left
from rollbook_rules.engine.state import DAY, time_of
from rollbook_rules.rip import gear_words
from rollbook_rules.rip.creatures import Creature, Reactions
from rollbook_rules.rip.equipment import Weapon
from rollbook_rules.rip.sheets import RipDerived, derive
from rollbook_rules.rip.state import ABILITIES, RipState
from rollbook_rules.rip.timekeeping import deadlines_of

TRAITS = {
    "big": "big",
    "cannon_fodder": "cannon fodder",
    "soulless": "soulless",
    "herbs": "carries herbs",
    "soul_departed": "its soul has departed",
}
HABITS = {"best": "the best that it has", "ask": "asks each time"}


def sections(creature: Creature, state: RipState, public: bool, round_seconds: int) -> Iterator[SheetSection]:
    derived = derive(creature)
    numbers = {
        **{f"{name.capitalize()} defence" if name == "passive" else name.capitalize(): value
           for name, value in derived.defences.items()},
        "Damage taken": creature.damage,
        "WND left": creature.wounds_left if creature.full_wounds else None,
        "Move": f"{derived.move} m",
        "Run": f"{derived.run} m",
    }  # fmt: skip
    yield section("Ratings", numbers.items(), figures=True)
    levels = [(ABILITIES[name].get("title", name.capitalize()), n) for name, n in creature.abilities.items()]
    yield section("Abilities", levels, figures=True)
    yield section(
        "Skills", [(name.capitalize(), f"{n}, {derived.levels[name]}") for name, n in creature.skills.items()]
    )
    yield section(
        "Weapons", [(weapon.name, _weapon(creature, derived, weapon)) for weapon in creature.weapons]
    )
    yield section("Armour", _armour(creature, state))
    yield section("Spells", [(spell.name, gear_words.spell(spell)) for spell in creature.spells])
    yield section("Reactions", _reactions(creature.reactions))
    deadlines = () if public else _deadlines(creature, state.clock, round_seconds)
    yield section("Body", [*_body(creature, derived, round_seconds), *deadlines])


def _weapon(creature: Creature, derived: RipDerived, weapon: Weapon) -> str:
    held = "in hand" if weapon.hands and weapon.name in creature.ready else ""
    return joined(held, f"attack strength {derived.attack_strengths[weapon.name]}", gear_words.weapon(weapon))


def _armour(creature: Creature, state: RipState) -> Iterator[tuple[str, object]]:
    # A creature keeps only the bands of the armour that it took from the catalogue.
    suit = next((each.name for each in state.catalogue.armour if each.bands == creature.armour), "Armour")
    pieces: dict[str, list[str]] = {}
    for band, words in gear_words.coverage(creature.armour):
        pieces.setdefault(band.name or suit, []).append(words)
    yield from ((name, joined(*words)) for name, words in pieces.items())
    yield "Bare", f"on {creature.armour[-1].up_to + 1} or more" if creature.armour else "all over"
    yield "Shield", None if creature.shield == "none" else creature.shield
    yield "Burden", creature.burden or None


def _reactions(reactions: Reactions) -> Iterator[tuple[str, str]]:
    yield "Defence", HABITS.get(reactions.defence, reactions.defence)
    for habit in ("strike_first", "strike_back", "flee", "defend"):
        if (answer := getattr(reactions, habit)) != "never":
            yield habit.replace("_", " ").capitalize(), HABITS.get(answer, answer)


def _body(creature: Creature, derived: RipDerived, round_seconds: int) -> Iterator[tuple[str, str | None]]:
    if not creature.cannon_fodder:
        yield "Wounds", ", ".join(f"{level} at {damage}" for level, damage in derived.thresholds.items())
    yield "Traits", ", ".join(words for trait, words in TRAITS.items() if getattr(creature, trait)) or None
    if creature.rest:
        yield "Resting", f"a full day's rest in {time_left(DAY - creature.rest.seconds, round_seconds)}"


def _deadlines(creature: Creature, clock: int, round_seconds: int) -> Iterator[tuple[str, str]]:
    if not (deadlines := deadlines_of(creature, clock)):
        return
    for what, when in (("Next blood loss", deadlines.blood_loss), ("Bleeds to death", deadlines.bleeds_out)):
        if when is not None:
            soon = f"in {time_left(when - clock, round_seconds)}, on " if when > clock else ""
            yield what, soon + time_of(when)
    if deadlines.dawn is not None:
        yield "Soul may depart", f"at dawn on day {deadlines.dawn // DAY + 1}"
