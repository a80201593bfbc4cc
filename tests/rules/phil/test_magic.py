import pytest

from tests.rules.game import player
from tests.rules.phil.book import GIFOI, HUMAN, JAK
from tests.rules.phil.playing import effects, fight, game_of, modifiers, npc, refusal, send, turn

CAST = {"type": "phil.cast", "caster": "jak", "targets": ["human"]}
STAB = {"type": "phil.attack", "attacker": "jak", "target": "human", "keep_turn": True}
ENCHANT = CAST | {"spell": "Enchant Weapon", "targets": ["jak"], "choice": "at"}


def table(jak=(), human=(), **rules):
    return game_of(JAK | dict(jak), HUMAN | dict(human), **rules)


def test_a_tie_is_resisted_and_the_mana_is_still_spent():
    game = table()
    missed = send(game, GIFOI, faces=[13, 14]).one("missed")
    assert (missed["attack"], missed["defence"], game["jak"]["mana"]) == (30, 30, 83)


@pytest.mark.parametrize(
    ("rule", "resisted", "named", "critical", "damage"),
    [
        ("gm", 9, None, True, 40),
        ("gm", 9, 2, True, 80),
        ("gm", 10, 2, False, 40),
        ("auto", 9, None, True, 160),
        ("auto", 10, None, False, 40),
    ],
)
def test_a_spell_is_critical_from_the_targets_margin(rule, resisted, named, critical, damage):
    gifoi = send(table(critical=rule), GIFOI, critical=named, faces=[18, resisted, 6, 6, 6])
    assert (gifoi.one("hit")["critical"], gifoi.one("wounded")["amount"]) == (critical, damage)


def test_a_spell_must_hit_to_be_critical_however_low_the_margin():
    game = table(human={"attributes": {"courage": -5}})
    assert "missed" in send(game, GIFOI, faces=[1, 18]).types
    assert send(game, GIFOI, faces=[1, 17, 1, 1, 1]).one("hit")["critical"]


@pytest.mark.parametrize(("mana", "hp"), [(12, 65), (5, 58), (0, 53)])
def test_mana_that_is_not_there_comes_off_hp_past_armour(mana, hp):
    game = table({"armour": {"name": "Plate", "ac": 9}})
    game.do("phil.override", character="jak", mana=mana)
    send(game, GIFOI, faces=[1, 20])
    assert (game["jak"]["mana"], game["jak"]["hp"]) == (0, hp)


def test_drain_can_kill_the_caster_and_the_spell_still_lands_unhindered():
    game = table()
    game.do("phil.override", character="jak", mana=0, hp=1)
    gigra = send(game, CAST, spell="Gigra", faces=[18, 14, 1, 1, 1])
    assert (game["jak"]["health"], gigra.one("hit")["attack"], game["human"]["hp"]) == ("dead", 35, 29)


def test_armour_hampers_the_caster_and_shields_the_target_but_blocks_no_spell():
    game = table({"armour": "Mail"}, {"armour": {"name": "Warded", "ac": 9, "shielding": 3}, "resistance": 4})
    gifoi = send(game, GIFOI)
    assert (gifoi.one("hit")["attack"], gifoi.one("hit")["defence"]) == (31, 27)
    assert gifoi.one("wounded")["amount"] == 34


@pytest.mark.parametrize(
    ("spell", "dice", "damage", "cost"),
    [("Foi", [2], 12, 4), ("Gifoi", [1, 2, 3], 28, 12), ("Gra", [2], 15, 10), ("Gigra", [1, 2, 3], 29, 33)],
)
def test_the_damage_spells_do_as_printed(spell, dice, damage, cost):
    game = table()
    send(game, CAST, spell=spell, faces=[10, 10, *dice])
    assert (55 - game["human"]["hp"], 95 - game["jak"]["mana"]) == (damage, cost)


