"""Export, import and fork lose nothing, and a damaged file makes nothing."""

import gzip
import json
import random
import socket
from codecs import BOM_UTF8
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest

from rollbook.api import transfer
from rollbook.play.limits import MAX_LONG_JOBS
from rollbook.play.transfer import MAX_FORKS
from tests.rules.phil import book
from tests.servers import ADMIN_TOKEN, sql
from tests.service.exports import exported, forged, imported, refused, resaved_by, resaved_by_node
from tests.service.seeded import MOVES, SeededServer, play_at_random


@pytest.fixture(scope="module")
def fight(server):
    gm = server.session("phil")
    for command in [
        *book.CAST,
        *book.ROUND,
        {"type": "undo"},
        {"type": "note", "text": "Ünïcode\r\n\u2028⚔ \\u0000"},
    ]:
        gm.do(command)
    return gm


@pytest.mark.parametrize("game", MOVES)
def test_an_import_and_a_fork_are_the_same_at_every_seq_for_every_audience(game, database, monkeypatch):
    with SeededServer(database, monkeypatch) as server:
        gm = play_at_random(server, game, random.Random(1), 230)
        head = gm.state()["seq"]
        for copy in (imported(server, exported(gm)), server.founded(gm.request("POST", "/forks", json={}))):
            assert copy.log(limit=1000) == gm.log(limit=1000)
            for view in ("happened", "story"):
                assert copy.log(view=view, **{"as": "spectator"}) == gm.log(view=view, **{"as": "spectator"})
            assert all(copy.state(at=seq) == gm.state(at=seq) for seq in range(head + 1))
            assert sql(database, "SELECT FROM snapshots WHERE session = $1", copy.session)
            assert copy.preview("undo") == gm.preview("undo")
            copy.do("undo")
        assert gm.state()["seq"] == head


def test_an_export_of_an_import_is_the_same_file(server, fight):
    assert exported(imported(server, exported(fight))) == exported(fight)


def test_an_export_keeps_purposes_faces_and_modifiers_and_no_token(server, fight):
    records = [json.loads(line)["data"] for line in exported(fight).splitlines()[1:]]
    events = [event for record in records if "stamp" in record for event in record["version"]["events"]]
    assert events == [event for action in fight.log() for event in action["events"]]
    assert any(event.get("modifiers") and event["faces"] and event["purpose"] for event in events)
    assert fight.get("")["you"]["id"].encode() not in exported(fight)


def test_an_empty_session_can_be_moved_and_named(server, rip):
    copy = imported(server, exported(rip), name="Moved")
    assert [copy.get("")[field] for field in ("name", "system", "seq")] == ["Moved", "rip", 0]
    assert server.admin("POST", "/v1/imports?name=%00", content=exported(rip)).status_code == 422


@pytest.mark.parametrize(
    "resave",
    [
        lambda file: BOM_UTF8 + file,
        lambda file: file.replace(b"\n", b"\r\n"),
        lambda file: b"\n \n" + file.replace(b"\n", b" \n\n"),
        lambda file: file.rstrip(),
        lambda file: (file[start : start + 7] for start in range(0, len(file), 7)),
    ],
    ids=["BOM", "CRLF", "blank lines", "no last newline", "sent in crumbs"],
)
def test_a_file_that_was_only_saved_again_is_accepted(server, fight, resave):
    assert imported(server, resave(exported(fight))).log() == fight.log()


@pytest.fixture(scope="module")
def awkward(server):
    """Whole floats, text past ASCII, and ids that JavaScript would sort as numbers."""
    gm = server.session("rip")
    for number in ("20", "3"):
        gm.do("rip.add_character", id=number, name=f"Zoë 🦊 {number}\u2028", weapons=["Bow"])
    for distance in (20.0, 1e-7, 12.5):
        gm.do("rip.shoot", attacker="20", target="3", distance=distance, faces=[2], overrule=True)
    return gm


def by_python(**options):
    return lambda file: "\n".join(json.dumps(json.loads(line), **options) for line in file.splitlines())


@pytest.mark.parametrize(
    "resave",
    [resaved_by("jq", "-c", "."), resaved_by("jq", "-cS", "."), resaved_by_node, by_python(sort_keys=True)],
    ids=["jq", "jq, sorted", "Node", "Python, sorted"],
)
def test_a_file_that_another_program_has_spelled_anew_is_accepted(server, awkward, resave):
    copy = imported(server, resave(exported(awkward)))
    assert (copy.log(), copy.state()) == (awkward.log(), awkward.state())
    assert "changed" in refused(server, resave(exported(awkward).replace(b"12.5", b"12.6")))["detail"]


