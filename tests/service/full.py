"""Sessions at the stated limits, for the tests and the benchmark. Each name is as long as a name may be."""

import json

FLOOD = {"name": "Flood", "attack_strength": 600, "armour_counts": False}
CAST_FLOOD = {"type": "rip.cast", "caster": "mage", "spell": "Flood", "targets": ["rock"]}


def long(number, length=100):
    return f"{number} ".ljust(length, "x")


def names(count):
    return [{"name": long(number)} for number in range(count)]


SHELVES = {
    "rip": {"weapons": {}, "armour": {"bands": []}, "spells": {}, "templates": {}},
    "phil": {
        "weapons": {"chop": 1},
        "armour": {},
        "shields": {},
        "spells": {},
        "templates": {},
        "skills": {},
    },
}
SKILL = {"rank": 1000, "kind": "magic", "cost": 100, "requires": long(0, 500)}
FULL_SHEETS = {
    "rip": {
        "abilities": dict.fromkeys(["strength", "speed", "toughness", "mana", "wounds"], 1_000_000),
        "skills": {long(number): 1_000_000 for number in range(100)},
        "weapons": [weapon | {"rating": 1_000_000} for weapon in names(20)],
        "armour": [band | {"up_to": n, "value": 1_000_000} for n, band in enumerate(names(20))],
        "spells": names(50),
    },
    "phil": {
        "npc": True,
        "level": 100,
        "skills": [skill | SKILL for skill in names(100)],
        "weapons": [weapon | {"chop": 1000, "notes": long(0, 500)} for weapon in names(20)],
        "spells": [spell | {"notes": long(0, 500)} for spell in names(100)],
    },
}


def fill_catalogue(gm, game):
    for shelf, fields in SHELVES[game].items():
        for start in range(0, 500, 100):
            gm.do(f"{game}.define", **{shelf: [entry | fields for entry in names(500)[start : start + 100]]})


def fill_with_sheets(gm, game):
    """Make full sheets of more and more templates, and return the refusal that ends it."""
    batch = 1_000_000 // len(json.dumps(FULL_SHEETS[game])) - 1
    for start in range(0, 500, batch):
        templates = [template | FULL_SHEETS[game] for template in names(500)[start : start + batch]]
        if not (reply := gm.post({"type": f"{game}.define", "templates": templates})).is_success:
            break
    return reply.json()


def add_crowd(gm, game, hundreds, **sheet):
    """The ids of so many hundred characters."""
    for band in range(hundreds):
        gm.do(
            f"{game}.add_character",
            id=long(band, 60).replace(" ", "_"),
            name=long(band, 96),
            copies=100,
            **sheet,
        )
    return [f"{long(band, 60).replace(' ', '_')}-{n}" for band in range(hundreds) for n in range(1, 101)]


def cast_floods(gm, times):
    """A player's seat, after a player's longest actions: some 600 rolls, each with a long name."""
    player = gm.invite("player", "mage", "rock")
    gm.do("rip.add_character", id="mage", name="🧙" * 100, spells=[FLOOD])
    gm.do("rip.add_character", id="rock", name="🪨" * 100, abilities={"wounds": 1_000_000})
    for _ in range(times):
        player.do(CAST_FLOOD)
    return player
