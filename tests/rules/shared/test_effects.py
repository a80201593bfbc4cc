import pytest

from rollbook_rules.shared.effects import MAX_EFFECTS
from tests.rules.phil.book import JAK
from tests.rules.phil.playing import effects, fight, game_of, npc, refusal, send

DAZED = {"type": "add_effect", "character": "a", "name": "Dazed"}
END_TURN = {"type": "phil.end_turn"}


def pair(*commands):
    return game_of(npc("a"), npc("b"), *commands)


def test_effects_add_up_and_one_of_the_same_name_replaces():
    game = pair(DAZED | {"modifiers": {"at": -1}}, DAZED | {"name": "Blessed", "modifiers": {"at": 5}})
    send(game, DAZED, name="DAZED", modifiers={"at": -3})
    assert game["a"]["at"] == 12
    game.do("remove_effect", character="a", name="dazed")
    assert (game["a"]["at"], game.refused("remove_effect", character="a", name="dazed").code) == (
        15,
        "no_such_effect",
    )


def test_an_effect_ends_on_the_dot_of_game_time():
    game = pair(DAZED | {"lasts": {"hours": 1, "rounds": 1}}, {"type": "advance_clock", "minutes": 60})
    assert effects(game, "a") == ["Dazed"]
    assert game.do("advance_clock", rounds=1).told == "A no longer shows Dazed."


def test_rounds_of_a_fight_count_as_game_time():
    game = pair(fight("a"), DAZED | {"lasts": {"rounds": 2}}, END_TURN)
    assert effects(game, "a") == ["Dazed"]
    assert "effect_ended" in send(game, END_TURN).types


def test_an_effect_counts_turns_once_each():
    game = pair(fight("a", "b"), DAZED | {"lasts": {"turn": {"of": "a", "turns": 2}}}, END_TURN, END_TURN)
    assert game["a"]["effects"][0]["until_turn"]["turns"] == 1
    assert "effect_ended" in send(game, END_TURN).types


@pytest.mark.parametrize(
    "ending",
    [
        {"type": "leave_encounter", "character": "a"},
        {"type": "leave_encounter", "character": "b"},
        {"type": "remove_character", "character": "b"},
        {"type": "end_encounter"},
    ],
)
def test_an_effect_does_not_wait_for_a_turn_that_will_never_come(ending):
    game = pair(fight("a", "b"), DAZED | {"lasts": {"turn": {"of": "b", "turns": 9}}}, ending)
    assert effects(game, "a") == []


def test_the_end_of_a_fight_ends_only_what_lasts_for_it():
    lasting = DAZED | {"name": "Cursed"}
    game = pair(
        fight("a"), DAZED | {"lasts": {"encounter": True, "days": 1}}, lasting, {"type": "end_encounter"}
    )
    assert effects(game, "a") == ["Cursed"]


def test_an_effect_needs_known_stats_and_a_turn_that_exists():
    game = pair(fight("a"))
    assert refusal(game, DAZED, modifiers={"luck": 1}).code == "unknown_stat"
    assert refusal(game, DAZED, lasts={"turn": {"of": "b"}}).code == "not_in_encounter"


def test_a_character_bears_only_so_many_effects():
    game = pair(*(DAZED | {"name": f"Hex {n}"} for n in range(MAX_EFFECTS)))
    assert refusal(game, DAZED).code == "too_many_effects"
    assert "effect_set" in send(game, DAZED, name="Hex 1").types


def test_on_a_closed_npc_players_see_the_name_of_a_visible_effect_and_no_more():
    game = pair()
    outcome = send(game, DAZED, modifiers={"at": -3})
    assert (outcome.told, outcome.text) == ("A shows Dazed.", "A is under Dazed.")
    assert send(game, DAZED, name="Doomed", visible=False).seen == []
    assert game.view(public=True)["characters"]["a"]["conditions"] == ["Dazed"]


def test_an_effect_does_not_name_a_hidden_combatants_turn():
    game = game_of(JAK, npc("ghost", hidden=True), fight("jak", "ghost"))
    outcome = send(game, DAZED, character="jak", lasts={"turn": {"of": "ghost"}})
    assert "ghost" not in str([outcome.seen, game.view(public=True)])
    assert outcome.told == "Jak Snide is under Dazed."
