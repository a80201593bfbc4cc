from rollbook_rules.shared.catalogue import MAX_SHELF
from tests.rules.game import player
from tests.rules.phil.book import ACE
from tests.rules.phil.playing import game_of, refusal, send

MAIL = {"type": "phil.define", "armour": [{"name": "mail", "ac": 9}]}


def wearing(who, armour="MAIL"):
    return ACE | {"id": who, "armour": armour}


def test_a_sessions_entry_hides_a_shipped_one_until_forgotten_and_sheets_keep_theirs():
    forget = {"type": "forget", "shelf": "armour", "name": "Mail"}
    game = game_of(wearing("a"), MAIL, wearing("b"), forget, wearing("c"))
    assert [game[who]["ac"] for who in "abc"] == [5, 9, 5]


def test_defining_a_name_again_replaces_it():
    game = game_of(MAIL, MAIL | {"armour": [{"name": "Mail", "ac": 7}]})
    assert game.view()["catalogue"]["armour"] == [{"name": "Mail", "ac": 7}]


def test_only_what_the_session_defined_can_be_forgotten():
    game = game_of()
    assert game.refused("forget", shelf="armour", name="Mail").code == "not_in_catalogue"
    assert "templates, skills" in game.refused("forget", shelf="hats", name="Mail").detail


def test_players_see_the_shelves_but_never_a_template():
    game = game_of()
    assert send(game, MAIL, templates=[{"name": "Lich"}]).seen == []
    shelves = game.view(public=True)["catalogue"]
    assert ("templates" in shelves, shelves["armour"]) == (False, MAIL["armour"])
    assert refusal(game, MAIL, player()).code == "gm_only"


def test_a_shelf_is_bounded():
    game = game_of(MAIL | {"armour": [{"name": f"Coat {n}"} for n in range(MAX_SHELF)]})
    assert refusal(game, MAIL).code == "catalogue_full"
    assert game.refused("phil.define").code == "nothing_to_change"
