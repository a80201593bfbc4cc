"""A change of format, made for real in a copy of the source, and what each of the two programs then does."""

import shutil
from pathlib import Path

import pytest
from websockets import ConnectionClosed

import rollbook
import rollbook_rules
from rollbook.history.formats import FORMAT
from rollbook.store import migrating
from tests.formats.frozen import FOLDERS, sessions_of
from tests.operations.program import eventually
from tests.servers import Server, new_database, sql
from tests.service.exports import exported, imported

# The field `amount` of `xp_awarded`, which totals read in SQL, becomes `points`. So does that of its command.
# A screen's `cast` is stored as `people`, and the dice of `roll` get another key.
STEP = """
def _renamed(old, new):
    return lambda document, game: {new if name == old else name: value for name, value in document.items()}

def _rekeyed(version, game):
    return version | {"dice": {k.replace("the roll/", "free/"): face for k, face in version["dice"].items()}}

_points, _people = _renamed("amount", "points"), _renamed("cast", "people")
UPGRADES[FORMAT] = Upgrade({"xp_awarded": _points}, {"award_xp": _points}, _people, _rekeyed)
FORMAT += 1
"""
EDITS = {
    "rollbook_rules/shared/rulings.py": {
        "    amount: Own[int]": "    points: Own[int]",
        "gains {amount} XP": "gains {points} XP",
        "    characters: Ids\n    amount": "    characters: Ids\n    points",
        "character.xp + self.amount": "character.xp + self.points",
        "amount=self.amount, reason": "points=self.points, reason",
    },
    "rollbook_rules/shared/rolls.py": {'"the roll"': '"free"'},
    "rollbook/play/queries/totals.py": {'"xp": ("character", "amount")': '"xp": ("character", "points")'},
    "rollbook/history/log.py": {
        "class VisibilityPolicy(Data,": 'class VisibilityPolicy(Data, rename={"cast": "people"},'
    },
    "rollbook/history/formats.py": {"\ndef steps_from": f"{STEP}\ndef steps_from"},
}


def edited(folder, edits):
    """A copy of the source with these edits, for a server to take in place of the installed one."""
    for package in (rollbook, rollbook_rules):
        shutil.copytree(Path(package.__file__).parent, folder / package.__name__)
    shutil.copytree(migrating.scripts(), folder / "rollbook/migrations", dirs_exist_ok=True)
    for name, replacements in edits.items():
        source = (folder / name).read_text()
        for old, new in replacements.items():
            assert source.count(old) == 1, f"{name} no longer has {old!r}"
            source = source.replace(old, new)
        (folder / name).write_text(source)
    return folder


def running(source, database):
    server = Server(database, poll_seconds=0.1)
    server.environment["PYTHONPATH"] = str(source)
    return server


@pytest.fixture(scope="module")
def programs(cluster, tmp_path_factory):
    """Today's program and the next, on one database."""
    database, source = new_database(cluster), edited(tmp_path_factory.mktemp("next"), EDITS)
    with Server(database, poll_seconds=0.1) as today, running(source, database) as later:
        yield today, later
        assert "Traceback" not in today.output() + later.output()


def play(server):
    gm = server.session("rip")
    gm.do("rip.add_character", id="a", name="Ann")
    for amount in (5, 7, 7):
        gm.do("award_xp", characters=["a"], amount=amount)
    gm.do("amend", seq=2, command={"type": "award_xp", "characters": ["a"], "amount": 6})
    gm.do("roll", dice="1d20", character="a", faces=[17])
    return gm


def test_older_rows_and_exports_read_in_the_new_shape_by_every_route(programs):
    today, later = programs
    old = play(today)
    recap = old.request("GET", "/recap").text
    for gm in (imported(later, exported(old)), old.at(later)):
        assert gm["a"]["xp"] == gm.get("/totals")["characters"]["a"]["xp"] == 20
        assert gm.request("GET", "/recap").text == recap
        assert [a["events"][0]["points"] for a in gm.log(view="story", type="xp_awarded")] == [6, 7, 7]
        assert gm.get("/actions/5")["command"]["command"]["points"] == 6
        with gm.watch(after=1) as feed:
            assert feed.actions(1)[0]["command"]["points"] == 5

        amend = gm.do("amend", seq=6, command={"type": "roll", "dice": "1d20+1", "character": "a"})
        assert amend["revised"][0]["events"][0]["total"] == 18
        gm.do("award_xp", characters=["a"], points=100)
        gm.do("undo", seq=3)
        assert gm.state(at=8)["characters"]["a"]["xp"] == 120
        assert gm["a"]["xp"] == gm.get("/totals")["characters"]["a"]["xp"] == 113
        assert imported(later, exported(gm)).log() == gm.log()


def test_steps_follow_one_another_from_the_first_format(programs):
    gm, session = imported(programs[1], (FOLDERS[1] / "phil.jsonl").read_bytes()), sessions_of(1)["phil"]
    assert gm.get("/totals") == session["totals"]["gm"]


def test_a_process_that_meets_a_newer_format_says_so_and_serves_its_other_sessions(programs):
    today, later = programs
    gm, other = play(today), play(today)
    with gm.watch() as feed, pytest.raises(ConnectionClosed, match=r"1013.*needs upgrading"):
        gm.at(later).do("award_xp", characters=["a"], points=1)
        feed.frame()
    replies = [gm.request("GET", path) for path in ("/state", "/actions", "/export", "/totals")]
    for reply in (*replies, gm.post({"type": "undo"})):
        assert (reply.status_code, reply.json()["code"]) == (503, "outdated_process")
        assert f"format {FORMAT + 1}" in reply.json()["detail"]
    assert gm.at(later).state()["seq"] == 7
    assert other.do("undo")["seq"] == 7
    assert "newer" in today.admin("POST", "/v1/imports", content=exported(gm.at(later))).json()["detail"]


def test_a_new_column_breaks_no_append_and_a_new_schema_stops_the_old_process(database):
    with Server(database, poll_seconds=0.1) as server:
        gm = play(server)
        for table in ("actions", "revisions", "events", "snapshots"):
            sql(database, f"ALTER TABLE {table} ADD weather text NOT NULL DEFAULT 'fair'")
        gm.do("undo")
        assert imported(server, exported(gm)).log() == gm.log()
        assert server.founded(gm.request("POST", "/forks", json={})).log() == gm.log()

        with gm.watch() as feed, pytest.raises(ConnectionClosed, match="1013"):
            sql(database, "UPDATE rollbook_version SET version_num = '9999'")
            feed.frame()
        for reply in (server.http.get("/readyz"), gm.request("GET", "/state"), gm.post({"type": "undo"})):
            assert reply.status_code == 503 and "schema 9999" in reply.json()["detail"]
        assert "schema 9999" in server.output()


def test_snapshots_serve_only_the_code_that_made_them(database, tmp_path):
    doubled = {
        "rollbook_rules/shared/rulings.py": {"self.character, xp=self.xp": "self.character, xp=2 * self.xp"}
    }
    with Server(database) as server:
        gm = play(server)
        while gm.do("note", text="Time passes.")["seq"] < 101:
            pass
        (made,) = eventually(lambda: sql(database, "SELECT program FROM snapshots"))
    with running(edited(tmp_path, doubled), database) as server:
        assert gm.at(server)["a"]["xp"] == 40
        eventually(lambda: made not in sql(database, "SELECT program FROM snapshots"))
