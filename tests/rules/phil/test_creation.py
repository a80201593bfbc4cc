import msgspec
import pytest

from tests.rules.game import player
from tests.rules.phil.book import ACE, JAK
from tests.rules.phil.playing import game_of, npc, refusal, send


def jak_with(*skills, **attributes):
    return JAK | {"attributes": JAK["attributes"] | attributes, "skills": skills}


def test_skills_and_gear_may_be_written_out_in_full():
    daggers = {
        "name": "Daggers",
        "rank": 4,
        "attributes": ["dexterity", "dexterity", "agility"],
        "at_ranks": 4,
    }
    dagger = {"name": "Dagger", "skill": "Daggers", "at": -1, "pa": -2, "thrust": 2, "slash": 2, "chop": 2}
    game = game_of()
    send(game, jak_with(daggers), weapons=[dagger], armour={"name": "Robes", "ac": 0})
    assert (game["jak"]["at"], game["jak"]["pa"], game["jak"]["ready"]) == (11, 6, "Dagger")


@pytest.mark.parametrize(
    ("changes", "detail"),
    [
        ({"charisma": -1}, "Attributes: 22 points spent of 21."),
        ({"charisma": -3}, "Attributes: 20 points spent of 21."),
        ({"charisma": 5, "magic": -1}, "Magic is -1, and must be from 0 to 10."),
        ({"courage": 11, "dexterity": -5}, "Courage is 11, and must be from -5 to 10."),
        ({"courage": 8, "charisma": -6}, "Charisma is -6, and must be from -5 to 10."),
    ],
)
def test_attributes_spend_exactly_21_points_within_the_scale(changes, detail):
    assert refusal(game_of(), jak_with(**changes)).detail == detail


def test_mana_stops_at_nothing_and_a_fool_still_gets_two_attempts():
    game = game_of(jak_with(wisdom=-5, strength=10, stamina=9, magic=0))
    game.do("award_xp", characters=["jak"], amount=1000)
    jak = game["jak"]
    assert (jak["hp"], jak["mana"], jak["points"]["skills_available"]) == (100, 0, 14)
    assert jak["unspent"]["skill_attempts"] == 2


def test_mana_follows_its_formula_without_magic():
    assert game_of(jak_with(magic=0, charisma=4))["jak"]["mana"] == 35


def test_an_edit_can_make_the_mana_that_is_left_the_full_amount():
    game = game_of(JAK)
    game.do("phil.override", character="jak", mana=60)
    game.do("phil.edit_character", character="jak", name="Jack")
    assert (game["jak"]["mana"], game["jak"]["max_mana"]) == (60, 95)
    game.do("phil.edit_character", character="jak", mana=60)
    assert game["jak"]["max_mana"] == 60


def test_a_refused_sheet_lists_every_fault_with_its_numbers():
    sheet = jak_with(*JAK["skills"], {"name": "Swords", "rank": 5}, "Juggling", "fire", charisma=0)
    refused = refusal(game_of(), sheet, weapons=["Ladle"])
    assert [(fault.field, fault.detail) for fault in refused.extra["errors"]] == [
        ("attributes", "Attributes: 23 points spent of 21."),
        ("skills", "Skills: 38 points spent of 34."),
        ("skills", "Swords has rank 5, and no skill starts above 4."),
        ("skills[13]", "The catalogue gives Juggling no base attributes: name three."),
        ("skills", "Fire magic is listed more than once."),
        ("weapons[0]", "The catalogue has no Ladle among its weapons."),
    ]


def test_knowledge_and_supplemental_skills_cost_exact_half_points_unless_priced():
    jak = game_of(
        jak_with(
            {"name": "History", "kind": "knowledge", "rank": 3},
            {"name": "Magical centering", "rank": 2},
            {"name": "Footwork", "kind": "supplemental", "cost": 2, "rank": 2},
        )
    )["jak"]
    assert jak["points"]["skills_spent"] == 6.5
    assert [skill.get("attributes") for skill in jak["skills"]] == [["wisdom"] * 3, None, None]


def test_a_magic_skill_keeps_its_own_attributes_or_gets_the_usual_three():
    skills = game_of(jak_with("Mental magic", {"name": "Ice", "kind": "magic", "rank": 1}))["jak"]["skills"]
    assert [skill["attributes"] for skill in skills] == [
        ["intuition", "intuition", "magic"],
        ["magic", "intuition", "wisdom"],
    ]


@pytest.mark.parametrize(
    ("skill", "words"),
    [
        ({"name": "Daggers", "at_ranks": 3}, "puts 3 ranks in AT"),
        ({"name": "Lore", "kind": "knowledge", "attributes": ["magic"] * 3}, "wisdom alone"),
        ({"name": "Magical centering", "attributes": ["magic"] * 3}, "no base attributes"),
    ],
)
def test_a_skill_that_contradicts_itself_is_refused(skill, words):
    assert words in refusal(game_of(), jak_with(skill | {"rank": 2})).detail


