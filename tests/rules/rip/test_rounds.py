import pytest

from tests.rules.game import player
from tests.rules.rip.cast import (
    MAGE,
    MISS,
    ONE_POINT,
    SWORDSMAN,
    add,
    blow,
    fight,
    rolls,
    standing,
    strike,
    table,
)

ANN, BOB = player("ann"), player("bob")
DUEL = [blow("ann", "bob"), blow("bob", "ann")]
FELLS = [*ONE_POINT, 2]
NEARLY_DOWN = {**SWORDSMAN, "damage": 1}


def test_a_round_allows_one_action_and_the_gm_can_overrule_that():
    game = fight(ann=SWORDSMAN, bob=SWORDSMAN)
    strike(game, MISS)
    assert game.view()["waiting_for"] == ["bob"]
    assert (standing(game, "ann")["status"], standing(game, "ann")["may"]) == ("has attacked", [])
    for command in ("rip.run", "rip.defend"):
        assert game.refused(command, character="ann").code == "already_acted"
    assert strike(game, MISS, overrule=True).one("overruled")["code"] == "already_acted"
    game.do("rip.next_round")
    assert standing(game, "ann")["may"] == ["declare", "move", "attack", "run", "defend"]
    assert (game.view()["encounter"]["round"], game.view()["clock"]) == (2, 5)


def test_a_double_click_ends_one_round():
    game = fight(ann={})
    game.do("rip.next_round", round=1)
    assert game.refused("rip.next_round", round=1).code == "wrong_round"


def test_an_attacker_moves_twice_its_speed_and_a_runner_five_times():
    game = fight(ann=SWORDSMAN, bob={"run_modifier": -3})
    game.do("rip.move", ANN, character="ann", metres=4)
    assert game.refused("rip.strike", attacker="ann", target="bob", move=3).code == "too_far"
    strike(game, [2], move=2)
    assert game.refused("rip.run", character="bob", metres=13).code == "too_far"
    assert game.do("rip.run", BOB, character="bob").one("rip.ran")["metres"] == 12


def test_the_steps_bind_players_and_not_the_gm():
    game = fight(ann=SWORDSMAN, bob=MAGE, cat={})
    declare = {"caster": "bob", "spell": "Firebolt", "targets": ["ann"]}
    game.do("rip.move", character="cat", metres=1)
    assert game.view()["encounter"]["step"] == "movement and attacks"
    assert game.refused("rip.cast", BOB, **declare).code == "wrong_step"
    game.do("rip.cast", **declare)
    game.do("rip.next_step")
    assert game.refused("rip.strike", ANN, attacker="ann", target="bob").code == "wrong_step"
    game.do("rip.defend", ANN, character="ann")
    assert "rip.spell_cast" in game.do("rip.next_step", faces=[1, 2]).types
    game.do("rip.next_step")
    assert game.refused("rip.defend", character="cat").code == "too_late_to_interrupt"
    assert game.do("rip.next_step").one("round_began")["round"] == 2


def test_the_gm_can_turn_interrupts_off():
    game = fight({"interrupts": False}, ann={}, bob={})
    game.do("rip.run", character="ann")
    assert game.refused("rip.defend", character="ann").code == "no_interrupts"
    assert "rip.defended" in game.do("rip.defend", character="bob").types


def test_changing_weapons_takes_the_round_but_dropping_one_is_free():
    game = fight(ann={"weapons": ["Sword", "Bow"]}, bob={"weapons": ["Sword"]})
    game.do("rip.ready", character="ann", weapons=["Bow"])
    game.do("rip.ready", character="bob", weapons=[])
    assert game.view()["waiting_for"] == ["bob"]


def test_a_player_cannot_attack_into_an_encounter_from_outside_it():
    game = fight(bob={})
    add(game, "ann")
    assert game.refused("rip.strike", ANN, attacker="ann", target="bob").code == "not_in_encounter"


def test_leaving_and_coming_back_gives_no_second_action():
    game = fight(ann=SWORDSMAN, bob=SWORDSMAN)
    strike(game, MISS)
    game.do("leave_encounter", character="ann")
    game.do("join_encounter", characters=["ann"])
    assert game.refused("rip.strike", attacker="ann", target="bob").code == "already_acted"


