"""The system account that Postgres runs as: the caller's, or an unprivileged one for root."""

import os
import pwd
import stat
import subprocess
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from rollbook.server.cluster.errors import ClusterError, cause_in

# A dedicated user is better, since other daemons may also run as nobody.
UNPRIVILEGED_USERS = ("rollbook", "nobody")
DESCRIPTORS = Path("/proc/self/fd")


@dataclass(frozen=True, slots=True)
class Account:
    """A user and group, and the means to make folders and run programs as them."""

    uid: int
    gid: int

    @property
    def is_other_user(self) -> bool:
        return self.uid != os.geteuid()

    def make_private_folder(self, folder: Path) -> None:
        """Make a folder that only this account can enter, or check the one that is there."""
        with suppress(FileExistsError):
            folder.mkdir(mode=0o700)
            folder.chmod(0o700)
            if self.is_other_user:
                os.chown(folder, self.uid, self.gid, follow_symlinks=False)
        if not self.is_private(folder):
            raise ClusterError(f"{folder} is not a folder private to user {self.uid}")

    def is_private(self, folder: Path) -> bool:
        status = folder.lstat()
        return stat.S_ISDIR(status.st_mode) and status.st_uid == self.uid and not status.st_mode & 0o077

    @contextmanager
    def path_into(self, folder: Path) -> Iterator[tuple[Path, list[int]]]:
        """Yield a path by which this account reaches its folder, and the descriptors it must inherit.

        An open descriptor leads past parents that only root may enter, so no mode has to be loosened.
        """
        if not self.is_other_user:
            yield folder, []
            return
        if not DESCRIPTORS.is_dir():
            raise ClusterError("Postgres cannot be started by root on this system: run as an ordinary user")
        descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
        try:
            yield DESCRIPTORS / str(descriptor), [descriptor]
        finally:
            os.close(descriptor)

    def spawn(
        self, command: Sequence[str | Path], *, inherit: Sequence[int], output: IO[bytes] | int, stdin: int
    ) -> subprocess.Popen[bytes]:
        """Start a program in a session of its own, where the terminal's Ctrl-C does not reach it."""
        # PGDATA, PGPORT and the like describe some other cluster; the rest may hold the service's secrets.
        environment = {name: os.environ[name] for name in ("PATH", "LD_LIBRARY_PATH") if name in os.environ}
        try:
            return subprocess.Popen(
                command,
                stdin=stdin,
                stdout=output,
                stderr=subprocess.STDOUT,
                cwd="/",
                env=environment | {"LC_ALL": "C", "TZ": "UTC"},
                umask=0o077,
                pass_fds=inherit,
                start_new_session=True,
                user=self.uid if self.is_other_user else None,
                group=self.gid if self.is_other_user else None,
                extra_groups=[] if self.is_other_user else None,
            )
        except OSError as error:
            raise ClusterError(f"User {self.uid} cannot run {command[0]}: {error.strerror}") from error

    def run(self, command: Sequence[str | Path], *, inherit: Sequence[int] = (), feed: str = "") -> str:
        """Run a program to its end and return what it printed."""
        process = self.spawn(command, inherit=inherit, output=subprocess.PIPE, stdin=subprocess.PIPE)
        output = process.communicate(feed.encode())[0].decode(errors="replace")
        if process.returncode != 0:
            raise ClusterError(f"{command[0]} failed: {cause_in(output)}")
        return output


def account_for(cluster: Path) -> Account:
    """The account that owns this cluster, or will once it is made."""
    existing = cluster.stat() if cluster.exists() else None
    if os.geteuid() != 0:
        if existing and existing.st_uid != os.geteuid():
            raise ClusterError(f"{cluster} belongs to user {existing.st_uid}: run as that user")
        return Account(os.geteuid(), os.getegid())
    if existing and existing.st_uid != 0:
        # The folder's group may be root's, after a `chown` that named only the user.
        return Account(existing.st_uid, existing.st_gid or unprivileged_account().gid)
    account = unprivileged_account()
    if existing:
        raise ClusterError(f"Postgres cannot use files that belong to root: chown -R {account.uid} {cluster}")
    return account


def unprivileged_account() -> Account:
    for name in UNPRIVILEGED_USERS:
        with suppress(KeyError):
            entry = pwd.getpwnam(name)
            return Account(entry.pw_uid, entry.pw_gid)
    raise ClusterError("Postgres refuses to run as root: add a user named rollbook for it to run as")
