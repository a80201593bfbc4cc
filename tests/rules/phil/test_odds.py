"""The chances of the rule book's contests, against model-worked fractions."""

import pytest

from rollbook_rules.odds.report import odds
from tests.rules.game import GM
from tests.rules.phil import book
from tests.rules.phil.playing import PHIL, fight, game_of, npc


def odds_of(game, command):
    fields = dict(command)
    found = odds(PHIL, game.state, GM, game.slot + 1, game.parse(fields.pop("type"), **fields))
    assert found.error == 0
    return found


@pytest.mark.parametrize(
    ("before", "command", "hit"),
    [
        ([], book.GIFOI, 21 / 40),
        ([], book.GARY_THRUSTS, 21 / 40),
        ([], book.ACE_CHOPS, 9 / 80),
        ([], book.JAK_CHOPS, 21 / 80),
        (book.ROUND[:3], book.JAK_CHOPS, 3 / 4),
    ],
)
def test_the_books_contests_have_their_exact_odds(before, command, hit):
    (target,) = odds_of(game_of(*book.CAST, book.HUMAN, *before), command).targets
    assert target.hit == pytest.approx(hit)


def test_gifoi_is_critical_33_times_in_200():
    (target,) = odds_of(game_of(book.JAK, book.HUMAN), book.GIFOI).targets
    assert target.critical == pytest.approx(33 / 200)


def test_a_group_attack_counts_the_lost_defence_roll():
    game = game_of(*(npc(who, at=5) for who in "abc"), npc("ace", hp=500), fight("ace"))
    attack = {"type": "phil.group_attack", "characters": list("abc"), "target": "ace"}
    (target,) = odds_of(game, attack).targets
    assert target.hit == pytest.approx(1 - (1 - 91 / 400) * (6 / 20) ** 2)