def test_the_winner_of_a_clash_can_fell_the_loser_before_it_strikes():
    game = fight(ann=NEARLY_DOWN, bob=NEARLY_DOWN)
    outcome = game.do("rip.attacks", attacks=DUEL, order="clash", faces=[1, 6, *FELLS])
    assert outcome.one("rip.ordered")["order"] == ["bob", "ann"]
    assert outcome.one("rip.lapsed")["code"] == "helpless"
    assert (game["ann"]["conscious"], game["bob"]["damage"]) == (False, 1)


def test_tied_blows_both_land_as_things_stood_before_either():
    game = fight(ann=NEARLY_DOWN, bob=NEARLY_DOWN)
    outcome = game.do("rip.attacks", attacks=DUEL, order="clash", faces=[3, 3, *FELLS, *FELLS])
    assert [roll["total"] for roll in rolls(outcome, "to hit")] == [7, 7]
    assert not game["ann"]["conscious"] and not game["bob"]["conscious"]


def test_simultaneous_blows_on_one_target_add_up():
    game = table(ann=SWORDSMAN, bob=SWORDSMAN, cat=SWORDSMAN)
    attacks = [blow("ann", "bob"), blow("cat", "bob")]
    game.do("rip.attacks", attacks=attacks, order="simultaneous", faces=[*ONE_POINT, *ONE_POINT, 5])
    assert game["bob"]["damage"] == 2


def test_six_goblins_attack_in_one_action_and_one_illegal_attack_refuses_them_all():
    game = table(ann={})
    game.do("rip.add_character", id="goblin", name="Goblin", npc=True, copies=6)
    goblins = [f"goblin-{number}" for number in range(1, 7)]
    game.do("start_encounter", characters=["ann", *goblins])
    attacks = [blow(goblin, "ann") for goblin in goblins]
    assert game.refused("rip.attacks", attacks=[*attacks, blow("ann", "nobody")]).code == "unknown_character"
    assert game.refused("rip.attacks", attacks=[blow("ann", "goblin-1", faces=[4])]).code == "invalid_request"
    assert len(rolls(game.do("rip.attacks", attacks=attacks), "to hit")) == 6
    assert game.view()["waiting_for"] == ["ann"]


def test_an_order_roll_makes_the_losers_player_wait():
    game = fight(ann={}, bob={"speed": 4})
    game.do("rip.roll_order", characters=["ann", "bob"], faces=[6, 6])
    assert game.refused("rip.run", ANN, character="ann").code == "not_your_turn"
    game.do("rip.wait", BOB, character="bob")
    assert "rip.ran" in game.do("rip.run", ANN, character="ann").types


@pytest.mark.parametrize(
    ("power", "close", "held_off"), [(5, False, True), (6, False, False), (5, True, False)]
)
def test_damage_from_a_longer_weapon_stops_an_attack(power, close, held_off):
    game = fight(ann={"melee": 3, "weapons": ["Spear"]}, bob={**SWORDSMAN, "power": power, "wounds": 1})
    game.do("rip.close_quarters", characters=["ann", "bob"], close=close)
    strike(game, ONE_POINT)
    assert ("attack" not in standing(game, "bob")["may"]) is held_off
    if held_off:
        assert game.refused("rip.strike", attacker="bob", target="ann").code == "outreached"


def test_at_close_quarters_the_shortest_weapon_wins_a_clash_without_a_roll():
    game = fight(ann=SWORDSMAN, bob={**SWORDSMAN, "weapons": ["Dagger"]})
    game.do("rip.close_quarters", characters=["ann", "bob"])
    outcome = game.do("rip.attacks", attacks=DUEL, order="clash", faces=[*MISS, *MISS])
    assert [missed["attacker"] for missed in outcome.all("missed")] == ["bob", "ann"]


def test_the_order_roll_is_a_plain_d6_and_equal_totals_share_a_place():
    game = table(ann={"speed": 3}, bob={"speed": 4}, cat={"speed": 5})
    outcome = game.do("rip.roll_order", characters=["ann", "bob", "cat"], faces=[6, 5, 1])
    assert [roll["total"] for roll in rolls(outcome, "order")] == [9, 9, 6]
    assert outcome.one("rip.ordered")["places"] == [["ann", "bob"], ["cat"]]
