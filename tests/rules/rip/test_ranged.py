import pytest

from tests.rules.game import player
from tests.rules.rip.cast import fight, table, terms, totals

ARCHER = {"bow": 5, "weapons": ["Bow"]}
WIDE = [1, 1, 2]


def shoot(game, faces=WIDE, **fields):
    return game.do("rip.shoot", attacker="ann", target="bob", faces=faces, **fields)


def refusal(game, **fields):
    return game.refused("rip.shoot", attacker="ann", target="bob", **fields).code


@pytest.mark.parametrize(
    ("sheet", "distance", "penalty"),
    [
        (ARCHER, 30, 0),
        (ARCHER, 30.5, -2),
        (ARCHER, 91, -6),
        ({**ARCHER, "strength": 2}, 30, -2),
        ({"weapons": ["Thrown axe"], "strength": 4}, 25, -4),
    ],
)
def test_each_range_step_after_the_first_costs_two(sheet, distance, penalty):
    assert terms(shoot(table(ann=sheet, bob={}), distance=distance), "to hit").get("range", 0) == penalty


def test_aim_and_point_blank_stack():
    outcome = shoot(table(ann={**ARCHER, "damage": 2}, bob={}), distance=2, aimed=True)
    assert terms(outcome, "to hit") == {"bow": 5, "aimed": 1, "point-blank": 1, "wounded": -1, "passive": -3}


@pytest.mark.parametrize("field", [{"moving": True}, {"move": 1}, {"interrupt": True}])
def test_an_aimed_shot_allows_no_movement_and_no_haste(field):
    assert refusal(table(ann=ARCHER, bob={}), aimed=True, **field) == "cannot_aim"


def test_only_a_thrown_weapon_can_be_dodged_and_none_parried():
    game = table(ann={"weapons": ["Thrown axe", "Bow"]}, bob={"melee": 3, "weapons": ["Sword"]})
    assert terms(shoot(game, moving=True), "to hit") == {"on the move": -1, "dodge": -6}
    assert refusal(game, defence="parry") == "defence_unavailable"
    game.do("rip.ready", character="ann", weapons=["Bow"])
    assert refusal(game, defence="dodge") == "defence_unavailable"


def test_out_of_combat_only_fate_protects():
    outcome = shoot(table(ann=ARCHER, bob={"fate": 1}), in_combat=False)
    assert terms(outcome, "to hit") == {"bow": 5, "fate": -1}


def test_range_costs_attack_strength_and_piercing_unless_the_gm_gives_the_strength():
    target = {"armour": [{"up_to": 6, "value": 2}], "wounds": 9}
    game = table(ann={"bow": 7, "strength": 4, "weapons": ["Longbow"]}, bob=target)
    near, far = shoot(game, [4, 4, 2]), shoot(game, [5, 4, 2], range_steps=1)
    assert terms(near, "damage") == {"attack strength": 5, "toughness": -3, "armour": -1}
    assert terms(far, "damage") == {"attack strength": 5, "range": -1, "toughness": -3, "armour": -2}
    assert "range" not in terms(shoot(game, [5, 4, 2], range_steps=1, attack_strength=5), "damage")


def test_a_shot_of_ten_is_well_placed_and_earns_no_extra_strike():
    outcome = shoot(table(ann={**ARCHER, "bow": 11}, bob={}), [2, 2, 2])
    assert totals(outcome, "location") == [5]
    assert "rip.extra_strike_earned" not in outcome.types


def test_a_crossbow_needs_the_strength_or_an_aid_to_load():
    assert refusal(table(ann={"weapons": ["Crossbow"]}, bob={})) == "cannot_load"
    belted = {"name": "Crossbow", "kind": "crossbow", "strength": 4, "loading_aid": 1}
    assert terms(shoot(table(ann={"weapons": [belted]}, bob={})), "to hit")["too weak for the weapon"] == -1


def test_interrupts_are_limited_only_by_what_is_ready():
    weapons = ["Thrown dagger", "Thrown axe"]
    game = fight(ann={"weapons": weapons, "ready": weapons}, bob={})
    shoot(game, interrupt=True)
    shoot(game, interrupt=True)
    assert refusal(game, interrupt=True) == "weapon_not_ready"
    game.do("rip.next_round")
    assert "missed" in shoot(game).types


def test_a_shot_needs_a_ranged_weapon_and_a_range_that_makes_sense():
    game = table(ann=ARCHER, bob={})
    assert game.refused("rip.shoot", attacker="bob", target="ann").code == "wrong_weapon"
    assert refusal(game, distance=50, point_blank=True) == "invalid_request"
    assert refusal(game, actor=player("ann"), range_steps=0) == "gm_only"


def test_a_shot_is_a_skill_test_against_seven():
    game = table(ann={**ARCHER, "bow": 4}, bob={})
    assert shoot(game, [6, 3], range_steps=1, aimed=True).one("missed")["attack"] == 6
    assert shoot(game, [2, 4, 2], point_blank=True, in_combat=False).one("hit")["attack"] == 7
