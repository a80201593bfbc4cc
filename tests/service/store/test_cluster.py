"""What the private cluster offers, and to whom."""

import asyncio
import os
import pwd
import stat
import subprocess
from pathlib import Path

import asyncpg
import pytest

from rollbook.server.cluster import Cluster, ClusterError, default_data_dir
from rollbook.server.cluster.layout import Layout

as_root = pytest.mark.skipif(os.geteuid() != 0, reason="only root can change user")


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with Cluster(tmp_path_factory.mktemp("c") / "my games") as cluster:
        yield cluster


async def ask(cluster, query):
    connection = await asyncpg.connect(cluster.url)
    try:
        return await connection.fetchval(query)
    finally:
        await connection.close()


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


@pytest.mark.parametrize(
    ("setting", "value"),
    [
        ("listen_addresses", ""),
        ("server_encoding", "UTF8"),
        ("fsync", "on"),
        ("synchronous_commit", "on"),
        ("full_page_writes", "on"),
        ("jit", "off"),
    ],
)
async def test_the_cluster_is_local_durable_and_utf8(cluster, setting, value):
    assert await ask(cluster, f"SHOW {setting}") == value


async def test_the_url_names_a_database_whose_role_may_create_more(cluster):
    await ask(cluster, "CREATE DATABASE another")
    assert await ask(cluster, "SELECT current_database()") == "rollbook"
    assert await ask(cluster, "SELECT count(*) FROM pg_database WHERE datname = 'another'") == 1


def test_another_command_can_dump_a_cluster_that_it_does_not_own(cluster):
    visitor = Cluster(cluster.data_dir)
    assert visitor.running()
    dump = subprocess.check_output([visitor.bin / "pg_dump", visitor.url], text=True)
    assert "database dump complete" in dump
    visitor.stop()
    assert cluster.running()


def test_asking_whether_a_cluster_runs_creates_nothing(tmp_path):
    assert not Cluster(tmp_path / "absent").running()
    assert list(tmp_path.iterdir()) == []


def test_a_second_service_on_the_same_folder_is_refused(cluster):
    with pytest.raises(ClusterError, match="already using"):
        Cluster(cluster.data_dir).start()
    assert cluster.running()


def test_postgres_is_neither_root_nor_in_the_callers_process_group(cluster):
    pid_file = Layout(cluster.data_dir).pid_file
    assert pid_file.stat().st_uid != 0
    assert os.getpgid(int(pid_file.read_text().split()[0])) != os.getpgrp()


def test_no_folder_is_opened_up_for_postgres(cluster):
    assert mode(cluster.data_dir) == mode(cluster.data_dir.parent) == 0o700


@as_root
def test_root_keeps_its_data_outside_its_home():
    assert not default_data_dir().is_relative_to(Path.home())


@pytest.mark.parametrize("name", ["long" * 40, 'Zoë\'s "games", 100%'], ids=["long", "punctuated"])
async def test_a_path_that_cannot_hold_a_socket_still_works(tmp_path, name):
    with Cluster(tmp_path / name) as cluster:
        sockets = Layout(cluster.data_dir).socket_dir
        assert await ask(Cluster(tmp_path / name), "SELECT 1") == 1
        assert mode(sockets) == 0o700
    assert not sockets.exists()


def test_a_socket_folder_that_others_can_enter_is_refused(tmp_path):
    cluster = Cluster(tmp_path / ("long" * 40))
    sockets = Layout(cluster.data_dir).socket_dir
    sockets.mkdir()
    try:
        sockets.chmod(0o777)
        with pytest.raises(ClusterError, match="not a folder private to"):
            cluster.start()
    finally:
        sockets.rmdir()


@as_root
def test_another_user_cannot_connect_even_under_an_open_umask(tmp_path):
    previous = os.umask(0)
    try:
        # A long path puts the socket in /tmp, where no closed parent protects it.
        with Cluster(tmp_path / ("long" * 40)) as cluster:
            command = [cluster.bin / "psql", cluster.url, "-c", "SELECT 1"]
            stranger = pwd.getpwnam("daemon").pw_uid
            attempt = subprocess.run(command, user=stranger, cwd="/", capture_output=True, text=True)
    finally:
        os.umask(previous)
    assert "Permission denied" in attempt.stderr
    assert "connection to server" in attempt.stderr


async def test_the_environments_postgres_settings_are_ignored(tmp_path, monkeypatch):
    monkeypatch.setenv("PGPORT", "1")
    monkeypatch.setenv("PGUSER", "someone")
    monkeypatch.setenv("PGDATA", str(tmp_path / "elsewhere"))
    with Cluster(tmp_path) as cluster:
        assert await ask(cluster, "SELECT current_user") == "rollbook"


async def test_any_thread_may_stop_the_cluster_and_free_its_folder(tmp_path):
    first = Cluster(tmp_path)
    first.start()
    await asyncio.to_thread(first.stop)
    assert not first.running()
    with Cluster(tmp_path) as second:
        assert second.running()


def test_a_folder_without_the_programs_is_refused(tmp_path):
    with pytest.raises(ClusterError, match="postgres is missing"):
        Cluster(tmp_path / "data", postgres_bin=tmp_path).start()


def test_a_file_is_refused_as_a_data_folder(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(ClusterError, match="is not a folder"):
        Cluster(tmp_path / "file").start()
