"""How long an effect lasts, and what it can do to full health."""

import msgspec
import pytest

from tests.rules.any import cast as generic
from tests.rules.phil.playing import effects, fight, game_of, npc, send, turn
from tests.rules.rip import cast as rip

END_TURN = {"type": "phil.end_turn"}
DAZED = {"type": "add_effect", "character": "a", "name": "Dazed", "lasts": {"rounds": 1}}
AID = {"type": "add_effect", "character": "a", "name": "Aid", "lasts": {"hours": 1}}
AN_HOUR = {"type": "advance_clock", "hours": 1}


def trio(*commands):
    return game_of(npc("a"), npc("b"), npc("c"), fight("a", "b", "c"), *commands)


def turns_under(game):
    """The turns that begin while A is dazed."""
    turns = []
    while send(game, END_TURN) and effects(game, "a"):
        turns.append(turn(game))
    return turns


@pytest.mark.parametrize(
    ("passed", "under"),
    [(0, [(1, "b"), (1, "c")]), (1, [(1, "c"), (2, "a")]), (2, [(2, "a"), (2, "b")])],
)
def test_a_round_lasts_until_the_same_point_in_the_next(passed, under):
    assert turns_under(trio(*[END_TURN] * passed, DAZED)) == under


@pytest.mark.parametrize(("lasts", "turns"), [({"rounds": 3}, 8), ({"minutes": 1}, 29)])
def test_longer_effects_end_at_that_point_too(lasts, turns):
    game = trio(END_TURN, DAZED | {"lasts": lasts})
    assert (len(turns_under(game)), turn(game)[1]) == (turns, "b")


def test_a_spell_that_ends_the_round_still_covers_its_targets_next_turn():
    hex = {
        "name": "Hex",
        "willing": True,
        "effect": {"modifiers": {"at": {"flat": -4}}, "lasts": {"rounds": 1}},
    }
    game = game_of(npc("a"), npc("b", spells=[hex]), fight("a", "b"), END_TURN)
    game.do("phil.cast", caster="b", spell="Hex", targets=["a"])
    assert (turn(game), game["a"]["at"]) == ((2, "a"), 6)
    assert game.sheet("a")["Effects"]["Hex"] == "AT -4; until later in this round"
    send(game, END_TURN)
    assert (turn(game), game["a"]["at"]) == ((2, "b"), 10)


@pytest.mark.parametrize(
    ("passed", "meanwhile", "under"),
    [
        (1, {"type": "damage", "character": "b", "amount": 65}, [(1, "c"), (2, "a")]),
        (1, {"type": "remove_character", "character": "b"}, [(2, "a")]),
        (2, {"type": "leave_encounter", "character": "c"}, [(2, "b")]),
    ],
)
def test_the_point_stays_where_it_was_when_its_turn_no_longer_comes(passed, meanwhile, under):
    assert turns_under(trio(*[END_TURN] * passed, DAZED, meanwhile)) == under


@pytest.mark.parametrize(
    "ending",
    [
        {"type": "end_encounter"},
        {"type": "leave_encounter", "character": "a"},
        {"type": "advance_clock", "rounds": 1},
    ],
)
def test_an_effect_whose_time_is_up_does_not_outstay_the_round(ending):
    game = trio(END_TURN, END_TURN, DAZED, END_TURN)
    assert effects(game, "a") == ["Dazed"]
    assert "effect_ended" in send(game, ending).types


def test_a_round_that_the_gm_lets_pass_is_a_round():
    assert effects(trio(END_TURN, DAZED, {"type": "advance_clock", "rounds": 1}), "a") == []


@pytest.mark.parametrize(("has_acted", "rounds"), [(False, 1), (True, 2)])
def test_in_rip_each_round_of_an_effect_covers_one_action(has_acted, rounds):
    game = rip.fight(a=rip.SWORDSMAN, bob=rip.SWORDSMAN)
    rip.strike(game, rip.MISS, *(("a", "bob") if has_acted else ("bob", "a")))
    send(game, DAZED)
    for _ in range(rounds):
        assert effects(game, "a") == ["Dazed"]
        game.do("rip.next_round")
    assert effects(game, "a") == []


@pytest.mark.parametrize(
    "lasts", [{"rounds": 0}, {"minutes": 0, "days": 0}, {"hours": 0, "encounter": False}]
)
def test_no_time_is_refused_and_is_not_for_ever(lasts):
    game = trio()
    spells = [{"name": "Hex", "effect": {"lasts": lasts}}]
    for command in (DAZED | {"lasts": lasts}, {"type": "phil.define", "spells": spells}):
        with pytest.raises(msgspec.ValidationError, match="no time at all"):
            send(game, command)


def test_a_zero_beside_a_real_length_is_harmless():
    game = trio(DAZED | {"lasts": {"rounds": 0, "minutes": 1}})
    assert game["a"]["effects"][0]["until_clock"] == 60


def wounded_a(name):
    """A at 10 of 40, in one of the games."""
    game, stat, edit = {
        "phil": lambda: (
            game_of(npc("a", hp=40, open=True)),
            "max_hp",
            {"stat_line": {"hp": 20, "at": 0, "pa": 0}},
        ),
        "any": lambda: (generic.game_of({"id": "a", "name": "A", "hp": 40}), "max_hp", {"hp": 20}),
        "rip": lambda: (rip.table(a={"wounds": 37}), "wounds", {"abilities": {"wounds": 17}}),
    }[name]()
    game.do("damage", character="a", amount=30)
    return game, stat, {"type": f"{name}.edit_character", "character": "a", **edit}


def bar(game, public=False):
    first = game.view(public)["characters"]["a"]["bars"][0]
    return first["value"], first["maximum"]


every_game = pytest.mark.parametrize("name", ["phil", "any", "rip"])


@every_game
def test_an_edit_of_the_maximum_takes_no_more_than_it_must(name):
    game, _, halving = wounded_a(name)
    assert bar(game) == (10, 40)
    send(game, halving)
    assert bar(game) == (10, 20)


def test_an_edit_does_not_kill_the_downed():
    game = game_of(
        npc("a", attributes={"stamina": 5}), {"type": "damage", "character": "a", "amount": 65 + 14}
    )
    game.do("phil.edit_character", character="a", attributes={"stamina": 0})
    assert (game["a"]["health"], game["a"]["hp"], game["a"]["dead_at"]) == ("down", -9, -10)


@every_game
def test_an_effect_raises_full_health_for_a_while_and_only_once(name):
    game, stat, halving = wounded_a(name)
    assert "is now 15 of 45." in send(game, AID, modifiers={stat: 5}).told
    send(game, AID, modifiers={stat: 5})
    assert bar(game) == (15, 45)
    game.do("heal", character="a", amount=99)
    send(game, halving)
    assert bar(game) == (25, 25)
    send(game, AN_HOUR)
    assert bar(game) == (20, 20)


@every_game
def test_an_effect_that_lowers_full_health_neither_fells_nor_heals(name):
    game, stat, _ = wounded_a(name)
    send(game, AID, modifiers={stat: -20})
    assert bar(game) == (10, 20)
    send(game, AN_HOUR)
    assert bar(game) == (10, 40)
    send(game, AID, modifiers={stat: -500})
    assert game["a"]["severity"] < 4
    send(game, AN_HOUR)
    assert bar(game)[1] == 40


@every_game
def test_players_see_the_bar_move_under_an_invisible_effect_but_not_its_name(name):
    game, stat, _ = wounded_a(name)
    send(game, AID, modifiers={stat: 50}, visible=False)
    assert bar(game, public=True) == (60, 90)
    assert "Aid" not in str(game.view(public=True))
