"""Starting the service: its port, its database, its admin token, and the server."""

import asyncio
import os
import secrets
import signal
import socket
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import NamedTemporaryFile
from threading import Thread
from typing import Any

import uvicorn
from pydantic import SecretStr, ValidationError

from rollbook.api.app import create_app
from rollbook.settings import Settings
from rollbook.store.cluster import Cluster, ClusterError, default_data_dir
from rollbook.store.migrating import UnusableDatabase, migrate

MAX_FRAME = 4096


class CannotStart(Exception):
    """Its message is one line for the operator."""


CANNOT_START = (CannotStart, ClusterError, UnusableDatabase)


def settings_with(**options: Any) -> Settings:
    """Options from the command line, over those from the environment."""
    try:
        return Settings(**{name: value for name, value in options.items() if value is not None})
    except ValidationError as error:
        raise CannotStart(
            "; ".join(f"{fault['loc'][0]}: {fault['msg']}" for fault in error.errors())
        ) from None


def serve(settings: Settings, demo: bool) -> None:
    # uvicorn raises the signal again once it has stopped, and the private cluster has yet to stop then.
    for stop in (signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
        signal.signal(stop, lambda *_: sys.exit(0))
    data_dir = settings.data_dir or default_data_dir()
    with _listen(settings.host, settings.port) as listener, database(settings) as url:
        asyncio.run(migrate(url))
        admin_token = settings.admin_token or _kept_token(data_dir / "admin-token")
        host = f"[{settings.host}]" if ":" in settings.host else settings.host
        address = f"http://{host}:{listener.getsockname()[1]}"
        print(f"Rollbook is at {address}", flush=True)
        if settings.admin_token is None:
            print(f"The admin token is in {data_dir / 'admin-token'}", flush=True)
        if demo:
            from rollbook.demo import stage

            Thread(target=stage, args=(address, admin_token.get_secret_value()), daemon=True).start()
        _run(
            settings.model_copy(update={"database_url": SecretStr(url), "admin_token": admin_token}), listener
        )


@contextmanager
def database(settings: Settings) -> Iterator[str]:
    """The database's URL. The private cluster, if it is that, runs for as long as the block."""
    if settings.database_url:
        yield settings.database_url.get_secret_value()
    else:
        with Cluster(settings.data_dir or default_data_dir(), settings.postgres_bin) as cluster:
            yield cluster.url


def _listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server((host, port), family=family, backlog=2048)
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else error.strerror
        raise CannotStart(f"Cannot listen on {host}, port {port}: {cause}.") from None


def _kept_token(path: Path) -> SecretStr:
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        # A link appears whole or not at all, so two processes that start together agree on one token.
        with NamedTemporaryFile("w", dir=path.parent) as draft, suppress(FileExistsError):
            print(f"rb_{secrets.token_urlsafe(24)}", file=draft, flush=True)
            path.hardlink_to(draft.name)
        token = path.read_text("utf-8-sig").strip()
    except (OSError, UnicodeDecodeError) as error:
        raise CannotStart(f"Cannot keep the admin token in {path}: {error}") from None
    if not token:
        raise CannotStart(f"{path} is empty. Delete it to get a new admin token.")
    return SecretStr(token)


def _run(settings: Settings, listener: socket.socket) -> None:
    config = uvicorn.Config(
        create_app(settings),
        log_level="warning",
        access_log=False,
        server_header=False,
        proxy_headers=False,
        ws="websockets-sansio",
        ws_max_size=MAX_FRAME,
        # Compression would be done for each socket in turn, and cuts fan-out to a third.
        ws_per_message_deflate=False,
        timeout_keep_alive=75,
        timeout_graceful_shutdown=10,
    )
    uvicorn.Server(config).run([listener])