@pytest.mark.parametrize(
    ("resave", "cause"),
    [
        (resaved_by("jq", "."), "not JSON"),
        (resaved_by("jq", "-cs", "."), "not the start"),
        (gzip.compress, "not JSON"),
        (lambda file: file.replace(b"\n", b"\r"), "not JSON"),
        (lambda file: file.decode().encode("cp1252", "replace"), "not JSON in UTF-8"),
    ],
    ids=["indented", "one array", "gzip", "CR alone", "Windows-1252"],
)
def test_what_is_not_json_lines_in_utf8_is_told_so(server, awkward, resave, cause):
    detail = refused(server, resave(exported(awkward)))["detail"]
    assert cause in detail and "JSON Lines in UTF-8" in detail


def test_every_moment_of_an_import_must_fold_and_not_only_the_last(server, rip):
    rip.do("rip.add_character", id="a", name="A")
    for command in ("damage", "undo", "redo", "undo"):
        rip.do(command, **{"character": "a", "amount": 1} if command == "damage" else {})

    def spoil(line, **tracks):
        return forged(exported(rip), lambda log: log[line]["version"]["events"][0].update(tracks=tracks))

    assert "action 2 do not follow" in refused(server, spoil(2, nothing=1))["detail"]
    assert "action 4 do not follow" in refused(server, spoil(5, nothing=1))["detail"]
    assert "action 2 do not follow" in refused(server, spoil(2, abilities=1))["detail"]


@pytest.mark.parametrize(
    ("damage", "line", "cause"),
    [
        (lambda lines: [], 1, "empty"),
        (lambda lines: lines[1:], 1, "not the start"),
        (lambda lines: [b"name,hp", b"jak,3"], 1, "not JSON"),
        (lambda lines: [b"\n".join(lines).decode().encode("utf-16")], 1, "UTF-8"),
        (lambda lines: [lines[0].replace(b'"format":2', b'"format":3')], 1, "format 3"),
        (lambda lines: lines[:5], 5, "cut short"),
        (lambda lines: [*lines[:5], lines[5][:40]], 6, "cut short"),
        (lambda lines: lines[:3] + lines[4:], 4, "missing"),
        (lambda lines: [*lines[:3], lines[4], lines[3], *lines[5:]], 4, "moved"),
        (lambda lines: [*lines[:3], *lines[2:]], 4, "moved"),
        (lambda lines: [b"", lines[0], lines[1].replace(b"Jak", b"Jek"), *lines[2:]], 3, "changed"),
        (lambda lines: [lines[0], b'{"check":"","data":' + b"[" * 100_000], 2, "not JSON"),
    ],
)
def test_a_damaged_file_is_refused_with_its_line(server, fight, damage, line, cause):
    problem = refused(server, b"\n".join(damage(exported(fight).splitlines())))
    assert problem["line"] == line
    assert problem["detail"].startswith(f"Line {line}: ") and cause in problem["detail"]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda log: log[0].update(system="chess"), "game"),
        (lambda log: log[0].update(seq=2), "out of its place"),
        (lambda log: log.pop(2), "out of its place"),
        (lambda log: log[1]["stamp"].update(mark='"}'), "mark"),
        (lambda log: log[1]["stamp"].update(at="2027-01-01T12:00:00+23:00"), "time"),
        (lambda log: log[1]["stamp"].update(at="0001-01-01T00:00:00+01:00"), "time"),
        (lambda log: log[1]["version"]["actor"].update(name="\\\0"), "NUL"),
        (lambda log: log[1].pop("stamp"), "cannot write"),
        (lambda log: log[1]["version"].update(audiences=[]), "audience"),
        (lambda log: log[1]["version"].update(round=2**40), "out of range"),
        (lambda log: log[1]["version"].update(screen={}), "cast"),
        (lambda log: log[1]["version"]["events"][0].update(type="rip.ordered"), "type"),
        (lambda log: [log[n]["version"].update(events=[], audiences=[]) for n in (1, 2, 3)], "do not follow"),
    ],
)
def test_a_log_that_cannot_be_is_refused_whatever_its_checks(server, fight, change, cause):
    assert cause in refused(server, forged(exported(fight), change))["detail"]


