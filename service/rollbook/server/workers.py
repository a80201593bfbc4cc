"""Serving a port that is already open: in this process, or in several that it looks after."""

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
from multiprocessing.connection import wait
from multiprocessing.process import BaseProcess
from socket import socket
from threading import Thread

import uvicorn
from prometheus_client.multiprocess import mark_process_dead
from uvicorn.config import STARTUP_FAILURE

from rollbook.api.app import create_app
from rollbook.api.metrics import FOLDER_VARIABLE
from rollbook.refusals import CannotStart
from rollbook.server.logs import start_logging
from rollbook.server.protocols import BoundedHttp, DirectWebSocket
from rollbook.settings import Settings

MAX_FRAME = 4096

logger = logging.getLogger("rollbook")


def exit_on_signals() -> None:
    """uvicorn raises a signal again once it has stopped, and the private cluster has yet to stop then."""
    for stop in (signal.SIGTERM, signal.SIGINT):
        signal.signal(stop, lambda *_: sys.exit(0))
    # Under nohup, a closed terminal is no reason to stop.
    if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:
        signal.signal(signal.SIGHUP, lambda *_: signal.raise_signal(signal.SIGTERM))


def run(settings: Settings, listener: socket) -> None:
    if settings.workers == 1:
        return _serve(settings, listener)

    def start() -> BaseProcess:
        arguments = settings, listener
        worker = multiprocessing.get_context("spawn").Process(target=_work, args=arguments)
        worker.start()
        return worker

    with _metrics_folder():
        return _supervise(start, settings.workers, listener)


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


def _supervise(start: Callable[[], BaseProcess], number: int, listener: socket) -> None:
    """uvicorn's own supervisor leaves its workers running if it is killed."""
    workers: list[BaseProcess] = []
    try:
        workers.extend(start() for _ in range(number))
        while ended := wait([worker.sentinel for worker in workers]):
            for row, worker in enumerate(workers):
                if worker.sentinel in ended:
                    worker.join()
                    if worker.exitcode == STARTUP_FAILURE:
                        raise CannotStart("A worker could not start. The log has the cause.")
                    logger.error("Worker %s ended with status %s: replacing it", worker.pid, worker.exitcode)
                    mark_process_dead(worker.pid)  # type: ignore[no-untyped-call]
                    workers[row] = start()
    finally:
        listener.close()
        for worker in workers:
            worker.terminate()
        for worker in workers:
            worker.join()


def _work(settings: Settings, listener: socket) -> None:
    exit_on_signals()
    start_logging(settings)
    Thread(target=_follow_parent, daemon=True).start()
    _serve(settings, listener)


def _follow_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        shutil.rmtree(os.environ[FOLDER_VARIABLE], ignore_errors=True)
        os.kill(os.getpid(), signal.SIGTERM)


def _serve(settings: Settings, listener: socket) -> None:
    config = uvicorn.Config(
        create_app(settings),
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
    uvicorn.Server(config).run([listener])
