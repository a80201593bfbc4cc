"""`damage`, `heal` and `set_bar`, in every game."""

import pytest

from rollbook_rules.registry import SHIPPED
from tests.rules.game import GM, Game, player

SHEETS = {
    "phil": {"stat_line": {"hp": 20, "at": 1, "pa": 1}, "mana": 8, "attributes": {"stamina": 3}},
    "rip": {"abilities": {"wounds": 17, "mana": 8, "strength": 3}},
    "any": {"hp": 20, "bars": [{"name": "Mana", "maximum": 8}], "values": {"strength": 3}},
}
THREE = {"phil": "@stamina", "rip": "@strength", "any": "@strength"}


@pytest.fixture(params=SHIPPED)
def game(request):
    game = Game(SHIPPED[request.param])
    for who, more in {"a": {}, "b": {}, "orc": {"npc": True}, "spy": {"npc": True, "hidden": True}}.items():
        game.do(f"{request.param}.add_character", id=who, name=who.title(), **SHEETS[request.param], **more)
    return game


def bars(game, who):
    return [bar["value"] for bar in game[who]["bars"]]


def allow_players(game):
    game.do(f"{game.system.name}.set_house_rules", player_bars=True)


def test_one_roll_harms_or_heals_everyone_and_is_credited_to_its_source(game):
    dice = f"2d6+{THREE[game.system.name]}"
    outcome = game.do("damage", characters=["a", "b"], dice=dice, source="orc", faces=[1, 2])
    assert [(e["character"], e["amount"], e["by"]) for e in outcome.all("wounded")] == [
        ("a", 6, "orc"),
        ("b", 6, "orc"),
    ]
    assert "rolls" not in outcome.told
    game.do("heal", characters=["a", "orc"], dice="1d4", faces=[4])
    assert [bars(game, who)[0] for who in ("a", "b", "orc")] == [18, 14, 20]
    assert game.do("damage", character="a", dice="1d4-9").one("wounded")["amount"] == 0


@pytest.mark.parametrize("fields", [{"character": "spy"}, {"character": "spy", "source": "a"}])
def test_no_roll_tells_of_a_hidden_character(game, fields):
    assert game.do("damage", dice="1d6", **fields).seen == []


def test_no_roll_shows_a_closed_npcs_numbers(game):
    assert "rolled" not in [
        event["type"] for event in game.do("damage", character="orc", dice=THREE[game.system.name]).seen
    ]


def test_a_change_stops_at_the_ends_and_a_value_past_them_is_refused(game):
    health = game["a"]["bars"][0]["name"]
    assert game.do("set_bar", character="a", bar="mana", change=-3).told == "A's Mana goes from 8 to 5."
    game.do("set_bar", character="a", bar=health, change=-3)
    assert bars(game, "a") == [17, 5]
    game.do("set_bar", character="a", bar="Mana", change=-30)
    game.do("set_bar", character="a", bar=health, value=19)
    assert bars(game, "a") == [19, 0]
    assert game.do("set_bar", character="a", bar="Mana", value=0).text == "A's Mana stays at 0."
    assert game.refused("set_bar", character="a", bar="Mana", value=9).detail == "A's Mana is full at 8."
    assert game.refused("set_bar", character="a", bar="Mana", value=-1).code == "out_of_range"
    assert game.refused("set_bar", character="a", bar="Ki", value=1).detail.endswith(f"only: {health}, Mana.")
    assert game.do("set_bar", character="orc", bar="Mana", change=-1).seen == []


def test_health_comes_back_to_the_value_given_from_below_the_end_of_its_bar(game):
    game.do("damage", character="a", amount=23)
    game.do("set_bar", character="a", bar=game["a"]["bars"][0]["name"], value=4)
    assert bars(game, "a")[0] == 4


def test_players_change_their_own_bars_only_by_a_house_rule(game):
    if game.system.name != "any":
        assert game.refused("damage", player("a"), character="a", amount=1).code == "gm_only"
        assert game.refused("set_bar", player("a"), character="a", bar="Mana", change=-1).code == "gm_only"
        allow_players(game)
    game.do("damage", player("a"), character="a", amount=2, source="orc")
    game.do("set_bar", player("a"), character="a", bar="Mana", change=-1)
    assert bars(game, "a") == [18, 7]


@pytest.mark.parametrize(
    ("actor", "fields", "code"),
    [
        (GM, {"character": "a"}, "invalid_request"),
        (GM, {"character": "a", "amount": 1, "dice": "1d6"}, "invalid_request"),
        (GM, {"character": "a", "characters": ["b"], "amount": 1}, "invalid_request"),
        (GM, {"character": "a", "dice": "1d6+"}, "bad_dice"),
        (player("a"), {"characters": ["a", "b"], "amount": 1}, "not_your_character"),
        (player("a"), {"character": "a", "amount": 1, "source": "spy"}, "unknown_character"),
        (player("orc"), {"character": "orc", "amount": 1}, "gm_only"),
    ],
)
def test_refusals(game, actor, fields, code):
    allow_players(game)
    assert game.refused("damage", actor, **fields).code == code
