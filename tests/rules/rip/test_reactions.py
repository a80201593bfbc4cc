import pytest

from tests.rules.game import player
from tests.rules.rip.cast import (
    MAGE,
    MISS,
    ONE_POINT,
    SWORDSMAN,
    blow,
    fight,
    flags,
    standing,
    strike,
    table,
    terms,
)

ANN, BOB = player("ann"), player("bob")
FENCER = {"melee": 3, "weapons": ["Staff"]}
WIDE = [1, 2]


def casting(**reactions):
    game = fight(ann={"melee": 4}, bob={**MAGE, **FENCER, "reactions": reactions})
    game.do("rip.cast", caster="bob", spell="Firebolt", targets=["ann"])
    return game


def against(outcome):
    return [*terms(outcome, "to hit")][-1].partition(" against ")[2]


def test_an_attacker_keeps_its_full_defence_and_a_runner_does_not():
    game = fight(ann={"melee": 4}, bob=FENCER, cat=FENCER)
    strike(game, WIDE, "bob", "ann")
    game.do("rip.run", character="cat")
    assert against(strike(game, WIDE)) == "parry 7"
    assert against(strike(game, WIDE, target="cat", overrule=True)) == "passive 3"


def test_under_the_passive_house_rule_a_parry_costs_the_action():
    game = fight({"attacker_defence": "passive"}, ann={"melee": 4}, bob=FENCER)
    assert game.refused("rip.strike", attacker="ann", target="bob", defence="parry").code == "off_guard"
    assert against(strike(game, WIDE)) == "passive 3"
    assert against(strike(game, WIDE, reaction="defend", overrule=True)) == "parry 7"
    assert game.refused("rip.strike", attacker="bob", target="ann").code == "already_acted"


def test_outside_an_encounter_the_passive_house_rule_takes_a_named_defence_as_defending():
    game = table({"attacker_defence": "passive"}, ann={"melee": 4}, bob=FENCER)
    assert [against(strike(game, WIDE, defence=d)) for d in (None, "parry")] == ["passive 3", "parry 7"]


def test_a_caster_has_passive_defence_unless_it_drops_the_spell():
    assert against(strike(casting(), WIDE)) == "passive 3"
    game = casting(defend="always")
    assert against(strike(game, WIDE)) == "parry 7"
    assert "rip.spell_cast" not in game.do("rip.next_round").types


def test_a_caster_with_a_ready_weapon_may_strike_back_in_place_of_the_spell():
    game = casting(strike_back="always")
    outcome = strike(game, [*WIDE, *WIDE])
    assert [missed["attacker"] for missed in outcome.all("missed")] == ["ann", "bob"]
    assert (against(outcome), standing(game, "bob")["status"]) == ("parry 7", "has attacked")


def test_the_longer_weapon_may_strike_first_and_hold_the_attacker_off():
    game = fight(ann=SWORDSMAN, bob={"melee": 3, "weapons": ["Spear"]})
    game.do("rip.set_reactions", BOB, character="bob", strike_first="always")
    outcome = strike(game, ONE_POINT)
    assert (outcome.one("hit")["attacker"], outcome.one("rip.lapsed")["code"]) == ("bob", "outreached")
    assert standing(game, "bob")["may"] == []


@pytest.mark.parametrize(
    ("weapon", "close", "first"),
    [("Spear", False, True), ("Sword", False, False), ("Spear", True, False), ("Dagger", True, True)],
)
def test_close_quarters_give_the_first_strike_to_the_shorter_weapon(weapon, close, first):
    game = fight(ann=SWORDSMAN, bob={"weapons": [weapon], "reactions": {"strike_first": "always"}})
    game.do("rip.close_quarters", characters=["ann", "bob"], close=close)
    outcome = strike(game, WIDE * (1 + first))
    assert (outcome.all("missed")[0]["attacker"] == "bob") is first


def test_one_who_flees_cannot_be_struck_until_the_gm_says_it_is_caught():
    game = fight(ann=SWORDSMAN, bob={"reactions": {"flee": "always"}})
    outcome = strike(game, [])
    assert (outcome.one("rip.lapsed")["code"], flags(outcome)) == ("target_fleeing", ["chase"])
    assert game.refused("rip.strike", ANN, attacker="ann", target="bob").code == "target_fleeing"
    assert against(strike(game, MISS, caught=True)) == "passive 3"


def test_a_reaction_that_is_not_open_is_refused():
    game = fight(ann=SWORDSMAN, bob=SWORDSMAN)
    assert (
        game.refused("rip.strike", attacker="ann", target="bob", reaction="strike_first").code
        == "cannot_react"
    )


def asking():
    game = fight(ann=SWORDSMAN, bob={**FENCER, "reactions": {"defence": "ask"}}, cat={})
    assert "rolled" not in game.do("rip.strike", ANN, attacker="ann", target="bob", higher_ground=True).types
    return game


def test_an_attack_waits_unrolled_for_its_targets_answer():
    game = asking()
    assert game.view(public=True)["waiting_for"] == ["bob"]
    assert game.refused("rip.strike", ANN, attacker="ann", target="cat").code == "attack_waiting"
    assert game.refused("rip.next_round").code == "attack_waiting"
    assert game.refused("rip.answer", ANN, character="bob").code == "not_your_character"
    outcome = game.do("rip.answer", BOB, character="bob", defence="dodge")
    assert terms(outcome, "to hit") == {"higher ground": 1, "melee 3 against dodge 6": 1}
    assert game.refused("rip.answer", BOB, character="bob").code == "no_waiting_attack"


def test_the_buttons_offer_each_answer():
    offered = [o for o in asking().options("bob", BOB) if o["command"]["type"] == "rip.answer"]
    assert [o["label"] for o in offered if o["allowed"]] == [
        "Parry",
        "Dodge",
        "Stand",
        "Answer: strike first",
        "Answer: flee",
    ]


def test_a_waiting_attack_lapses_if_its_attacker_has_fallen():
    game = asking()
    game.do("rip.kill", character="ann")
    assert game.do("rip.answer", character="bob").one("rip.lapsed")["code"] == "helpless"


@pytest.mark.parametrize(
    ("command", "fields"), [("rip.break_item", {"item": "Sword"}), ("rip.edit_character", {"weapons": []})]
)
def test_a_waiting_attack_lapses_if_its_weapon_is_gone(command, fields):
    game = asking()
    game.do(command, character="ann", **fields)
    assert game.do("rip.answer", character="bob").one("rip.lapsed")["code"] == "weapon_gone"
    game.do("rip.edit_character", character="ann", name="Annie")
    assert game.view()["characters"]["ann"]["ready"] == []


@pytest.mark.parametrize(
    ("command", "fields"),
    [
        ("remove_character", {"character": "ann"}),
        ("leave_encounter", {"character": "bob"}),
        ("end_encounter", {}),
        ("rip.next_round", {"overrule": True}),
    ],
)
def test_a_waiting_attack_does_not_outlast_its_fight(command, fields):
    game = asking()
    game.do(command, **fields)
    assert game.view()["waiting_attacks"] == []


def test_several_attacks_wait_and_are_answered_oldest_first():
    game = fight(ann={}, cat={}, bob={"reactions": {"defence": "ask"}})
    game.do("rip.attacks", attacks=[blow("ann", "bob"), blow("cat", "bob")])
    answers = [game.do("rip.answer", character="bob", faces=WIDE) for _ in range(2)]
    assert [answer.one("missed")["attacker"] for answer in answers] == ["ann", "cat"]
