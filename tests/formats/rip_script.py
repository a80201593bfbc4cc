"""The game of RIP that `freeze` plays. Faces are entered where a later move depends on the outcome."""

from itertools import cycle, islice

from rollbook.store.snapshots import SNAPSHOT_EVERY
from tests.rules.rip.moves import GOBLIN, MAIL, SHEETS, SPELLS

# The purpose and the role in a die's key, for each place where the rules roll.
DICE = {
    "the roll/roller", "test/tester", "order/p1", "spell order/p2", "spell/caster",
    "to hit/attacker", "to hit/attacker 2", "to hit/target",
    "location/attacker", "location/harm 1", "location/p2 at target 1",
    "damage/attacker", "damage/harm 1", "damage/caster at target 1", "damage/p2 at target 1",
    "knock-out/target", "knock-out/target 1", "blood loss/patient", "blood loss/n2",
    "soul/corpse", "soul/n2", "bandage/healer", "healing/healer", "healing/healer of p1",
}  # fmt: skip
SURE = [{"name": "a sure thing", "value": 12}]
NOTATION = ["1d20+@speed", "3d4rr1", "3d10count>=6", "2d6min3", "ceil(1d6/2)", "(1d2)d6", "7"]


def play(gm, player):
    """The seqs at which an attack waits for its answer."""
    gather(gm, player)
    waits = fight(gm, player)
    recover(gm, player)
    return waits + ambush(gm, player)


def strike(attacker, target, **more):
    return {"type": "rip.strike", "attacker": attacker, "target": target, **more}


def shot(attacker, target, distance, **more):
    return {"type": "rip.shoot", "attacker": attacker, "target": target, "distance": distance, **more}


def gather(gm, player):
    player.do("rip.add_character", id="p1", **SHEETS["p1"] | {"name": "Þrúðr ⚔️"})
    for character in ("p2", "n1", "n2", "h1"):
        gm.do("rip.add_character", id=character, **SHEETS[character])
    gm.do(
        "rip.define",
        templates=[GOBLIN | {"name": "Gnome 🍄", "open": True}],
        weapons=[{"name": "Épée", "rating": 2, "parry": None}, {"name": "Sling", "kind": "thrown"}],
        armour=[{"name": "Mail", "bands": MAIL}],
        spells=SPELLS[2:],
    )
    gm.do("rip.add_character", id="小鬼", template="Gnome 🍄", copies=2, armour="Mail")
    gm.do("forget", shelf="weapons", name="sling")
    gm.do("rip.set_house_rules", damage_reroll="flat")
    player.do("rip.test", character="p1", using="will", difficulty="hard", visibility="private")
    gm.do("add_effect", character="n1", name="Dazed 💫", modifiers={"run": -1}, lasts={"rounds": 2})
    gm.do("add_effect", character="p1", name="Blessed", modifiers={"tests": 1}, lasts={"encounter": True})


def fight(gm, player):
    gm.do("start_encounter", characters=["p1", "p2", "n1", "n2", "h1"], name="Le pont 🌉")
    gm.do("rip.cast", caster="p2", spell="Firebolt", targets=["n1"])
    gm.do("rip.cast", caster="n2", spell="Ward")
    gm.do("rip.use_item", character="h1", item="a scroll")
    gm.do("rip.next_step")
    player.do("rip.move", character="p1", metres=2)
    gm.do(strike("n1", "p1", defence="parry", attack_strength=0, faces=[4, 2, 2]))
    gm.do("rip.next_round", round=1)

    gm.do("join_encounter", characters=["小鬼-1", "小鬼-2"])
    gm.do("rip.cast", caster="n2", spell="Ward")
    gm.do(strike("p1", "n2", reaction="strike_back", attack_strength=0, modifiers=SURE, faces=[2, 4, 2, 2]))
    gm.do("rip.run", character="小鬼-1", fleeing=True)
    gm.do("rip.defend", character="小鬼-2")
    gm.do("rip.wait", character="n1")
    gm.do("rip.use_item", character="p2", item="une fiole")
    waits = [gm.do(shot("n2", "p2", 20.0, visibility="gm", overrule=True))["seq"]]
    gm.do("rip.answer", character="p2", reaction="defend", defence="dodge", faces=[2])
    gm.do("rip.next_round")

    gm.do("rip.close_quarters", characters=["p1", "n2"])
    gm.do("rip.roll_order", characters=["p1", "n2"])
    gm.do(strike("n1", "小鬼-2", modifiers=SURE, attack_strength=4, faces=[4, 2, 5]))
    gm.do("rip.use_item", character="n2", item="a horn")
    gm.do(strike("h1", "n2", weapon="Claws", modifiers=SURE, attack_strength=4, faces=[4, 2, 4]))
    gm.do("rip.cast", caster="p2", spell="Spark", targets=["n1"], faces=[5, 2])
    player.do("rip.ready", character="p1", weapons=["Thrown axe"])
    gm.do("rip.edit_character", character="h1", hidden=False, skills={"Ægis": 2}, reason="spotted")
    gm.do("leave_encounter", character="小鬼-1")
    gm.do("remove_character", character="小鬼-2")
    gm.do("rip.break_item", character="n2", item="shield")
    gm.do("end_encounter")
    return waits


