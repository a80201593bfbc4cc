import pytest

from tests.rules.game import player
from tests.rules.phil.book import JAK
from tests.rules.phil.playing import game_of, refusal, send

ADVANCE = {"type": "phil.advance", "character": "jak"}
AWARD = {"type": "award_xp", "characters": ["jak"], "amount": 1000}
FAILED_ATTRIBUTES = ADVANCE | {"primary": "courage", "secondary": "courage", "faces": [1, 1]}
DAGGERS = {"name": "Daggers", "to": "pa"}


def levelled(**edit):
    game = game_of(JAK, AWARD)
    if edit:
        game.do("phil.edit_character", character="jak", **edit)
    return game


def with_daggers(rank):
    game = levelled(skills=[{"name": "Daggers", "rank": rank}])
    send(game, FAILED_ATTRIBUTES)
    return game


def rank(game, name):
    return next(skill["rank"] for skill in game["jak"]["skills"] if skill["name"] == name)


@pytest.mark.parametrize(
    ("surplus", "level", "xp", "award", "after"),
    [
        ("reset", 1, 895, 104, (1, 999)),
        ("reset", 1, 0, 2300, (2, 0)),
        ("carry", 1, 0, 2300, (3, 50)),
        ("carry", 1, 0, 15500, (8, 0)),
        ("reset", 8, 0, 9000, (8, 9000)),
    ],
)
def test_xp_resets_or_carries_and_piles_up_past_the_table(surplus, level, xp, award, after):
    game = game_of(JAK | {"level": level}, xp_surplus=surplus)
    game.do("phil.override", character="jak", xp=xp)
    gained = [event["level"] for event in send(game, AWARD, amount=award).seen if "level" in event]
    assert (game["jak"]["level"], game["jak"]["xp"]) == after
    assert gained == list(range(level + 1, after[0] + 1))


def test_each_level_takes_its_printed_xp():
    game = game_of(JAK)
    for needed in (1000, 1250, 1500, 2000, 2500, 3250, 4000):
        assert "phil.levelled_up" not in send(game, AWARD, amount=needed - 1).types
        assert "phil.levelled_up" in send(game, AWARD, amount=1).types
    assert (game["jak"]["level"], game["jak"]["next_level"]) == (8, None)


def test_a_threshold_from_the_gm_opens_level_9():
    game = game_of(JAK | {"level": 8}, AWARD | {"amount": 9000})
    assert game.refused("phil.level_up", character="jak").detail == "Level 9 has no XP threshold yet."
    game.do("phil.set_house_rules", xp_thresholds=[5000])
    game.do("phil.level_up", character="jak")
    game.do("phil.level_up", character="jak", overrule=True)
    assert game["jak"]["level"] == 10


@pytest.mark.parametrize(
    ("score", "attempts", "faces", "after"),
    [
        (2, ["primary"], [3], 3),
        (2, ["primary"], [2], 2),
        (0, ["primary"], [], 1),
        (-3, ["primary"], [], -2),
        (-2, ["secondary"], [9], -1),
        (-2, ["secondary"], [8], -2),
        (2, ["primary", "secondary"], [3, 14], 4),
        (2, ["primary", "secondary"], [3, 13], 3),
        (2, ["primary", "secondary"], [2, 13], 3),
        (9, ["primary", "secondary"], [10], 10),
    ],
)
def test_an_attribute_attempt_must_beat_the_score_as_it_then_stands(score, attempts, faces, after):
    game = levelled(name="Jak", attributes={"dexterity": score})
    send(game, ADVANCE | dict.fromkeys(attempts, "dexterity"), faces=faces, forgo=True)
    assert (game["jak"]["attributes"]["dexterity"], game["jak"]["unspent"]) == (after, None)


@pytest.mark.parametrize(
    ("fields", "code"),
    [
        ({"primary": "magic", "secondary": "agility"}, "magic_is_granted"),
        ({"primary": "agility", "secondary": "strength"}, "off_the_scale"),
        ({"primary": "agility"}, "attributes_first"),
        ({"skills": ["Lockpicking"]}, "attributes_first"),
        ({"primary": "agility", "secondary": "agility", "skills": ["Lockpicking"] * 9}, "too_many_attempts"),
        ({"primary": "agility", "secondary": "agility", "skills": ["Daggers"]}, "side_needed"),
        ({}, "nothing_to_change"),
    ],
)
def test_attempts_against_the_rules_are_refused(fields, code):
    assert refusal(levelled(attributes={"strength": 10}), ADVANCE | fields, player("jak")).code == code


def test_hp_and_mana_rise_with_their_attributes_and_a_level_is_no_cure():
    game = levelled()
    game.do("phil.override", character="jak", hp=30, mana=10)
    send(game, ADVANCE, primary="stamina", secondary="wisdom", faces=[20, 20])
    assert [game["jak"][name] for name in ("hp", "max_hp", "mana", "max_mana")] == [35, 70, 15, 100]
    assert game["jak"]["unspent"] == {"attribute_attempts": 0, "skill_attempts": 9}


