"""The odds of commands, against the games' exact tables and against playing every sequence of faces."""

import time
from collections import Counter

import msgspec
import pytest

from rollbook_rules.dice.kinds import D6
from rollbook_rules.dice.source import Dice, never_roll
from rollbook_rules.engine.descriptions import Severity
from rollbook_rules.engine.messages import Command
from rollbook_rules.engine.outcomes import Hit, Wounded
from rollbook_rules.engine.table import Table
from rollbook_rules.odds.report import Odds, odds
from rollbook_rules.phil.system import Phil
from rollbook_rules.refusal import Invalid, Refusal
from tests.rules.game import GM, Game, player
from tests.rules.phil import book
from tests.rules.rip.cast import SPARK, SWORDSMAN, blow, fight, table

GOBLINS = [f"goblin-{number}" for number in range(1, 7)]


def ask(game, kind, /, actor=GM, **fields):
    return odds(game.system, game.state, actor, game.slot + 1, game.parse(kind, **fields))


def refused(game, kind, /, actor=GM, **fields):
    with pytest.raises(Refusal) as caught:
        ask(game, kind, actor, **fields)
    return caught.value


def spread(distribution):
    return {entry.value: entry.chance for entry in distribution.values}


def phil(*commands, **house_rules):
    game = Game(Phil(), **house_rules)
    for command in (*book.CAST, book.HUMAN, *commands):
        game.do(command["type"], **{name: value for name, value in command.items() if name != "type"})
    return game


def goblin(name, hp=9, **fields):
    line = {"hp": hp, "at": 8, "pa": 4, "initiative": 0}
    return {"type": "phil.add_character", "id": name, "name": name, "npc": True, "stat_line": line, **fields}


def play_every_way(game, command, target):
    """The chances of a hit, of each amount of damage and of being down, from the real table."""
    hit, damage, down, runs = 0, Counter(), 0, [((), 1.0)]
    for faces, chance in runs:
        played = Table(game.system, game.state, GM, game.slot + 1, Dice(never_roll, faces))
        try:
            played.play(command)
        except Invalid as needed:
            sides = needed.extra["die"]["sides"]
            runs += [((*faces, face), chance / sides) for face in range(1, sides + 1)]
            continue
        hit += chance * any(isinstance(e, Hit) and e.target == target for e in played.events)
        damage[sum(e.amount for e in played.events if isinstance(e, Wounded) and e.character == target)] += (
            chance
        )
        health = game.system.health(played.state.characters[target], game.state.house_rules)
        down += chance * (health.severity >= Severity.DOWN)
    return hit, dict(damage), down


def assert_as_played(game, command, target):
    found = odds(game.system, game.state, GM, game.slot + 1, command)
    (ours,) = [entry for entry in found.targets if entry.character == target]
    hit, damage, down = play_every_way(game, command, target)
    assert (ours.hit, ours.down, found.error) == (pytest.approx(hit), pytest.approx(down), 0)
    assert spread(ours.damage) == pytest.approx(damage)
    assert ours.damage.mean == pytest.approx(sum(amount * chance for amount, chance in damage.items()))


def test_a_roll_gives_its_totals_and_the_chance_of_its_target():
    found = ask(table(ann={"speed": 5}), "roll", dice="2d6+@speed", character="ann", target=15, faces=[1, 1])
    assert spread(found.totals) == pytest.approx({n + 12: (6 - abs(n)) / 36 for n in range(-5, 6)})
    assert (found.totals.mean, found.error, found.certain) == (pytest.approx(12), 0, False)
    assert [(test.character, test.success) for test in found.tests] == [("ann", pytest.approx(6 / 36))]
    assert msgspec.json.decode(msgspec.json.encode(found), type=Odds) == found


@pytest.mark.parametrize(("dice", "mean"), [("100d6", 350), ("8d6!", 33.6), ("drip", 3.24), ("4dF", 0)])
def test_a_roll_has_the_mean_of_its_dice(dice, mean):
    assert ask(table(), "roll", dice=dice).totals.mean == pytest.approx(mean, abs=1e-6)


def test_a_command_that_draws_no_die_is_certain():
    game = phil()
    assert ask(game, "roll", dice="2+2").certain
    found = ask(game, "damage", character="ace", amount=66)
    (ace,) = found.targets
    assert (found.certain, spread(ace.damage), ace.down, ace.dead) == (True, {66: 1}, 1, 0)


