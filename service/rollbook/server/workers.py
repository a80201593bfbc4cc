"""Running uvicorn on a port that is already open: in this process, or in several supervised workers."""

import fcntl
import logging
import multiprocessing
import os
import shutil
import signal
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from socket import socket
from threading import Thread
from typing import override

import uvicorn
from prometheus_client.multiprocess import mark_process_dead
from starlette.types import ASGIApp
from uvicorn.config import STARTUP_FAILURE
from uvicorn.supervisors.multiprocess import SIGNALS, Multiprocess

from rollbook.api.app import create_app
from rollbook.api.metrics import FOLDER_VARIABLE
from rollbook.refusals import CannotStart
from rollbook.server.logs import start_logging
from rollbook.server.protocols import BoundedHttp, DirectWebSocket
from rollbook.settings import Settings

MAX_FRAME = 4096
HEALTH_CHECK_SECONDS = 60
"""A worker that is silent for this long is replaced. It cannot answer until it has imported the program."""
STOP_SIGNALS = (signal.SIGTERM, signal.SIGINT)

logger = logging.getLogger("rollbook")


def exit_on_signals() -> None:
    """Make a stop signal unwind the stack, so that the private cluster is stopped too.

    uvicorn raises the signal again once it has stopped, which would otherwise end the process there.
    """
    for stop in STOP_SIGNALS:
        signal.signal(stop, lambda *_: sys.exit(0))
    _stop_on_hangup()


def _stop_on_hangup() -> None:
    # Under nohup, a closed terminal is no reason to stop.
    if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:
        signal.signal(signal.SIGHUP, lambda *_: signal.raise_signal(signal.SIGTERM))


def run(settings: Settings, listener: socket) -> None:
    """Serve until a stop signal comes. Raises `CannotStart` if one of several workers cannot start."""
    if settings.workers == 1:
        uvicorn.Server(_config(create_app, settings)).run([listener])
        return
    with _metrics_folder():
        Supervisor(_config(_create_worker_app, settings), [listener]).run()


class Supervisor(Multiprocess):
    """uvicorn's supervisor, which also reports the workers that end, and stops as a single process does."""

    def __init__(self, config: uvicorn.Config, sockets: list[socket]) -> None:
        # uvicorn would restart the workers on SIGHUP, and change their number on SIGTTIN and SIGTTOU.
        kept = {number: signal.getsignal(number) for number in SIGNALS if number not in STOP_SIGNALS}
        super().__init__(config, sockets)
        for number, handler in kept.items():
            signal.signal(number, handler)

    @override
    def run(self) -> None:
        try:
            super().run()
        except Exception:
            # At exit Python waits for the workers, which would be waiting for it.
            self.terminate_all()
            raise
        if any(worker.exitcode == STARTUP_FAILURE for worker in self.processes):
            raise CannotStart("A worker could not start. The log has the cause.")

    @override
    def keep_subprocess_alive(self) -> None:
        before = list(self.processes)
        for worker in before:
            # While this copy is open, the health check of a worker that has just died waits out its time.
            worker.child_conn.close()
        super().keep_subprocess_alive()
        for worker in before:
            if worker not in self.processes:
                mark_process_dead(worker.pid)  # type: ignore[no-untyped-call]
                logger.error("Worker %s ended with status %s: replacing it", worker.pid, worker.exitcode)

    @override
    def terminate_all(self) -> None:
        # An open port would go on queueing connections that no worker will take.
        for listener in self.sockets:
            listener.close()
        super().terminate_all()


@contextmanager
def _metrics_folder() -> Iterator[None]:
    """Make a private metrics folder for the workers that the block starts, and remove it afterwards."""
    try:
        folder = tempfile.mkdtemp(prefix="rollbook-metrics-")
    except OSError as error:
        raise CannotStart(
            f"Cannot make a temporary folder for the workers' metrics: {error.strerror}."
        ) from None
    os.environ[FOLDER_VARIABLE] = folder
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        # systemd deletes old temporary files, unless their folder is locked.
        fcntl.flock(descriptor, fcntl.LOCK_SH)
        yield
    finally:
        os.close(descriptor)
        shutil.rmtree(os.environ.pop(FOLDER_VARIABLE), ignore_errors=True)


def _create_worker_app(settings: Settings) -> ASGIApp:
    """Set up a worker process, and return its app."""
    _stop_on_hangup()
    start_logging(settings)
    app = create_app(settings)
    Thread(target=_stop_with_parent, daemon=True).start()
    return app


def _stop_with_parent() -> None:
    """Stop this worker and clean up if the supervisor is killed. uvicorn would leave the worker running."""
    if parent := multiprocessing.parent_process():
        parent.join()
        shutil.rmtree(os.environ[FOLDER_VARIABLE], ignore_errors=True)
        os.kill(os.getpid(), signal.SIGTERM)


def _config(create: Callable[[Settings], ASGIApp], settings: Settings) -> uvicorn.Config:
    return uvicorn.Config(
        # Workers get this through a pipe, so the settings' secrets are in no environment or command line.
        partial(create, settings),
        factory=True,
        workers=settings.workers,
        timeout_worker_healthcheck=HEALTH_CHECK_SECONDS,
        http=BoundedHttp,
        lifespan="on",
        log_config=None,
        log_level="warning",
        access_log=False,
        server_header=False,
        proxy_headers=False,
        ws=DirectWebSocket,
        ws_max_size=MAX_FRAME,
        # Compression would be done for each socket in turn, and cuts fan-out to a third.
        ws_per_message_deflate=False,
        timeout_keep_alive=75,
        timeout_graceful_shutdown=settings.shutdown_seconds,
    )