@pytest.mark.parametrize(("face", "conditions"), [(11, ["Poisoned"]), (10, [])])
def test_poison_takes_on_11_or_more(face, conditions):
    game = table()
    poison = send(game, CAST, spell="Poison", faces=[10, 9, 4, face])
    assert (poison.one("hit")["attack"], poison.one("hit")["defence"]) == (26, 25)
    assert (poison.one("wounded")["amount"], game["human"]["conditions"]) == (12, conditions)
    assert game["jak"]["mana"] == 87


def test_an_area_spell_has_one_cast_a_resistance_each_and_one_damage_roll():
    game = game_of(JAK, *map(npc, "abc"), critical="auto")
    gra = send(game, CAST, spell="Gra", targets=list("abc"), faces=[3, 9, 10, 6, 2])
    assert [(wound["character"], wound["amount"]) for wound in gra.all("wounded")] == [("a", 15), ("c", 60)]


def test_spells_neither_use_nor_lose_a_defence_roll():
    game = game_of(JAK, HUMAN, fight("jak", "human"))
    send(game, CAST, spell="Foi", faces=[1, 20], keep_turn=True)
    assert len(send(game, STAB, faces=[1, 20]).all("rolled")) == 2
    assert len(send(game, CAST, spell="Foi", faces=[1, 20]).all("rolled")) == 2
    assert turn(game) == (1, "human")


def test_slow_appears_by_name_does_not_stack_and_ends_with_the_fight():
    game = game_of(JAK, HUMAN, fight("jak", "human"))
    for _ in range(2):
        send(game, CAST, spell="Slow", faces=[20, 1])
    assert [game["human"][name] for name in ("at", "pa", "initiative", "magic_resistance")] == [2, 2, -2, 16]
    assert modifiers(send(game, STAB, faces=[1, 20]).all("rolled")[1])["Slow"] == -2
    game.do("end_encounter")
    assert (effects(game, "human"), game["jak"]["mana"]) == ([], 81)


def test_combat_sense_is_rolled_and_works_unless_the_gm_sets_a_rating():
    game, sense = table(), {"type": "phil.cast", "caster": "jak", "spell": "combat sense", "faces": [1]}
    send(game, sense, rating=13)
    assert (game["jak"]["pa"], game["jak"]["mana"]) == (6, 89)
    send(game, sense)
    assert game["jak"]["pa"] == 9


def test_frenzy_trades_parry_for_attack_and_damage_before_any_multiplier():
    game = table()
    send(game, CAST, spell="Frenzy", targets=["jak"], faces=[1])
    assert (game["jak"]["at"], game["jak"]["pa"], game["jak"]["mana"]) == (13, 4, 82)
    assert send(game, STAB, critical=2, faces=[20, 1, 1]).one("wounded")["amount"] == 12


def test_the_gm_says_who_is_willing():
    game = table()
    assert "missed" in send(game, CAST, spell="Frenzy", willing=False, faces=[1, 20]).types
    send(game, CAST, spell="Slow", willing=True, faces=[1])
    assert effects(game, "human") == ["Slow"]
    assert refusal(game, CAST, player("jak"), spell="Foi", willing=True).code == "gm_only"


@pytest.mark.parametrize(("rank", "cost"), [(1, 20), (3, 60)])
def test_enchant_weapon_costs_by_the_rank_cast_and_lasts_by_the_skill(rank, cost):
    game = table()
    send(game, ENCHANT, rank=rank)
    game.do("advance_clock", hours=5, minutes=59)
    assert (game["jak"]["at"], game["jak"]["mana"]) == (11 + rank, 95 - cost)
    game.do("advance_clock", minutes=1)
    assert game["jak"]["at"] == 11


def test_an_enchantment_stays_with_its_weapon():
    game = table({"weapons": ["Dagger", "Axe"]})
    send(game, ENCHANT, rank=2, choice="initiative")
    for weapon, initiative in [("Axe", 5), ("Dagger", 7)]:
        game.do("phil.change_weapon", character="jak", weapon=weapon)
        assert (game["jak"]["initiative"], effects(game, "jak")) == (initiative, ["Enchant Weapon (Dagger)"])
    game.do("phil.change_weapon", character="jak", weapon=None)
    assert refusal(game, ENCHANT).code == "no_weapon"


