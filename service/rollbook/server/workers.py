"""Serving a port that is already open: in this process, or in several that it looks after."""

import logging
import multiprocessing
import os
import signal
import sys
from collections.abc import Callable
from multiprocessing.connection import wait
from multiprocessing.process import BaseProcess
from socket import socket
from threading import Thread

import uvicorn
from uvicorn.config import STARTUP_FAILURE

from rollbook.api.app import create_app
from rollbook.api.metrics import Board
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
    board = Board.of(settings.workers)
    if settings.workers == 1:
        return _serve(settings, listener, board)

    def start(row: int) -> BaseProcess:
        arguments = settings, listener, board._replace(row=row)
        worker = multiprocessing.get_context("spawn").Process(target=_work, args=arguments)
        worker.start()
        return worker

    return _supervise(start, settings.workers, listener)


def _supervise(start: Callable[[int], BaseProcess], number: int, listener: socket) -> None:
    """uvicorn's own supervisor does not number its workers, and leaves them running if it is killed."""
    workers: list[BaseProcess] = []
    try:
        workers.extend(start(row) for row in range(number))
        while ended := wait([worker.sentinel for worker in workers]):
            for row, worker in enumerate(workers):
                if worker.sentinel in ended:
                    worker.join()
                    if worker.exitcode == STARTUP_FAILURE:
                        raise CannotStart("A worker could not start. The log has the cause.")
                    logger.error("Worker %s ended with status %s: replacing it", worker.pid, worker.exitcode)
                    workers[row] = start(row)
    finally:
        listener.close()
        for worker in workers:
            worker.terminate()
        for worker in workers:
            worker.join()


def _work(settings: Settings, listener: socket, board: Board) -> None:
    exit_on_signals()
    start_logging(settings)
    Thread(target=_follow_parent, daemon=True).start()
    _serve(settings, listener, board)


def _follow_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os.kill(os.getpid(), signal.SIGTERM)


def _serve(settings: Settings, listener: socket, board: Board) -> None:
    config = uvicorn.Config(
        create_app(settings, board),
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
