"""Sheets, their approval, and the GM's word on death and levels."""

import pytest

from tests.rules.any.cast import FIGHTER, LONGSWORD, ORC, SLEUTH, bars, game_of
from tests.rules.game import player

ME = player("fighter")


def test_a_players_own_sheet_waits_for_the_gm():
    game = game_of(ORC)
    game.do("any.add_character", ME, **FIGHTER)
    blow = {"attacker": "fighter", "attack": "Longsword", "targets": ["orc"]}
    assert game.view()["agenda"]["pending"] == ["Fighter's sheet waits for the GM's approval."]
    assert game.refused("any.attack", ME, **blow).code == "awaiting_approval"
    assert game.refused("start_encounter", characters=["orc", "fighter"]).code == "awaiting_approval"
    assert game.refused("any.approve", ME, character="fighter").code == "gm_only"

    game.do("any.edit_character", character="fighter", hp=30)
    assert game["fighter"]["conditions"] == ["awaiting approval"]
    assert game.options("fighter")[0]["command"] == {"type": "any.approve", "character": "fighter"}
    game.do("any.approve", character="fighter")
    assert game.do("any.attack", ME, **blow).all("rolled")
    assert game.view()["agenda"]["pending"] == game["fighter"]["conditions"] == []


@pytest.mark.parametrize(
    ("change", "field", "words"),
    [
        ({"initiative": "1d20+@dex"}, "initiative", "no value called dex"),
        ({"attacks": [LONGSWORD | {"damage": "1d8+"}]}, "attacks[0].damage", "Longsword, in 1d8+"),
        ({"attacks": [LONGSWORD | {"against": None}]}, "attacks[0].against", "what to_hit is rolled against"),
        ({"attacks": [LONGSWORD | {"to_hit": None}]}, "attacks[0].against", "no meaning without to_hit"),
        ({"attacks": [LONGSWORD | {"critical_faces": [21]}]}, "attacks[0].critical_faces", "never shows 21"),
        ({"attacks": [LONGSWORD, LONGSWORD | {"name": "LONGSWORD"}]}, "attacks", "Two attacks"),
        ({"rolls": [{"name": "Luck", "dice": "1d100", "needs": "3d6"}]}, "rolls[0].needs", "no dice"),
        ({"values": FIGHTER["values"] | {"HP": 3}}, "values", "has hp already"),
        ({"values": FIGHTER["values"] | {"A.C.": 3}}, "values", "has ac already"),
        ({"bars": [{"name": "Str", "maximum": 3}]}, "bars", "has str already"),
        ({"bars": [{"name": "Ki", "maximum": 3, "value": 4}]}, "bars[0].value", "full at 3"),
        ({"bars": [{"name": n, "absorbs": True} for n in "ab"]}, "bars", "Only one bar"),
    ],
)
def test_a_sheet_that_could_not_be_played_is_refused_by_field(change, field, words):
    (fault,) = game_of().refused("any.add_character", **FIGHTER | change).extra["errors"]
    assert fault.field == field and words in fault.detail


def test_a_sheet_needs_only_a_name_and_hp():
    game = game_of({"id": "rat", "name": "Rat", "hp": 1})
    assert game["rat"]["health"] == "unhurt"
    assert (
        game.refused("any.add_character", id="x", name="X").detail
        == "A character needs its hp, or a template."
    )


def test_an_edit_merges_values_and_keeps_what_was_spent():
    game = game_of(FIGHTER | {"attacks": [], "rolls": []})
    game.do("damage", character="fighter", amount=34)
    game.do("set_bar", character="fighter", bar="Slots", change=-2)
    game.do("set_bar", character="fighter", bar="Temp HP", change=4)
    game.do("any.edit_character", character="fighter", hp=20, values={"AC": 19, "prof": None, "wis": 1})
    assert game["fighter"]["values"] == {"AC": 19, "str": 3, "reflex": 11, "wis": 1}
    assert bars(game, "fighter") == {"HP": 10, "Temp HP": 4, "Slots": 1}
    game.do("any.edit_character", character="fighter", hp=26, bars=[{"name": "slots", "maximum": 4}])
    assert bars(game, "fighter") == {"HP": 16, "slots": 2}


def test_a_value_that_an_attack_reads_cannot_be_removed():
    game = game_of(FIGHTER)
    assert (
        "no value called prof"
        in game.refused("any.edit_character", character="fighter", values={"prof": None}).detail
    )


def test_only_the_gms_word_kills_revives_and_levels():
    game = game_of(FIGHTER)
    game.do("damage", character="fighter", amount=1000)
    game.do("award_xp", characters=["fighter"], amount=100_000)
    assert (game["fighter"]["health"], game["fighter"]["level"]) == ("down", None)
    assert (
        game.do("heal", character="fighter", amount=3).text == "Fighter heals 3. Fighter is barely standing."
    )

    assert game.do("any.kill", character="fighter").told == "Fighter is dead."
    assert game.refused("heal", ME, character="fighter", dice="1d4").code == "dead"
    assert game.refused("any.revive", ME, character="fighter").code == "gm_only"
    game.do("any.revive", character="fighter")
    assert game.do("any.level_up", characters=["fighter"]).told == "Fighter reaches level 2."
    assert (game["fighter"]["hp"], game["fighter"]["caption"]) == (1, "level 2")


def test_the_sheet_in_words():
    game = game_of(SLEUTH)
    game.do(
        "add_effect", character="sleuth", name="Dazzled", modifiers={"spot hidden": -20}, lasts={"rounds": 2}
    )
    assert game.sheet("sleuth") == {
        "Values": {"Spot Hidden": "40", "Handgun": "45", "DEX": "70"},
        "Attacks": {
            "Revolver": "1d100, needing @handgun or less; damage 1d10; critical on 1; critical damage 10+1d10"
        },
        "Rolls": {
            "Initiative": "@dex",
            "Spot Hidden": "1d100, needing @spot_hidden or less",
            "Sanity": "1d100, needing @sanity or less",
        },
        "Effects": {"Dazzled": "Spot Hidden -20; for 2 rounds more"},
        "State": {"Condition": "unhurt", "XP": "0"},
    }
