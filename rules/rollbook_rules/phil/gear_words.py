"""Gear, skills and spells in words, for a sheet and for the catalogue."""

from rollbook_rules.engine.phrases import joined, stat_name
from rollbook_rules.engine.wording import count, signed_terms
from rollbook_rules.phil.attributes import SHORT
from rollbook_rules.phil.gear import Armour, Shield, Weapon
from rollbook_rules.phil.skills import PRICES, SkillEntry
from rollbook_rules.phil.spells import Formula, Lasts, Scaled, Spell, SpellEffect

REACHES = {"one": "one target", "area": "an area", "self": "on the caster"}


def describe(entry: Weapon | Armour | SkillEntry | Spell) -> str:
    match entry:
        case Weapon():
            return weapon(entry)
        case Armour():
            return armour(entry)
        case SkillEntry():
            return _skill(entry)
        case Spell():
            return spell(entry)


def weapon(weapon: Weapon) -> str:
    styles = [(style, getattr(weapon, style)) for style in ("thrust", "slash", "chop")]
    damage = ", ".join(f"{style} {bonus:+}" for style, bonus in styles if bonus is not None)
    return joined(damage, f"AT {weapon.at:+}, PA {weapon.pa:+}", weapon.skill and f"uses {weapon.skill}")


def armour(piece: Armour) -> str:
    terms = ("AT", piece.at), ("PA", piece.pa), ("casting", piece.casting), ("resistance", piece.shielding)
    parries = ("1 more parry", "2 more parries")[piece.parries - 1] if isinstance(piece, Shield) else ""
    return joined(f"AC {piece.ac}", signed_terms(terms), parries)


def _skill(skill: SkillEntry) -> str:
    kind = skill.kind or "ordinary"
    price = skill.cost or PRICES[kind]
    return joined(
        "" if kind == "ordinary" else kind,
        " + ".join(SHORT[attribute] for attribute in skill.attributes or ()),
        {0.5: "half a point", 1: "1 point"}.get(price, f"{price:g} points") + " a rank",
        skill.requires and f"requires {skill.requires}",
    )


def spell(spell: Spell) -> str:
    cost = f"{spell.mana} mana{' a rank' * spell.choose_rank}"
    return joined(
        spell.skill and f"{spell.skill} {spell.rank}",
        cost if spell.mana or not spell.tp else "",
        f"{spell.tp} TP" if spell.tp else "",
        REACHES[spell.reach],
        f"damage {_formula(spell.damage)}" if spell.damage else "",
        f"heals {_formula(spell.healing)}" if spell.healing else "",
        _effect(spell.effect) if spell.effect else "",
        spell.notes,
    )


def _formula(formula: Formula) -> str:
    dice = f"{formula.dice}d{formula.sides}" if formula.dice else ""
    per_rank = f"{formula.per_rank} a rank" if formula.per_rank else ""
    return " + ".join(filter(None, (dice, str(formula.flat or ""), per_rank))).replace("+ -", "- ") or "0"


def _effect(effect: SpellEffect) -> str:
    terms = [f"{stat_name(stat)} {_scaled(amount)}" for stat, amount in effect.modifiers.items()]
    parts = (
        f"{effect.chance}% chance of" if effect.chance < 100 else "",
        f"{effect.name}{':' * bool(terms)}" if effect.name else "" if terms else "an effect",
        (" or " if effect.choose_one else ", ").join(terms),
        "with the weapon in hand" * effect.on_weapon,
        _lasts(effect.lasts),
    )
    return " ".join(filter(None, parts))


def _scaled(amount: Scaled) -> str:
    parts = f"{amount.flat:+}" * bool(amount.flat), f"{amount.per_rank:+} a rank" * bool(amount.per_rank)
    return " and ".join(filter(None, parts)) or "+0"


def _lasts(lasts: Lasts) -> str:
    lengths = filter(None, (lasts.in_words(), count(lasts.turns, "turn") if lasts.turns else ""))
    limits = [f"for {length}{' a rank' * lasts.per_rank}" for length in lengths]
    return " or ".join(limits + ["until the encounter ends"] * lasts.encounter) or "until it is removed"
