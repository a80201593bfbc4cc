"""Making a character from a sheet, within the limits that bind a new one."""

from collections.abc import Iterator
from typing import Any, cast

from msgspec.structs import asdict, replace

from rollbook_rules import names
from rollbook_rules.phil import learning
from rollbook_rules.phil.attributes import BEST, SHORT, lowest
from rollbook_rules.phil.character import PhilCharacter, Points
from rollbook_rules.phil.sheet import PhilSheet
from rollbook_rules.phil.skills import Skill, key_of
from rollbook_rules.phil.state import PhilTable
from rollbook_rules.refusal import Fault, Illegal, Invalid, refuse_faults
from rollbook_rules.shared import catalogue

ATTRIBUTE_POINTS = 21
BEST_STARTING_RANK = 4
GM_FIELDS = ("spells", "level", "stat_line", "mana", "size", "resistance")
WORN = {"armour": "armour", "helmet": "armour", "gauntlets": "armour", "shield": "shields"}


def build(
    table: PhilTable, character: str, sheet: PhilSheet, previous: PhilCharacter | None
) -> PhilCharacter:
    blank = PhilSheet(name=sheet.name)
    for field in GM_FIELDS:
        if getattr(sheet, field) != getattr(blank, field):
            table.require_gm(f"set a character's {field}")

    mistakes: list[Fault] = []
    suggestions: list[str] = []
    fields = asdict(sheet) | _looked_up(table, sheet, mistakes, suggestions)
    fields["attributes"] = {attribute: sheet.attributes.get(attribute, 0) for attribute in SHORT}
    mana = fields.pop("mana")
    if previous:
        built = _edited(previous, fields, mana)
    else:
        built = PhilCharacter(id=character, base_mana=mana, ready=_first_weapon(fields), **fields)
        built = replace(built, hp=built.max_hp, mana=built.max_mana)

    breaches = list(_off_the_scale(built, previous))
    if built.level == 1 and not built.stat_line:
        built = replace(built, points=(points := _points(built)))
        if not previous and not built.npc:
            breaches += _beyond_a_beginner(built, points)
    _refuse(table, mistakes, breaches, built.points, suggestions)
    for skill in built.skills:
        learning.check_approval(table, skill)
    return built


def _looked_up(
    table: PhilTable, sheet: PhilSheet, mistakes: list[Fault], suggestions: list[str]
) -> dict[str, Any]:
    """The sheet's skills, gear and spells in full. What cannot be found is left out, and joins `mistakes`."""

    def entry(shelf: str, written: Any, field: str) -> Any:
        try:
            if shelf == "skills":
                skill = Skill(name=written, rank=1) if isinstance(written, str) else written
                return learning.completed(table, skill, field)
            return catalogue.resolve(table, shelf, written, field)
        except Invalid as refusal:
            mistakes.append(Fault(field=field, detail=refusal.detail))
            suggestions.extend(cast(list[str], refusal.extra.get("suggestions", [])))
            return None

    found = {field: entry(shelf, getattr(sheet, field), field) for field, shelf in WORN.items()}
    for field in ("skills", "weapons", "spells"):
        entries = (entry(field, written, f"{field}[{n}]") for n, written in enumerate(getattr(sheet, field)))
        found[field] = tuple(filter(None, entries))
        repeats = names.repeated(names.names_of(found[field]), key_of if field == "skills" else names.key_of)
        mistakes += [Fault(field=field, detail=f"{name} is listed more than once.") for name in repeats]
    return found


def _first_weapon(fields: dict[str, Any]) -> str | None:
    return next((weapon.name for weapon in fields["weapons"]), None)


def _edited(previous: PhilCharacter, fields: dict[str, Any], mana: int | None) -> PhilCharacter:
    edited = replace(previous, base_mana=None, **fields)
    # What is written is the maximum, so the gains of play are part of it.
    if mana is not None:
        gained = min(previous.bonus_mana, mana)
        edited = replace(edited, base_mana=mana - gained, bonus_mana=gained)
    if line := edited.stat_line:
        gained = min(previous.bonus_hp, line.hp - 1)
        edited = replace(edited, stat_line=replace(line, hp=line.hp - gained), bonus_hp=gained)
    if edited.weapons != previous.weapons and not edited.weapon:
        respelled = names.spelling(previous.ready or "", names.names_of(edited.weapons))
        edited = replace(edited, ready=respelled or _first_weapon(fields))
    return edited.grown_from(previous)


def _points(character: PhilCharacter) -> Points:
    scores = character.attributes
    return Points(
        attributes_spent=sum(scores.values()),
        attributes_available=ATTRIBUTE_POINTS,
        skills_spent=float(sum(skill.price for skill in character.skills)),
        skills_available=max(0, 20 + 2 * scores["wisdom"] + 2 * scores["intuition"]),
    )


def _off_the_scale(character: PhilCharacter, previous: PhilCharacter | None) -> Iterator[Fault]:
    for attribute, score in character.attributes.items():
        is_new = not previous or previous.attributes[attribute] != score
        if is_new and not lowest(attribute) <= score <= BEST:
            detail = f"{attribute.title()} is {score}, and must be from {lowest(attribute)} to {BEST}."
            yield Fault(field=f"attributes.{attribute}", detail=detail)


def _beyond_a_beginner(character: PhilCharacter, points: Points) -> Iterator[Fault]:
    if points.attributes_spent != ATTRIBUTE_POINTS:
        detail = f"Attributes: {points.attributes_spent} points spent of {ATTRIBUTE_POINTS}."
        yield Fault(field="attributes", detail=detail)
    if points.skills_spent > points.skills_available:
        detail = f"Skills: {points.skills_spent:.10g} points spent of {points.skills_available}."
        yield Fault(field="skills", detail=detail)
    for skill in character.skills:
        if skill.rank > BEST_STARTING_RANK:
            detail = f"{skill.name} has rank {skill.rank}, and no skill starts above {BEST_STARTING_RANK}."
            yield Fault(field="skills", detail=detail)


def _refuse(
    table: PhilTable,
    mistakes: list[Fault],
    breaches: list[Fault],
    points: Points | None,
    suggestions: list[str],
) -> None:
    """The GM may overrule a breach of the limits. A refusal lists the breaches and the mistakes together."""
    overrulable = not mistakes
    try:
        for breach in breaches:
            table.forbid("invalid_sheet", breach.detail)
    except Illegal:
        mistakes = breaches + mistakes
    budgets = points.budgets() if points else ()
    more = {"overrulable": overrulable, "points": points, "budgets": budgets, "suggestions": suggestions}
    refuse_faults("invalid_sheet", mistakes, **more)
