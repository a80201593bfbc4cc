import pytest

from tests.rules.game import player
from tests.rules.phil.book import JAK, LOCK
from tests.rules.phil.playing import game_of, modifiers, refusal, send


def bonus(game, skill, **fields):
    return send(game, LOCK, skill=skill, faces=[1], **fields).one("rolled")["total"] - 1


def test_a_natural_20_or_1_means_nothing():
    game = game_of(JAK)
    assert not send(game, LOCK, rating=27, faces=[20]).one("tested")["success"]
    assert send(game, LOCK, rating=7, faces=[1]).one("tested")["success"]


def test_an_untrained_skill_has_rank_0():
    game = game_of(JAK)
    assert bonus(game, "Benediction magic") == 13
    assert bonus(game, "Climbing", attributes=["strength", "agility", "courage"]) == 6
    assert refusal(game, LOCK, skill="Climbing").code == "invalid_skill"
    assert refusal(game, LOCK, attributes=["magic"] * 3).code == "invalid_skill"


def test_knowledge_rolls_wisdom_three_times_and_mental_magic_stays_as_printed():
    game = game_of(JAK)
    assert (bonus(game, "Applied magical theory"), bonus(game, "Mental magic")) == (19, 12)


def test_armour_hampers_magic_skills_only():
    game = game_of(JAK | {"armour": "Mail"})
    assert (bonus(game, "Fire magic"), bonus(game, "Lockpicking")) == (13, 7)


def test_a_supplemental_skill_only_adds_to_another_roll():
    game = game_of(JAK | {"skills": [*JAK["skills"], {"name": "Magical centering", "rank": 3}]})
    assert refusal(game, LOCK, skill="Magical centering").code == "supplemental_skill"
    assert bonus(game, "Fire magic", supplement="magical centering") == 20
    assert refusal(game, LOCK, supplement="Daggers").code == "unknown_skill"


def test_effects_and_the_gms_modifiers_appear_by_name():
    game = game_of(JAK)
    game.do("add_effect", character="jak", name="Numb", modifiers={"skill": -2})
    roll = send(game, LOCK, modifiers=[{"name": "good picks", "value": 3}]).one("rolled")
    assert (modifiers(roll)["Numb"], modifiers(roll)["good picks"], roll["total"]) == (-2, 3, 14)


@pytest.mark.parametrize(
    "extra", [{"rating": 0}, {"supplement": "x"}, {"modifiers": [{"name": "x", "value": 1}]}]
)
def test_a_player_rolls_but_sets_no_terms(extra):
    game, roll = game_of(JAK), {"type": "phil.use_skill", "character": "jak", "skill": "Lockpicking"}
    assert send(game, roll, player("jak")).types == ["rolled"]
    assert refusal(game, roll | extra, player("jak")).code == "gm_only"


def test_dice_notation_reads_attributes_and_whole_skill_bonuses():
    game = game_of(JAK)
    roll = game.do(
        "roll", dice="1d20+@fire_magic+@cou+@wisdom+@level+@initiative", character="jak", faces=[1]
    )
    assert roll.one("rolled")["total"] == 1 + 17 + 4 + 5 + 1 + 5
