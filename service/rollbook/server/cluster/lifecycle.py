"""Starting, restarting and stopping the cluster that a service owns."""

import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from threading import Event, Thread
from typing import Self

import psutil
from filelock import FileLock, Timeout

from rollbook.server.cluster import postmaster
from rollbook.server.cluster.account import account_for
from rollbook.server.cluster.creation import check_version, create_cluster
from rollbook.server.cluster.errors import ClusterError, as_cluster_error
from rollbook.server.cluster.layout import Layout
from rollbook.server.cluster.liveness import is_alive
from rollbook.server.cluster.programs import fetched_programs, given_programs

WATCH_SECONDS = 1

logger = logging.getLogger("rollbook")


class Cluster:
    """The private Postgres of one data folder. Every method blocks, and fails with `ClusterError`.

    `postgres_bin` is a folder of Postgres's programs. Without it they are fetched on first use.
    """

    def __init__(self, data_dir: Path, postgres_bin: Path | None = None) -> None:
        self.data_dir = Path(os.path.realpath(data_dir.expanduser()))
        self._postgres_bin = postgres_bin.expanduser().absolute() if postgres_bin else None
        self._layout = Layout(self.data_dir)
        self._ownership: FileLock | None = None
        self._postmaster: psutil.Process | None = None

    @property
    def url(self) -> str:
        """The database's address, for asyncpg or libpq. It depends only on the data folder."""
        return self._layout.url

    @cached_property
    def bin(self) -> Path:
        """The folder that holds pg_dump, pg_restore and the rest."""
        with as_cluster_error("Cannot find Postgres's programs"):
            return given_programs(self._postgres_bin) if self._postgres_bin else fetched_programs()

    def exists(self) -> bool:
        return self._layout.cluster.is_dir()

    def running(self) -> bool:
        """Whether `url` accepts connections, whoever started the cluster. Changes nothing."""
        with as_cluster_error(f"Cannot read the data folder {self.data_dir}"):
            if not self.exists():
                return False
            return postmaster.existing(self._layout, account_for(self._layout.cluster)) is not None

    def start(self) -> None:
        """Take the data folder, then make, launch or adopt its cluster. A folder in use is refused."""
        with as_cluster_error(f"Cannot use the data folder {self.data_dir}"):
            self._take_folder()
            try:
                self._postmaster = self._bring_up()
            except BaseException:
                self._release_folder()
                raise

    def stop(self, immediate: bool = False) -> None:
        """Stop what `start` brought up, if anything. `immediate` crashes it, with no checkpoint."""
        process, self._postmaster = self._postmaster, None
        try:
            if process is not None:
                with as_cluster_error(f"Cannot stop the Postgres in {self.data_dir}"):
                    postmaster.halt(self._layout, process, immediate=immediate)
        finally:
            self._release_folder()

    @contextmanager
    def kept_running(self) -> Iterator[None]:
        """Launch Postgres again whenever it has gone, as it does when it is killed or its disk is full."""
        done = Event()
        thread = Thread(target=self._watch, args=(done,), daemon=True)
        thread.start()
        try:
            yield
        finally:
            done.set()
            thread.join()

    def _watch(self, done: Event) -> None:
        message = None
        while not done.wait(WATCH_SECONDS):
            try:
                with as_cluster_error(f"Cannot use the data folder {self.data_dir}"):
                    if not is_alive(self._layout):
                        self._launch_again()
                        message = None
            except ClusterError as error:
                if message != (message := str(error)):
                    logger.error(message)

    def _launch_again(self) -> None:
        if self._postmaster is not None:
            postmaster.reap(self._postmaster)
        self._postmaster = postmaster.launch(self._layout, self.bin, account_for(self._layout.cluster))
        logger.warning("The private Postgres had stopped, and has been started again")

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *exception: object) -> None:
        self.stop()

    def _bring_up(self) -> psutil.Process:
        layout, programs = self._layout, self.bin
        account = account_for(layout.cluster)
        if layout.cluster.exists():
            check_version(layout, programs, account)
        else:
            create_cluster(layout, programs, account)
        return postmaster.existing(layout, account) or postmaster.launch(layout, programs, account)

    def _take_folder(self) -> None:
        if self._ownership is not None:
            return
        if self.data_dir.exists() and not self.data_dir.is_dir():
            raise ClusterError(f"The data folder {self.data_dir} is not a folder")
        self.data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
        # Not thread-local: an async service starts and stops the cluster from different threads.
        lock = FileLock(self._layout.service_lock, mode=0o600, thread_local=False)
        try:
            lock.acquire(blocking=False)
        except Timeout:
            raise ClusterError(f"Another Rollbook is already using the data folder {self.data_dir}") from None
        self._ownership = lock

    def _release_folder(self) -> None:
        if self._ownership is not None:
            self._ownership.release()
            self._ownership = None
