"""While the database is down, frozen or full, requests get a 503, and service resumes by itself."""

import os
import re
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil
import pytest
from websockets import ConnectionClosed

from rollbook.server.cluster import Cluster
from rollbook.server.cluster.layout import Layout
from rollbook.server.cluster.postmaster import read_pid_file
from rollbook.store.database import QUERY_SECONDS
from tests.operations.program import eventually
from tests.servers import Server, sql

ROLL = {"type": "roll", "dice": "1d20"}
LONG_NOTE = {"type": "note", "text": "All work and no play. " * 20}


@pytest.fixture(scope="module")
def own_cluster():
    with TemporaryDirectory() as folder, Cluster(Path(folder)) as cluster:
        yield cluster


@pytest.fixture(scope="module")
def own_server(own_cluster):
    with Server(own_cluster.url) as server:
        yield server
        assert "Traceback" not in server.output()


@pytest.fixture
def gm(own_server):
    seat = own_server.session("phil")
    seat.do(ROLL)
    return seat


@contextmanager
def down(cluster, immediate):
    cluster.stop(immediate)
    try:
        yield
    finally:
        cluster.start()


@contextmanager
def frozen(cluster):
    """Its sockets stay open and nothing answers, as when its host hangs."""
    postmaster = psutil.Process(read_pid_file(Layout(cluster.data_dir)).pid)
    with ExitStack() as stack:
        postmaster.suspend()
        stack.callback(postmaster.resume)
        for child in postmaster.children():
            child.suspend()
            stack.callback(child.resume)
        yield


def keyed(seat, key, command=ROLL, **more):
    return seat.post(command, headers={"Idempotency-Key": str(key)}, **more)


def assert_unavailable(response):
    assert response.status_code == 503, response.text
    assert response.headers["retry-after"] == "1"
    assert response.json()["code"] in ("database_unavailable", "outcome_unknown")


def assert_everything_is_refused(gm):
    """Queued commands too, and before any query's own time limit has run out."""
    server, patience = gm.server, {"timeout": QUERY_SECONDS - 1}
    with ThreadPoolExecutor(30) as threads:
        replies = [threads.submit(keyed, gm, key, **patience) for key in range(10)]
        replies += [threads.submit(gm.request, "GET", "/state", **patience) for _ in range(18)]
        replies.append(threads.submit(server.http.get, "/readyz", **patience))
        body = {"name": "Another", "system": "rip"}
        replies.append(threads.submit(server.admin, "POST", "/v1/sessions", json=body, **patience))
    for reply in replies:
        assert_unavailable(reply.result())
    assert server.http.get("/healthz").status_code == 200


def commands_waiting(server):
    return float(re.search(r"^rollbook_commands_waiting (.+)", server.admin("GET", "/metrics").text, re.M)[1])


def insist(send):
    deadline = time.monotonic() + 60
    while (response := send()).status_code == 503 and time.monotonic() < deadline:
        time.sleep(0.05)
    assert response.is_success, response.text
    return response.json()


@pytest.mark.parametrize(
    "outage",
    [lambda cluster: down(cluster, False), lambda cluster: down(cluster, True), frozen],
    ids=["stopped", "crashed", "frozen"],
)
def test_an_outage_is_a_503_and_then_retries_land_once_on_a_socket_that_stayed_open(own_cluster, gm, outage):
    with gm.watch() as feed:
        with outage(own_cluster):
            assert_everything_is_refused(gm)
        retried = [insist(lambda key=key: keyed(gm, key)) for key in range(10)]
        assert feed.actions(10) == sorted(retried, key=lambda action: action["seq"])
    assert gm.state()["seq"] == 11


def test_a_socket_that_opens_during_an_outage_is_told_to_try_again(own_cluster, gm):
    with down(own_cluster, False), pytest.raises(ConnectionClosed, match="1013"), gm.watch():
        pass
    insist(lambda: gm.request("GET", "/state"))