def test_an_import_past_its_limits_is_refused(database, monkeypatch):
    for name, limit in {"MAX_IMPORT": 500_000, "MAX_LINE": 1000, "STALL_SECONDS": 0.2}.items():
        monkeypatch.setattr(transfer, name, limit)
    with SeededServer(database, monkeypatch) as server:
        bodies = b"\n" * 500_001, iter([b"\n" * 500_001]), b"x" * 1001
        problems = [server.admin("POST", "/v1/imports", content=body).json() for body in bodies]
        assert [problem["code"] for problem in problems] == ["body_too_large"] * 2 + ["line_too_long"]
        with unfinished_upload(server, b"") as upload:
            assert upload.recv(12) == b"HTTP/1.1 400"


def unfinished_upload(server, start):
    upload = socket.create_connection(("127.0.0.1", server.http.base_url.port), timeout=10)
    head = f"POST /v1/imports HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer {ADMIN_TOKEN}\r\n"
    upload.sendall(f"{head}Content-Length: 400000\r\n\r\n".encode() + start)
    return upload


def test_only_a_few_imports_run_at_once_and_play_goes_on(database, monkeypatch):
    with SeededServer(database, monkeypatch) as server:
        gm = server.session("rip")
        with ExitStack() as uploads:
            for _ in range(MAX_LONG_JOBS):
                uploads.enter_context(unfinished_upload(server, exported(gm)))
            assert gm.do("roll", dice="1d6")["seq"] == gm.state()["seq"] == 1
            assert server.admin("POST", "/v1/imports", content=exported(gm)).json()["code"] == "too_busy"
        assert len(server.admin("GET", "/v1/sessions").json()["sessions"]) == 1


def test_only_the_gm_exports_and_forks_and_only_the_admin_imports(server, fight):
    for seat, view in (
        (fight.invite("player"), {}),
        (fight.invite("spectator"), {}),
        (fight, {"as": "player"}),
    ):
        assert seat.request("GET", "/export", params=view).status_code == 403
        assert seat.request("POST", "/forks", json={}, params=view).status_code == 403
    headers = {"Authorization": f"Bearer {fight.token}"}
    assert server.http.post("/v1/imports", content=exported(fight), headers=headers).status_code == 403


def test_a_fork_has_no_tokens_or_keys_and_outlives_its_parent(server, phil):
    player, key = phil.invite("player"), {"Idempotency-Key": "once"}
    first = phil.post({"type": "roll", "dice": "1d6"}, headers=key).json()
    phil.do("note", text="Only in the parent.")
    assert phil.request("POST", "/forks", json={"at": 3}).status_code == 404
    fork = server.founded(phil.request("POST", "/forks", json={"at": 1}))
    assert server.admin("DELETE", phil.path, params={"forever": True}).status_code == 204

    assert [action["events"] for action in fork.log()] == [first["events"]]
    assert fork.get("")["name"] == "A test (fork at 1)"
    assert player.token_id not in [token["id"] for token in fork.get("/tokens")["tokens"]]
    assert fork.post({"type": "roll", "dice": "1d6"}, headers=key).json()["seq"] == 2


def test_each_copy_says_how_it_was_made_and_only_its_gm_learns_of_which_session(server, rip):
    def source(seat, **view):
        return tuple(seat.get("", **view)["source"].values())

    def fork_of(seat, **body):
        return server.founded(seat.request("POST", "/forks", json=body))

    rip.do("note", text="One.")
    rip.do("note", text="Two.")
    assert rip.get("")["source"] is None
    first, second = fork_of(rip), fork_of(rip)
    assert [source(first), source(second)] == [("fork", 2, 1, rip.session), ("fork", 2, 2, rip.session)]
    assert source(first.invite("player")) == source(first, **{"as": "spectator"}) == ("fork", 2, 1, None)
    third = fork_of(second, at=1)
    assert (third.get("")["name"], source(third)) == ("A test (fork at 1)", ("fork", 1, 1, second.session))

    def import_(file):
        return server.founded(server.admin("POST", "/v1/imports", content=file, params={"name": rip.session}))

    with ThreadPoolExecutor() as threads:
        imports = list(threads.map(import_, [exported(first)] * 2))
    assert sorted(map(source, imports)) == [("import", 2, 1, None), ("import", 2, 2, None)]


def test_forks_of_forks_count_towards_one_limit(server, rip):
    for _ in range(MAX_FORKS):
        parent, rip = rip, server.founded(rip.request("POST", "/forks", json={}))
    assert rip.request("POST", "/forks", json={}).json()["code"] == "too_many_forks"
    assert parent.request("DELETE", "").status_code == 204
    assert rip.request("POST", "/forks", json={}).status_code == 201
