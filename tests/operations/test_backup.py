"""`rollbook backup` and `restore`, on an outside Postgres and on the private cluster."""

import stat
from concurrent.futures import ThreadPoolExecutor
from threading import Event
from zipfile import ZipFile

import asyncpg
import pytest

from rollbook.server.cluster import Cluster
from rollbook.store import backups
from rollbook.store.connecting import UnusableDatabase
from rollbook.store.schema import SCHEMA
from tests.operations.backing_up import back_up, restore
from tests.operations.program import eventually, fails, succeeds
from tests.servers import Server, new_database, sql

ROLL = {"type": "roll", "dice": "1d20"}


def play(server):
    gm = server.session("rip")
    gm.do("rip.add_character", id="thrud", name="Þrúðr")
    gm.do("note", text="A tab\t, a line\n\\.\nand 🎲")
    gm.post(ROLL, headers={"Idempotency-Key": "once"})
    gm.do("damage", character="thrud", amount=2, reason="A trap")
    gm.do("undo")
    return gm


def rows(url):
    """All but the installation that each token is confirmed in."""
    return [
        sql(url, f"SELECT (to_jsonb(t) - 'confirmed_in')::text FROM {table} t ORDER BY 1")
        for table in backups.TABLES[SCHEMA]
    ]


@pytest.fixture(scope="module")
def source(cluster):
    with Server(new_database(cluster)) as server:
        play(server)
        yield server


@pytest.fixture
def backup(source, tmp_path):
    back_up(source.database, tmp_path / "backup.zip")
    return tmp_path / "backup.zip"


def test_a_restored_database_has_every_row_and_is_still_append_only(source, database, tmp_path):
    file = tmp_path / "games.zip"
    assert succeeds("backup", file, "--database", source.database).startswith("Backed up ")
    assert stat.S_IMODE(file.stat().st_mode) == 0o600
    succeeds("restore", file, "--database", database)
    assert rows(database) == rows(source.database)
    with pytest.raises(asyncpg.RaiseError, match="append-only"):
        sql(database, "UPDATE events SET type = 'forged'")


def test_the_private_cluster_is_backed_up_while_it_serves_and_restored_into_a_new_folder(tmp_path):
    old, new, file = tmp_path / "old", tmp_path / "new", tmp_path / "games.zip"
    with Server(None, data_dir=old) as server:
        gm = play(server)
        state, log = gm.state(), gm.log()
        assert succeeds("backup", file, "--data-dir", old) == f"Backed up 1 session to {file}.\n"
        gm.do(ROLL)
    succeeds("restore", file, "--confirm-tokens", "--data-dir", new)
    assert not Cluster(new).running()
    with Server(None, data_dir=new) as server:
        gm = gm.at(server)
        assert (gm.state(), gm.log()) == (state, log)
        assert gm.post(ROLL, headers={"Idempotency-Key": "once"}).json()["seq"] == 3


def test_play_may_go_on_through_a_backup_and_a_restore(source, tmp_path):
    def keep_rolling():
        while not done.is_set():
            assert gm.post(ROLL).status_code in (201, 503)
            assert gm.request("GET", "/actions?limit=1").status_code in (200, 503)

    gm, done, file = source.session("rip"), Event(), tmp_path / "games.zip"
    with ThreadPoolExecutor(3) as threads:
        players = [threads.submit(keep_rolling) for _ in range(3)]
        try:
            eventually(lambda: gm.state()["seq"] > 20)
            back_up(source.database, file)
            lost = gm.do("note", text="After the backup")
            restore(source.database, file)
        finally:
            done.set()
    assert [player.result() for player in players]
    log = gm.log()
    assert [action["seq"] for action in log] == list(range(1, gm.state()["seq"] + 1))
    assert all(action["events"] and action["mark"] != lost["mark"] for action in log)


def test_sessions_are_replaced_only_on_request_and_are_saved_first(source, backup, tmp_path):
    later = source.session("phil")
    assert "--replace" in fails("restore", backup, "--database", source.database)
    assert later.state()["seq"] == 0
    later.do(ROLL)
    before, where = rows(source.database), ("--database", source.database, "--data-dir", tmp_path / "data")
    said = succeeds("restore", backup, "--replace", *where)
    assert later.request("GET", "/state").status_code == 401

    (saved,) = (tmp_path / "data/backups").iterdir()
    assert str(saved) in said and stat.S_IMODE(saved.stat().st_mode) == 0o600
    succeeds("restore", saved, "--replace", "--confirm-tokens", *where)
    assert rows(source.database) == before and later.state()["seq"] == 1


def rewrite(path, member, change):
    with ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    with ZipFile(path, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, change(content) if name == member else content)


def test_a_restore_that_fails_at_its_last_row_changes_nothing(source, backup):
    source.session("phil")
    before = rows(source.database)
    rewrite(backup, "events", lambda content: content + b"not a row\n")
    with pytest.raises(UnusableDatabase):
        restore(source.database, backup)
    assert rows(source.database) == before


@pytest.mark.parametrize(
    "damage", [lambda b: b[:-30], lambda b: b[:400] + bytes(40) + b[440:], lambda b: b""]
)
def test_a_damaged_backup_is_refused(backup, database, damage):
    backup.write_bytes(damage(backup.read_bytes()))
    with pytest.raises(backups.BadBackup, match="damaged"):
        restore(database, backup)


def test_a_backup_of_a_newer_schema_is_refused(backup, database):
    rewrite(backup, backups.SCHEMA_FILE, lambda _: b"9999")
    with pytest.raises(backups.BadBackup, match="9999, which is newer"):
        restore(database, backup)


def test_a_backup_overwrites_nothing_and_leaves_nothing_when_it_fails(source, backup, database):
    folder, before = backup.parent, backup.read_bytes()
    with pytest.raises(backups.BadBackup, match="already exists"):
        back_up(source.database, backup)
    with pytest.raises(UnusableDatabase, match="none of Rollbook's tables"):
        back_up(database, folder / "empty.zip")
    assert "There is no database in" in fails("backup", folder / "typo.zip", "--data-dir", folder / "typo")
    assert list(folder.iterdir()) == [backup] and backup.read_bytes() == before
