"""Sessions, tokens and the four roles."""

import json

import pytest
from websockets import ConnectionClosed
from websockets.sync.client import connect

from tests.rules.phil import book
from tests.servers import ADMIN_TOKEN, Seat, bearer, sql

ROLL = {"type": "roll", "dice": "1d20"}


def test_each_role_reaches_only_what_is_its_own(server, phil):
    seats = {
        "nobody": Seat(server, phil.session, "unknown"),
        "admin": Seat(server, phil.session, ADMIN_TOKEN),
        "stranger": Seat(server, phil.session, server.session("phil").token),
        "spectator": phil.invite("spectator"),
        "player": phil.invite("player"),
        "gm": phil,
    }

    def statuses(method, path, **more):
        return [seat.request(method, path, **more).status_code for seat in seats.values()]

    assert statuses("GET", "/state") == [401, 403, 404, 200, 200, 200]
    assert statuses("POST", "/actions", json=ROLL) == [401, 403, 404, 403, 201, 201]
    assert statuses("POST", "/actions", json={"type": "undo"}) == [401, 403, 404, 403, 403, 201]
    assert statuses("GET", "/tokens") == [401, 403, 404, 403, 403, 200]
    assert statuses("POST", "/tokens", json={"role": "player", "name": "P"}) == [401, 403, 404, 403, 403, 201]
    assert statuses("POST", "/tokens", json={"role": "gm", "name": "G"}) == [401, 201, 404, 403, 403, 201]
    lists = [server.http.get("/v1/sessions", headers=bearer(seat.token)) for seat in seats.values()]
    assert [reply.status_code for reply in lists] == [401, 200, 403, 403, 403, 403]


def test_a_player_makes_and_plays_only_the_characters_of_the_token(phil):
    player = phil.invite("player", "jak")
    phil.do(book.ACE)
    player.do(book.JAK)
    player.refused(403, book.JAK, id="other")
    attack = {"type": "phil.attack", "attacker": "jak", "target": "ace", "style": "thrust"}
    player.refused(403, attack, attacker="ace", target="jak")
    for privilege in ({"critical": 4}, {"overrule": True}, {"faces": [20]}):
        player.refused(403, attack | privilege)
    assert player.do(attack)["actor"] == {"name": "Player", "role": "player", "via": None}


def test_a_bot_acts_for_a_player_and_the_log_names_both(phil):
    for command in book.CAST:
        phil.do(command)
    bot, player = phil.invite("gm", name="Bot"), phil.invite("player", "jak", name="Sam")
    as_sam = {"params": {"as": player.token_id}}
    action = bot.post(
        {"type": "phil.attack", "attacker": "jak", "target": "ace", "style": "chop"}, **as_sam
    ).json()
    assert action["actor"] == {"name": "Sam", "role": "player", "via": "Bot"}
    assert action["events"] == player.log()[-1]["events"]
    assert bot.post({"type": "undo"}, **as_sam).status_code == 403
    assert bot.request("POST", "/tokens", json={"role": "gm", "name": "Sam"}, **as_sam).status_code == 403
    assert player.request("GET", "/state", params={"as": bot.token_id}).status_code == 403
    assert player.request("GET", "/state", params={"as": "gm"}).status_code == 403


def test_any_call_may_narrow_its_view(phil):
    action = phil.post(book.ACE, params={"as": "spectator"}).json()
    assert "hp" not in action["changes"]["characters"]["ace"]
    assert phil.state(**{"as": "player"}) == phil.invite("spectator").state() != phil.state()


def test_a_revoked_token_dies_with_its_sockets(phil):
    player = phil.invite("player", name="Sam")
    player.do(ROLL)
    with player.watch() as feed:
        assert phil.request("DELETE", f"/tokens/{player.token_id}").status_code == 204
        phil.do(ROLL)
        with pytest.raises(ConnectionClosed) as closed:
            feed.frame()
    assert closed.value.rcvd.code == 4401
    for command in (ROLL, {"type": "undo"}, {"type": "nonsense"}):
        player.refused(401, command)
    assert player.request("GET", "/state").status_code == 401
    assert [token["name"] for token in phil.get("/tokens")["tokens"]] == ["GM"]