def test_a_read_only_database_refuses_commands_and_still_serves_reads(own_cluster, gm):
    def set_read_only(value):
        sql(own_cluster.url, f"ALTER SYSTEM SET default_transaction_read_only = {value}")
        with down(own_cluster, False):
            pass

    set_read_only("on")
    try:
        assert insist(lambda: gm.request("GET", "/state"))["seq"] == 1
        assert_unavailable(gm.post(ROLL))
    finally:
        set_read_only("off")
    assert insist(lambda: keyed(gm, 1))["seq"] == 2


@pytest.fixture
def small_disk(tmp_path):
    if (
        os.geteuid() != 0
        or subprocess.run(["mount", "-t", "tmpfs", "-o", "size=96m", "tmpfs", tmp_path]).returncode
    ):
        pytest.skip("Only root can mount a disk that is small enough to fill.")
    yield tmp_path
    subprocess.run(["umount", tmp_path], check=True)


def fill(path):
    with suppress(OSError), path.open("wb", buffering=0) as ballast:
        while ballast.write(bytes(2**20)):
            pass


def test_a_full_disk_refuses_commands_whole_and_serves_reads_until_there_is_room(small_disk):
    with Cluster(small_disk) as cluster, Server(cluster.url) as server:
        gm = server.session("phil")
        with gm.watch() as feed:
            played = [gm.do(ROLL)]
            fill(small_disk / "ballast")
            while (response := keyed(gm, len(played), LONG_NOTE)).status_code == 201:
                played.append(response.json())
            assert_unavailable(response)
            assert gm.state()["seq"] == len(played)

            (small_disk / "ballast").unlink()
            played.append(insist(lambda: keyed(gm, len(played), LONG_NOTE)))
            assert feed.actions(len(played)) == played
        assert [action["events"] for action in gm.log()] == [action["events"] for action in played]
        assert "No space left on device" in server.output()
        assert "Traceback" not in server.output()


def test_a_private_cluster_that_a_full_disk_has_stopped_comes_back_with_nothing_lost(small_disk):
    layout = Layout(small_disk)
    with Server(None, data_dir=small_disk) as server:
        gm = server.session("phil")
        played = [gm.do(ROLL) for _ in range(5)]
        first = psutil.Process(read_pid_file(layout).pid)
        fill(small_disk / "ballast")
        # The next write needs a new file for the write-ahead log, and Postgres exits without one.
        sql(layout.url, "SELECT pg_switch_wal()")
        assert_unavailable(keyed(gm, "last"))
        eventually(lambda: has_ended(first))
        assert_unavailable(gm.request("GET", "/state"))

        (small_disk / "ballast").unlink()
        played.append(insist(lambda: keyed(gm, "last")))
        assert [action["events"] for action in gm.log()] == [action["events"] for action in played]


def has_ended(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True


def test_commands_that_queue_behind_a_failed_write_fail_with_it(own_cluster, gm):
    """The write hangs on a lock, as it would on a stuck disk, while the database answers all else."""
    hold = "DO 'BEGIN LOCK actions IN SHARE MODE; PERFORM pg_sleep(60); END'"
    cancel = "SELECT pg_cancel_backend(pid) FROM pg_stat_activity WHERE wait_event = $1"
    waiting = "SELECT FROM pg_stat_activity WHERE wait_event = $1"
    with ThreadPoolExecutor(6) as threads:
        threads.submit(sql, own_cluster.url, hold)
        try:
            eventually(lambda: sql(own_cluster.url, waiting, "PgSleep"))
            replies = [threads.submit(keyed, gm, key, timeout=QUERY_SECONDS - 1) for key in range(5)]
            eventually(lambda: sql(own_cluster.url, waiting, "relation") and commands_waiting(gm.server) == 5)
            sql(own_cluster.url, cancel, "relation")
            for reply in replies:
                assert_unavailable(reply.result())
        finally:
            sql(own_cluster.url, cancel, "PgSleep")
    assert insist(lambda: keyed(gm, 0))["seq"] == 2
