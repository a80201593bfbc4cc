"""Small casts for the RIP tests. Everyone is an ordinary human but for what a test says."""

from rollbook_rules.rip.system import Rip
from tests.rules.game import Game

RIP = Rip()
ABILITIES = {"strength", "speed", "toughness", "endurance", "intelligence", "will", "power", "fate", "mana"}
ABILITIES |= {"wounds", "agility", "perception", "memory"}
SKILLS = {"melee", "bow", "thrown", "healing"}

# Faces that, with melee 3 against passive defence 3 and attack STR 4 against TGN 3, do what they say.
MISS = [3]
SCRATCH = [4, 4, 1, 2]
ONE_POINT = [4, 4, 4]

SWORDSMAN = {"melee": 3, "weapons": ["Sword"], "reactions": {"defence": "passive"}}
FIREBOLT = {"name": "Firebolt", "mana": 2, "attack_strength": 4, "armour_counts": False}
SPARK = {**FIREBOLT, "name": "Spark", "mana": 1, "fast": True}
MAGE = {"mana": 5, "spells": [FIREBOLT, SPARK]}


def add(game, character, damage=0, **fields):
    """Abilities and the usual skills may be given directly, beside the sheet's other fields."""
    abilities = {name: fields.pop(name) for name in ABILITIES & {*fields}}
    skills = {name: fields.pop(name) for name in SKILLS & {*fields}}
    sheet = {"name": character.title(), "abilities": abilities, "skills": skills, **fields}
    game.do("rip.add_character", id=character, **sheet)
    if damage:
        game.do("damage", character=character, amount=damage)


def table(house_rules=None, **sheets):
    game = Game(RIP, **(house_rules or {}))
    for character, sheet in sheets.items():
        add(game, character, **sheet)
    return game


def fight(house_rules=None, **sheets):
    game = table(house_rules, **sheets)
    game.do("start_encounter", characters=[*sheets])
    return game


def strike(game, faces, attacker="ann", target="bob", **fields):
    return game.do("rip.strike", attacker=attacker, target=target, faces=faces, **fields)


def blow(attacker, target, **fields):
    return {"type": "rip.strike", "attacker": attacker, "target": target, **fields}


def rolls(outcome, purpose):
    return [roll for roll in outcome.all("rolled") if roll["purpose"] == purpose]


def totals(outcome, purpose):
    return [roll["total"] for roll in rolls(outcome, purpose)]


def terms(outcome, purpose):
    """The modifiers of the first such roll, by name."""
    roll = rolls(outcome, purpose)[0]
    return {modifier["name"]: modifier["value"] for modifier in roll["modifiers"] + roll["opposed"]}


def flags(outcome):
    return [event["matter"] for event in outcome.all("rip.flagged")]


def standing(game, character, public=False):
    (found,) = [c for c in game.view(public)["encounter"]["combatants"] if c["character"] == character]
    return found
