"""The game of Phil's RP System that `freeze` plays. Faces are entered where the outcome matters."""

from tests.rules.phil.moves import GOBLIN, MEND, opening

# The purpose and the role in a die's key, for each place where the rules roll.
DICE = {
    "the roll/roller", "skill/roller", "initiative/p1",
    "attack/attacker", "defence/target", "damage/attacker", "attack/attacker 2", "damage/attacker 2",
    "casting/caster", "resistance/target", "resistance/target 2", "damage/caster", "healing/caster",
    "chance of effect/target",
    "primary attribute/learner", "secondary attribute/learner", "raising/attempt 1",
}  # fmt: skip
SURE = [{"name": "a sure thing", "value": 40}]
RUNES = {"name": "Runes ᚠ", "attributes": ["charisma", "agility", "strength"], "cost": 1.5}
SAILING = {"name": "Sailing ⛵", "attributes": ["agility", "wisdom", "courage"], "cost": 2.0}
FORK_AT = 19


def play(gm, player):
    """The seqs in the middle of a fight whose state is worth keeping."""
    gather(gm, player)
    moments = fight(gm, player)
    advance(gm, player)
    return moments + ambush(gm)


def attack(attacker, target, **more):
    return {"type": "phil.attack", "attacker": attacker, "target": target, **more}


def cast(caster, spell, *targets, **more):
    return {"type": "phil.cast", "caster": caster, "spell": spell, "targets": targets, **more}


def gather(gm, player):
    jak, *others = opening()
    player.do(jak, name="Jāk 🔥")
    for command in others:
        gm.do(command)
    skills = [RUNES | {"rank": 1}, SAILING | {"rank": 1}]
    gm.do(
        "phil.define",
        templates=[GOBLIN | {"name": "Gnome 🍄", "open": True, "skills": skills}],
        skills=[RUNES, SAILING],
        weapons=[{"name": "Épée", "skill": "Swords", "thrust": 5, "weight": 1}],
        armour=[{"name": "Cap", "ac": 1}],
        shields=[{"name": "Targe", "ac": 4}],
        spells=[MEND],
    )
    gm.do("phil.add_character", id="小鬼", template="Gnome 🍄", copies=2)
    gm.do("phil.add_character", id="n3", name="Søren", npc=True, skills=skills, weapons=["Épée"])
    gm.do("phil.edit_character", character="n3", helmet="Cap", shield="Targe")
    gm.do("phil.edit_character", character="n3", skills=[RUNES | {"rank": 12}, skills[1]], reason="study")
    gm.do("forget", shelf="armour", name="cap")
    gm.do("phil.set_house_rules", critical="auto", xp_surplus="carry", xp_thresholds=[5000], aim_penalty=-4)
    player.do("phil.split_ranks", character="p1", skill="Daggers", at_ranks=3)
    gm.do("phil.use_skill", character="p1", skill="Lockpicking", rating=12, visibility="private")


def fight(gm, player):
    fighters = ["p1", "p2", "n1", "n2", "h1"]
    gm.do("start_encounter", characters=fighters, name="Le pont 🌉", faces=[6, 6, 5, 5, 3, 3, 2, 2, 1, 1])
    lasts = {"turn": {"of": "n1", "edge": "start", "turns": 2}}
    gm.do("add_effect", character="n1", name="Dazed 💫", modifiers={"at": -1}, lasts=lasts)
    gm.do("phil.end_turn")
    player.do(cast("p1", "Gra", "n1", "n2", faces=[2, 1]))
    gm.do(attack("p2", "n1", style="chop", aim="head", modifiers=SURE, critical=2))
    parried = gm.do("phil.group_attack", characters=["n2", "h1"], target="p2", faces=[1, 20, 1, 20, 3])
    gm.do("join_encounter", characters=["小鬼-1"])
    gm.do(cast("n2", "Slow", "p1", modifiers=SURE))
    gm.do(cast("p1", "Poison", "n1", modifiers=SURE, critical=1, visibility="gm"))
    gm.do(cast("p1", "Enchant Weapon", "p2", rank=2, choice="damage", rating=5))
    gm.do(cast("p2", "Mend", "p2"))
    gm.do("phil.change_weapon", character="p2", weapon="Axe")
    gm.do("phil.set_shield", character="p2", use="decline")
    gm.do("phil.spend", character="p2", mana=7, tp=1, reason="a feint")
    for _ in range(3):
        gm.do("phil.end_turn")
    gm.do("phil.edit_character", character="h1", hidden=False)
    gm.do("leave_encounter", character="小鬼-1")
    gm.do("remove_effect", character="p1", name="Slow")
    gm.do("end_encounter")
    return [parried["seq"]]


def advance(gm, player):
    gm.do("remove_character", character="小鬼-2")
    gm.do("damage", character="p1", amount=9, reason="a trap")
    gm.do("heal", character="p1", amount=2)
    gm.do("phil.restore", character="p1", mana=10, reason="a potion 🧪")
    gm.do("phil.rest", characters=["p1", "p2"], hp=20, tp=5)
    gm.do("advance_clock", hours=7)
    gm.do("phil.override", character="n1", hp=150, reason="a miscount")
    gm.do("award_xp", characters=["p1"], amount=1100, reason="wit")
    gm.do("phil.grant_tp", character="p1", amount=5)
    gm.do("phil.grant", character="p1", magic=1, hp=5, mana=10, spells=["Mend"], reason="a year of study")
    skills = [*[RUNES["name"]] * 3, SAILING["name"], {"name": "Daggers", "to": "pa"}]
    gm.do("phil.advance", character="p1", primary="wisdom", secondary="agility", faces=[20, 2])
    gm.do("phil.advance", character="p1", skills=skills, faces=[6, 6, 6])
    gm.do("phil.level_up", character="p2", overrule=True)


def ambush(gm):
    """A second fight, which is amended and never ends."""
    gm.do("phil.add_character", id="h2", template="Gnome 🍄", name="Ombre 👻", hidden=True)
    gm.do("start_encounter", characters=["p1", "p2", "n1", "h2"])
    missed = gm.do(attack("p2", "n1", style="slash", faces=[1, 20]))
    gm.do(cast("p1", "Foi", "n1", modifiers=SURE, critical=1))
    gm.do(attack("h2", "n1", modifiers=SURE, critical=1))
    gm.do("heal", character="n1", amount=3)
    amended = gm.do("amend", seq=missed["seq"], command=missed["command"] | {"modifiers": SURE})
    assert amended["revised_count"] > 3
    return [missed["seq"]]