def test_healing_can_lift_one_who_is_down():
    game = phil({"type": "damage", "character": "ace", "amount": 66})
    for amount, down in ((1, 1), (2, 0)):
        (ace,) = ask(game, "heal", character="ace", amount=amount).targets
        assert (spread(ace.healing), ace.down) == ({amount: 1}, down)


@pytest.mark.parametrize(
    ("attacker", "target", "style", "exact"),
    [("gary", "ace", "thrust", 21 / 40), ("ace", "gary", "chop", 9 / 80), ("jak", "ace", "chop", 21 / 80)],
)
def test_phils_blows_hit_as_often_as_the_table_says(attacker, target, style, exact):
    found = ask(phil(), "phil.attack", attacker=attacker, target=target, style=style)
    assert (found.targets[0].hit, found.error) == (pytest.approx(exact), 0)


def test_odds_follow_the_live_state_where_a_parry_is_spent():
    game = phil(book.INITIATIVE, book.GARY_THRUSTS, critical="auto")
    assert ask(game, "phil.attack", attacker="jak", target="ace", style="chop").targets[
        0
    ].hit == pytest.approx(3 / 4)
    assert ask(game, "phil.attack", attacker="gary", target="ace").targets[0].critical == pytest.approx(3 / 5)


def test_gifoi_hits_and_crits_as_often_as_the_table_says():
    (human,) = ask(phil(), "phil.cast", caster="jak", spell="Gifoi", targets=["human"]).targets
    assert (human.hit, human.critical) == pytest.approx((21 / 40, 33 / 200))


def test_a_skill_roll_must_beat_its_rating():
    (test,) = ask(phil(), "phil.use_skill", character="jak", skill="Lockpicking", rating=12).tests
    assert (test.made, test.success) == pytest.approx((1, 15 / 20))


def test_a_blow_has_the_odds_of_playing_it_every_way():
    game = phil(goblin("goblin"), critical="auto")
    assert_as_played(game, game.parse("phil.attack", attacker="jak", target="goblin"), "goblin")


def test_a_volley_has_the_odds_of_playing_it_every_way():
    fighters = {"type": "start_encounter", "characters": ["goblin", "gary", "ace"]}
    parried = {"type": "phil.attack", "attacker": "jak", "target": "goblin", "faces": [1, 20]}
    game = phil(goblin("goblin"), fighters, parried, critical="auto")
    assert_as_played(
        game, game.parse("phil.group_attack", characters=["gary", "ace"], target="goblin"), "goblin"
    )


def test_each_target_of_an_area_spell_has_the_odds_that_it_would_alone():
    game = phil(*(goblin(name, hp=14 + number) for number, name in enumerate(GOBLINS)))
    found = ask(game, "phil.cast", caster="jak", spell="Gra", targets=GOBLINS)
    assert [target.character for target in found.targets] == GOBLINS
    for number, target in enumerate(found.targets):
        assert target.down == pytest.approx(target.hit * (6 - number) / 6)
    assert_as_played(
        game, game.parse("phil.cast", caster="jak", spell="Gra", targets=GOBLINS[2:3]), GOBLINS[2]
    )


@pytest.mark.parametrize(
    ("level", "exact", "bare"),
    [(0, 141276 / 1679615, 2.82), (3, 847656 / 1679615, 16.90), (10, 58927801 / 60466140, 2.86)],
)
def test_rips_tests_succeed_as_often_as_the_table_says(level, exact, bare):
    found = ask(table(ann={"will": level}), "rip.test", character="ann", using="will")
    assert 0 < found.error < 1e-10
    assert found.tests[0].success == pytest.approx(exact, abs=found.error + 1e-15)
    assert 100 * found.tests[0].partial == pytest.approx(bare, abs=0.005)


@pytest.mark.parametrize(("defence", "hit", "well_placed"), [("passive", 50.47, 8.41), ("parry", 8.41, 1.40)])
def test_rips_strikes_hit_and_crit_as_often_as_the_tables_say(defence, hit, well_placed):
    found = ask(
        table(ann=SWORDSMAN, bob=SWORDSMAN), "rip.strike", attacker="ann", target="bob", defence=defence
    )
    critical = well_placed * 0.3357 + (hit - well_placed) * 0.0559
    (bob,) = found.targets
    assert (100 * bob.hit, 100 * bob.critical) == pytest.approx((hit, critical), abs=0.006)
    assert found.error < 1e-8


