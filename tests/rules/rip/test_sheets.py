import pytest

from tests.rules.game import Game, player
from tests.rules.rip.cast import RIP, add, table


def test_an_empty_sheet_is_an_ordinary_human():
    ann = table(ann={})["ann"]
    assert sorted(ann["abilities"].values()) == [0] * 3 + [3] * 7
    assert (ann["damage"], ann["conscious"], ann["wound_level"]) == (0, True, "none")
    assert (ann["move"], ann["run"]) == (6, 15)


def test_levels_have_names_and_the_scale_goes_on():
    levels = table(ann={"strength": 5, "will": 9, "melee": 7, "bow": 1})["ann"]["levels"]
    named = [levels[name] for name in ("strength", "speed", "will", "melee", "bow")]
    assert named == ["exceptional", "normal", "beyond 10-timer", "master", "pathetic"]


def test_agility_defends_and_speed_moves_when_they_are_split():
    ann = table(ann={"speed": 2, "agility": 5})["ann"]
    assert (ann["defences"]["passive"], ann["move"], ann["run"]) == (5, 4, 10)


@pytest.mark.parametrize(
    ("sheet", "passive", "parry", "dodge"),
    [
        ({"fate": 1, "shield": "normal", "weapons": ["Sword"], "burden": 1, "melee": 4}, 4, 9, 6),
        ({"weapons": ["Dagger"], "melee": 1}, 3, 3, 5),
        ({"shield": "large", "burden": 2}, 3, 4, 3),
        ({"shield": "normal", "weapons": ["Dagger"], "melee": 3}, 4, 8, 7),
        ({"weapons": ["Sword"], "strength": 1, "melee": 3}, 3, 6, 6),
        ({"weapons": ["Claws"], "natural_defence": 1, "fate": 2}, 1, None, 2),
        ({"burden": 9}, 0, None, 0),
    ],
)
def test_the_three_defences_and_their_floors(sheet, passive, parry, dodge):
    defences = table(ann=sheet)["ann"]["defences"]
    assert (defences["passive"], defences.get("parry"), defences["dodge"]) == (passive, parry, dodge)


def test_an_effect_on_passive_defence_carries_into_the_others():
    game = table(ann={"weapons": ["Sword"]})
    game.do("add_effect", character="ann", name="Blur", modifiers={"defence": 2})
    assert game["ann"]["defences"] == {"passive": 5, "parry": 6, "dodge": 6}


def test_attack_strength_is_the_rating_and_half_of_strength():
    weapons = ["sword", "Dagger", "Thrown spear", "Thrown axe", "Longbow"]
    strengths = table(ann={"strength": 7, "weapons": weapons})["ann"]["attack_strengths"]
    assert strengths == {"Sword": 6, "Dagger": 4, "Thrown spear": 4, "Thrown axe": 6, "Longbow": 5}


def test_a_session_defines_its_own_gear_and_makes_six_goblins_from_a_template():
    game = table()
    goblin = {"name": "Goblin", "npc": True, "weapons": ["Cleaver"], "armour": "Hide", "spells": ["Hex"]}
    game.do(
        "rip.define",
        weapons=[{"name": "Cleaver", "rating": 3}],
        armour=[{"name": "Hide", "bands": [{"up_to": 4, "value": 1}]}],
        spells=[{"name": "Hex", "mana": 1}],
        templates=[goblin],
    )
    game.do("rip.add_character", id="goblin", template="goblin", copies=6)
    last = game["goblin-6"]
    assert (last["ready"], last["armour"], last["spells"]) == (
        ["Cleaver"],
        [{"up_to": 4, "value": 1}],
        [{"name": "Hex", "mana": 1}],
    )
    assert "templates" not in game.view(public=True)["catalogue"]


def test_an_edit_merges_levels_and_keeps_what_was_spent():
    game = table(ann={"wounds": 2, "melee": 3, "damage": 3, "weapons": ["Sword"]})
    game.do("rip.edit_character", character="ann", abilities={"wounds": 5}, skills={"Melee": 4, "Lore": 2})
    game.do("rip.edit_character", character="ann", weapons=["Axe", "Bow"])
    ann = game["ann"]
    assert (ann["skills"], ann["wounds_left"], ann["damage"]) == ({"melee": 4, "lore": 2}, 3, 1)
    assert ann["ready"] == ["Axe"]


def test_a_bad_sheet_is_told_all_its_faults():
    refusal = table().refused(
        "rip.add_character",
        id="ann",
        name="Ann",
        skills={"Strength": 4},
        weapons=["Sword", "sword"],
        ready=["Axe"],
        armour=[{"up_to": 3, "value": 1}, {"up_to": 2, "value": 4}],
    )
    assert [fault.field for fault in refusal.extra["errors"]] == ["ready", "skills", "weapons", "armour"]


