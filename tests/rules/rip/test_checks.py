import pytest

from tests.rules.game import player
from tests.rules.rip.cast import table, terms


def roll(game, faces, using="luck", **fields):
    return game.do("rip.test", character="ann", using=using, faces=faces, **fields)


@pytest.mark.parametrize(
    ("faces", "value"),
    [
        ([1, 5], 0),
        ([1, 1, 2], -8),
        ([1, 6, 4], 2),
        ([6, 1], 6),
        ([6, 3], 6),
        ([6, 4], 7),
        ([6, 5], 8),
        ([6, 6, 4], 10),
        ([6, 6, 6, 1], 12),
    ],
)
def test_the_die_is_open_at_both_ends(faces, value):
    assert roll(table(ann={}), faces).one("rolled")["total"] == value


@pytest.mark.parametrize(
    ("face", "success", "partial"), [(3, False, False), (4, True, True), (5, True, False)]
)
def test_seven_succeeds_and_is_flagged_as_perhaps_partial(face, success, partial):
    tested = roll(table(ann={}), [face], "STR").one("tested")
    assert (tested["success"], tested["partial"]) == (success, partial)


@pytest.mark.parametrize(
    ("damage", "kind", "total"),
    [(1, "action", 6), (1, "combat", 7), (2, "combat", 6), (5, "action", 6), (5, "resistance", 7)],
)
def test_wounds_cost_a_single_point_and_only_on_actions(damage, kind, total):
    assert roll(table(ann={"damage": damage}), [4], "will", kind=kind).one("rolled")["total"] == total


def test_losing_only_wnd_costs_nothing():
    assert terms(roll(table(ann={"wounds": 2, "damage": 2}), [4], "will"), "will") == {"will": 3}


def test_the_gm_may_add_levels_and_modifiers_and_a_player_may_not():
    game = table(ann={"healing": 2})
    extras = {"also": ["perception"], "modifiers": [{"name": "dusk", "value": -1}]}
    outcome = roll(game, [4], "Healing", difficulty="easy", **extras)
    assert terms(outcome, "healing") == {"healing": 2, "perception": 3, "easy": 2, "dusk": -1}
    for field, value in extras.items():
        refusal = game.refused("rip.test", player("ann"), character="ann", using="will", **{field: value})
        assert refusal.code == "gm_only"


def test_a_one_is_no_automatic_failure():
    assert roll(table(ann={"will": 10}), [1, 2], "will").one("tested")["success"]
