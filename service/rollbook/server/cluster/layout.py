"""The paths of a cluster's files, and the address that follows from them."""

import hashlib
import os
import re
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

import platformdirs

from rollbook.store.url_syntax import PRIVATE_APPLICATION

ROLE = "rollbook"
DATABASE = "rollbook"
# With TCP off the port only names the socket, so clusters cannot collide on it.
PORT = 5432
SOCKET_NAME = f".s.PGSQL.{PORT}"
# macOS has the tightest limit: 104 bytes with the terminator.
LONGEST_SOCKET_PATH = 103
# Postgres and its clients read a socket folder as a list, in which commas and quotes have a meaning.
PLAIN_PATH = re.compile(r"[\w/.@+ -]+", re.ASCII)


def default_data_dir() -> Path:
    """The user's data folder; for root a system folder, since root's home is closed to Postgres."""
    if os.geteuid() == 0:
        return Path("/var/lib/rollbook")
    return platformdirs.user_data_path("rollbook")


def cache_dir() -> Path:
    """The folder of fetched programs, shared by all of a user's data folders."""
    if os.geteuid() == 0:
        return Path("/var/cache/rollbook")
    return platformdirs.user_cache_path("rollbook")


@dataclass(frozen=True, slots=True)
class Layout:
    """The paths inside one data folder."""

    data_dir: Path

    @property
    def cluster(self) -> Path:
        return self.data_dir / "postgres"

    @property
    def unfinished_cluster(self) -> Path:
        return self.data_dir / "postgres.unfinished"

    @property
    def log(self) -> Path:
        return self.data_dir / "postgres.log"

    @property
    def service_lock(self) -> Path:
        return self.data_dir / "service.lock"

    @property
    def postgres_lock(self) -> Path:
        return self.data_dir / "postgres.lock"

    @property
    def pid_file(self) -> Path:
        return self.cluster / "postmaster.pid"

    @property
    def socket_dir(self) -> Path:
        """The socket's folder: the cluster's own, unless its path will not do for a socket."""
        inside = str(self.cluster / SOCKET_NAME)
        if PLAIN_PATH.fullmatch(inside) and len(inside) <= LONGEST_SOCKET_PATH:
            return self.cluster
        # Not $TMPDIR: every command must arrive at the same folder, whatever its environment.
        digest = hashlib.sha256(os.fsencode(self.data_dir)).hexdigest()[:20]
        return Path("/tmp") / f"rollbook-{digest}"

    @property
    def socket(self) -> Path:
        return self.socket_dir / SOCKET_NAME

    @property
    def url(self) -> str:
        address = f"host={quote(str(self.socket_dir))}&port={PORT}"
        return f"postgresql:///{DATABASE}?{address}&user={ROLE}&application_name={PRIVATE_APPLICATION}"
