"""A game of Phil's system, ready for a test."""

from rollbook_rules.phil.system import Phil
from tests.rules.game import GM, Game

PHIL = Phil()


def send(game, command, actor=GM, **changes):
    fields = command | changes
    return game.do(fields.pop("type"), actor, **fields)


def refusal(game, command, actor=GM, **changes):
    fields = command | changes
    return game.refused(fields.pop("type"), actor, **fields)


def game_of(*commands, seed=0, **house_rules):
    game = Game(PHIL, seed, **house_rules)
    for command in commands:
        send(game, command)
    return game


def npc(who, hp=65, at=10, pa=6, initiative=0, **sheet):
    line = {"hp": hp, "at": at, "pa": pa, "initiative": initiative}
    return {
        "type": "phil.add_character",
        "id": who,
        "name": who.title(),
        "npc": True,
        "stat_line": line,
        **sheet,
    }


def fight(*characters):
    """Starts an encounter in which these act in the order listed, if their initiatives are equal."""
    return {"type": "start_encounter", "characters": characters, "faces": [3, 4] * len(characters)}


def modifiers(roll):
    return {modifier["name"]: modifier["value"] for modifier in roll["modifiers"]}


def turn(game, public=False):
    encounter = game.view(public)["encounter"]
    return encounter["round"], encounter["turn"]


def effects(game, character):
    return [effect["name"] for effect in game[character]["effects"]]
