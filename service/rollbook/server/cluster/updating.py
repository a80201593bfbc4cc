"""Fetching a newer minor version of Postgres beside the present one."""

import asyncio
import os
import subprocess
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from multiprocessing import get_context
from pathlib import Path

from rollbook.server.cluster import fetch
from rollbook.server.cluster.copies import (
    FIRST_COPY,
    MAJOR_VERSION,
    copies_in,
    newest_copy,
    numbers_in,
    remove_if_unused,
    version_of,
)
from rollbook.server.cluster.errors import ClusterError, as_cluster_error, cause_in


@dataclass(frozen=True, slots=True)
class Update:
    """The newest version in the cache before and after, and what became of older copies."""

    before: str | None
    after: str
    removed: list[str]
    in_use: list[str]


def update(cache: Path) -> Update:
    """Bring a cache up to date, and clear it of unused copies. Fails with `ClusterError`."""
    # rattler's threads can crash an interpreter that is shutting down, and a forked one just ends.
    with ProcessPoolExecutor(1, get_context("fork")) as process:
        return process.submit(_update, cache).result()


def _update(cache: Path) -> Update:
    # What root fetches must be readable by the user Postgres runs as.
    os.umask(0o022)
    with (
        as_cluster_error(f"Cannot update the Postgres in {cache}"),
        fetch.cache_lock(cache / FIRST_COPY) as downloads,
    ):
        present = newest_copy(cache)
        before = version_of(present) if present else None
        newest = _fetch_newer(cache, before, downloads) or present
        assert newest is not None
        removed: list[str] = []
        in_use: list[str] = []
        for copy in sorted(set(copies_in(cache)) - {newest}):
            version = version_of(copy)
            (removed if remove_if_unused(copy) else in_use).append(version)
        return Update(before, version_of(newest), removed, in_use)


def _fetch_newer(cache: Path, present: str | None, downloads: Path) -> Path | None:
    """The new copy, if conda-forge has a version after the `present` one."""
    try:
        records = asyncio.run(fetch.solve(downloads))
        (version,) = (str(record.version) for record in records if record.name.normalized == "postgresql")
        if present and numbers_in(version) <= numbers_in(present):
            return None
        with fetch.whole_or_absent(copy := cache / f"postgres-{version}"):
            asyncio.run(fetch.unpack(records, copy, downloads))
            _check_that_it_runs(copy)
    except Exception as error:  # rattler's errors share no narrower base
        raise ClusterError(f"Cannot update Postgres {MAJOR_VERSION} from conda-forge: {error}") from error
    return copy


def _check_that_it_runs(copy: Path) -> None:
    trial = subprocess.run(
        [copy / "bin/postgres", "--version"], capture_output=True, text=True, errors="replace"
    )
    if trial.returncode != 0:
        raise ClusterError(f"the new version does not run here: {cause_in(trial.stderr)}")
