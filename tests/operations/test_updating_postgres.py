"""`rollbook update-postgres`, with the real installer and a channel of small packages in a folder."""

import io
import json
import shutil
import stat
import subprocess
import sys
import tarfile
from contextlib import contextmanager

import pytest

from rollbook.server.cluster.copies import COMPLETE, newest_copy

PRELUDE = """
import pathlib, sys
from rollbook.server.cluster import fetch, layout, programs
layout.cache_dir = programs.cache_dir = lambda: pathlib.Path("cache").absolute()
fetch.CHANNEL = pathlib.Path("channel").absolute().as_uri()
"""
UPDATE = PRELUDE + "from rollbook.cli import app; app(['update-postgres'])"
SERVICE = PRELUDE + "print(programs.fetched_programs(), flush=True); sys.stdin.read()"


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    """As a first start leaves it, with 18.4."""
    monkeypatch.chdir(tmp_path)
    for name in ("conda-meta/postgresql-18.4-h0_0.json", "bin/postgres", COMPLETE):
        (file := tmp_path / "cache/postgres-18" / name).parent.mkdir(parents=True, exist_ok=True)
        file.touch()
    return tmp_path / "cache"


@pytest.fixture
def publish(tmp_path):
    folder, packages = tmp_path / "channel/noarch", {}
    folder.mkdir(parents=True)

    def publish(version, script="exit 0"):
        record = {
            "name": "postgresql",
            "version": version,
            "build": "0",
            "build_number": 0,
            "subdir": "noarch",
        }
        files = {
            "info/index.json": json.dumps(record),
            "info/files": "bin/postgres\n",
            "bin/postgres": f"#!/bin/sh\n{script}\n",
        }
        with tarfile.open(package := folder / f"postgresql-{version}-0.tar.bz2", "w:bz2") as archive:
            for name, text in files.items():
                entry = tarfile.TarInfo(name)
                entry.size, entry.mode = len(text), 0o755
                archive.addfile(entry, io.BytesIO(text.encode()))
        packages[package.name] = record
        (folder / "repodata.json").write_text(json.dumps({"packages": packages}))
        return package

    return publish


def update(status=0):
    done = subprocess.run([sys.executable, "-c", UPDATE], capture_output=True, text=True, umask=0o077)
    assert done.returncode == status, done.stderr
    return (done.stderr if status else done.stdout).splitlines()


@contextmanager
def service():
    """The name of the copy that a service would run, which it holds for the length of the block."""
    with subprocess.Popen([sys.executable, "-c", SERVICE], stdin=-1, stdout=-1, text=True) as process:
        yield process.stdout.readline().split("/")[-2]


def folders(cache):
    return sorted(path.name for path in cache.iterdir() if path.is_dir())


def test_an_update_takes_the_newest_minor_version_and_removes_the_unused_one(cache, publish):
    for version in ("18.9", "18.10", "19.0"):
        publish(version)
    assert update() == [
        "Updated Postgres from 18.4 to 18.10. It takes effect at the next start.",
        "Removed an unused copy of Postgres 18.4.",
    ]
    assert folders(cache) == ["postgres-18.10"]
    assert stat.S_IMODE((cache / "postgres-18.10/bin").stat().st_mode) == 0o755


def test_an_older_version_in_the_channel_changes_nothing(cache, publish):
    publish("18.3")
    assert update() == ["Postgres 18.4 is up to date."]
    assert folders(cache) == ["postgres-18"]


def test_an_empty_cache_is_filled(cache, publish):
    shutil.rmtree(cache)
    publish("18.5")
    assert update() == ["Fetched Postgres 18.5."]
    assert newest_copy(cache).name == "postgres-18.5"


def test_a_service_keeps_its_copy_and_the_next_start_takes_the_new_one(cache, publish):
    publish("18.5")
    with service() as old:
        assert update()[1].startswith("Postgres 18.4 is still in use.")
        assert (cache / old / "bin/postgres").exists()
        with service() as new:
            assert (old, new) == ("postgres-18", "postgres-18.5")
    assert update() == ["Postgres 18.5 is up to date.", "Removed an unused copy of Postgres 18.4."]


def test_a_postgres_that_has_outlived_its_service_keeps_its_copy(cache, publish):
    publish("18.5")
    program = shutil.copy(shutil.which("sh"), cache / "postgres-18/bin/postgres")
    with subprocess.Popen([program], stdin=subprocess.PIPE):
        assert update()[1].startswith("Postgres 18.4 is still in use.")
    assert folders(cache) == ["postgres-18", "postgres-18.5"]


def test_a_failed_download_leaves_the_present_copy(cache, publish):
    publish("18.5").write_text("cut short")
    (line,) = update(status=1)
    assert line.startswith("rollbook: Cannot update Postgres 18 from conda-forge: ")
    assert folders(cache) == ["postgres-18"]


def test_a_version_that_does_not_run_is_not_taken(cache, publish):
    publish("18.5", "echo no libicu >&2; exit 127")
    assert update(status=1)[0].endswith("the new version does not run here: no libicu")
    assert folders(cache) == ["postgres-18"]


def test_what_a_killed_update_left_is_never_used_and_is_cleared(cache, publish):
    (cache / "postgres-18.5/conda-meta").mkdir(parents=True)
    (cache / "postgres-18.5/conda-meta/postgresql-18.5-0.json").touch()
    assert newest_copy(cache).name == "postgres-18"
    publish("18.6")
    update()
    assert folders(cache) == ["postgres-18.6"]
