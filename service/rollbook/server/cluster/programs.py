"""Finding Postgres's programs: in the folder the user named, or else in the cache."""

import re
import subprocess
import sys
from pathlib import Path

from rollbook.server.cluster.account import Account
from rollbook.server.cluster.copies import COMPLETE, FIRST_COPY, MAJOR_VERSION, hold, newest_copy
from rollbook.server.cluster.errors import ClusterError, cause_in
from rollbook.server.cluster.layout import cache_dir


def given_programs(folder: Path) -> Path:
    for name in ("postgres", "initdb"):
        if not (folder / name).is_file():
            raise ClusterError(f"{folder} does not hold Postgres's programs: {name} is missing")
    return folder


def fetched_programs() -> Path:
    """The newest programs in the cache, fetched if need be. They stay while this process lives."""
    while True:
        copy = newest_copy(cache_dir()) or _fetch_first(cache_dir() / FIRST_COPY)
        if hold(copy):
            return copy / "bin"


def _fetch_first(prefix: Path) -> Path:
    print(f"Fetching Postgres {MAJOR_VERSION} from conda-forge into {prefix}, this once…", file=sys.stderr)
    # A process of its own keeps rattler's threads and memory out of the service. It also
    # has its own umask: what root fetches must be readable by the user Postgres runs as.
    fetch = subprocess.run(
        [sys.executable, "-P", "-m", "rollbook.server.cluster.fetch", prefix],
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        errors="replace",
        umask=0o022,
    )
    if not (prefix / COMPLETE).exists():
        raise ClusterError(
            f"Cannot fetch Postgres {MAJOR_VERSION} from conda-forge "
            f"(--postgres-bin names an installed one): {cause_in(fetch.stderr)}"
        )
    return prefix


def major_version(programs: Path, account: Account) -> str:
    banner = account.run([programs / "postgres", "--version"])
    if version := re.search(r"\(PostgreSQL\) (\d+)", banner):
        return version[1]
    raise ClusterError(f"{programs / 'postgres'} does not report a Postgres version")
