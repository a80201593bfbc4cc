"""`rollbook restore --session` takes one session out of a backup, and leaves the others."""

import pytest

from rollbook.store import backups
from tests.formats.frozen import FOLDERS, assert_whole, seat, sessions_of
from tests.operations.backing_up import back_up, restore
from tests.operations.program import fails, succeeds
from tests.operations.watching import holding
from tests.servers import Server, new_database

ROLL = {"type": "roll", "dice": "1d20"}


@pytest.fixture(scope="module")
def home(cluster):
    with Server(new_database(cluster)) as server:
        yield server


def test_one_session_goes_back_in_time_after_it_is_saved_and_the_others_play_on(home, tmp_path):
    gm, other, file = home.session("rip"), home.session("phil"), tmp_path / "games.zip"
    kept = gm.do(ROLL)
    back_up(home.database, file)
    lost, newer = gm.do(ROLL), home.session("rip")
    other.do(ROLL)
    command = ("restore", file, "--session", gm.session, "--database", home.database, "--data-dir", tmp_path)
    assert "--replace" in fails(*command)

    with gm.watch() as feed:
        assert "Restored 1 session" in succeeds(*command, "--replace")
        assert feed.frame()["type"] == "reset"
    assert gm.state()["mark"] == kept["mark"]
    assert (other.do(ROLL)["seq"], newer.do(ROLL)["seq"]) == (2, 1)

    (saved,) = (tmp_path / "backups").iterdir()
    with backups.opened(saved) as backup:
        assert list(backup.sessions()) == [gm.session]
    restore(home.database, saved, session=gm.session)
    assert gm.state()["mark"] == lost["mark"]


def test_one_session_comes_out_of_a_backup_of_an_older_schema(home):
    file, wanted, others = FOLDERS[1] / "backup.zip", sessions_of(1)["rip"], home.session("rip")
    assert f"{wanted['id']}  Ærøskøbing 🎲 rip\n" in succeeds("restore", file, "--list")
    assert "--list" in fails("restore", file, "--session", "it's", "--database", home.database)
    succeeds("restore", file, "--session", wanted["id"], "--confirm-tokens", "--database", home.database)
    assert_whole(seat(home, wanted), wanted)
    seat(home, wanted, "revoked").refused(401, ROLL)
    seat(home, sessions_of(1)["phil"]).refused(401, ROLL)
    others.do(ROLL)


def test_a_session_that_lay_erased_in_the_backup_is_brought_back(home, tmp_path):
    gm = home.session("rip")
    gm.request("DELETE", "")
    back_up(home.database, tmp_path / "games.zip")
    home.admin("DELETE", gm.path, params={"forever": True})
    restore(home.database, tmp_path / "games.zip", session=gm.session, confirm_tokens=True)
    assert gm.do(ROLL)["seq"] == 1


def test_a_session_that_is_being_replaced_holds_up_no_other(home):
    gm, other = home.session("rip"), home.session("rip")
    with holding(home.database, f"SELECT FROM access_tokens WHERE session = '{gm.session}' FOR UPDATE"):
        assert gm.refused(429, ROLL)["code"] == "session_busy"
        assert other.do(ROLL)["seq"] == 1
    assert gm.do(ROLL)["seq"] == 1
