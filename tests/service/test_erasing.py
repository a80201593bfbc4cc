"""An erased session is closed at once, can be brought back for 30 days, and is then gone."""

from datetime import UTC, datetime, timedelta

import pytest
from websockets import ConnectionClosed

from tests.operations.program import eventually
from tests.servers import Server, sql

ROLL = {"type": "roll", "dice": "1d20"}
TABLES = ("actions", "revisions", "events", "access_tokens", "snapshots")


def listed(server, **query):
    sessions = server.admin("GET", "/v1/sessions", params={"limit": 1000, **query}).json()["sessions"]
    return {session["id"]: session for session in sessions}


def bring_back(gm):
    return gm.server.admin("PATCH", gm.path, json={"erased": False})


def rows_of(gm):
    return [
        row
        for t in TABLES
        for row in sql(gm.server.database, f"SELECT FROM {t} WHERE session = $1", gm.session)
    ]


def test_an_erased_session_is_closed_to_its_tokens_and_comes_back_as_it_was(server, phil):
    player, revoked = phil.invite("player"), phil.invite("player")
    phil.request("DELETE", f"/tokens/{revoked.token_id}")
    player.do(ROLL)
    log = phil.log()
    with player.watch() as feed, pytest.raises(ConnectionClosed, match="4401"):
        assert phil.request("DELETE", "").status_code == 204
        feed.frame()

    for seat in (phil, player):
        assert "erased" in seat.refused(401, ROLL)["detail"]
        assert {seat.request("GET", path).status_code for path in ("", "/state", "/export")} == {401}
    assert phil.request("PATCH", "", json={"erased": False}).status_code == 401
    assert server.admin("POST", f"{phil.path}/tokens", json={"role": "gm", "name": "GM"}).status_code == 404
    assert server.admin("DELETE", phil.path).status_code == 404
    assert phil.session not in listed(server)
    kept_until = datetime.fromisoformat(listed(server, erased=True)[phil.session]["kept_until"])
    assert abs(kept_until - datetime.now(UTC) - timedelta(days=30)) < timedelta(hours=2)

    assert bring_back(phil).json()["erased"] is False
    assert phil.session in listed(server) and phil.session not in listed(server, erased=True)
    assert phil.log() == log and player.do(ROLL)["seq"] == 2
    revoked.refused(401, ROLL)


def test_only_the_admin_and_the_sessions_own_gm_erase_it(server, phil):
    fork = server.founded(phil.request("POST", "/forks", json={}))
    outsiders = phil.invite("player"), phil.invite("spectator"), fork
    for method, more in (("DELETE", {}), ("PATCH", {"json": {"erased": True}})):
        replies = [
            server.http.request(method, phil.path, headers={"Authorization": f"Bearer {seat.token}"}, **more)
            for seat in outsiders
        ]
        assert [reply.status_code for reply in replies] == [403, 403, 404]
        assert phil.request(method, "", params={"as": "player"}, **more).status_code == 403
    assert fork.request("PATCH", "", json={"erased": True}).json()["erased"] is True
    fork.refused(401, ROLL)
    assert phil.do(ROLL)["seq"] == 1


@pytest.mark.parametrize("erased_already", [False, True])
def test_erasing_forever_leaves_nothing_of_a_session_and_all_of_the_others(server, phil, rip, erased_already):
    for gm in (phil, rip):
        gm.do(ROLL)
        gm.do("undo")
    if erased_already:
        phil.request("DELETE", "")
        assert server.admin("DELETE", phil.path, params={"forever": True}).status_code == 204
    else:
        assert phil.request("DELETE", "", params={"forever": True}).status_code == 204
    assert rows_of(phil) == []
    phil.refused(401, ROLL)
    assert bring_back(phil).status_code == 404
    assert server.admin("DELETE", phil.path, params={"forever": True}).status_code == 404
    assert len(rip.log()) == 2


def test_after_thirty_days_an_erased_session_is_deleted(database):
    with Server(database) as server:
        seats = {days: server.session("rip") for days in (29, 31)}
        for days, gm in seats.items():
            gm.do(ROLL)
            gm.request("DELETE", "")
            ago = "UPDATE sessions SET kept_until = kept_until - $1::interval WHERE id = $2"
            sql(database, ago, timedelta(days), gm.session)
        assert list(listed(server, erased=True)) == [seats[29].session]
        assert bring_back(seats[31]).status_code == 404
        server.stop()
        server.start()
        eventually(lambda: not rows_of(seats[31]))
        assert bring_back(seats[29]).status_code == 200 and len(seats[29].log()) == 1
