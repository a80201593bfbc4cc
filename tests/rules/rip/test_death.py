import time

import pytest

from tests.rules.rip.cast import fight, flags, table, totals


def corpse(**sheet):
    game = table(bob=sheet)
    game.do("rip.kill", character="bob")
    return game


def stop(outcome):
    return outcome.one("rip.clock_stopped")["reason"]


@pytest.mark.parametrize(("fate", "damage", "total"), [(0, 3, 7), (0, 4, 6), (2, 5, 7)])
def test_blood_loss_tests_end_less_each_point_past_critical(fate, damage, total):
    game = table(bob={"fate": fate, "damage": damage})
    assert totals(game.do("rip.check_blood_loss", character="bob", faces=[4]), "blood loss") == [total]
    assert game["bob"]["dead"] is (total < 7)


def test_the_clock_checks_blood_loss_every_five_minutes_and_stops_at_a_death():
    game = table(bob={"damage": 3})
    game.do("advance_clock", minutes=4, faces=[])
    outcome = game.do("advance_clock", hours=8, faces=[4, 5, 3])
    assert (stop(outcome), game["bob"]["health"], game.view()["time"]) == ("death", "dead", "day 1, 06:15")


def test_rounds_count_towards_blood_loss():
    game = fight(bob={"damage": 3})
    game.do("advance_clock", rounds=59, faces=[])
    assert "rip.died" in game.do("rip.next_round", faces=[2]).types


def test_an_effect_helps_only_the_checks_made_while_it_lasts():
    game = table(bob={"damage": 3})
    game.do("add_effect", character="bob", name="Tonic", modifiers={"endurance": 2}, lasts={"minutes": 7})
    assert totals(game.do("advance_clock", minutes=10, faces=[4, 4]), "blood loss") == [9, 7]


def test_the_clock_stops_after_an_hour_of_bleeding_until_the_gm_lets_the_bleeder_die():
    game = table(bob={"damage": 2})
    for _ in range(2):
        assert (stop(game.do("advance_clock", hours=3)), game.view()["time"]) == ("bleeding", "day 1, 07:00")
    game.do("advance_clock", hours=3, keep_going=True)
    assert (game["bob"]["dead"], game.view()["time"]) == (True, "day 1, 10:00")


@pytest.mark.parametrize(("damage", "faces"), [(2, [2]), (3, [3, 2])], ids=["bleeds out", "fails a check"])
def test_the_clock_does_not_give_away_a_hidden_death_or_its_dawn(damage, faces):
    game = table(bob={"damage": damage, "npc": True, "hidden": True})
    outcome = game.do("advance_clock", hours=26, faces=faces)
    assert "rip.clock_stopped" not in outcome.types
    assert (game["bob"]["soul_departed"], game.view()["time"]) == (True, "day 2, 08:00")


def test_a_bandage_stops_the_checks():
    game = table(ann={"healing": 5}, bob={"damage": 3})
    game.do("advance_clock", minutes=4)
    game.do("rip.bandage", healer="ann", patient="bob", faces=[4])
    assert game.do("advance_clock", days=3, faces=[]).types == ["time_passed"]


def test_the_clock_stops_before_a_corpses_dawn_and_then_each_dawn_tests_the_soul():
    game = corpse()
    assert (stop(game.do("advance_clock", days=5)), game.view()["time"]) == ("dawn", "day 1, 05:59")
    outcome = game.do("advance_clock", days=5, keep_going=True, faces=[3, 2])
    assert (totals(outcome, "soul"), game["bob"]["soul_departed"]) == ([7, 6], True)
    assert game.do("advance_clock", days=5).types == ["time_passed"]


def test_revival_needs_the_soul_in_the_body_or_a_power_to_fetch_it():
    game = corpse(damage=4)
    game.do("advance_clock", days=1, keep_going=True, faces=[2])
    assert game.refused("rip.revive", character="bob").code == "soul_departed"
    assert flags(game.do("rip.revive", character="bob", soul_fetched=True)) == ["netherworld"]
    assert (game["bob"]["health"], game["bob"]["conditions"]) == ("critically wounded", ["bandaged"])
    assert corpse(soulless=True).refused("rip.revive", character="bob", soul_fetched=True).code == "soulless"


def test_a_soul_that_stays_blocks_animation_and_one_that_fails_departs():
    game = corpse()
    game.do("rip.animate", character="bob", faces=[3])
    assert game["bob"]["dead"]
    game.do("rip.animate", character="bob", faces=[2])
    assert (game["bob"]["conditions"], game["bob"]["soul_departed"], game["bob"]["dead"]) == (
        ["animated"],
        True,
        False,
    )


def test_the_dead_are_not_attacked_or_healed():
    game = table(ann={}, bob={})
    game.do("rip.kill", character="bob")
    assert game.refused("rip.strike", attacker="ann", target="bob").code == "target_dead"
    assert game.refused("heal", character="bob", amount=1).code == "dead"


def test_ten_years_pass_in_one_quick_action():
    game = table(ann={"healing": 4, "herbs": True}, bob={"damage": 1}, cat={"damage": 5})
    game.do("rip.add_character", id="extra", name="Extra", copies=100)
    game.do("rip.rest", characters=["bob", "extra-1"], healer="ann", daily_roll=True)
    began = time.process_time()
    outcome = game.do("advance_clock", days=3650, keep_going=True)
    assert time.process_time() - began < 1
    assert len(outcome.events) < 200
    assert (game.view()["time"], game["bob"]["damage"], game["cat"]["soul_departed"]) == (
        "day 3651, 06:00",
        0,
        True,
    )


def test_dawns_are_rolled_as_far_as_the_limit_on_dice_allows():
    game = corpse(fate=100)
    assert stop(game.do("advance_clock", days=3650, keep_going=True)) == "dice"
    reached = game.view()["clock"]
    game.do("advance_clock", days=2, keep_going=True, faces=[4, 4])
    assert game.view()["clock"] == reached + 2 * 86_400
