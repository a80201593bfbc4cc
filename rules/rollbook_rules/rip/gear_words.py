"""Weapons, armour and spells in words, for a sheet and for the catalogue."""

from collections.abc import Iterator, Sequence

from rollbook_rules.engine.phrases import joined, stat_changes
from rollbook_rules.engine.wording import count
from rollbook_rules.rip.creatures import Spell, SpellEffect
from rollbook_rules.rip.equipment import Armour, Band, Weapon

HANDS = ("always ready", "", "two hands")


def describe(entry: Weapon | Armour | Spell) -> str:
    match entry:
        case Weapon():
            return joined(_attack_strength(entry), weapon(entry))
        case Armour():
            pieces = [" ".join(filter(None, (band.name, words))) for band, words in coverage(entry.bands)]
            return joined(*pieces) or "no protection"
        case Spell():
            return spell(entry)


def _attack_strength(weapon: Weapon) -> str:
    own = f"(STR - {weapon.strength_loss})" if weapon.strength_loss else "STR"
    half = f" + half {own}" if weapon.kind in ("melee", "thrown") else ""
    limit = "" if weapon.most_strength is None else f", at most {weapon.most_strength}"
    return f"attack strength {weapon.rating}{half}{limit}"


def weapon(weapon: Weapon) -> str:
    """Its numbers but for its attack strength, which depends on who holds it."""
    if weapon.kind == "melee":
        use = f"reach {weapon.reach}; " + ("no parry" if weapon.parry is None else f"parry {weapon.parry:+}")
    else:
        use = f"{weapon.kind}; range step {weapon.range_step} m{' times STR' * (weapon.kind == 'thrown')}"
    both = "" if weapon.two_handed_strength is None else f", or {weapon.two_handed_strength} in two hands"
    return joined(
        use,
        f"pierces {weapon.pierce}" if weapon.pierce else "",
        f"needs STR {weapon.strength}{both}" if weapon.strength else "",
        HANDS[weapon.hands],
        f"mass +{weapon.mass}" if weapon.mass else "",
        f"loads at STR +{weapon.loading_aid}" if weapon.loading_aid else "",
        weapon.skill and f"uses {weapon.skill}",
    )


def coverage(bands: Sequence[Band]) -> Iterator[tuple[Band, str]]:
    """Each band, with what it protects for and the location rolls that strike it."""
    for below, band in zip((None, *bands), bands, strict=False):
        if below is None:
            rolls = f"{band.up_to} or less"
        else:
            rolls = f"{below.up_to + 1} to {band.up_to}" if below.up_to + 1 < band.up_to else str(band.up_to)
        yield band, f"protects {band.value} on a location roll of {rolls}"


def spell(spell: Spell) -> str:
    attack = f"attack strength {spell.attack_strength}{'' if spell.armour_counts else ', past any armour'}"
    return joined(
        f"{spell.mana} mana",
        "fast" * spell.fast,
        {0: "on the caster", 1: "one target"}.get(spell.targets, f"up to {count(spell.targets, 'target')}"),
        spell.test and f"tests {spell.test}",
        "" if spell.attack_strength is None else attack,
        _effect(spell.effect) if spell.effect else "",
    )


def _effect(effect: SpellEffect) -> str:
    length = effect.lasts.in_words()
    lasts = f"for {length}" if length else "until it is removed"
    return (
        f"{stat_changes(effect.modifiers.items()) or 'lasts'} {lasts}{'' if effect.visible else ', unseen'}"
    )
