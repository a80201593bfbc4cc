"""Encounters, and the clock."""

from tests.rules.game import player
from tests.rules.phil.playing import fight, game_of, npc, refusal, send


def test_one_encounter_runs_at_a_time_and_takes_its_id_from_its_action():
    game = game_of(npc("a"), fight("a") | {"name": "The bridge"})
    assert (game.view()["encounter"]["id"], game.view()["encounter"]["name"]) == (2, "The bridge")
    assert refusal(game, fight("a")).code == "encounter_running"
    assert game.do("end_encounter").told == "The encounter ends in round 1."
    assert (game.view()["encounter"], game.view()["waiting_for"]) == (None, [])


def test_joining_leaving_and_ending_need_an_encounter():
    game = game_of(npc("a"))
    assert game.refused("join_encounter", characters=["a"]).code == "no_encounter"
    assert game.refused("leave_encounter", character="a").code == "no_encounter"
    assert game.refused("end_encounter").code == "no_encounter"


def test_a_character_is_in_an_encounter_once():
    game = game_of(npc("a"), npc("b"))
    assert refusal(game, fight("a", "a")).code == "repeated_character"
    send(game, fight("a"))
    assert game.refused("join_encounter", characters=["b", "a"]).code == "already_in_encounter"
    assert game.refused("leave_encounter", character="b").code == "not_in_encounter"


def test_encounters_and_the_clock_are_the_gms():
    game = game_of(npc("a"))
    assert game.refused("start_encounter", player("a"), characters=["a"]).code == "gm_only"
    assert game.refused("advance_clock", player("a"), hours=1).code == "gm_only"


def test_the_clock_starts_at_dawn_and_days_turn_at_dawn():
    game = game_of()
    assert (
        game.do("advance_clock", hours=23, minutes=1).told == "After 23 hours 1 minute, it is day 1, 05:01."
    )
    game.do("advance_clock", minutes=59)
    assert game.view(public=True)["time"] == "day 2, 06:00"
    assert game.refused("advance_clock").code == "invalid_request"
