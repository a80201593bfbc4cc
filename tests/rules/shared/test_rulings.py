import pytest

from tests.rules.game import player
from tests.rules.phil.book import ACE, JAK
from tests.rules.phil.playing import game_of


def test_damage_passes_armour_and_its_reason_is_the_gms_alone():
    game = game_of(JAK | {"armour": "Mail"})
    blow = game.do("damage", character="jak", amount=5, reason="the cursed ring")
    assert blow.told == "Jak Snide takes 5 damage. Jak Snide is hurt."
    assert blow.text == f"{blow.told} Reason: the cursed ring."


def test_healing_stops_at_whole_and_records_what_it_did():
    game = game_of(JAK, {"type": "damage", "character": "jak", "amount": 5})
    assert game.do("heal", character="jak", amount=20).one("healed")["amount"] == 5
    assert game["jak"]["hp"] == 65


def test_each_character_gets_the_whole_award_and_a_closed_npcs_is_unseen():
    game = game_of(JAK, ACE)
    award = game.do("award_xp", characters=["jak", "ace"], amount=104, reason="wit")
    assert (award.told, game["ace"]["xp"]) == ("Jak Snide gains 104 XP for wit.", 104)


@pytest.mark.parametrize(
    ("kind", "fields"),
    [
        ("damage", {"character": "jak", "amount": 1}),
        ("heal", {"character": "jak", "amount": 1}),
        ("award_xp", {"characters": ["jak"], "amount": 1}),
        ("phil.override", {"character": "jak", "xp": 1}),
        ("phil.set_house_rules", {"player_faces": True}),
    ],
)
def test_rulings_are_the_gms(kind, fields):
    assert game_of(JAK).refused(kind, player("jak"), **fields).code == "gm_only"


def test_a_player_speaks_only_as_their_own_character_and_text_stays_text():
    game = game_of(JAK, ACE)
    assert game.do("note", player("jak"), character="jak", text="{hp} [a|b]").told == "Jak Snide: {hp} [a|b]"
    assert game.refused("note", player("jak"), character="ace", text="I yield").code == "not_your_character"


def test_house_rules_left_out_stay_as_they_are():
    game = game_of(critical="auto")
    assert game.do("phil.set_house_rules", xp_surplus="carry").told == "House rules change: xp surplus."
    rules = game.view(public=True)["house_rules"]
    assert (rules["critical"], rules["xp_surplus"]) == ("auto", "carry")