@pytest.mark.parametrize(
    ("command", "code"),
    [
        (ENCHANT | {"rank": 4}, "rank_too_low"),
        (ENCHANT | {"choice": "pa"}, "choice_needed"),
        (GIFOI | {"caster": "human", "targets": ["jak"]}, "rank_too_low"),
        (GIFOI | {"targets": ["human", "jak"]}, "out_of_reach"),
        (GIFOI | {"spell": "Combat Sense"}, "out_of_reach"),
        (GIFOI | {"targets": []}, "target_needed"),
        (GIFOI | {"spell": "Megid"}, "not_in_catalogue"),
        (GIFOI | {"rank": 2}, "invalid_request"),
        (GIFOI | {"choice": "at"}, "invalid_request"),
        (GIFOI | {"rating": 20}, "invalid_request"),
    ],
)
def test_a_cast_that_breaks_its_spells_terms_is_refused(command, code):
    assert refusal(table(), command).code == code


def test_an_overruled_caster_rolls_at_rank_0():
    gifoi = send(table(), GIFOI, caster="human", targets=["jak"], overrule=True, faces=[20, 1, 1, 1, 1])
    assert (gifoi.one("hit")["attack"], gifoi.all("wounded")[-1]["amount"]) == (22, 13)


def test_a_new_spell_must_be_granted_and_a_repriced_sample_need_not():
    game = table()
    foi = {"name": "Foi", "skill": "Fire magic", "rank": 1, "mana": 9, "damage": {"flat": 3}}
    game.do("phil.define", spells=[foi, foi | {"name": "Nafoi"}])
    send(game, CAST, spell="Foi", faces=[20, 1])
    assert refusal(game, CAST, spell="Nafoi").code == "not_granted"
    game.do("phil.grant", character="jak", spells=["nafoi"])
    send(game, CAST, spell="Nafoi", faces=[20, 1])
    assert (game["jak"]["mana"], game["human"]["hp"]) == (77, 49)


def test_a_special_ability_costs_tp_needs_no_roll_and_may_last_for_turns():
    effect = {"modifiers": {"ac": {"flat": 4}}, "lasts": {"turns": 1}}
    wind = {"name": "Second wind", "tp": 15, "reach": "self", "healing": {"dice": 2}, "effect": effect}
    game = game_of(JAK | {"spells": [wind]}, HUMAN, fight("jak", "human"))
    game.do("damage", character="jak", amount=20)
    use = CAST | {"spell": "Second wind", "targets": []}
    send(game, use, faces=[3, 4])
    game.do("phil.end_turn")
    assert [game["jak"][name] for name in ("hp", "tp", "ac")] == [52, 5, 4]
    assert refusal(game, use).detail == "That takes 15 TP, which is more than Jak Snide has."
    game.do("phil.end_turn")
    assert game["jak"]["ac"] == 0


def test_a_potion_restores_no_more_than_is_missing():
    game = table()
    game.do("phil.spend", player("jak"), character="jak", mana=10, tp=5)
    potion = game.do("phil.restore", character="jak", mana=30, reason="a potion")
    assert (potion.text, game["jak"]["tp"]) == ("Jak Snide regains 10 mana from a potion.", 15)
    assert game.refused("phil.restore", player("jak"), character="jak", mana=30).code == "gm_only"


def test_a_days_rest_restores_all_mana_and_only_the_hp_that_the_gm_gives():
    game = table()
    send(game, ENCHANT, rank=3)
    game.do("damage", character="jak", amount=30)
    game.do("phil.rest", characters=["jak"], hp=10)
    assert (game["jak"]["mana"], game["jak"]["hp"], effects(game, "jak")) == (95, 45, [])
    assert game.view()["time"] == "day 2, 06:00"
    send(game, fight("jak"))
    assert game.refused("phil.rest", characters=["jak"]).code == "in_encounter"
