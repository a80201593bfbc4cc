"""Several workers on one port, and how the service stops."""

import signal
import socket
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import psutil
import pytest
from websockets import ConnectionClosed

from tests.operations.program import eventually
from tests.operations.watching import commits_held, log_lines, metric
from tests.servers import Server, bearer, new_database, sql

ROLL = {"type": "roll", "dice": "1d6"}
ANY_WORKER = {"Connection": "close"}


def answering(server, headers=ANY_WORKER):
    """The process that answers a new connection, as the access log has it."""
    name = server.http.get("/healthz", headers=headers).headers["x-request-id"]
    return next(line["process"] for line in log_lines(server) if line.get("request_id") == name)


def both_workers(server):
    seen = set()
    eventually(lambda: seen.add(answering(server)) or len(seen) == 2)
    return [psutil.Process(pid) for pid in seen]


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def refuses_connections(server):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", server.port)) != 0


def test_workers_share_one_log_and_one_count_which_outlives_them(database):
    def posted():
        return metric(server, "rollbook_requests_total", route="post_action", status="201")

    with Server(database, "--workers", 2, access_log=True) as server:
        gm = server.session("rip")
        workers = both_workers(server)
        with gm.watch() as feed:
            played = []
            for resting in workers:
                resting.suspend()
                try:
                    played += [gm.post(ROLL, headers=ANY_WORKER).json() for _ in range(10)]
                finally:
                    resting.resume()
            assert feed.actions(20) == played
        assert len({line["process"] for line in log_lines(server) if line.get("route") == "post_action"}) == 2
        assert {posted() for _ in range(10)} == {20}

        for worker in workers:
            worker.kill()
        assert gm.post(ROLL, headers=ANY_WORKER).json()["seq"] == 21
        assert posted() == 21
        assert sum("replacing" in line["message"] for line in log_lines(server)) == 2

        server.kill()
        eventually(lambda: refuses_connections(server))


def test_gauges_add_up_the_live_workers_and_drop_a_dead_one(database):
    with Server(database, workers=2, access_log=True) as server:
        gm = server.session("rip")
        first, second = both_workers(server)
        with ExitStack() as feeds:
            for resting in (first, second):
                resting.suspend()
                try:
                    feeds.enter_context(gm.watch())
                finally:
                    resting.resume()
            eventually(lambda: metric(server, "rollbook_sockets") == 2)
            first.kill()
            eventually(lambda: any("replacing" in line["message"] for line in log_lines(server)))
            assert metric(server, "rollbook_sockets") == 1


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGKILL])
def test_the_workers_and_their_private_metrics_folder_end_with_the_parent(database, tmp_path, stop):
    server = Server(database, workers=2, access_log=True)
    server.environment["TMPDIR"] = str(tmp_path)
    with server:
        workers = both_workers(server)
        (folder,) = tmp_path.iterdir()
        assert folder.stat().st_mode & 0o777 == 0o700
        server.process.send_signal(stop)
        eventually(lambda: all(map(has_ended, workers)) and not folder.exists())


def test_a_worker_that_cannot_start_stops_the_service(cluster, database):
    name = database.partition("?")[0].rpartition("/")[2]
    with Server(database, workers=2, access_log=True) as server:
        first, second = both_workers(server)
        sql(cluster.url, f"ALTER DATABASE {name} ALLOW_CONNECTIONS false")
        first.kill()
        assert server.process.wait(60) == 1
        assert server.output().endswith("rollbook: A worker could not start. The log has the cause.\n")
        assert has_ended(second)


@pytest.fixture(scope="module")
def under_nohup(cluster, tmp_path_factory):
    """Two workers, with the database on the command line and the admin token in a file."""
    folder = tmp_path_factory.mktemp("data")
    url = new_database(cluster)
    server = Server(None, "--database", url, workers=2, access_log=True, admin_token="", data_dir=folder)
    server.program = ["sh", "-c", 'trap "" HUP; exec "$@"', "sh", *server.program]
    with server:
        yield server, url, (folder / "admin-token").read_text().strip()


def test_secrets_reach_the_workers_by_neither_environment_nor_command_line(under_nohup):
    server, url, token = under_nohup
    assert server.http.get("/v1/sessions", headers=bearer(token)).status_code == 200
    for worker in both_workers(server):
        visible = " ".join([*worker.cmdline(), *worker.environ().values()])
        assert token not in visible and url not in visible


def test_under_nohup_a_hangup_neither_stops_nor_restarts_a_worker(under_nohup):
    server, *_ = under_nohup
    workers = both_workers(server)
    for process in (server.process, *workers):
        process.send_signal(signal.SIGHUP)
    time.sleep(2)
    assert set(both_workers(server)) == set(workers)


@pytest.mark.parametrize(
    ("workers", "stop"), [(1, signal.SIGTERM), (1, signal.SIGHUP), (2, signal.SIGINT), (2, signal.SIGHUP)]
)
def test_stopping_finishes_commands_in_flight_and_sends_sockets_away_to_resume(database, workers, stop):
    with Server(database, workers=workers, shutdown_seconds=60) as server, ThreadPoolExecutor(5) as threads:
        gm = server.session("rip")
        with gm.watch() as feed, commits_held(database):
            replies = [threads.submit(gm.post, ROLL) for _ in range(5)]
            eventually(lambda: metric(server, "rollbook_commands_waiting") == 5)
            server.process.send_signal(stop)
            with pytest.raises(ConnectionClosed) as closed:
                feed.frame()
            assert closed.value.rcvd.code == 1012
            eventually(lambda: refuses_connections(server))
        played = sorted((reply.result().json() for reply in replies), key=lambda action: action["seq"])
        assert server.process.wait(60) == 0
        assert [line for line in log_lines(server) if line["level"] == "error"] == []

        server.environment["ROLLBOOK_WORKERS"] = "1"
        with gm.at(server.start()).watch(after=feed.first["seq"], mark=feed.first["mark"]) as feed:
            assert feed.actions(5) == played
