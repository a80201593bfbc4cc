"""Who may cast what: the samples for anyone of the rank, and other spells for those granted them."""

from rollbook_rules import names
from rollbook_rules.phil import learning
from rollbook_rules.phil.character import PhilCharacter
from rollbook_rules.phil.skills import MAGIC_BASIS, Skill
from rollbook_rules.phil.spells import SAMPLES, Spell
from rollbook_rules.phil.state import PhilState, PhilTable
from rollbook_rules.shared import catalogue


def spells_of(state: PhilState, caster: PhilCharacter) -> tuple[Spell, ...]:
    """Whatever their rank. A session may redefine a sample, such as its cost."""
    samples = [names.named(state.catalogue.spells, sample.name) or sample for sample in SAMPLES]
    return names.latest((*samples, *caster.spells))


def known_to(state: PhilState, caster: PhilCharacter) -> list[Spell]:
    """Those that it was granted, and the samples for which it has the rank."""

    def has_rank(spell: Spell) -> bool:
        skill = caster.skill(spell.skill) if spell.skill else None
        return skill.rank >= spell.rank if skill else not spell.rank

    return [spell for spell in spells_of(state, caster) if spell in caster.spells or has_rank(spell)]


def look_up(table: PhilTable, caster: PhilCharacter, name: str) -> Spell:
    if own := names.named(caster.spells, name):
        return own
    spell: Spell = catalogue.find(
        table, "spells", name, "spell", caster.spells if table.may_read(caster) else ()
    )
    if not names.named(SAMPLES, name):
        table.forbid("not_granted", f"The GM has not granted {spell.name} to {caster.name}.")
    return spell


def school_of(table: PhilTable, caster: PhilCharacter, spell: Spell) -> Skill | None:
    """The skill that the spell is cast with, at rank 0 if the caster lacks it."""
    if spell.skill is None:
        return None
    if skill := caster.skill(spell.skill):
        return skill
    entry = learning.listed(table, spell.skill)
    return Skill(name=spell.skill, rank=0, attributes=(entry and entry.attributes) or MAGIC_BASIS)
