"""What the launcher makes of whatever a crash, a kill or a copy left behind."""

import os
import shutil
import signal
import subprocess
import sys

import pytest

from rollbook.server.cluster import Cluster, ClusterError, fetch
from rollbook.server.cluster.layout import Layout
from rollbook.server.cluster.programs import COMPLETE

KILLED_SERVICE = """
import os, pathlib, signal, sys
from rollbook.server.cluster import Cluster
cluster = Cluster(pathlib.Path(sys.argv[1]))
cluster.start()
os.kill(os.getpid(), signal.SIGKILL)
"""


@pytest.fixture
def cluster(tmp_path):
    cluster = Cluster(tmp_path / "data")
    yield cluster
    cluster.stop()


@pytest.fixture
def layout(cluster):
    return Layout(cluster.data_dir)


def sql(cluster, query):
    return subprocess.check_output(
        [cluster.bin / "psql", "-XAt", cluster.url, "-c", query], text=True
    ).strip()


def postmaster_pid(layout):
    return int(layout.pid_file.read_text().split()[0])


def test_what_was_committed_survives_a_crash(cluster, layout):
    cluster.start()
    sql(cluster, "CREATE TABLE rolls AS SELECT 20 AS face")
    cluster.stop(immediate=True)
    assert not cluster.running()
    cluster.start()
    assert "automatic recovery" in layout.log.read_text()
    assert sql(cluster, "SELECT face FROM rolls") == "20"


def test_the_postgres_of_a_killed_service_is_adopted_and_then_stopped(cluster, layout):
    service = subprocess.run([sys.executable, "-c", KILLED_SERVICE, cluster.data_dir])
    assert service.returncode == -signal.SIGKILL
    orphan = postmaster_pid(layout)
    cluster.start()
    assert postmaster_pid(layout) == orphan
    cluster.stop()
    assert not layout.pid_file.exists()


def test_a_killed_postmaster_is_replaced(cluster, layout):
    cluster.start()
    os.kill(postmaster_pid(layout), signal.SIGKILL)
    cluster.stop()
    cluster.start()
    assert sql(cluster, "SELECT 1") == "1"


def test_a_copy_of_a_live_folder_does_not_adopt_the_originals_postgres(cluster, layout, tmp_path):
    cluster.start()
    subprocess.run(["cp", "-a", cluster.data_dir, tmp_path / "copy"], check=True)
    with Cluster(tmp_path / "copy") as copy:
        assert postmaster_pid(Layout(copy.data_dir)) != postmaster_pid(layout)
    assert cluster.running()


def test_a_half_made_cluster_is_made_again(cluster, layout):
    layout.unfinished_cluster.mkdir(parents=True)
    (layout.unfinished_cluster / "PG_VERSION").write_text("18\n")
    cluster.start()
    assert sql(cluster, "SELECT current_database()") == "rollbook"
    assert not layout.unfinished_cluster.exists()


def test_a_failed_initdb_leaves_no_cluster(tmp_path):
    for name in ("initdb", "postgres"):
        (tmp_path / name).symlink_to(shutil.which("false"))
    with pytest.raises(ClusterError, match="initdb"):
        Cluster(tmp_path / "data", postgres_bin=tmp_path).start()
    assert not Layout(tmp_path / "data").cluster.exists()


def test_a_cluster_of_another_major_version_is_refused(cluster, layout):
    cluster.start()
    cluster.stop()
    (layout.cluster / "PG_VERSION").write_text("12\n")
    with pytest.raises(ClusterError, match="made by Postgres 12"):
        cluster.start()


def test_a_failed_start_names_its_cause_in_one_line_and_frees_the_folder(cluster, layout):
    cluster.start()
    cluster.stop()
    overrides = layout.cluster / "postgresql.auto.conf"
    overrides.write_text("shared_buffers = plenty\n")
    with pytest.raises(ClusterError, match=r"\APostgres did not start: .*contains errors.*\Z"):
        cluster.start()
    overrides.write_text("")
    with Cluster(cluster.data_dir) as successor:
        assert successor.running()


def test_an_interrupted_fetch_starts_afresh_and_a_finished_one_is_not_repeated(tmp_path, monkeypatch):
    prefix = tmp_path / "postgres"
    attempts = []

    async def install(prefix, downloads):
        attempts.append(f"attempt-{len(attempts) + 1}")
        (prefix / attempts[-1]).mkdir(parents=True)
        if len(attempts) == 1:
            raise ConnectionError

    monkeypatch.setattr(fetch, "install", install)
    with pytest.raises(ConnectionError):
        fetch.fetch(prefix)
    fetch.fetch(prefix)
    fetch.fetch(prefix)
    assert {path.name for path in prefix.iterdir()} == {"attempt-2", COMPLETE}
