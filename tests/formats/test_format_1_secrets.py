"""Sessions that 0.1.0 itself damaged, or told the secrets of, from its database and from its exports.

Each word that was meant to be secret begins with SECRET.
"""

import json

import pytest

from tests.formats.frozen import FOLDERS, load_as_it_was
from tests.operations.program import succeeds
from tests.servers import Seat, Server, new_database, sql
from tests.service.exports import exported, imported
from tests.service.overhearing import all_that_is_told


@pytest.fixture(scope="module")
def upgraded(cluster):
    load_as_it_was(database := new_database(cluster), FOLDERS[1] / "leaky.zip")
    with Server(database) as server:
        yield server
    assert "Action" not in succeeds("verify", "--database", database)


@pytest.fixture(params=["database", "export"])
def session(request, upgraded):
    def of(game):
        if request.param == "export":
            return imported(upgraded, (FOLDERS[1] / f"leaky-{game}.jsonl").read_bytes())
        stored = json.loads((FOLDERS[1] / "leaky.json").read_text())[game]
        return upgraded.founded(
            Seat(upgraded, stored["id"], stored["gm_token"]).request("POST", "/forks", json={})
        )

    return of


def rolled(gm, seq):
    events = gm.get(f"/actions/{seq}", view="story")["events"]
    return [(event["faces"], event["late"]) for event in events if event["type"] == "rolled"]


def test_a_session_that_a_tangled_undo_damaged_reads_and_exports(session):
    gm = session("phil")
    assert "Jak Snide hits Gary critically" in gm.get("/actions/4", view="story")["text"]
    assert "Gary takes 26 damage" in gm.request("GET", "/recap").text
    totals = gm.get("/totals")["characters"]["gary"]
    assert (totals["name"], totals["damage_taken"]) == ("Gary", 26)
    assert imported(gm.server, exported(gm)).log() == gm.log()


@pytest.mark.parametrize("game", ["phil", "rip"])
def test_no_secret_word_is_told(session, game):
    gm = session(game)
    for copy in (gm, imported(gm.server, exported(gm))):
        assert "SECRET" in all_that_is_told(copy)
        assert "SECRET" not in all_that_is_told(copy.invite("spectator"))


def test_a_secret_cast_is_told_only_to_its_player(session):
    gm = session("rip")
    assert "Mira casts Firebolt on Thrud." in gm.invite("player", "p2").get("/actions/9")["text"]
    assert gm.invite("player", "p1").get("/actions/9")["text"] == "Round 3 begins."


def test_blind_initiative_stays_blind_and_a_hidden_turn_holds_nobody_up(session):
    gm = session("phil")
    jak = gm.invite("player", "jak")
    assert (jak.get("/encounter")["initiative"], jak.get("/encounter")["turn"]) == ({}, "jak")
    jak.do("phil.attack", attacker="jak", target="gary")
    assert (jak.state()["waiting_for"], gm.state()["waiting_for"]) == (["ace"], ["x", "ace"])


def test_dice_that_were_keyed_by_a_name_are_kept(session):
    gm = session("rip")
    gm.do("undo", seq=3)
    gm.do("rewind", seq=3)
    gm.do("amend", seq=3, command={"type": "rip.test", "character": "p1", "using": "endurance"})
    assert rolled(gm, 3) == [([4], False)]

    gm = session("phil")
    sheet = (
        json.dumps(gm.get("/actions/1")["command"]).replace("heraldry", "Heraldry").replace("Runes", "RUNES")
    )
    gm.do("amend", seq=1, command=json.loads(sheet))
    assert rolled(gm, 15) == [([11], False)]
    assert rolled(gm, 18) == [([face], False) for face in (9, 3, 2, 5)]


def test_the_extra_strike_that_an_old_secret_blow_earned_is_concealed(database):
    load_as_it_was(database, FOLDERS[1] / "backup.zip")
    earning = "SELECT session, seq FROM events WHERE type = 'rip.extra_strike_earned'"
    sql(database, "ALTER TABLE actions DISABLE TRIGGER append_only")
    secret = """CAST(CAST(screen AS jsonb) || '{"visibility": "gm"}' AS json)"""
    sql(database, f"UPDATE actions SET screen = {secret} WHERE (session, seq) IN ({earning})")
    succeeds("migrate", "--database", database)

    strikers = sql(database, earning.replace("session, seq", '"character"'))
    of_the_blow = f"type = 'concealed' AND (session, seq) IN ({earning})"
    concealed = sql(database, f"SELECT data->'characters'->>0 FROM events WHERE {of_the_blow}")
    assert [*map(tuple, concealed)] == [*map(tuple, strikers)] != []
