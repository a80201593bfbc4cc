"""Completing a skill as it was written, from the catalogue and from what its kind implies."""

from msgspec.structs import asdict, replace

from rollbook_rules.phil.skills import KNOWLEDGE_BASIS, MAGIC_BASIS, Skill, SkillEntry, key_of
from rollbook_rules.phil.state import PhilTable
from rollbook_rules.refusal import Invalid
from rollbook_rules.shared import catalogue


def listed(table: PhilTable, name: str) -> SkillEntry | None:
    entry: SkillEntry | None = catalogue.listed(table, "skills", name, key_of)
    return entry


def completed(table: PhilTable, written: Skill, field: str) -> Skill:
    """The skill with its kind and its base attributes filled in."""
    entry = listed(table, written.name) or SkillEntry(name=written.name)
    given = {name: value for name, value in asdict(written).items() if value is not None}
    skill = Skill(**{**asdict(entry), **given, "name": entry.name})

    def fault(detail: str) -> Invalid:
        return Invalid("invalid_skill", detail, field)

    if skill.at_ranks > skill.rank:
        raise fault(f"{skill.name} puts {skill.at_ranks} ranks in AT, and has only {skill.rank}.")
    match skill.kind:
        case "supplemental" if written.attributes:
            raise fault(f"{skill.name} is supplemental, so it has no base attributes.")
        case "knowledge" if written.attributes not in (None, KNOWLEDGE_BASIS):
            raise fault(f"{skill.name} is a knowledge skill, so it is based on wisdom alone.")
        case "ordinary" | None if not skill.attributes:
            raise fault(f"The catalogue gives {skill.name} no base attributes: name three.")
    return implied(skill)


def implied[S: SkillEntry](skill: S) -> S:
    """The skill with its kind, and the base attributes that follow from it."""
    match skill.kind:
        case "supplemental":
            return replace(skill, attributes=None)
        case "knowledge":
            return replace(skill, attributes=KNOWLEDGE_BASIS)
        case "magic":
            return replace(skill, attributes=skill.attributes or MAGIC_BASIS)
    return replace(skill, kind="ordinary")


def check_approval(table: PhilTable, skill: Skill) -> None:
    """Refuse a skill whose terms a player has set. A player may make up a skill, but not its terms."""
    if table.is_gm:
        return
    entry = listed(table, skill.name)
    if skill.requires:
        table.require_gm(f"give {skill.name}, whose prerequisites the GM judges")
    usual = entry or SkillEntry(name=skill.name, kind=skill.kind)
    terms = (usual.kind or "ordinary", usual.cost, usual.ranks_per_level)
    if (skill.kind, skill.cost, skill.ranks_per_level) != terms:
        table.require_gm(f"change the kind, cost or ranks per level of {skill.name}")
    if (
        entry
        and entry.attributes
        and skill.kind in ("ordinary", "magic")
        and skill.attributes != entry.attributes
    ):
        table.reserve_for_gm(f"change the base attributes of {skill.name}")
