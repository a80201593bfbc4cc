"""The fetched copies of Postgres in the cache: which is newest, and which are in use.

The first is `postgres-18`, and an update is named for its version, as `postgres-18.6`. None is ever changed.
"""

import fcntl
import os
import re
import shutil
from functools import cache
from pathlib import Path

import psutil

from rollbook.server.cluster.liveness import try_lock

# A cluster opens only under the major version that made it, so changing this strands existing data.
MAJOR_VERSION = 18
FIRST_COPY = f"postgres-{MAJOR_VERSION}"
# An installation has its own path built in, so it cannot be renamed into place; this file marks it whole.
COMPLETE = ".complete"


def copies_in(folder: Path) -> list[Path]:
    """Every copy of Postgres in a folder, whole or not."""
    return [path for path in folder.glob(f"{FIRST_COPY}*") if re.fullmatch(r"postgres-\d+[.\d]*", path.name)]


def newest_copy(folder: Path) -> Path | None:
    whole = [copy for copy in copies_in(folder) if (copy / COMPLETE).exists()]
    return max(whole, key=lambda copy: (numbers_in(version_of(copy)), copy.name), default=None)


def version_of(copy: Path) -> str:
    """A copy's version, from the name of the package's record."""
    record = next(copy.glob("conda-meta/postgresql-[0-9]*.json"), None)
    return record.name.split("-")[1] if record else str(MAJOR_VERSION)


def numbers_in(version: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", version)]


def hold(copy: Path) -> bool:
    """Keep a copy from removal for as long as this process lives. False if it has just been removed."""
    try:
        _lock_for_life(copy / COMPLETE)
    except FileNotFoundError:
        return False
    return (copy / COMPLETE).exists()


@cache
def _lock_for_life(mark: Path) -> None:
    fcntl.flock(os.open(mark, os.O_RDONLY), fcntl.LOCK_SH)


def remove_if_unused(copy: Path) -> bool:
    """Remove a copy that nothing holds or runs, and say whether it was removed."""
    if (mark := copy / COMPLETE).exists():
        with mark.open("r+b") as lock:
            if not try_lock(lock.fileno(), fcntl.LOCK_EX) or _is_running(copy):
                return False
            # The mark goes first, so that a removal cut short leaves nothing that looks whole.
            mark.unlink()
    shutil.rmtree(copy)
    return True


def _is_running(copy: Path) -> bool:
    """Whether a program of this copy runs. Postgres outlives a killed service, and so its hold."""
    commands = (process.info["cmdline"] for process in psutil.process_iter(["cmdline"]))
    programs = (Path(os.path.realpath(command[0])) for command in commands if command)
    return any(program.is_relative_to(copy.resolve()) for program in programs)