def test_a_weapon_allows_some_style():
    with pytest.raises(msgspec.ValidationError, match="thrust, slash or chop"):
        send(game_of(), JAK, weapons=[{"name": "Feather"}])


def test_the_gm_may_overrule_a_limit_but_not_a_mistake():
    game = game_of()
    assert "Ladle" in refusal(game, jak_with(strength=15), overrule=True, weapons=["Ladle"]).detail
    assert len(send(game, jak_with(strength=15), overrule=True).all("overruled")) == 2
    game.do("phil.edit_character", character="jak", name="Big Jak")
    assert game["jak"]["attributes"]["strength"] == 15


def test_npcs_and_veterans_are_bound_only_by_the_scale():
    game = game_of(jak_with(charisma=9) | {"npc": True}, jak_with(charisma=9) | {"id": "old", "level": 4})
    assert (game["old"]["level"], game["old"]["next_level"]) == (4, 2000)
    assert refusal(game, npc("titan", attributes={"strength": 11})).code == "invalid_sheet"


def test_a_stat_line_is_final_whatever_lies_beside_it():
    game = game_of(
        ACE | {"attributes": {"stamina": 5, "agility": 3}, "weapons": ["Dagger"], "armour": "Mail"}
    )
    ace = game["ace"]
    assert [ace[n] for n in ("max_hp", "max_mana", "at", "pa", "initiative", "ac")] == [65, 30, 10, 6, 7, 5]


@pytest.mark.parametrize(
    "extra",
    [
        {"stat_line": {"hp": 999, "at": 99, "pa": 99}},
        {"level": 8},
        {"mana": 999},
        {"size": 20},
        {"resistance": 30},
        {"spells": ["Foi"]},
        {"skills": [{"name": "Fire magic", "rank": 4, "cost": 0.5}]},
        {"skills": [{"name": "Daggers", "rank": 4, "kind": "supplemental"}]},
        {"skills": [{"name": "Poise", "rank": 1, "kind": "supplemental", "requires": "Dancing 4"}]},
    ],
)
def test_some_of_a_sheet_is_the_gms_to_give(extra):
    game = game_of()
    assert refusal(game, JAK | extra, player("jak")).code == "gm_only"
    send(game, JAK | extra)


def test_an_edit_changes_what_it_names_and_keeps_what_happened():
    game = game_of(ACE | {"weapons": ["Dagger", "Axe"]})
    game.do("damage", character="ace", amount=20)
    game.do("phil.spend", character="ace", mana=12)
    game.do("phil.change_weapon", character="ace", weapon="Axe")
    before = game["ace"]
    game.do("phil.edit_character", character="ace", armour={"name": "Hide", "ac": 3})
    assert game["ace"] == before | {"armour": {"name": "Hide", "ac": 3}, "ac": 3}
    game.do("phil.edit_character", character="ace", weapons=["Spear"], mana=50)
    assert [game["ace"][name] for name in ("ready", "mana", "max_mana")] == ["Spear", 38, 50]


def test_editing_an_attribute_moves_hp_with_its_maximum():
    game = game_of(JAK)
    game.do("damage", character="jak", amount=10)
    game.do("phil.edit_character", character="jak", attributes={"stamina": 4})
    assert (game["jak"]["hp"], game["jak"]["max_hp"], game["jak"]["attributes"]["magic"]) == (65, 75, 6)


def test_a_refused_sheet_shows_its_points_and_whether_the_gm_may_overrule():
    unfinished = jak_with(magic=5)
    extra = refusal(game_of(), unfinished).extra
    assert (extra["points"].attributes_spent, extra["overrulable"]) == (20, True)
    assert not refusal(game_of(), unfinished | {"weapons": ["Spoon"]}).extra["overrulable"]


@pytest.mark.parametrize(
    "sheet",
    [
        {"weapons": [{"name": "Dagger", "thrust": 1000}]},
        {"armour": {"name": "Robes", "ac": 1000}},
        {"shield": {"name": "A door", "ac": 1000}},
        {"skills": [{"name": "Lockpicking", "rank": 1, "attributes": ["magic"] * 3}]},
    ],
)
def test_a_player_supplies_no_number_that_the_catalogue_should(sheet):
    assert refusal(game_of(), JAK | sheet, player("jak")).code == "gm_only"
    send(game_of(), JAK | sheet)


def test_the_hp_and_mana_of_an_edit_are_the_maxima_whatever_has_been_granted():
    game = game_of(ACE)
    game.do("phil.grant", character="ace", hp=10, mana=10)
    game.do("phil.edit_character", character="ace", mana=6, stat_line=ACE["stat_line"] | {"hp": 40})
    game.do("phil.edit_character", character="ace", name="Deuce")
    assert (game["ace"]["max_hp"], game["ace"]["max_mana"]) == (40, 6)


def test_a_sheet_lists_the_spells_for_which_it_has_the_rank():
    spells = game_of(jak_with({"name": "Fire magic", "rank": 3})).sheet("jak")["Spells and abilities"]
    assert spells == {"Foi": "Fire magic 1; 4 mana; one target; damage 1d6 + 6 + 1 a rank"}