def test_a_token_is_stored_only_as_a_digest(server, phil):
    assert phil.token not in str(sql(server.database, "SELECT t::text FROM access_tokens t"))


def test_house_rules_are_chosen_at_the_start_and_recorded(server):
    gm = server.session("phil", critical="auto")
    assert gm.state()["house_rules"]["critical"] == "auto"
    assert gm.log()[0]["events"][0]["type"] == "house_rules_set"
    body = {"name": "A", "system": "rip", "house_rules": {"critical": "auto"}}
    assert (
        server.admin("POST", "/v1/sessions", json=body).json()["errors"][0]["field"] == "house_rules.critical"
    )


def test_sessions_are_listed_page_by_page(server):
    made = [server.session("rip").session for _ in range(5)]
    listed, page = [], {"next": "0-0"}
    while page["next"]:
        page = server.admin("GET", "/v1/sessions", params={"after": page["next"], "limit": 3}).json()
        listed += [session["id"] for session in page["sessions"]]
    assert listed[-5:] == made


@pytest.mark.parametrize(
    ("method", "path"),
    [
        ("GET", "/state"),
        ("GET", "/recap"),
        ("GET", ""),
        ("POST", "/actions"),
        ("DELETE", ""),
        ("POST", "/tokens"),
    ],
)
@pytest.mark.parametrize(("query", "field"), [("seen_as=spectator", "seen_as"), ("as=spectator&as=gm", "as")])
def test_a_query_parameter_that_is_unknown_or_repeated_is_refused(phil, method, path, query, field):
    reply = phil.request(method, f"{path}?{query}", json={"type": "note", "text": "Hello."})
    assert (reply.status_code, reply.json()["errors"][0]["field"]) == (422, field)
    assert phil.state()["seq"] == 0


@pytest.mark.parametrize(("query", "hello"), [("seen_as=spectator", {}), ("as=spectator", {"as": "gm"})])
def test_a_feed_whose_view_is_in_doubt_is_refused(server, phil, query, hello):
    address = f"ws{server.url[4:]}{phil.path}/feed?{query}"
    with connect(address, proxy=None) as socket, pytest.raises(ConnectionClosed, match="4400"):
        socket.send(json.dumps({"token": phil.token} | hello))
        socket.recv(10)


def test_as_binds_every_route(server, phil):
    player, new = phil.invite("player"), {"role": "gm", "name": "Mine"}
    calls = [
        ("POST", "/tokens", new),
        ("GET", "/tokens", None),
        ("DELETE", f"/tokens/{player.token_id}", None),
        ("POST", "/confirmations", None),
        ("GET", "/export", None),
        ("POST", "/forks", {}),
        ("POST", "/previews", {"type": "undo"}),
        ("PATCH", "", {"erased": True}),
        ("DELETE", "", None),
    ]
    for view in (player.token_id, "player", "spectator"):
        for method, path, body in calls:
            assert phil.request(method, path, json=body, params={"as": view}).status_code == 403, (view, path)
        assert server.admin("POST", f"{phil.path}/tokens", json=new, params={"as": view}).status_code == 403


def test_a_recap_for_posting_takes_the_spectators_view_unless_asked(phil):
    player = phil.invite("player")
    player.do("note", text="Between us", visibility="private")

    def tells(seat, **params):
        return "Between us" in seat.request("GET", "/recap", params=params).text

    for seat, own in ((phil, "gm"), (player, "player")):
        assert tells(seat)
        for format in ("markdown", "bbcode"):
            assert not tells(seat, format=format) and tells(seat, format=format, **{"as": own})