@pytest.mark.parametrize(
    ("before", "faces", "after"),
    [(3, [], 4), (4, [1], 5), (5, [1], 5), (5, [2], 6), (9, [6], 10), (10, [6], 10)],
)
def test_a_rank_beyond_the_attribute_sum_needs_a_d6_above_the_difference(before, faces, after):
    game = with_daggers(before)
    send(game, ADVANCE, skills=[DAGGERS], faces=faces)
    assert (rank(game, "Daggers"), game["jak"]["unspent"]["skill_attempts"]) == (after, 7)


def test_a_failure_may_be_retried_and_a_skill_gains_two_ranks_a_level():
    game = with_daggers(4)
    outcome = send(game, ADVANCE, skills=[DAGGERS] * 4, faces=[1, 1, 2])
    assert (rank(game, "Daggers"), len(outcome.all("phil.attempt_lapsed"))) == (6, 1)
    assert game["jak"]["unspent"]["skill_attempts"] == 5
    assert refusal(game, ADVANCE, skills=[DAGGERS]).code == "rank_limit"
    send(game, ADVANCE, skills=[DAGGERS], overrule=True, faces=[6])
    assert rank(game, "Daggers") == 7


def test_a_skills_table_may_set_another_limit():
    game = levelled(skills=[{"name": "Fire magic", "rank": 1, "ranks_per_level": 3}])
    send(game, FAILED_ATTRIBUTES, skills=["Fire magic"] * 4)
    assert rank(game, "Fire magic") == 4


def test_a_new_weapon_rank_goes_where_it_is_sent():
    game = levelled()
    send(game, FAILED_ATTRIBUTES, skills=[DAGGERS, DAGGERS | {"to": "at"}], faces=[1, 1, 6, 6])
    assert (game["jak"]["at"], game["jak"]["pa"]) == (12, 7)


def test_new_skills_start_at_rank_1_and_a_negative_sum_can_fail_even_that():
    game = levelled()
    charm = {"name": "Charm", "attributes": ["charisma", "charisma", "agility"]}
    skills = ["Benediction magic", charm, "Magical centering", "Applied magical theory"]
    send(game, FAILED_ATTRIBUTES, skills=skills, faces=[1, 1, 4])
    assert [rank(game, name) for name in skills if name != charm] == [1, 2, 5]
    assert "Charm" not in [skill["name"] for skill in game["jak"]["skills"]]


@pytest.mark.parametrize(("face", "lapsed"), [(20, 0), (1, 1)])
def test_one_command_spends_a_whole_level_by_the_wisdom_that_its_rolls_leave(face, lapsed):
    game = levelled()
    skills = ["Fire magic", "Lightning magic", "Enchanting", "Aura reading"] * 2 + ["Lockpicking"]
    outcome = send(game, ADVANCE, primary="wisdom", secondary="courage", skills=skills, faces=[face, 1])
    assert (len(outcome.all("phil.attempt_lapsed")), game["jak"]["unspent"]) == (lapsed, None)
    assert refusal(game, ADVANCE, forgo=True).code == "nothing_to_spend"


def test_each_levels_attempts_wait_their_turn():
    game = game_of(JAK, AWARD, AWARD | {"amount": 1250})
    assert game["jak"]["unspent"] == {"attribute_attempts": 4, "skill_attempts": 16}
    send(game, FAILED_ATTRIBUTES, skills=["Fire magic"] * 2)
    assert refusal(game, FAILED_ATTRIBUTES).code == "attributes_spent"
    send(game, ADVANCE, forgo=True)
    send(game, FAILED_ATTRIBUTES, skills=["Fire magic"] * 2)
    assert (game["jak"]["level"], rank(game, "Fire magic")) == (3, 8)


def test_the_gm_gives_4_to_6_tp_once_a_level():
    game, grant = levelled(), {"type": "phil.grant_tp", "character": "jak"}
    assert (game["jak"]["tp_due"], refusal(game, grant, amount=7).code) == (1, "tp_out_of_range")
    send(game, grant, amount=5)
    assert [game["jak"][name] for name in ("tp", "max_tp", "tp_due")] == [25, 25, 0]
    assert refusal(game, grant, amount=5).code == "no_tp_due"


def test_the_gm_grants_magic_hp_and_mana_for_good():
    game = game_of(JAK)
    granted = game.do("phil.grant", character="jak", magic=1, hp=7, mana=3, reason="the trial")
    assert granted.told == "Jak Snide gains 1 Magic, 7 HP, 3 mana for the trial."
    game.do("phil.edit_character", character="jak", name="Jak")
    assert [game["jak"][name] for name in ("hp", "max_hp", "mana", "max_mana")] == [72, 72, 108, 108]
    assert game.refused("phil.grant", character="jak", magic=4).code == "off_the_scale"
    assert game.refused("phil.grant", character="jak").code == "nothing_to_change"


@pytest.mark.parametrize(
    ("amount", "rule", "said"), [(2500, "reset", 1), (1000, "reset", 0), (2500, "carry", 0)]
)
def test_xp_that_a_new_level_drops_is_told(amount, rule, said):
    outcome = send(game_of(JAK, xp_surplus=rule), AWARD, amount=amount)
    assert outcome.told.count("surplus of 1500 XP is lost") == outcome.told.count("lost") == said
