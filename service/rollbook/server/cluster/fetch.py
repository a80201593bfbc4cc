"""Installing conda-forge's Postgres. As a program, it installs it in the folder named by its argument."""

import asyncio
import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import rattler
from filelock import FileLock

from rollbook.server.cluster.copies import COMPLETE, MAJOR_VERSION

CHANNEL = "conda-forge"


async def solve(downloads: Path) -> list[rattler.RepoDataRecord]:
    """The packages of the newest Postgres that suits this machine."""
    return await rattler.solve(
        [CHANNEL],
        [f"postgresql {MAJOR_VERSION}.*"],
        gateway=rattler.Gateway(cache_dir=downloads / "index"),
        virtual_packages=rattler.VirtualPackage.detect(),
    )


async def unpack(records: list[rattler.RepoDataRecord], prefix: Path, downloads: Path) -> None:
    await rattler.install(records, prefix, cache_dir=downloads / "packages", show_progress=False)


async def install(prefix: Path, downloads: Path) -> None:
    await unpack(await solve(downloads), prefix, downloads)


@contextmanager
def cache_lock(first_copy: Path) -> Iterator[Path]:
    """Wait for any other fetch or update of the cache, and yield a folder for downloads."""
    first_copy.parent.mkdir(parents=True, exist_ok=True)
    downloads = first_copy.with_suffix(".downloads")
    with FileLock(first_copy.with_suffix(".lock"), mode=0o600):
        shutil.rmtree(downloads, ignore_errors=True)
        try:
            yield downloads
        finally:
            shutil.rmtree(downloads, ignore_errors=True)


@contextmanager
def whole_or_absent(prefix: Path) -> Iterator[None]:
    """Mark what the block installs as complete, or remove it if the block fails."""
    if prefix.exists():
        shutil.rmtree(prefix)
    try:
        yield
    except BaseException:
        shutil.rmtree(prefix, ignore_errors=True)
        raise
    # The mark must not reach the disk before the files that it vouches for.
    os.sync()
    (prefix / COMPLETE).touch()


def fetch(prefix: Path) -> None:
    with cache_lock(prefix) as downloads:
        if not (prefix / COMPLETE).exists():
            with whole_or_absent(prefix):
                asyncio.run(install(prefix, downloads))


if __name__ == "__main__":
    try:
        fetch(Path(sys.argv[1]))
    except Exception as error:  # rattler's errors share no narrower base
        sys.exit("error: " + " ".join(str(error).split()))