def recover(gm, player):
    gm.do("rip.override", character="p1", damage=4, reason="an old wound")
    gm.do("rip.bandage", healer="n1", patient="p1", faces=[2])
    gm.do("rip.harm", targets=["p1"], attack_strength=3, faces=[5, 4, 2])
    gm.do("rip.check_blood_loss", character="p1", faces=[5])
    gm.do("rip.bandage", healer="p2", patient="p1", faces=[6, 5])
    gm.do("rip.wake", characters=["p1"])
    gm.do("rip.treat", healer="p2", patient="p1")
    gm.do("heal", character="p1", amount=1, reason="a blessed spring")
    gm.do("rip.rest", characters=["p1", "p2"], healer="p2", daily_roll=True)
    gm.do("damage", character="n2", amount=9, reason="a rockfall")
    gm.do("advance_clock", hours=1, faces=[2])
    gm.do("advance_clock", days=2, keep_going=True)
    gm.do("rip.revive", character="n2", damage=0, soul_fetched=True)
    gm.do("rip.kill", character="小鬼-1", reason="a pit")
    gm.do("rip.animate", character="小鬼-1", faces=[2])
    gm.do("rip.edit_character", character="小鬼-1", herbs=True)
    gm.do("rip.rest", characters=["n2"], healer="小鬼-1")
    gm.do("remove_character", character="小鬼-1")
    gm.do("add_effect", character="p2", name="Muddy", visible=False)
    gm.do("remove_effect", character="p2", name="Muddy")


def ambush(gm, player):
    """A second fight, which is amended and never ends, with attacks that wait in the first snapshot."""
    added = gm.do("rip.add_character", id="h2", **SHEETS["h1"] | {"name": "Ombre 👻"})
    gm.do("start_encounter", characters=["p1", "p2", "n1", "n2", "h1", "h2"])
    missed = gm.do(shot("h1", "n1", 70.5, faces=[2]))
    volley = [shot("p1", "n2", 4.0), shot("h2", "n2", 12.25)]
    gm.do("rip.attacks", attacks=volley, order="clash")
    gm.do("amend", seq=missed["seq"], command=shot("h1", "n1", 70.5, modifiers=SURE))
    gm.do("rip.next_round")

    twice = [strike("n1", "h1", attack_strength=5, modifiers=SURE), strike("n1", "p1")]
    gm.do("rip.attacks", attacks=twice, faces=[4, 2, 6, 2, 2, 5])
    gm.do(shot("h2", "h1", 30.0, modifiers=SURE, attack_strength=0))
    gm.do("rip.next_round")
    player.do("rip.set_reactions", character="p1", defence="ask", flee="ask")
    gm.do("rip.edit_character", character="n2", ready=["Thrown dagger"])
    gm.do("rip.set_reactions", character="n1", defence="ask")
    gm.do(shot("n2", "p1", 7.5))
    waits = player.do(shot("p1", "n1", 20.0))["seq"]

    for dice in islice(cycle(NOTATION), SNAPSHOT_EVERY - waits):
        player.do("roll", dice=dice, character="p1")
    amended = gm.do("amend", seq=added["seq"], command=added["command"] | {"skills": {"bow": 7}})
    assert amended["revised_count"] > 2
    return [waits]
