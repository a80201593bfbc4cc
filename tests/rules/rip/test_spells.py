import pytest

from tests.rules.game import Game
from tests.rules.rip.cast import MAGE, RIP, SCRATCH, SWORDSMAN, fight, flags, standing, strike, table

WARD = {"name": "Ward", "targets": 0, "effect": {"modifiers": {"defence": 2}, "lasts": {"rounds": 1}}}


def cast(game, spell="Firebolt", caster="bob", targets=("ann",), **fields):
    return game.do("rip.cast", caster=caster, spell=spell, targets=targets, **fields)


def refusal(game, spell="Firebolt", targets=("ann",)):
    return game.refused("rip.cast", caster="bob", spell=spell, targets=targets).code


def test_a_normal_spell_costs_mana_at_once_and_strikes_when_the_round_ends():
    game = fight(ann={"armour": [{"up_to": 9, "value": 5}]}, bob=MAGE)
    cast(game)
    assert (game["bob"]["mana"], game["ann"]["damage"], standing(game, "bob")["doing"]) == (3, 0, "Firebolt")
    assert game.refused("rip.move", character="bob", metres=1).code == "busy"
    game.do("rip.next_round", faces=[4])
    assert game["ann"]["damage"] == 1


@pytest.mark.parametrize(
    ("power", "faces", "ruined"), [(4, SCRATCH, True), (5, SCRATCH, False), (5, [4, 4, 2], True)]
)
def test_a_strong_hit_or_any_damage_ruins_a_spell_and_its_mana(power, faces, ruined):
    game = fight(ann=SWORDSMAN, bob={**MAGE, "power": power})
    cast(game)
    assert ("rip.action_ruined" in strike(game, faces).types) is ruined
    assert ("rip.spell_cast" not in game.do("rip.next_round").types) is ruined
    assert game["bob"]["mana"] == 3


def test_a_ruined_caster_keeps_its_interrupts_and_one_spell():
    game = fight(ann={}, bob={**MAGE, "wounds": 1})
    cast(game)
    game.do("damage", character="bob", amount=1)
    assert standing(game, "bob")["may"] == ["defend", "fast spell"]
    assert game.refused("rip.run", character="bob").code == "action_ruined"
    assert "hit" in cast(game, "Spark").types
    assert refusal(game, "Spark") == "one_spell_a_round"


def test_spells_resolve_in_random_order_and_the_first_can_ruin_the_second():
    game = fight(ann=MAGE, bob=MAGE)
    cast(game, caster="ann", targets=["bob"])
    cast(game)
    outcome = game.do("rip.next_round", faces=[3, 3, 1, 2, 4])
    assert outcome.one("rip.spells_ordered")["order"] == ["bob", "ann"]
    assert outcome.one("rip.action_ruined")["character"] == "ann"
    assert game["bob"]["damage"] == 0


def test_an_effect_of_one_round_covers_the_round_after_the_casting():
    game = fight(bob={"spells": [WARD]})
    cast(game, "Ward", targets=[])
    game.do("rip.next_round")
    assert game["bob"]["defences"]["passive"] == 5
    game.do("rip.next_round")
    assert game["bob"]["defences"]["passive"] == 3


def test_outside_an_encounter_a_spell_works_at_once_if_its_test_succeeds():
    game = table(bob={"spells": [{**WARD, "test": "will"}]})
    assert "effect_set" not in cast(game, "Ward", targets=[], faces=[3]).types
    assert "effect_set" in cast(game, "Ward", targets=[], faces=[4]).types


def test_a_spell_must_be_known_paid_for_aimed_and_cast_standing_still():
    game = fight(ann={}, bob={**MAGE, "mana": 1}, cat={})
    game.do("rip.define", spells=[WARD])
    assert refusal(game, "Wish") == "unknown_spell"
    assert refusal(game, "Ward", []) == "spell_not_known"
    assert refusal(game) == "too_little_mana"
    assert refusal(game, "Spark", []) == "invalid_request"
    assert refusal(game, "Spark", ["ann", "cat"]) == "too_many_targets"
    game.do("rip.move", character="bob", metres=1)
    assert refusal(game) == "has_moved"


def test_a_spell_whose_target_was_removed_strikes_nobody():
    game = fight(ann={}, bob=MAGE)
    cast(game)
    game.do("remove_character", character="ann")
    assert game.do("rip.next_round", faces=[]).one("rip.spell_cast")["targets"] == []


def test_slow_items_complete_after_spells_which_can_ruin_them():
    game = fight(ann={}, bob=MAGE, cat={})
    for user in ("ann", "cat"):
        game.do("rip.use_item", character=user, item="a scroll")
    cast(game)
    outcome = game.do("rip.next_round", faces=[4])
    assert (outcome.one("rip.item_used")["character"], flags(outcome)) == ("cat", ["item_effect"])


@pytest.mark.parametrize("reroll", ["cumulative", "flat"])
@pytest.mark.parametrize(("casters", "targets"), [(1, 1), (3, 20), (20, 1)])
def test_no_declared_spell_leaves_a_round_unable_to_end(casters, targets, reroll):
    game = Game(RIP, damage_reroll=reroll)
    doom = {"name": "Doom", "attack_strength": 1_000_000, "targets": 20}
    game.do("rip.add_character", id="rock", name="Rock", copies=targets, abilities={"wounds": 1_000_000})
    mages = [f"mage-{number}" for number in range(casters)]
    for mage in mages:
        game.do("rip.add_character", id=mage, name="Mage", spells=[doom])
    game.do("start_encounter", characters=mages)
    for mage in mages:
        game.do("rip.cast", caster=mage, spell="Doom", targets=[f"rock-{n + 1}" for n in range(targets)])
    cast = []
    for _ in range(casters):
        if game.view()["encounter"]["round"] == 1:
            cast += game.do("rip.next_round").all("rip.spell_cast")
    assert (game.view()["encounter"]["round"], len(cast)) == (2, casters)
    assert game[f"rock-{targets}"]["wounds_left"] < 1_000_000 - 10
