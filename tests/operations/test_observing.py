"""Request ids, the log, metrics and probes."""

import json
import logging
from concurrent.futures import ThreadPoolExecutor

import pytest

from rollbook.server.logs import JsonLines
from tests.operations.program import eventually
from tests.operations.watching import commits_held, log_lines, metric
from tests.servers import ADMIN_TOKEN, Server, bearer, new_database, sql

ROLL = {"type": "roll", "dice": "1d6"}


@pytest.fixture(scope="module")
def quiet(cluster):
    with Server(new_database(cluster), slow_seconds=1) as server:
        yield server


def lines_about(server, response):
    return [line for line in log_lines(server) if line.get("request_id") == response.headers["x-request-id"]]


def test_every_reply_has_an_id_of_its_own(server, rip):
    preflight = {"Origin": "https://vtt.example", "Access-Control-Request-Method": "POST"}
    replies = [
        rip.post(ROLL),
        rip.post({}),
        server.http.get("/nowhere"),
        server.http.options(rip.path, headers=preflight),
    ]
    assert len({reply.headers["x-request-id"] for reply in replies}) == 4


@pytest.mark.parametrize(("given", "kept"), [("proxy-7f.1", True), ('a "quote"', False), ("x" * 65, False)])
def test_a_callers_id_is_kept_if_it_is_plain(server, given, kept):
    assert (
        server.http.get("/healthz", headers={"X-Request-Id": given}).headers["x-request-id"] == given
    ) is kept


def test_by_default_failures_are_logged_and_play_is_not(quiet):
    gm = quiet.session("rip")
    played = [gm.post(ROLL), gm.post({"type": "redo"})]
    assert all(line["seconds"] >= 1 for reply in played for line in lines_about(quiet, reply))
    (line,) = lines_about(quiet, quiet.http.get(f"{gm.path}/state", headers=bearer("wrong")))
    expected = {
        "level": "warning",
        "route": "get_state",
        "session": gm.session,
        "status": 401,
        "code": "invalid_token",
    }
    assert line.items() >= expected.items()


def test_a_slow_request_is_logged(quiet):
    gm = quiet.session("rip")
    with ThreadPoolExecutor(1) as thread, commits_held(quiet.database):
        reply = thread.submit(gm.post, ROLL)
        eventually(lambda: metric(quiet, "rollbook_commands_waiting") == 1)
        sql(quiet.database, "SELECT pg_sleep(1)")
    (line,) = lines_about(quiet, reply.result())
    assert line["status"] == 201 and line["seconds"] >= 1


def test_a_fault_is_logged_once_with_its_cause_under_the_requests_id(quiet):
    gm = quiet.session("rip")
    sql(quiet.database, f"ALTER TABLE events ADD CONSTRAINT planted CHECK (session <> '{gm.session}')")
    failed = gm.post(ROLL)
    assert failed.status_code == 500 and "planted" not in failed.text
    gm.state()
    cause, request = lines_about(quiet, failed)
    assert "planted" in cause["exception"] and request["status"] == 500
    assert [line for line in log_lines(quiet) if "exception" in line] == [cause]


def test_a_flood_of_failures_is_counted_in_full_and_logged_in_part(quiet):
    for _ in range(1000):
        quiet.http.get("/v1/sessions")
    assert metric(quiet, "rollbook_requests_total", route="list_sessions", status="401") == 1000
    assert 50 < sum(line.get("route") == "list_sessions" for line in log_lines(quiet)) < 1000


def test_the_access_log_has_every_request_and_no_token_wherever_it_was_put(database):
    with Server(database, access_log=True) as server:
        gm = server.session("rip")
        with gm.watch():
            replies = [
                gm.post(ROLL, headers={"Idempotency-Key": gm.token}),
                gm.request("GET", f"/state?token={gm.token}"),
                server.http.get(f"/v1/sessions/{gm.token}/state"),
                server.http.get(f"/{ADMIN_TOKEN}"),
            ]
        gm.request("GET", "/state", {"X-Request-Id": gm.token})
        server.stop()
        assert [line["status"] for reply in replies for line in lines_about(server, reply)] == [
            201,
            422,
            401,
            404,
        ]
        assert gm.token not in server.output() and ADMIN_TOKEN not in server.output()


def test_a_token_that_an_exception_quotes_is_struck_out(rip):
    error = ValueError(f"{rip.token}\nand a+b")
    record = logging.makeLogRecord({"levelname": "ERROR", "exc_info": (ValueError, error, None)})
    assert json.loads(JsonLines("a+b").format(record))["exception"] == "ValueError: [token]\nand [token]"


def test_metrics_count_requests_and_sockets_and_name_no_session(quiet):
    gm = quiet.session("rip")
    with gm.watch():
        for _ in range(3):
            gm.preview(ROLL)
        assert metric(quiet, "rollbook_sockets") == 1
    route = {"route": "preview_action"}
    assert metric(quiet, "rollbook_requests_total", status="200", **route) == 3
    assert metric(quiet, "rollbook_request_seconds_bucket", le="+Inf", **route) == 3
    assert metric(quiet, "rollbook_request_seconds_sum", **route) > 0
    assert gm.session not in quiet.http.get("/metrics").text


def test_without_its_database_a_process_is_alive_and_not_ready(cluster, database):
    name = database.partition("?")[0].rpartition("/")[2]
    with Server(database) as server:
        sql(cluster.url, f"ALTER DATABASE {name} ALLOW_CONNECTIONS false")
        sql(
            cluster.url,
            "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE datname = $1",
            name,
        )
        assert [server.http.get(path).status_code for path in ("/healthz", "/readyz", "/metrics")] == [
            200,
            503,
            200,
        ]
        sql(cluster.url, f"ALTER DATABASE {name} ALLOW_CONNECTIONS true")
        eventually(lambda: server.http.get("/readyz").status_code == 200)
