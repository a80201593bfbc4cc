"""Most of these play two games that differ only in a secret, and compare all that a player gets."""

import pytest

from tests.rules.game import player
from tests.rules.phil.book import JAK
from tests.rules.phil.playing import fight, game_of, npc, refusal, send, turn

JAKS = player("jak")
STAB = {"type": "phil.attack", "attacker": "jak", "target": "ogre", "keep_turn": True}
GRA = {"type": "phil.cast", "caster": "jak", "spell": "Gra", "keep_turn": True}
LEAVE = {"type": "leave_encounter", "character": "ghost"}
GHOST = npc("ghost", hidden=True, initiative=3, skills=[{"name": "Fire magic", "rank": 4}], mana=50)


def witnessed(game, *commands):
    outcomes = [send(game, command) for command in commands]
    return [(o.seen, o.told) for o in outcomes], game.view(public=True), game.options("jak", JAKS)


def test_a_closed_npcs_numbers_leave_no_trace():
    moves = [
        fight("jak", "ogre"),
        STAB | {"faces": [20, 1, 6]},
        STAB | {"faces": [20, 6], "critical": 2},
        GRA | {"targets": ["ogre"], "faces": [20, 1, 3]},
        GRA | {"spell": "Enchant Weapon", "targets": ["ogre"], "choice": "at", "faces": [5]},
        STAB | {"attacker": "ogre", "target": "jak", "faces": [1, 20]},
        {"type": "award_xp", "characters": ["ogre"], "amount": 1000},
        {"type": "phil.rest", "characters": ["ogre"], "overrule": True},
    ]
    weak = npc("ogre", hp=500, at=3, pa=1, initiative=-2)
    strong = npc("ogre", hp=900, at=9, pa=8, initiative=1, armour="Mail", weapons=["Sword"], level=3)
    assert witnessed(game_of(JAK, weak), *moves) == witnessed(game_of(JAK, strong), *moves)


def test_a_player_sees_his_own_dice_and_losses_and_no_contest_totals():
    game = game_of(JAK, npc("ogre"))
    assert send(game, STAB, faces=[20, 1, 6]).told == (
        "Jak Snide rolls 1d20 (attack): 20, base +8, Daggers +4, Dagger -1 = 31. Jak Snide hits Ogre. "
        "Jak Snide rolls 1d6 (damage): 6, STR +1, Dagger +2 = 9. Ogre is hurt."
    )
    blow = send(game, STAB, attacker="ogre", target="jak", faces=[20, 1, 6])
    assert blow.told.endswith("= 12. Ogre hits Jak Snide. Jak Snide takes 6 damage. Jak Snide is hurt.")


def test_an_open_npc_shows_everything():
    blow = send(game_of(JAK, npc("ogre", open=True, armour="Mail")), STAB, faces=[20, 1, 6])
    assert blow.told == blow.text


@pytest.mark.parametrize("faces", [[6, 6], [2, 3], [1, 1]])
def test_a_hidden_combatant_joins_and_leaves_without_a_trace(faces):
    game = game_of(JAK, npc("ogre"), GHOST, fight("jak", "ogre"))
    _, *before = witnessed(game)
    for move in ({"type": "join_encounter", "characters": ["ghost"], "faces": faces}, LEAVE):
        assert witnessed(game, move) == ([([], "")], *before)


def test_a_hidden_combatant_takes_no_visible_time_and_may_still_act_when_pre_empted():
    cast = npc("ogre", initiative=9), npc("rat", initiative=-9)
    game = game_of(JAK, GHOST | npc("ghost", initiative=7), *cast, fight("ogre", "ghost", "jak", "rat"))
    assert game.do("phil.end_turn").told == "Ogre's turn ends. It is Jak Snide's turn."
    assert (game.view()["waiting_for"], turn(game, public=True)) == (["ghost", "jak"], (1, "jak"))
    send(game, STAB, JAKS, keep_turn=False)
    assert (turn(game), turn(game, public=True)) == ((1, "ghost"), (1, "rat"))
    send(game, STAB, attacker="ghost", keep_turn=False)
    assert turn(game) == turn(game, public=True) == (1, "rat")


def test_a_player_ends_his_own_turn_while_a_hidden_combatant_is_due():
    game = game_of(JAK, GHOST | npc("ghost", initiative=7), npc("rat"), fight("ghost", "jak", "rat"))
    assert game.do("phil.end_turn", JAKS).told == "Jak Snide's turn ends. It is Rat's turn."
    assert game.refused("phil.end_turn", JAKS, character="ghost").code == "not_your_turn"


def test_one_who_is_last_in_the_order_is_due_as_the_next_round_begins_and_never_twice():
    game = game_of(JAK, GHOST, fight("jak", "ghost"))
    for round in (2, 3):
        assert f"Round {round} begins. It is Jak Snide's turn." in game.do("phil.end_turn", JAKS).told
        assert game.view()["waiting_for"] == ["ghost", "jak"]
    game.do("phil.end_turn")
    assert (turn(game), game.view()["waiting_for"]) == ((3, "jak"), ["jak"])


def test_hiding_whoever_has_the_turn_passes_it_on_and_leaves_them_due():
    game = game_of(JAK, npc("ogre", initiative=9), fight("ogre", "jak"))
    assert game.do("phil.edit_character", character="ogre", hidden=True).told == "It is Jak Snide's turn."
    assert (turn(game), turn(game, public=True)) == ((1, "ogre"), (1, "jak"))


def test_a_hidden_combatant_who_goes_first_leaves_the_marker_on_the_next():
    game = game_of(npc("ogre"), GHOST, fight("ogre", "ghost"))
    assert (turn(game), turn(game, public=True)) == ((1, "ghost"), (1, "ogre"))
    assert game.view(public=True)["waiting_for"] == ["ogre"]


@pytest.mark.parametrize(
    "aim", [lambda who: STAB | {"target": who}, lambda who: GRA | {"targets": ["jak", who]}]
)
def test_aiming_at_a_hidden_character_is_like_aiming_at_none(aim):
    with_ghost, without = (refusal(game, aim("ghost"), JAKS) for game in (game_of(JAK, GHOST), game_of(JAK)))
    assert (with_ghost.code, with_ghost.detail) == (without.code, without.detail)


def test_what_a_hidden_caster_does_to_a_visible_character_is_delivered():
    foi = send(game_of(JAK, GHOST), GRA, caster="ghost", spell="Foi", targets=["jak"], faces=[20, 1, 2])
    assert foi.told.endswith("Something hits Jak Snide. Jak Snide takes 12 damage. Jak Snide is hurt.")


def test_a_hidden_target_in_the_arc_causes_no_visible_roll():
    alone = witnessed(game_of(JAK, npc("ogre"), GHOST), GRA | {"targets": ["ogre"], "faces": [1, 20]})
    both = GRA | {"targets": ["ogre", "ghost"], "faces": [1, 20, 1, 6]}
    assert witnessed(game_of(JAK, npc("ogre"), GHOST), both) == alone


def test_a_closed_npcs_spell_is_not_named():
    game = game_of(JAK, GHOST | {"hidden": False})
    assert send(game, GRA, caster="ghost", spell="Gifoi", targets=["jak"]).told.startswith(
        "Ghost casts a spell on Jak Snide."
    )


def test_a_player_who_runs_a_closed_npc_gets_no_buttons_from_its_sheet():
    options = game_of(GHOST | {"hidden": False}).options("ghost", player("ghost"))
    assert [option["label"] for option in options] == ["Thrust", "Slash", "Chop"]
