"""The fights that every measurement plays. Nobody in them runs out of health."""

from tests.rules.phil import book
from tests.rules.rip import moves

JAK, THRUD = book.JAK, moves.opening()[0] | {"id": "thrud"}
TROLL = {"id": "troll", "name": "Troll", "npc": True}
STAT_LINE = {"hp": 1_000_000, "at": 10, "pa": 6, "initiative": 3}

OPENINGS = {
    "phil": [
        JAK,
        {"type": "phil.grant", "character": "jak", "hp": 1_000_000},
        {"type": "phil.add_character", **TROLL, "stat_line": STAT_LINE},
        {"type": "start_encounter", "characters": ["jak", "troll"], "faces": [6, 6, 1, 1]},
    ],
    "rip": [
        THRUD | {"abilities": {"strength": 5, "fate": 2, "wounds": 1_000_000}},
        {
            "type": "rip.add_character",
            **TROLL,
            "abilities": {"strength": 6, "wounds": 1_000_000},
            "skills": {"melee": 4},
            "weapons": ["Club"],
        },
    ],
}

ATTACKS = {
    "phil": [
        {"type": "phil.attack", "attacker": "jak", "target": "troll", "style": "thrust"},
        {"type": "phil.attack", "attacker": "troll", "target": "jak", "style": "slash"},
    ],
    "rip": [
        {"type": "rip.strike", "attacker": "thrud", "target": "troll", "defence": "passive"},
        {"type": "rip.strike", "attacker": "troll", "target": "thrud", "defence": "passive"},
    ],
}

GAMES = list(OPENINGS)
UNLIMITED = {"requests_per_second": 0}


def staged(server, game):
    gm = server.session(game)
    for command in OPENINGS[game]:
        gm.do(command)
    return gm
