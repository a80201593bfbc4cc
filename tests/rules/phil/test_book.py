"""The rule book's examples, with its printed dice and totals."""

from tests.rules.phil import book
from tests.rules.phil.playing import game_of, send, turn


def totals(outcome, kind):
    event = outcome.one(kind)
    return event["attack"], event["defence"]


def test_jak_has_his_printed_numbers():
    jak = game_of(book.JAK)["jak"]
    printed = {"hp": 65, "max_hp": 65, "dead_at": -12, "mana": 95, "tp": 20, "level": 1, "xp": 0}
    printed |= {"at": 11, "pa": 6, "defence": 11, "initiative": 5}
    assert {name: jak[name] for name in printed} == printed
    assert list(jak["points"].values()) == [21, 21, 32, 34]


def test_the_printed_round_gives_the_printed_totals():
    game = game_of(*book.CAST)
    assert [roll["total"] for roll in send(game, book.INITIATIVE).all("rolled")] == [15, 14, 13]
    assert game.view()["encounter"]["order"] == ["gary", "ace", "jak"]
    assert totals(send(game, book.GARY_THRUSTS), "missed") == (19, 27)
    assert totals(send(game, book.ACE_CHOPS), "missed") == (21, 25)
    chop = send(game, book.JAK_CHOPS)
    assert totals(chop, "hit") == (25, 11)
    assert chop.one("hit")["critical"]
    assert (chop.all("rolled")[-1]["total"], chop.one("wounded")["amount"]) == (13, 52)
    assert game["jak"]["xp"] == 0
    send(game, book.AWARD)
    ace = game["ace"]
    assert (ace["hp"], ace["health"], ace["at"], ace["pa"]) == (13, "near death", 4, 0)
    assert (game["jak"]["xp"], turn(game)) == (104, (2, "gary"))


def test_gifoi_hits_35_against_30_and_is_not_critical():
    game = game_of(book.JAK, book.HUMAN)
    gifoi = send(game, book.GIFOI)
    assert (totals(gifoi, "hit"), gifoi.one("hit")["critical"]) == ((35, 30), False)
    assert (gifoi.one("wounded")["amount"], game["jak"]["mana"]) == (34, 83)


def test_a_13_opens_a_lock_rated_12_and_not_one_rated_13():
    game = game_of(book.JAK)
    picked = send(game, book.LOCK)
    assert (picked.one("rolled")["total"], picked.one("tested")["success"]) == (13, True)
    assert not send(game, book.LOCK, rating=13).one("tested")["success"]


def test_dia_adds_16_to_her_fire_magic():
    attributes = {"magic": 5, "intuition": 3, "wisdom": 4, "charisma": 9}
    game = game_of()
    skills = [{"name": "Fire magic", "rank": 4}]
    game.do("phil.add_character", id="dia", name="Dia", attributes=attributes, skills=skills)
    assert game.do("phil.use_skill", character="dia", skill="fire", faces=[1]).one("rolled")["total"] == 17