@pytest.mark.parametrize(
    ("net", "fate", "reroll", "exact", "mean"),
    [
        (-3, 0, "cumulative", [83.18, 16.70, 0.12, 0.00, 0.00], 0.169),
        (1, 0, "cumulative", [15.26, 73.36, 10.66, 0.69, 0.03], 0.968),
        (8, 0, "cumulative", [1.85, 8.53, 10.11, 13.03, 11.85], 4.483),
        (4, 1, "cumulative", [8.26, 33.52, 42.89, 14.70, 0.64], 1.660),
        (8, 2, "cumulative", [1.85, 11.36, 19.83, 53.79, 13.05], 2.652),
        (4, 0, "flat", [8.26, 31.63, 29.78, 15.03, 7.58], 2.131),
        (8, 2, "flat", [1.85, 11.36, 13.25, 11.23, 9.51], 6.667),
    ],
)
def test_rips_damage_has_the_distribution_of_the_table(net, fate, reroll, exact, mean):
    game = table({"damage_reroll": reroll}, bob={"fate": fate, "wounds": 1000})
    (bob,) = ask(game, "rip.harm", targets=["bob"], attack_strength=3 + net, armour_counts=False).targets
    assert [100 * spread(bob.damage).get(points, 0) for points in range(5)] == pytest.approx(exact, abs=0.005)
    assert bob.damage.mean == pytest.approx(mean, abs=0.0005)


def test_a_serious_wound_drops_one_who_fails_the_check():
    game = table(ann={"mana": 5, "spells": [SPARK]}, bob={})
    (bob,) = ask(game, "rip.cast", caster="ann", spell="Spark", targets=["bob"]).targets
    assert bob.down == pytest.approx((0.1066 + 0.0069 + 0.0003) * (1 - 0.504673), abs=1e-4)


def test_a_counterstrike_is_reported_for_its_own_target():
    game = fight(ann=SWORDSMAN, bob={**SWORDSMAN, "weapons": ["Spear"]})
    found = ask(game, "rip.strike", attacker="ann", target="bob", reaction="strike_first")
    hits = {target.character: target.hit for target in found.targets}
    assert hits["bob"] < hits["ann"] == pytest.approx(0.504673, abs=1e-6)


def test_odds_that_stop_short_say_by_how_much():
    game = table(ann=SWORDSMAN, bob=SWORDSMAN, cy={**SWORDSMAN, "wounds": 1000})
    found = ask(game, "rip.attacks", attacks=[blow("ann", "cy"), blow("bob", "cy")])
    assert 0 <= 1 - (1 - 847656 / 1679615) ** 2 - found.targets[0].hit <= found.error < 0.01


class Hail(Command):
    """Each stone does a d6, until the target is down."""

    stones: int

    def decide(self, table):
        def stone(table, number):
            if (ace := table.state.characters["ace"]).hp > 0:
                table.system.hurt(table, ace, table.roll("stone", D6, by=None, role=f"stone {number}"), None)

        table.in_turn(stone, [*range(self.stones)], lambda state, _: state.characters["ace"].hp)


def test_parts_taken_in_turn_have_the_odds_of_playing_them_every_way():
    assert_as_played(phil({"type": "damage", "character": "ace", "amount": 55}), Hail(stones=4), "ace")


def test_parts_taken_in_turn_do_not_multiply_the_cost():
    game = phil()
    found = odds(game.system, game.state, GM, 9, Hail(stones=10))
    assert (found.targets[0].damage.mean, found.error) == (pytest.approx(35), 0)


class Ricochet(Command):
    """A d6 to the last of the targets only."""

    targets: tuple[str, ...]

    def decide(self, table):
        last = table.character(self.targets[-1])
        table.system.hurt(table, last, table.roll("stone", D6, by=None, role="stone"), None)


def test_a_field_called_targets_says_nothing_about_how_they_fare():
    game = phil(goblin("goblin"))
    (only,) = odds(game.system, game.state, GM, 9, Ricochet(targets=("goblin", "ace"))).targets
    assert (only.character, only.damage.mean) == ("ace", pytest.approx(3.5))


class RisingBar(Command):
    """Two throws that one closure reads: the first against 1, and the second against 6."""

    def decide(self, table):
        bars = []

        def passes(total, last_face):
            return total >= bars[-1]

        for bar in (1, 6):
            bars.append(bar)
            if table.judge("leap", D6, passes, by=None, role="leaper").outcome:
                table.system.hurt(table, table.character("ace"), 1, None)


def test_what_a_closure_reads_may_change_between_throws():
    game = phil()
    assert odds(game.system, game.state, GM, 9, RisingBar()).targets[0].damage.mean == pytest.approx(7 / 6)


