"""What the table offers a creature, and whom it waits for."""

from tests.rules.game import player
from tests.rules.rip.cast import FIREBOLT, MAGE, MISS, SWORDSMAN, fight, strike, table

ANN, BOB = player("ann"), player("bob")
EARNS_ANOTHER = [6, 2, 3, 1, 5]


def offered(game, character, field, *actor):
    return {option["label"]: option[field] for option in game.options(character, *actor)}


def test_answers_come_with_their_values_and_the_safest_first():
    game = fight(ann={"melee": 4}, bob={"melee": 3, "weapons": ["Staff"], "reactions": {"defence": "ask"}})
    game.do("add_effect", character="bob", name="Cursed", modifiers={"dodge": -1}, visible=False)
    strike(game, None)
    answers = [(each["label"], each["note"]) for each in game.options("bob", BOB) if each["answers"]]
    # Passive is SPD 3. A dodge adds (SPD + melee) / 2, and a parry melee and 1 for the staff.
    assert answers[:3] == [("Parry", "defence 7"), ("Dodge", "defence 6"), ("Stand", "defence 3")]
    assert offered(game, "bob", "note")["Dodge"] == "defence 5"


def test_a_move_that_ends_another_players_chance_to_declare_says_so():
    game = fight(ann=SWORDSMAN | MAGE, bob=MAGE, orc={"npc": True})
    warned = {label for label, warning in offered(game, "ann", "warning", ANN).items() if warning}
    assert warned == {"Strike: Sword", "Cast Spark", "Run", "Flee", "Defend"}
    game.do("rip.cast", caster="bob", spell="Firebolt", targets=["orc"])
    assert not any(offered(game, "ann", "warning", ANN).values())


def test_the_table_waits_for_an_extra_strike():
    game = fight(ann=SWORDSMAN, bob=SWORDSMAN)
    strike(game, EARNS_ANOTHER)
    seen = game.view(public=True)
    assert (seen["waiting_for"], seen["agenda"]["pending"]) == (["ann", "bob"], ["Ann may strike again."])
    assert offered(game, "ann", "note")["Strike: Sword"] == "extra strike"
    strike(game, MISS)
    assert game.view()["waiting_for"] == ["bob"]


def test_only_the_gm_waits_for_a_closed_npcs_extra_strike():
    game = fight(ann=SWORDSMAN | {"npc": True}, bob=SWORDSMAN)
    strike(game, EARNS_ANOTHER)
    assert [game.view(public)["waiting_for"] for public in (False, True)] == [["ann", "bob"], ["bob"]]
    assert game.view(public=True)["agenda"]["pending"] == []


def test_a_spell_is_meant_for_the_side_that_it_suits():
    def lasting(name, **modifiers):
        return {"name": name, "effect": {"modifiers": modifiers}}

    spells = [FIREBOLT, lasting("Bless", to_hit=1), lasting("Hex", to_hit=-1), {"name": "Light"}]
    sides = offered(table(ann={"spells": spells}), "ann", "meant_for")
    assert [sides[f"Cast {spell['name']}"] for spell in spells] == ["foe", "friend", "foe", "anyone"]


def test_each_skill_and_ability_can_be_tested():
    notes = offered(table(ann={"melee": 4, "strength": 5}), "ann", "note", ANN)
    assert [notes[f"Test {name}"] for name in ("melee", "strength", "perception")] == ["4", "5", "3"]


def test_a_corpse_can_only_be_revived():
    game = table(ann=SWORDSMAN)
    game.do("rip.kill", character="ann")
    assert ([*offered(game, "ann", "allowed")], game.options("ann", ANN)) == (["Revive"], [])


def test_a_secret_strike_tells_players_nothing_of_the_extra_one_that_it_earns():
    def after(faces):
        game = fight(ann=SWORDSMAN, bob=SWORDSMAN)
        strike(game, faces, visibility="gm")
        return game

    earned, missed = after(EARNS_ANOTHER), after(MISS)
    assert earned.view(public=True) == missed.view(public=True)
    assert earned.view()["waiting_for"] == ["ann", "bob"]