def test_an_override_cannot_exceed_the_sheet():
    assert "mana" in table(ann={"mana": 2}).refused("rip.override", character="ann", mana=3).detail


def test_a_player_readies_no_more_than_the_hands_can_hold():
    game = table(ann={"weapons": ["Sword", "Dagger", "Bow"]})
    game.do("rip.ready", player("ann"), character="ann", weapons=["sword", "dagger"])
    assert game["ann"]["ready"] == ["Sword", "Dagger"]
    assert (
        game.refused("rip.ready", player("ann"), character="ann", weapons=["Sword", "Bow"]).code
        == "hands_full"
    )


def test_dice_notation_can_name_a_creatures_numbers():
    game = table()
    add(game, "ann", strength=5, melee=4)
    ann = game.state.characters["ann"]
    assert [RIP.value(ann, name) for name in ("str", "melee", "memory", "pd", "luck")] == [5, 4, 3, 3, None]


def test_every_command_has_a_description_and_an_example_that_parses():
    game = table()
    for tag, command in game.vocabulary.commands.items():
        if tag.startswith("rip."):
            assert command.__doc__
            assert isinstance(game.parse(tag, **command.example), command)


@pytest.mark.parametrize(
    "sheet",
    [
        {"weapons": [{"name": "Dagger", "rating": 1000}]},
        {"spells": [{"name": "Doom", "attack_strength": 1000}]},
        {"armour": [{"up_to": 99, "value": 99}]},
        {"abilities": {"strength": 8}},
        {"abilities": {"mana": 31}},
        {"abilities": {"wounds": 1}},
        {"skills": {"melee": 8}},
        {"natural_defence": 50},
        {"run_modifier": 50},
        {"hands": 4},
        {"big": True},
        {"cannon_fodder": True},
    ],
)
def test_a_player_supplies_no_number_that_the_catalogue_or_the_gm_should(sheet):
    game, ann = Game(RIP), {"id": "ann", "name": "Ann"}
    assert game.refused("rip.add_character", player("ann"), **ann, **sheet).code == "gm_only"
    game.do("rip.add_character", **ann, **sheet)


def test_a_player_takes_what_the_catalogue_has_and_levels_up_to_master():
    game = Game(RIP)
    game.do(
        "rip.define",
        spells=[{"name": "Spark"}],
        armour=[{"name": "Hide", "bands": [{"up_to": 4, "value": 1}]}],
    )
    sheet = {"weapons": ["Sword"], "spells": ["Spark"], "armour": "Hide", "skills": {"melee": 7}}
    game.do("rip.add_character", player("ann"), id="ann", name="Ann", abilities={"mana": 30}, **sheet)
    assert game["ann"]["levels"]["melee"] == "master"


def test_null_takes_a_skill_away_and_sets_an_ability_back():
    game = table(ann={"strength": 5, "agility": 4, "melee": 3, "bow": 2})
    cleared = {"skills": {"Melee": None}, "abilities": {"strength": None, "agility": None}}
    game.do("rip.edit_character", character="ann", **cleared)
    assert (game["ann"]["skills"], game["ann"]["abilities"]) == ({"bow": 2}, table(a={})["a"]["abilities"])
    assert game.refused("rip.edit_character", character="ann", **cleared).code == "nothing_to_change"


def test_a_new_weapon_goes_into_the_hand_only_of_one_who_had_none():
    game = table(ann={}, bob={"weapons": ["Club"], "ready": []})
    for who in ("ann", "bob"):
        game.do("rip.edit_character", character=who, weapons=["Club", "Axe"])
    assert (game["ann"]["ready"], game["bob"]["ready"]) == (["Club"], [])


def test_a_sheet_tells_coverage_and_deadlines_as_a_gm_would():
    # The rule book's barbarian: -2 plate, 3 chain, 4+ none.
    armour = [{"up_to": -2, "value": 4, "name": "Plate"}, {"up_to": 3, "value": 2, "name": "Chain"}]
    game = table(ann={"armour": armour, "damage": 2})
    assert game.sheet("ann")["Armour"] == {
        "Plate": "protects 4 on a location roll of -2 or less",
        "Chain": "protects 2 on a location roll of -1 to 3",
        "Bare": "on 4 or more",
    }
    game.do("advance_clock", minutes=15)
    assert game.sheet("ann")["Body"]["Bleeds to death"] == "in 45 minutes, on day 1, 07:00"
    game.do("heal", character="ann", amount=2)
    assert "Bleeds to death" not in game.sheet("ann")["Body"]
