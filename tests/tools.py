"""Installs the programs that the tests need and that are not on the PATH. `make test` runs it."""

import asyncio
import os
import shutil
import subprocess
import sys
from pathlib import Path

import rattler

PREFIX = Path(sys.prefix) / "tools"
GENERATOR = Path(sys.prefix) / "generator"
"""An environment for openapi-python-client, which needs an older httpx than Rollbook does."""
FROM_CONDA_FORGE = {"npm": "nodejs >=26", "jq": "jq", "curl": "curl", "docker-compose": "docker-compose"}
FROM_DEBIAN = {"chromium": "chromium", "nginx": "nginx-light", "pgbouncer": "pgbouncer"}


def missing(packages):
    return [package for program, package in packages.items() if not shutil.which(program)]


async def from_conda_forge(packages):
    records = await rattler.solve(["conda-forge"], packages, virtual_packages=rattler.VirtualPackage.detect())
    await rattler.install(records, PREFIX, show_progress=False)


def from_debian(packages):
    subprocess.run(["apt-get", "update", "-qq"], check=True)
    install = ["apt-get", "install", "-qq", "--no-install-recommends", *packages]
    # Keeps the packages from starting servers of their own.
    quiet = os.environ | {"DEBIAN_FRONTEND": "noninteractive", "RUNLEVEL": "1"}
    subprocess.run(install, check=True, env=quiet, stdout=subprocess.DEVNULL)


def install_generator():
    uv = Path(sys.prefix, "bin", "uv")
    subprocess.run([uv, "venv", "--quiet", "--clear", "--python", sys.executable, GENERATOR], check=True)
    subprocess.run(
        [uv, "pip", "install", "--quiet", "--python", GENERATOR, "openapi-python-client"], check=True
    )


if __name__ == "__main__":
    if not (GENERATOR / "bin/openapi-python-client").exists():
        install_generator()
    if packages := missing(FROM_CONDA_FORGE):
        asyncio.run(from_conda_forge(packages))
    if (packages := missing(FROM_DEBIAN)) and os.geteuid() == 0 and shutil.which("apt-get"):
        from_debian(packages)
    elif not (shutil.which("chromium") or shutil.which("google-chrome")):
        subprocess.run([sys.executable, "-m", "playwright", "install", "chromium"], check=True)
    # rattler's threads can crash an interpreter that is shutting down.
    os._exit(0)
