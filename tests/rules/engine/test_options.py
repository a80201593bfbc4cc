import pytest

from rollbook_rules.refusal import Refusal
from tests.rules.game import player
from tests.rules.phil.book import ACE, JAK
from tests.rules.phil.playing import fight, game_of, npc, send

JAKS = player("jak")


def thrust(game, actor=JAKS):
    return game.options("jak", actor)[0]


def test_an_option_is_a_command_that_lacks_only_its_target():
    game = game_of(JAK, ACE)
    option = thrust(game)
    assert (option["allowed"], option["aim"], "target" in option["command"]) == (True, "target", False)
    assert "rolled" in send(game, option["command"], JAKS, target="ace").types


def test_an_option_that_is_not_allowed_says_why():
    option = thrust(game_of(JAK, ACE, fight("ace", "jak")))
    assert (option["allowed"], option["reason"]) == (False, "Jak Snide must wait for a turn.")


def test_an_option_is_allowed_if_any_target_would_do():
    fallen = [
        command
        for who in "abcde"
        for command in (npc(who), {"type": "damage", "character": who, "amount": 99})
    ]
    assert not thrust(game_of(JAK, *fallen))["allowed"]
    assert thrust(game_of(JAK, *fallen, ACE))["allowed"]


def test_a_hidden_character_is_no_target_for_a_players_options():
    assert game_of(JAK, ACE | {"hidden": True}).options("jak", JAKS) == game_of(JAK).options("jak", JAKS)


def test_a_player_gets_no_options_for_another_character():
    with pytest.raises(Refusal, match="does not let you act for Ace"):
        game_of(JAK, ACE).options("ace", JAKS)
