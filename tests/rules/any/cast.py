"""Characters for the game `any`: two of a d20 game, and one of a percentile game."""

from rollbook_rules.registry import SHIPPED
from tests.rules.game import Game

ANY = SHIPPED["any"]

LONGSWORD = {"name": "Longsword", "to_hit": "1d20+@str+@prof", "against": "ac", "damage": "1d8+@str"}
KEEN = {"critical_faces": [20], "critical_damage": "2d8+@str", "fumble_faces": [1]}
FIREBALL = {
    "name": "Fireball",
    "to_hit": "1d20+4",
    "against": "reflex",
    "damage": "2d6",
    "half_on_miss": True,
}
FIGHTER = {
    "id": "fighter",
    "name": "Fighter",
    "hp": 44,
    "values": {"ac": 18, "str": 3, "prof": 2, "reflex": 11},
    "initiative": "1d20+1",
    "attacks": [
        LONGSWORD,
        LONGSWORD | KEEN | {"name": "Keen blade"},
        FIREBALL,
        {"name": "Dart", "damage": "1d4+1"},
    ],
    "rolls": [{"name": "Athletics", "dice": "1d20+@str+@prof"}],
    "bars": [{"name": "Temp HP", "absorbs": True}, {"name": "Slots", "maximum": 3}],
}
ORC = {
    "id": "orc",
    "name": "Orc",
    "npc": True,
    "hp": 15,
    "values": {"AC": 13, "reflex": 12},
    "initiative": "1d20",
    "attacks": [{"name": "Greataxe", "to_hit": "1d20+5", "against": "ac", "damage": "1d12+3"}],
}
REVOLVER = {"name": "Revolver", "to_hit": "1d100", "needs": "@handgun", "under": True, "damage": "1d10"}
SLEUTH = {
    "id": "sleuth",
    "name": "Sleuth",
    "hp": 12,
    "values": {"Spot Hidden": 60, "Handgun": 45, "DEX": 70},
    "initiative": "@dex",
    "attacks": [REVOLVER | {"critical_faces": [1], "critical_damage": "10+1d10"}],
    "rolls": [
        {"name": "Spot Hidden", "dice": "1d100", "needs": "@spot_hidden", "under": True},
        {"name": "Sanity", "dice": "1d100", "needs": "@sanity", "under": True},
    ],
    "bars": [{"name": "Sanity", "maximum": 99, "value": 55}],
}


def game_of(*sheets, **house_rules):
    game = Game(ANY, **house_rules)
    for sheet in sheets:
        game.do("any.add_character", **sheet)
    return game


def attack(game, name, faces, attacker="fighter", targets=("orc",), **more):
    return game.do("any.attack", attacker=attacker, attack=name, targets=targets, faces=faces, **more)


def bars(game, character):
    return {bar["name"]: bar["value"] for bar in game[character]["bars"]}
