"""Telling whether a cluster's processes are alive.

A process id proves little: it may have been reused, or copied along with the folder. So every Postgres
process inherits a locked descriptor, and the kernel releases the lock when the last of them has gone.
"""

import fcntl
import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rollbook.server.cluster.errors import ClusterError
from rollbook.server.cluster.layout import Layout

# Long enough for crash recovery, or a last checkpoint, on a slow disk.
TIMEOUT_SECONDS = 120.0


def wait_until(condition: Callable[[], object], failure: str) -> None:
    deadline = time.monotonic() + TIMEOUT_SECONDS
    while not condition():
        if time.monotonic() > deadline:
            raise ClusterError(f"{failure} after {TIMEOUT_SECONDS:.0f} seconds")
        time.sleep(0.01)


@contextmanager
def liveness_lock(layout: Layout) -> Iterator[int]:
    """Yield the locked descriptor for Postgres to inherit."""
    descriptor = os.open(layout.postgres_lock, os.O_RDWR | os.O_CREAT | os.O_NOFOLLOW, 0o600)
    try:
        wait_until(
            lambda: try_lock(descriptor, fcntl.LOCK_EX), f"An earlier Postgres still uses {layout.data_dir}"
        )
        yield descriptor
    finally:
        # Closed but never unlocked, which would take the lock from the heirs too.
        os.close(descriptor)


def is_alive(layout: Layout) -> bool:
    try:
        descriptor = os.open(layout.postgres_lock, os.O_RDONLY)
    except FileNotFoundError, NotADirectoryError:
        return False
    try:
        return not try_lock(descriptor, fcntl.LOCK_SH)
    finally:
        os.close(descriptor)


def try_lock(descriptor: int, kind: int) -> bool:
    try:
        fcntl.flock(descriptor, kind | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True
