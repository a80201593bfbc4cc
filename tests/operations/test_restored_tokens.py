"""No restore revives a revoked token. Those that may have been revoked wait for the host's or a GM's word."""

import subprocess

import pytest

from tests.operations.backing_up import back_up, restore
from tests.operations.program import succeeds
from tests.servers import Seat, Server, new_database, sql

ROLL = {"type": "roll", "dice": "1d20"}


@pytest.fixture(scope="module")
def home(cluster):
    with Server(new_database(cluster)) as server:
        yield server


@pytest.fixture
def seats(home, tmp_path):
    """A GM, a player and a leaked GM's token, which is revoked just after `games.zip` is made."""
    gm = home.session("rip")
    player, leaked = gm.invite("player"), gm.invite("gm")
    back_up(home.database, tmp_path / "games.zip")
    gm.request("DELETE", f"/tokens/{leaked.token_id}")
    return gm, player, leaked


def answers(seats):
    """How a read and a command go for each seat, which must be alike."""
    codes = [[r.json().get("code", "ok") for r in (s.request("GET", "/state"), s.post(ROLL))] for s in seats]
    assert all(read == command for read, command in codes)
    return [read for read, _ in codes]


def test_a_restore_over_the_same_database_knows_what_was_revoked(home, seats, tmp_path):
    restore(home.database, tmp_path / "games.zip")
    assert answers(seats) == ["ok", "ok", "invalid_token"]


def test_so_does_a_restore_after_an_erasure(home, seats, tmp_path):
    seats[0].request("DELETE", "")
    restore(home.database, tmp_path / "games.zip")
    assert answers(seats) == ["ok", "ok", "invalid_token"]


def test_a_revocation_outlasts_its_session_and_the_hosts_word(home, seats, tmp_path):
    seats[0].request("DELETE", "", params={"forever": True})
    restore(home.database, tmp_path / "games.zip")
    assert answers(seats) == ["token_unconfirmed", "token_unconfirmed", "invalid_token"]
    restore(home.database, tmp_path / "games.zip", confirm_tokens=True)
    assert answers(seats) == ["ok", "ok", "invalid_token"]


def test_a_revocation_outlasts_a_restore_from_before_its_token(home, tmp_path):
    gm = home.session("rip")
    back_up(home.database, tmp_path / "older.zip")
    leaked = gm.invite("player")
    back_up(home.database, tmp_path / "newer.zip")
    gm.request("DELETE", f"/tokens/{leaked.token_id}")
    for name in ("older.zip", "newer.zip"):
        restore(home.database, tmp_path / name, confirm_tokens=True)
    assert answers([gm, leaked]) == ["ok", "invalid_token"]


def test_in_an_empty_database_tokens_wait_for_a_gm_who_can_revoke_first(seats, database, tmp_path):
    said = succeeds("restore", tmp_path / "games.zip", "--database", database)
    assert "will not work yet" in said and "rollbook confirm-tokens" in said
    with Server(database) as server:
        gm, player, leaked = seats = [seat.at(server) for seat in seats]
        assert answers(seats) == ["token_unconfirmed"] * 3
        assert leaked.request("POST", "/confirmations").status_code == 401

        made = server.admin("POST", f"{gm.path}/tokens", json={"role": "gm", "name": "New"}).json()
        new = Seat(server, gm.session, made["token"])
        assert [token["confirmed"] for token in new.get("/tokens")["tokens"]] == [False, False, False, True]
        assert new.post(ROLL, params={"as": player.token_id}).status_code == 404
        assert new.invite("player").request("POST", "/confirmations").status_code == 403
        new.request("DELETE", f"/tokens/{leaked.token_id}")
        assert new.request("POST", "/confirmations").status_code == 204
        assert answers(seats) == ["ok", "ok", "invalid_token"]


def test_after_pg_restore_tokens_wait_for_the_host(cluster, home, database, tmp_path):
    gm, other = home.session("rip"), home.session("rip")
    subprocess.run([cluster.bin / "pg_dump", "-Fc", "-f", tmp_path / "dump", home.database], check=True)
    subprocess.run([cluster.bin / "pg_restore", "-d", database, tmp_path / "dump"], check=True)
    with Server(database) as server:
        seats = gm.at(server), other.at(server)
        assert answers(seats) == ["token_unconfirmed"] * 2
        assert succeeds("confirm-tokens", gm.session, "--database", database) == "Confirmed 1 token.\n"
        assert answers(seats) == ["ok", "token_unconfirmed"]
        succeeds("confirm-tokens", "--database", database)
        assert answers(seats) == ["ok", "ok"]


def test_after_a_recovery_that_rollbook_cannot_notice_the_host_can_hold_every_token(database):
    with Server(database) as server:
        gm = server.session("rip")
        sql(database, "REFRESH MATERIALIZED VIEW installation")
        assert answers([gm]) == ["token_unconfirmed"]
