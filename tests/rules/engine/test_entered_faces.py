import pytest

from tests.rules.game import player
from tests.rules.phil.book import ACE, JAK
from tests.rules.phil.playing import game_of, npc, refusal, send

STAB = {"type": "phil.attack", "attacker": "jak", "target": "ace"}


@pytest.mark.parametrize(
    ("faces", "code", "detail"),
    [
        ([20], "face_needed", "Too few faces: the next is a d20 for defence, rolled by Ace."),
        ([20, 1, 7], "impossible_face", "7 is not a face of a d6 for damage, rolled by Jak Snide."),
        ([0], "impossible_face", "0 is not a face of a d20 for attack, rolled by Jak Snide."),
        ([1, 20, 3], "too_many_faces", "Too many faces: 3 were given and the action draws 2."),
    ],
)
def test_faces_that_do_not_fit_are_refused_by_name(faces, code, detail):
    refused = refusal(game_of(JAK, ACE), STAB, faces=faces)
    assert (refused.code, refused.detail) == (code, detail)


def test_only_entered_rolls_are_marked():
    game = game_of(JAK, ACE)
    assert all(roll["entered"] for roll in send(game, STAB, faces=[1, 20]).all("rolled"))
    assert not any(roll["entered"] for roll in send(game, STAB).all("rolled"))


def test_a_player_enters_faces_only_by_house_rule():
    assert refusal(game_of(JAK, ACE), STAB, player("jak"), faces=[20, 6]).code == "gm_only"


def test_a_players_faces_fill_only_their_own_rolls():
    game = game_of(JAK, npc("ace", pa=-20), player_faces=True)
    attack, defence, damage = send(game, STAB, player("jak"), faces=[20, 6]).all("rolled")
    assert (attack["faces"], defence["entered"], damage["faces"]) == ([20], False, [6])


@pytest.mark.parametrize(("pa", "faces", "result"), [(-20, [20], "hit"), (90, [20, 6], "missed")])
def test_a_player_cannot_learn_an_outcome_from_a_refusal_of_their_faces(pa, faces, result):
    game = game_of(JAK, npc("ace", pa=pa), player_faces=True)
    assert result in send(game, STAB, player("jak"), faces=faces).types
