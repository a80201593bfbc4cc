"""Launching, recognising and stopping the postmaster, Postgres's parent process."""

import os
import signal
import socket
import subprocess
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

from rollbook.server.cluster.account import DESCRIPTORS, Account
from rollbook.server.cluster.errors import ClusterError, cause_in
from rollbook.server.cluster.layout import PORT, SOCKET_NAME, Layout
from rollbook.server.cluster.liveness import is_alive, liveness_lock, wait_until

# Given on the command line, where they outrank any edit of postgresql.conf.
SETTINGS = {
    "listen_addresses": "",
    "port": str(PORT),
    "unix_socket_permissions": "0700",
    "fsync": "on",
    "synchronous_commit": "on",
    "full_page_writes": "on",
    "jit": "off",
    "max_connections": "200",
}
# An orderly stop that is asked for while Postgres recovers from a crash may never end.
ORDERLY_STOP_SECONDS = 15


@dataclass(frozen=True, slots=True)
class PidFile:
    """The contents of `postmaster.pid`."""

    pid: int
    folder: Path
    ready: bool


def read_pid_file(layout: Layout) -> PidFile | None:
    try:
        lines = os.fsdecode(layout.pid_file.read_bytes()).splitlines()
        return PidFile(int(lines[0]), Path(lines[1]), ready=lines[-1].strip() == "ready")
    except FileNotFoundError, ValueError, IndexError:
        return None


def serving(layout: Layout, account: Account) -> psutil.Process | None:
    """The cluster's postmaster, if it is accepting connections."""
    if not is_alive(layout) or not (record := read_pid_file(layout)) or not record.ready:
        return None
    with suppress(FileNotFoundError, ConnectionError, TimeoutError, psutil.NoSuchProcess):
        process = psutil.Process(record.pid)
        if process.uids().real != account.uid or not account.is_private(layout.socket_dir):
            return None
        # A postmaster that was killed leaves "ready" behind in its file.
        with socket.socket(socket.AF_UNIX) as probe:
            probe.settimeout(1)
            probe.connect(str(layout.socket))
        return process
    return None


def existing(layout: Layout, account: Account) -> psutil.Process | None:
    """The postmaster that is already there, once it has finished starting or stopping."""
    wait_until(
        lambda: not is_alive(layout) or serving(layout, account),
        f"The Postgres that is using {layout.data_dir} does not answer",
    )
    return serving(layout, account)


def launch(layout: Layout, programs: Path, account: Account) -> psutil.Process:
    """Start Postgres and wait until it accepts connections."""
    child = spawn(layout, programs, account)
    process = psutil.Process(child.pid)
    try:
        wait_until(
            lambda: child.poll() is not None or serving(layout, account),
            f"Postgres (see {layout.log}) is not ready",
        )
        if child.returncode is not None:
            cause = cause_in(layout.log.read_text(errors="replace"))
            raise ClusterError(f"Postgres did not start: {cause} (see {layout.log})")
    except BaseException:
        child.send_signal(signal.SIGQUIT)
        child.wait()
        raise
    # `halt` reaps it from here on; without this, Popen would warn of a forgotten child.
    child.returncode = 0
    return process


def spawn(layout: Layout, programs: Path, account: Account) -> subprocess.Popen[bytes]:
    with liveness_lock(layout) as lock, account.path_into(layout.cluster) as (folder, descriptors):
        # A copy or a restore may have opened the folder up.
        layout.cluster.chmod(0o700)
        account.make_private_folder(layout.socket_dir)
        clear_stale_files(layout)
        sockets = folder if layout.socket_dir == layout.cluster else layout.socket_dir
        settings = SETTINGS | {"unix_socket_directories": f'"{sockets}"'}
        options = [f"--{name}={value}" for name, value in settings.items()]
        with suppress(FileNotFoundError):
            layout.log.replace(layout.log.with_suffix(".previous.log"))
        layout.log.touch(mode=0o600, exist_ok=False)
        with layout.log.open("ab") as log:
            return account.spawn(
                [programs / "postgres", "-D", folder, *options],
                inherit=[lock, *descriptors],
                output=log,
                stdin=subprocess.DEVNULL,
            )


def clear_stale_files(layout: Layout) -> None:
    """Remove a dead postmaster's locks, which Postgres would honour if their process id were in use."""
    record = read_pid_file(layout)
    if record and is_ours(record, layout) and is_postgres(record.pid):
        # Started by hand, perhaps, and so without our lock. Postgres itself will refuse a second one.
        return
    layout.pid_file.unlink(missing_ok=True)
    (layout.socket_dir / f"{SOCKET_NAME}.lock").unlink(missing_ok=True)


def is_ours(record: PidFile, layout: Layout) -> bool:
    """Whether the file was written in this folder, rather than copied here with it."""
    return (
        not record.folder.is_relative_to(DESCRIPTORS) and record.folder.resolve() == layout.cluster.resolve()
    )


def is_postgres(pid: int) -> bool:
    try:
        # A backend in single-user mode writes its id negated.
        process = psutil.Process(abs(pid))
        return process.name() in ("postgres", "postmaster") and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def halt(layout: Layout, process: psutil.Process, *, immediate: bool) -> None:
    """Stop Postgres, disconnecting its clients, and wait until all its processes have gone."""
    failure, deadline = (
        f"Postgres (process {process.pid}) has not stopped",
        time.monotonic() + ORDERLY_STOP_SECONDS,
    )
    with suppress(psutil.NoSuchProcess):
        if not immediate:
            process.send_signal(signal.SIGINT)
            wait_until(lambda: not is_alive(layout) or time.monotonic() > deadline, failure)
        process.send_signal(signal.SIGQUIT)
    wait_until(lambda: not is_alive(layout), failure)
    reap(process)
    if layout.socket_dir != layout.cluster:
        with suppress(OSError):
            layout.socket_dir.rmdir()


def reap(process: psutil.Process) -> None:
    with suppress(psutil.NoSuchProcess, ChildProcessError):
        if process.ppid() == os.getpid():
            os.waitpid(process.pid, 0)