def test_what_costs_too_much_is_refused_quickly():
    flat = table({"damage_reroll": "flat"}, bob={})
    for game, kind, fields in (
        (flat, "roll", {"dice": "1000d1000"}),
        (flat, "roll", {"dice": "d20000"}),
        (flat, "rip.harm", {"targets": ["bob"], "attack_strength": 1000}),
    ):
        start = time.process_time()
        assert refused(game, kind, **fields).code == "too_costly"
        assert time.process_time() - start < 1


def test_the_rules_refuse_first_and_in_their_own_words():
    game, attack = phil(book.INITIATIVE), {"attacker": "jak", "target": "ace"}
    ours, theirs = (
        refused(game, "phil.attack", player("jak"), **attack),
        game.refused("phil.attack", player("jak"), **attack),
    )
    assert (type(ours), ours.code, ours.detail) == (type(theirs), "not_your_turn", theirs.detail)


def test_a_player_gets_odds_only_against_those_who_are_open():
    game = phil(goblin("seen", open=True), goblin("lurker", hidden=True))
    jak = player("jak")
    assert ask(game, "phil.attack", jak, attacker="jak", target="seen").targets[0].hit > 0
    assert refused(game, "phil.attack", jak, attacker="jak", target="ace").code == "no_odds"
    assert refused(game, "phil.attack", jak, attacker="jak", target="lurker").code == "unknown_character"
    assert (
        refused(game, "phil.cast", jak, caster="jak", spell="Gra", targets=["seen", "ace"]).code == "no_odds"
    )


def test_a_player_gets_no_odds_by_answering_a_closed_npcs_attack():
    game = fight(ann={**SWORDSMAN, "reactions": {"defence": "ask"}}, orc={**SWORDSMAN, "npc": True})
    game.do("rip.strike", attacker="orc", target="ann")
    assert refused(game, "rip.answer", player("ann"), character="ann", defence="parry").code == "no_odds"
    assert ask(game, "rip.answer", character="ann", defence="parry").targets[0].hit > 0


def test_a_hidden_combatant_whose_turn_is_next_changes_nothing_for_a_player():
    def odds_with(*hidden):
        cast = [goblin("seen", open=True), *(goblin(name, hidden=True) for name in hidden)]
        faces = [6, 6, 1, 1, *[3, 3] * len(hidden)]
        game = phil(
            *cast, {"type": "start_encounter", "characters": ["jak", "seen", *hidden], "faces": faces}
        )
        return ask(game, "phil.attack", player("jak"), attacker="jak", target="seen")

    assert odds_with("lurker") == odds_with()


def test_six_goblins_in_phils_game_have_exact_odds():
    game = phil(*map(goblin, GOBLINS), {"type": "start_encounter", "characters": ["jak", *GOBLINS]})
    found = ask(game, "phil.group_attack", characters=GOBLINS, target="jak")
    # Jak rolls against the first, whom he leads by 3, and then has a bare 11.
    hits = [136 / 400] + [17 / 20] * 5
    assert (found.targets[0].damage.mean, found.error) == (pytest.approx(3.5 * sum(hits)), 0)


def test_a_strong_area_spell_on_six_has_exact_odds():
    found = ask(phil(*map(goblin, GOBLINS)), "phil.cast", caster="jak", spell="Gigra", targets=GOBLINS)
    assert ([target.down for target in found.targets], found.error) == (pytest.approx([0.7725] * 6), 0)


def test_six_goblins_in_rip_have_odds_within_their_error():
    game = fight(ann={**SWORDSMAN, "fate": 2}, **dict.fromkeys(GOBLINS, SWORDSMAN))
    found = ask(game, "rip.attacks", attacks=[blow(name, "ann") for name in GOBLINS])
    assert 0 <= 1 - (1 - 282546 / 1679615) ** 6 - found.targets[0].hit <= found.error < 0.001


def test_the_start_of_a_large_fight_has_no_odds_to_work_out():
    game = phil(*map(goblin, GOBLINS))
    found = ask(game, "start_encounter", characters=[*game.state.characters])
    assert (found.certain, found.targets, found.tests) == (False, (), ())


def test_one_who_bleeds_as_the_clock_runs_is_not_attacked():
    game = table(ann=SWORDSMAN, bob={"damage": 4})
    assert [target.attacked for target in ask(game, "advance_clock", hours=1).targets] == [False]
    assert ask(game, "rip.strike", attacker="ann", target="bob").targets[0].attacked
