"""A program that installs conda-forge's Postgres in the folder named by its argument."""

import asyncio
import os
import shutil
import sys
from pathlib import Path

import rattler
from filelock import FileLock

from rollbook.store.cluster.programs import COMPLETE, MAJOR_VERSION


async def install(prefix: Path, downloads: Path) -> None:
    records = await rattler.solve(
        ["conda-forge"],
        [f"postgresql {MAJOR_VERSION}.*"],
        gateway=rattler.Gateway(cache_dir=downloads / "index"),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    await rattler.install(records, prefix, cache_dir=downloads / "packages", show_progress=False)


def fetch(prefix: Path) -> None:
    prefix.parent.mkdir(parents=True, exist_ok=True)
    downloads = prefix.with_suffix(".downloads")
    with FileLock(prefix.with_suffix(".lock"), mode=0o600):
        if (prefix / COMPLETE).exists():
            return
        for leftover in (prefix, downloads):
            if leftover.exists():
                shutil.rmtree(leftover)
        try:
            asyncio.run(install(prefix, downloads))
        finally:
            shutil.rmtree(downloads, ignore_errors=True)
        # The mark must not reach the disk before the files that it vouches for.
        os.sync()
        (prefix / COMPLETE).touch()


if __name__ == "__main__":
    try:
        fetch(Path(sys.argv[1]))
    except Exception as error:  # rattler's errors share no narrower base
        sys.exit("error: " + " ".join(str(error).split()))
