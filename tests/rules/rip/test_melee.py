import pytest

from rollbook_rules.rip.melee import to_hit_bonus
from tests.rules.game import player
from tests.rules.rip.cast import (
    MISS,
    ONE_POINT,
    SWORDSMAN,
    fight,
    flags,
    standing,
    strike,
    table,
    terms,
    totals,
)

FENCER = {"melee": 3, "weapons": ["Sword"]}
TWO_BLADES = {"melee": 4, "weapons": ["Sword", "Dagger"], "ready": ["Sword", "Dagger"]}
OGRE = {"melee": 3, "strength": 4, "big": True, "weapons": ["Club"]}


@pytest.mark.parametrize(
    ("melee", "defences", "bonuses"),
    [
        (4, [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 12, 13, 16, 17], [6, 5, 4, 3, 3, 2, 2, 1, 1, 0, 0, -1, -1, -2]),
        (3, [1, 2, 4, 5], [4, 3, 2, 1]),
        (0, [0, 1], [6, -2]),
    ],
)
def test_every_edge_of_the_to_hit_table(melee, defences, bonuses):
    assert [to_hit_bonus(melee, defence) for defence in defences] == bonuses


def test_the_roll_names_the_defence_even_when_the_bonus_is_nothing():
    game = table(ann={"melee": 1, "weapons": ["Sword"]}, bob=SWORDSMAN)
    assert terms(strike(game, MISS), "to hit") == {"melee 1 against passive 3": 0}


def test_seven_hits_and_six_misses():
    game = table(ann=SWORDSMAN, bob=SWORDSMAN)
    assert strike(game, MISS).one("missed")["attack"] == 6
    assert strike(game, ONE_POINT).one("hit")["attack"] == 7


def test_every_modifier_is_named():
    game = table(ann={"melee": 3, "weapons": ["Axe"], "shield": "large", "damage": 2}, bob=SWORDSMAN)
    game.do("add_effect", character="ann", name="Blessed", modifiers={"to_hit": 2})
    outcome = strike(
        game, [2], higher_ground=True, bad_visibility=True, modifiers=[{"name": "mud", "value": -3}]
    )
    assert terms(outcome, "to hit") == {
        "higher ground": 1,
        "large shield": -1,
        "bad visibility": -1,
        "wounded": -1,
        "too weak for the weapon": -1,
        "Blessed": 2,
        "mud": -3,
        "melee 3 against passive 3": 3,
    }


def test_a_spare_hand_makes_up_for_strength():
    outcome = strike(table(ann={"melee": 3, "weapons": ["Axe"]}, bob=SWORDSMAN), MISS)
    assert terms(outcome, "to hit") == {"melee 3 against passive 3": 3}


@pytest.mark.parametrize(
    ("attacker", "target", "fields", "against"),
    [
        ({}, FENCER, {}, "parry 7"),
        ({}, {"melee": 3}, {}, "dodge 6"),
        ({"big": True, "strength": 4}, FENCER, {}, "dodge 6"),
        ({}, {**FENCER, "reactions": {"defence": "dodge"}}, {}, "dodge 6"),
        ({}, {"melee": 3, "reactions": {"defence": "parry"}}, {}, "dodge 6"),
        ({}, FENCER, {"unaware": True}, "passive 3"),
        ({}, {"shield": "normal"}, {"defence": "passive", "overwhelming": True}, "passive 3"),
        ({}, {"shield": "large"}, {"defence": "passive", "overwhelming": True}, "passive 5"),
    ],
)
def test_the_defence_is_the_standing_choice_or_the_safest(attacker, target, fields, against):
    outcome = strike(table(ann={"melee": 4, **attacker}, bob=target), [1, 2], **fields)
    assert [*terms(outcome, "to hit")] == [f"melee 4 against {against}"]


def test_the_unconscious_have_no_defence_and_cannot_strike():
    game = table(ann={}, bob=FENCER)
    game.do("rip.override", character="bob", conscious=False)
    assert terms(strike(game, [1, 2]), "to hit") == {"melee 0 against passive 0": 6}
    assert game.refused("rip.strike", attacker="bob", target="ann").code == "helpless"


def test_a_parry_needs_an_item_unless_the_gm_overrules():
    game = table(ann=FENCER, bob={"melee": 2})
    assert (
        game.refused("rip.strike", attacker="ann", target="bob", defence="parry").code
        == "defence_unavailable"
    )
    outcome = strike(game, [2], defence="parry", overrule=True)
    assert outcome.one("overruled")["code"] == "defence_unavailable"
    assert terms(outcome, "to hit") == {"melee 3 against parry 5": 1}


@pytest.mark.parametrize(
    "field",
    [
        {"defence": "passive"},
        {"reaction": "none"},
        {"attack_strength": 9},
        {"unaware": True},
        {"overwhelming": True},
        {"caught": True},
        {"modifiers": [{"name": "luck", "value": 5}]},
    ],
)
def test_a_player_cannot_send_what_is_the_gms_to_say(field):
    game = table(ann=FENCER, bob={})
    assert game.refused("rip.strike", player("ann"), attacker="ann", target="bob", **field).code == "gm_only"


