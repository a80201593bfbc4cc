import json

from tests.rules.game import player
from tests.rules.rip.cast import MAGE, ONE_POINT, SWORDSMAN, fight, standing, strike, table

ANN = player("ann")


def test_two_closed_npcs_with_different_numbers_look_alike_under_the_same_blow():
    def seen(**numbers):
        game = fight(ann={"melee": 6, "weapons": ["Spear"]}, bob={"npc": True, **numbers})
        outcome = strike(game, [5, 3, 3])
        return outcome.seen, game.view(public=True), game.options("ann", ANN)

    weak = seen(speed=1, toughness=6, fate=0)
    strong = seen(
        speed=2, toughness=2, fate=2, power=7, wounds=3, weapons=["Sword"], armour=[{"up_to": 4, "value": 1}]
    )
    assert weak == strong


def test_a_player_sees_his_own_faces_and_no_total_against_a_closed_npc():
    outcome = strike(table(ann=SWORDSMAN, bob={**SWORDSMAN, "npc": True}), ONE_POINT)
    assert [event["type"] for event in outcome.seen] == [
        "rolled",
        "rolled",
        "hit",
        "rolled",
        "health_changed",
    ]
    assert not any({"total", "opposed", "attack"} & {*event} for event in outcome.seen)
    assert outcome.told.endswith("attack strength +4. Bob is lightly wounded.")


def test_a_player_sees_his_losses_and_none_of_a_closed_attackers_dice():
    outcome = strike(table(ann={**SWORDSMAN, "npc": True}, bob=SWORDSMAN), ONE_POINT)
    assert outcome.told == "Ann hits Bob. Bob takes 1 damage. Bob is lightly wounded."
    assert "attack_strength" not in json.dumps(outcome.seen)


def test_a_hidden_attacker_is_something_and_leaves_no_mark_on_the_round():
    game = fight(zed={**SWORDSMAN, "hidden": True}, bob=SWORDSMAN)
    before = game.view(public=True)["encounter"]
    outcome = strike(game, ONE_POINT, "zed")
    assert outcome.told.startswith("Something hits Bob.")
    assert "zed" not in json.dumps([outcome.seen, game.view(public=True)]).lower()
    assert game.view(public=True)["encounter"] == before


def test_a_hidden_caster_does_not_show_in_a_visible_ones_round():
    def seen(**others):
        game = fight(ann=MAGE, **others)
        game.do("rip.edit_character", character="ann", spells=[{"name": "Light"}])
        for caster in ("ann", *others):
            game.do("rip.cast", caster=caster, spell="Light")
        return game.do("rip.next_round").seen

    assert seen(zed={"hidden": True, "spells": [{"name": "Light"}]}) == seen()


def test_a_closed_npc_is_seen_casting_but_not_what():
    game = fight(ann={}, bob={**MAGE, "npc": True})
    assert game.do("rip.cast", caster="bob", spell="Firebolt", targets=["ann"]).told == "Bob begins a spell."
    assert standing(game, "bob", public=True) == {"character": "bob", "status": "casting"}


def test_the_clock_does_not_tell_of_a_hidden_bleeder():
    game = table(zed={"hidden": True, "damage": 3})
    assert game.do("advance_clock", minutes=12, faces=[5, 5]).told == "After 12 minutes, it is day 1, 06:12."


def test_harm_to_a_closed_npc_shows_only_in_its_health():
    outcome = table(bob={"npc": True}).do("rip.harm", targets=["bob"], attack_strength=4, faces=[4, 4])
    assert outcome.told == "Bob is lightly wounded."
