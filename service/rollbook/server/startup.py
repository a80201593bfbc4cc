"""Starting the service: its port, its database, its admin token, and the server."""

import asyncio
import logging
import os
import resource
import secrets
import socket
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from tempfile import NamedTemporaryFile
from threading import Thread
from typing import Any

from pydantic import SecretStr, ValidationError

from rollbook.refusals import CannotStart
from rollbook.server.cluster import Cluster, ClusterError, default_data_dir
from rollbook.settings import Settings
from rollbook.store.backups import BadBackup, back_up
from rollbook.store.connecting import UnusableDatabase
from rollbook.store.migrating import is_outdated, migrate
lazy from rollbook.demo import stage
lazy from rollbook.server import workers
lazy from rollbook.server.logs import start_logging

SPARE_FILES = 1000
"""Descriptors that websockets may not take, so that requests and the database always get one."""
STALL_SECONDS = 60

CANNOT_START = (CannotStart, BadBackup, ClusterError, UnusableDatabase)


def settings_with(**options: Any) -> Settings:
    """The settings, with these options from the command line over those from the environment."""
    try:
        return Settings(**{name: value for name, value in options.items() if value is not None})
    except ValidationError as error:
        raise CannotStart(
            "; ".join(f"{fault['loc'][0]}: {fault['msg']}" for fault in error.errors())
        ) from None


def serve(settings: Settings, demo: bool) -> None:
    workers.exit_on_signals()
    data_dir = _data_dir(settings)
    with listen(settings.host, settings.port) as listener, database(settings) as url:
        upgrade_database(settings, url)
        token_file = None if settings.admin_token else data_dir / "admin-token"
        admin_token = settings.admin_token or _kept_token(data_dir / "admin-token")
        settings = settings.model_copy(update={"database_url": SecretStr(url), "admin_token": admin_token})
        start_logging(settings)
        host = f"[{settings.host}]" if ":" in settings.host else settings.host
        address = f"http://{host}:{listener.getsockname()[1]}"
        print(f"Rollbook is at {address}", flush=True)
        if token_file:
            print(f"The admin token is in {token_file}", flush=True)
        if demo:
            Thread(target=stage, args=(address, admin_token.get_secret_value()), daemon=True).start()
        workers.run(
            settings.model_copy(update={"max_sockets": _raise_file_limit(settings.max_sockets)}), listener
        )


def upgrade_database(settings: Settings, url: str) -> None:
    """Migrate the database. The private cluster has nobody else to back it up first."""
    if not settings.database_url and asyncio.run(is_outdated(url)):
        asyncio.run(back_up(url, path := new_backup_path(settings, "before-upgrade")))
        print(f"The database needs migrating. It is saved as it was in {path}", flush=True)
    asyncio.run(migrate(url))


def new_backup_path(settings: Settings, reason: str) -> Path:
    """A new path in the data folder, for a backup that Rollbook makes unasked."""
    folder = _data_dir(settings) / "backups"
    try:
        folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        folder.mkdir(mode=0o700, exist_ok=True)
    except OSError as error:
        raise BadBackup(f"Cannot save a backup in {folder}: {error.strerror}.") from None
    return folder / f"{reason}-{datetime.now(UTC):%Y%m%d-%H%M%S}-{secrets.token_hex(2)}.zip"


@contextmanager
def database(settings: Settings) -> Iterator[str]:
    """The database's URL. The private cluster, if it is that, runs for as long as the block."""
    if settings.database_url:
        yield settings.database_url.get_secret_value()
    else:
        with _cluster(settings) as cluster, cluster.kept_running():
            yield cluster.url


@contextmanager
def database_in_use(settings: Settings, create: bool = True) -> Iterator[str]:
    """The database's URL, for a command that may run beside the service and leave its cluster running."""
    cluster = _cluster(settings)
    if not settings.database_url and cluster.running():
        yield cluster.url
    elif not (settings.database_url or create or cluster.exists()):
        raise CannotStart(f"There is no database in {cluster.data_dir}: give --data-dir or --database.")
    else:
        with database(settings) as url:
            yield url


def _cluster(settings: Settings) -> Cluster:
    return Cluster(_data_dir(settings), settings.postgres_bin)


def _data_dir(settings: Settings) -> Path:
    return (settings.data_dir or default_data_dir()).expanduser()


def _raise_file_limit(sockets: int) -> int:
    """Raise the limit on open files, and say how many of the sockets it leaves room for."""
    files, ceiling = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = max(files, 2 * sockets + SPARE_FILES)
    with suppress(ValueError, OSError):
        wanted = wanted if ceiling == resource.RLIM_INFINITY else min(wanted, ceiling)
        resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, ceiling))
        files = wanted
    if (room := max(files - SPARE_FILES, files // 2)) < sockets:
        logging.getLogger("rollbook").warning("A limit of %s open files allows %s sockets", files, room)
    return min(room, sockets)


def listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family, backlog=2048)
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else error.strerror
        raise CannotStart(f"Cannot listen on {host}, port {port}: {cause}.") from None
    if sys.platform == "linux":
        # Closing waits for what is unsent, so only the kernel can drop a client that never reads.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, STALL_SECONDS * 1000)
    return listener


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