@pytest.mark.parametrize(("second", "to_hit", "location", "damage"), [(3, 9, 5, 3), (4, 10, 8, 6)])
def test_ten_or_more_adds_three_to_location(second, to_hit, location, damage):
    outcome = strike(table(ann=SWORDSMAN, bob=SWORDSMAN), [6, second, 5, 2])
    assert [roll["total"] for roll in outcome.all("rolled")] == [to_hit, location, damage]
    assert outcome.one("hit")["critical"] is (location == 8)


@pytest.mark.parametrize(
    ("ready", "to_hit", "extra"),
    [
        (["Sword", "Dagger"], [3], [["Dagger"]]),
        (["Sword"], [3], []),
        (["Sword"], [6, 2], [["Sword"]]),
        (["Sword", "Dagger"], [6, 2], [["Sword", "Dagger"]]),
        (["Sword", "Dagger"], [4], []),
    ],
)
def test_the_last_face_of_a_hit_earns_an_extra_strike(ready, to_hit, extra):
    game = table(ann={**TWO_BLADES, "ready": ready}, bob={"speed": 2})
    outcome = strike(game, [*to_hit, 4, 1, 2], defence="passive")
    assert [event["weapons"] for event in outcome.all("rip.extra_strike_earned")] == extra


def test_an_extra_strike_is_one_more_blow_at_anyone_and_may_chain():
    game = fight(ann=TWO_BLADES, bob={"speed": 2}, cat={"speed": 2})
    strike(game, [3, 4, 1, 2], defence="passive")
    assert standing(game, "ann")["may"] == ["extra strike"]
    assert (
        game.refused("rip.strike", attacker="ann", target="cat", weapon="Sword").code == "wrong_extra_strike"
    )
    second = strike(game, [3, 4, 1, 2], target="cat", defence="passive")
    assert terms(second, "damage")["attack strength"] == 3
    strike(game, [2], defence="passive")
    assert game.refused("rip.strike", attacker="ann", target="bob").code == "already_acted"


@pytest.mark.parametrize(
    ("attacker", "faces", "through"),
    [
        (OGRE, [3], []),
        ({**OGRE, "strength": 3}, [4], [False]),
        ({**OGRE, "big": False}, [4], [False]),
        (OGRE, [4, 4, 4], [True]),
    ],
)
def test_only_a_big_creatures_mass_goes_through_a_parry(attacker, faces, through):
    outcome = strike(table(ann=attacker, bob=FENCER), faces, defence="parry", attack_strength=6)
    assert [event["blown_through"] for event in outcome.all("rip.parried")] == through
    assert ("hit" in outcome.types) == (through == [True])


@pytest.mark.parametrize(("mass", "total"), [(0, 3), (1, 4), (3, 6), (4, 7)])
def test_a_blow_through_is_softened_less_with_more_mass(mass, total):
    game = table(ann={**OGRE, "weapons": [{"name": "Tree", "mass": mass}]}, bob=FENCER)
    outcome = strike(game, [4, 4, 4, *([1, 2] if total == 7 else [])], defence="parry", attack_strength=6)
    assert totals(outcome, "damage")[0] == total
    assert (game["bob"]["damage"], flags(outcome)) == (1, ["item_damage", "knock_back"])


def test_a_mighty_blow_that_does_no_damage_may_frighten():
    outcome = strike(table(ann={**SWORDSMAN, "power": 5}, bob=SWORDSMAN), [4, 4, 1, 2])
    assert flags(outcome) == ["fear"]


def test_only_empty_hands_can_draw_fast():
    game = table(ann={**TWO_BLADES, "ready": ["Dagger"]}, bob=SWORDSMAN)
    assert game.refused("rip.strike", attacker="ann", target="bob", weapon="Sword").code == "weapon_not_ready"
    game.do("rip.ready", character="ann", weapons=[])
    assert flags(strike(game, MISS)) == ["fast_draw"]
    assert game["ann"]["ready"] == ["Sword"]


def test_a_broken_item_is_gone():
    game = table(ann={**FENCER, "shield": "normal"})
    game.do("rip.break_item", character="ann", item="Shield")
    game.do("rip.break_item", character="ann", item="sword")
    assert (game["ann"]["weapons"], game["ann"]["defences"]) == ([], {"passive": 3, "dodge": 6})


def test_the_extra_strike_goes_by_the_face_and_not_the_total_and_needs_a_hit():
    game = table(ann=SWORDSMAN, bob=SWORDSMAN)
    outcome = strike(game, [6, 2, 3, 1, 5])
    assert (totals(outcome, "to hit"), outcome.one("rip.extra_strike_earned")["weapons"]) == ([9], ["Sword"])
    assert outcome.told.endswith("Bob is only scratched. Ann may strike again, with: Sword.")
    assert strike(game, [2]).types == ["rolled", "missed"]
