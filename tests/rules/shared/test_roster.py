"""The shared commands are tested through Phil's game."""

import msgspec
import pytest

from rollbook_rules.shared.roster import MAX_CHARACTERS
from tests.rules.game import player
from tests.rules.phil.book import ACE, JAK
from tests.rules.phil.playing import fight, game_of, refusal, send

GOBLIN = {"name": "Goblin", "npc": True, "attributes": {"strength": 1, "agility": 3}, "weapons": ["Spear"]}
TEMPLATE = {"type": "phil.define", "templates": [GOBLIN]}
GOBLINS = {"type": "phil.add_character", "id": "goblin", "template": "goblin"}


def test_a_player_adds_only_a_character_that_the_token_names():
    game = game_of()
    assert refusal(game, JAK, player("ace")).code == "not_your_character"
    assert send(game, JAK, player("jak")).told == "Jak Snide joins the game."


@pytest.mark.parametrize("extra", [{"npc": True}, {"hidden": True}, {"copies": 2}, {"template": "Goblin"}])
def test_npcs_copies_and_templates_are_the_gms(extra):
    assert refusal(game_of(TEMPLATE), JAK | extra, player("jak")).code == "gm_only"


def test_the_gm_gives_a_portrait_and_a_colour_that_all_see_and_clears_them():
    looks = {"portrait": "https://pictures.example/a@2x.png?size=2", "colour": "#C0392b"}
    game = game_of(TEMPLATE | {"templates": [GOBLIN | looks]}, GOBLINS)
    game.do("phil.edit_character", character="goblin", name="Hob")
    assert game.view(public=True)["characters"]["goblin"].items() >= looks.items()
    game.do("phil.edit_character", character="goblin", portrait=None, colour=None)
    assert (game["goblin"]["portrait"], game["goblin"]["colour"]) == (None, None)
    for field, value in looks.items():
        assert refusal(game, JAK | {field: value}, player("jak")).code == "gm_only"


def test_an_id_is_used_once_and_a_character_needs_a_name():
    game = game_of(JAK)
    assert refusal(game, JAK).code == "character_exists"
    assert game.refused("phil.add_character", id="nobody").extra["errors"][0].field == "name"


@pytest.mark.parametrize(
    "fields",
    [
        {"id": "a/b"},
        {"id": ".."},
        {"id": "a\n"},
        {"id": "x" * 65},
        {"name": " "},
        {"portrait": "http://pictures.example/a.png"},
        {"portrait": "https://me:secret@pictures.example/a.png"},
        {"portrait": "https:///me:secret@pictures.example/a.png"},
        {"portrait": "https://pictures.example/" + "a" * 1000},
        {"colour": "red"},
        {"colour": "#c0392b\n"},
        {"name": "a\x00"},
        {"luck": 1},
    ],
)
def test_ids_and_names_are_bounded_and_unknown_fields_refused(fields):
    with pytest.raises(msgspec.ValidationError):
        send(game_of(), JAK | fields)


def test_a_template_fills_what_the_sheet_leaves_out():
    goblin = game_of(TEMPLATE, GOBLINS | {"name": "Chief", "attributes": {"strength": 4}})["goblin"]
    assert (goblin["name"], goblin["npc"], goblin["ready"]) == ("Chief", True, "Spear")
    assert (goblin["attributes"]["strength"], goblin["attributes"]["agility"]) == (4, 3)


def test_copies_are_numbered_and_fare_apart():
    game = game_of(TEMPLATE, GOBLINS | {"copies": 2})
    game.do("damage", character="goblin-2", amount=5)
    assert [(c["name"], c["hp"]) for c in game.view()["characters"].values()] == [
        ("Goblin 1", 55),
        ("Goblin 2", 50),
    ]
    assert refusal(game, GOBLINS, copies=3, first_number=2).code == "character_exists"
    assert refusal(game, GOBLINS, first_number=7).extra["errors"][0].field == "copies"
    assert "too long" in refusal(game, GOBLINS, id="g" * 63, copies=2).detail


@pytest.mark.parametrize(
    ("more", "last"),
    [
        ({}, ("goblin-5", "Goblin 5")),
        ({"id": "x7", "template": "GOBLIN"}, ("x7-5", "Goblin 5")),
        ({"name": "Hobgoblin"}, ("goblin-5", "Hobgoblin 5")),
        ({"id": "hob", "name": "Hobgoblin"}, ("hob-2", "Hobgoblin 2")),
    ],
)
def test_more_copies_go_on_from_the_last_of_their_id_or_name(more, last):
    game = game_of(TEMPLATE, GOBLINS | {"copies": 3}, {"type": "remove_character", "character": "goblin-2"})
    send(game, GOBLINS | {"copies": 2} | more)
    assert [(c["id"], c["name"]) for c in game.view()["characters"].values()][-1] == last


@pytest.mark.parametrize("stem", ["goblin", "x7"])
def test_the_numbers_of_visible_copies_tell_nothing_of_hidden_ones(stem):
    game = game_of(TEMPLATE, GOBLINS | {"copies": 2}, GOBLINS | {"copies": 3, "hidden": True})
    assert game["goblin-5"]["hidden"]
    clash = refusal(game, GOBLINS, id=stem, copies=2)
    assert (clash.code, "or 6 as the first number" in clash.detail) == ("character_exists", True)
    assert send(game, GOBLINS, id=stem, copies=1, first_number=6).told == "Goblin 6 joins the game."

    game = game_of(TEMPLATE, GOBLINS | {"copies": 2, "hidden": True, "first_number": 8})
    assert send(game, GOBLINS, id=stem, copies=1).told == "Goblin 1 joins the game."


def test_the_roster_is_bounded():
    game = game_of(TEMPLATE, ACE)
    ace = game.state.characters["ace"]
    game.state = msgspec.structs.replace(
        game.state, characters={str(n): ace for n in range(MAX_CHARACTERS - 1)}
    )
    assert refusal(game, GOBLINS, copies=2).code == "too_many_characters"


def test_an_edit_needs_a_change_and_the_gm():
    game = game_of(JAK)
    assert game.refused("phil.edit_character", character="jak").code == "nothing_to_change"
    assert game.refused("phil.edit_character", player("jak"), character="jak", name="J").code == "gm_only"
    assert game.refused("phil.edit_character", character="ace", name="A").code == "unknown_character"


def test_an_edit_can_empty_a_field():
    game = game_of(JAK)
    edit = game.do("phil.edit_character", character="jak", armour=None, reason="stolen")
    assert (game["jak"]["armour"], edit.told) == (None, "The GM changes Jak Snide: armour.")


def test_unhiding_a_character_announces_it_and_hiding_it_takes_it_from_view():
    game = game_of(ACE | {"hidden": True})
    assert game.do("phil.edit_character", character="ace", hidden=False).told == "Ace appears."
    assert game.do("phil.edit_character", character="ace", hidden=True).seen == []
    assert game.view(public=True)["characters"] == {}


def test_an_override_sets_a_track_within_its_maximum_and_announces_health():
    game = game_of(ACE)
    assert game.do("phil.override", character="ace", hp=0, reason="a trap").told == "Ace is down."
    assert game.refused("phil.override", character="ace", hp=66).code == "above_maximum"


def test_a_removed_character_leaves_the_encounter_first():
    game = game_of(JAK, ACE, fight("jak", "ace"))
    assert (
        game.do("remove_character", character="jak").told
        == "Jak Snide leaves the fight. Jak Snide leaves the game."
    )
    assert (list(game.view()["characters"]), game.view()["encounter"]["members"]) == (["ace"], ["ace"])
