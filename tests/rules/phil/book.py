"""The rule book's own examples as commands, with its printed dice as `faces`."""

JAK = {
    "type": "phil.add_character",
    "id": "jak",
    "name": "Jak Snide",
    "attributes": {
        "courage": 4,
        "wisdom": 5,
        "intuition": 2,
        "charisma": -2,
        "agility": 1,
        "dexterity": 2,
        "strength": 1,
        "stamina": 2,
        "magic": 6,
    },
    "skills": [
        {"name": "Daggers", "rank": 4, "at_ranks": 4},
        {"name": "Wand magic", "rank": 2},
        {"name": "Aura reading", "rank": 2},
        {"name": "Lightning magic", "rank": 4},
        {"name": "Fire magic", "rank": 4},
        {"name": "Malediction magic", "rank": 3},
        {"name": "Applied magical theory", "rank": 4},
        {"name": "Poison alchemy", "rank": 3},
        {"name": "Enchanting", "rank": 3},
        {"name": "Intimidation", "rank": 2},
        {"name": "Mental magic", "rank": 2},
        {"name": "Lockpicking", "rank": 1},
    ],
    "weapons": ["Dagger"],
    "armour": "Robes",
}
GARY = {
    "type": "phil.add_character",
    "id": "gary",
    "name": "Gary",
    "npc": True,
    "stat_line": {"hp": 70, "at": 12, "pa": 10, "initiative": 5},
}
ACE = {
    "type": "phil.add_character",
    "id": "ace",
    "name": "Ace",
    "npc": True,
    "stat_line": {"hp": 65, "at": 10, "pa": 6, "initiative": 7},
    "mana": 30,
}
HUMAN = {
    "type": "phil.add_character",
    "id": "human",
    "name": "Human",
    "npc": True,
    "attributes": {"courage": 2, "intuition": 2},
}
"""The nameless target of Gifoi."""

CAST = [JAK, GARY, ACE]

# The book prints the totals of initiative and damage, so those faces are ours.
INITIATIVE = {"type": "start_encounter", "characters": ["gary", "ace", "jak"], "faces": [4, 6, 3, 4, 2, 6]}
GARY_THRUSTS = {
    "type": "phil.attack",
    "attacker": "gary",
    "target": "ace",
    "style": "thrust",
    "faces": [7, 16],
}
ACE_CHOPS = {"type": "phil.attack", "attacker": "ace", "target": "gary", "style": "chop", "faces": [16, 10]}
JAK_CHOPS = {
    "type": "phil.attack",
    "attacker": "jak",
    "target": "ace",
    "style": "chop",
    "critical": 4,
    "faces": [19, 4, 4],
}
AWARD = {"type": "award_xp", "characters": ["jak"], "amount": 104, "reason": "a decisive hit"}
ROUND = [INITIATIVE, GARY_THRUSTS, ACE_CHOPS, JAK_CHOPS, AWARD]

GIFOI = {
    "type": "phil.cast",
    "caster": "jak",
    "spell": "Gifoi",
    "targets": ["human"],
    "faces": [18, 14, 3, 4, 5],
}
LOCK = {"type": "phil.use_skill", "character": "jak", "skill": "Lockpicking", "rating": 12, "faces": [6]}
