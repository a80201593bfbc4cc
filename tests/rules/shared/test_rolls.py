"""The command `roll`."""

import pytest

from rollbook_rules.dice.source import Dice, never_roll
from rollbook_rules.engine.table import Table
from rollbook_rules.registry import SHIPPED
from tests.rules.game import GM, Game, player
from tests.rules.rip.cast import table


@pytest.fixture
def game():
    return table(
        {"player_faces": True},
        ann={"speed": 5},
        orc={"speed": 4, "npc": True},
        spy={"npc": True, "hidden": True},
    )


@pytest.mark.parametrize("system", SHIPPED.values(), ids=SHIPPED)
def test_a_roll_is_one_event_with_the_text_its_canonical_form_and_every_face(system):
    outcome = Game(system).do("roll", dice="4D6k3 + 2 # strength", faces=[5, 1, 4, 6])
    (event,) = outcome.events
    assert (event["type"], event["faces"], event["total"]) == ("rolled", [5, 1, 4, 6], 17)
    assert (event["dice"], event["breakdown"]["typed"]) == ("4d6kh3+2", "4D6k3 + 2 # strength")
    assert event["entered"]
    assert outcome.text == outcome.told == "Rolled 4d6kh3+2 (strength): [5, 1 dropped, 4, 6] + 2 = 17."


def test_a_player_needs_no_character(game):
    assert 2 <= game.do("roll", player(), dice="2d6").one("rolled")["total"] <= 12


def test_a_roll_with_no_dice_is_still_broken_down(game):
    assert game.do("roll", dice="2*3").text == "Rolled 2*3: 2 * 3 = 6."


@pytest.mark.parametrize(("face", "success"), [(9, False), (10, True)])
def test_a_target_is_a_number_to_reach(game, face, success):
    fields = {"character": "ann", "purpose": "leap", "target": 15, "faces": [face]}
    outcome = game.do("roll", player("ann"), dice="d20+@speed # unused", **fields)
    assert outcome.types == ["rolled", "tested"]
    assert outcome.one("tested")["success"] is success
    assert outcome.told.startswith(f"Ann rolls 1d20+@speed (leap): [{face}] + 5 speed = {face + 5}.")


def test_fudge_faces_are_entered_as_printed(game):
    assert game.do("roll", dice="4dF", faces=[-1, 0, 1, 1]).one("rolled")["total"] == 1


@pytest.mark.parametrize(
    ("actor", "fields", "code"),
    [
        (GM, {"dice": "d20+@speed"}, "bad_dice"),
        (GM, {"dice": "d20//(@speed-5)", "character": "ann"}, "bad_dice"),
        (GM, {"dice": "d20//(d6-1)"}, "bad_dice"),
        (GM, {"dice": "2d6", "faces": [3]}, "face_needed"),
        (GM, {"dice": "2d6", "faces": [3, 7]}, "impossible_face"),
        (GM, {"dice": "2d6", "faces": [3, 4, 5]}, "too_many_faces"),
        (player("ann"), {"dice": "d20", "character": "orc"}, "not_your_character"),
        (player("ann"), {"dice": "d20", "character": "spy"}, "unknown_character"),
        (player("orc"), {"dice": "1//(@speed-4)", "character": "orc"}, "gm_only"),
    ],
)
def test_a_bad_roll_is_refused_before_any_draw(game, actor, fields, code):
    assert game.refused("roll", actor, **fields).code == code


@pytest.mark.parametrize("character", ["orc", "spy"])
def test_players_see_nothing_of_a_closed_npcs_roll(game, character):
    outcome = game.do("roll", dice="d20+@speed", character=character, target=10)
    assert (outcome.types, outcome.seen) == (["rolled", "tested"], [])


def test_deciding_again_with_another_purpose_or_selector_keeps_the_faces(game):
    first = Table(game.system, game.state, GM, 9, Dice(never_roll, [4, 17]))
    first.play(game.parse("roll", dice="2d20kh1", purpose="hide"))
    second = Table(game.system, game.state, GM, 9, Dice(never_roll, kept=first.dice.kept))
    second.play(game.parse("roll", dice="2d20kl1+1", purpose="sneak"))
    assert (second.events[0].faces, second.events[0].total) == ((4, 17), 5)
