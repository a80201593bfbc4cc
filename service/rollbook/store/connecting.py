"""Opening a connection to the Postgres at a URL, which means what it means to `psql`."""

import asyncio
import logging
import random
import socket
import ssl
import time
from functools import cache
from typing import Any

import asyncpg
from cachetools import TTLCache

from rollbook.store import tls
from rollbook.store.url_parameters import Host, Parameters, hosts_of, parameters_of, refusal
from rollbook.store.url_syntax import UnusableUrl

LOST = (OSError, asyncpg.InterfaceError, asyncpg.InternalClientError, asyncpg.PostgresConnectionError)
"""The connection failed or timed out, so a statement may or may not have run."""

TRY_NEXT_HOST = (OSError, asyncpg.CannotConnectNowError, asyncpg.TargetServerAttributeNotMatched)
TCP_OPTIONS = {
    "keepalives_idle": "TCP_KEEPIDLE" if hasattr(socket, "TCP_KEEPIDLE") else "TCP_KEEPALIVE",
    "keepalives_interval": "TCP_KEEPINTVL",
    "keepalives_count": "TCP_KEEPCNT",
    "tcp_user_timeout": "TCP_USER_TIMEOUT",
}

logger = logging.getLogger("rollbook")

_silent_hosts: TTLCache[Host, float] = TTLCache(maxsize=100, ttl=60)
"""When each last failed to answer. They are tried last, or an impatient caller would never get past one."""


class UnusableDatabase(Exception):
    """The database cannot be used. The message is one line for the operator, with no password in it."""


async def open_connection(
    url: str, seconds: float, statements: int = 0
) -> asyncpg.Connection[asyncpg.Record]:
    """A connection that keeps this many prepared `statements`.

    It waits `seconds` for each host, unless the URL has a `connect_timeout`. It fails with one of `LOST`
    or a `PostgresError`, whose notes tell of any earlier attempts.
    """
    parameters = parameters_of(url)
    ways = {host: tls.ways_to(host, parameters) for host in hosts_of(parameters)}
    hosts = random.sample(list(ways), len(ways)) if parameters.load_balance_hosts == "random" else list(ways)
    hosts.sort(key=lambda host: _silent_hosts.get(host, 0))
    if parameters.connect_timeout is not None:
        seconds = parameters.connect_timeout
    wanted = parameters.target_session_attrs
    failures: list[Exception] = []
    for kind in ("standby", "any") if wanted == "prefer-standby" else (wanted,):
        for host in hosts:
            try:
                async with asyncio.timeout(seconds if seconds > 0 else None):
                    return await _open_host(host, ways[host], parameters, kind, statements)
            except TRY_NEXT_HOST as error:
                failures.append(error)
    for earlier in failures[:-1]:
        failures[-1].add_note(_cause(earlier))
    raise failures[-1]


async def _open_host(
    host: Host, ways: list[ssl.SSLContext | None], parameters: Parameters, kind: str, statements: int
) -> asyncpg.Connection[asyncpg.Record]:
    """A connection by the first of the `ways` that the host takes."""
    try:
        connection: asyncpg.Connection[asyncpg.Record] = await asyncpg.connect(
            **_arguments(host, parameters, kind), ssl=ways[0] or False, statement_cache_size=statements
        )
    except asyncio.CancelledError:
        _silent_hosts[host] = time.monotonic()
        raise
    except ssl.SSLCertVerificationError as error:
        raise ConnectionError(_unverified(error, parameters)) from error
    except UnicodeDecodeError:
        raise refusal("passfile", "The password file is not in UTF-8") from None
    except ConnectionRefusedError, asyncpg.InvalidPasswordError:
        raise
    except (ConnectionError, ssl.SSLError, asyncpg.InvalidAuthorizationSpecificationError) as error:
        if len(ways) == 1:
            raise
        try:
            return await _open_host(host, ways[1:], parameters, kind, statements)
        except Exception as last:
            if not isinstance(error, ConnectionError):
                last.add_note(_cause(error))
            raise
    _silent_hosts.pop(host, None)
    if not host.is_socket:
        _set_tcp_options(connection, parameters)
    # A command, or a service that has yet to start its log, must not use up the one notice.
    if parameters.channel_binding == "require" and logger.isEnabledFor(logging.INFO):
        _announce_verification(tls.describe_authorities(parameters))
    return connection


def _arguments(host: Host, parameters: Parameters, kind: str) -> dict[str, Any]:
    name = parameters.application_name or parameters.fallback_application_name
    settings = {"options": parameters.options, "application_name": name}
    return {
        "host": host.address,
        "port": host.port,
        "user": parameters.user or None,
        "password": parameters.password or None,
        "passfile": parameters.passfile or None,
        "database": parameters.dbname or None,
        "krbsrvname": parameters.krbsrvname or None,
        "gsslib": "gssapi",
        "direct_tls": parameters.sslnegotiation == "direct" and not host.is_socket,
        "server_settings": {name: value for name, value in settings.items() if value},
        "target_session_attrs": kind,
        "timeout": None,
    }


def _set_tcp_options(connection: asyncpg.Connection[asyncpg.Record], parameters: Parameters) -> None:
    # asyncpg has no public way to the socket.
    tcp = connection._transport.get_extra_info("socket")  # type: ignore[attr-defined]
    if tcp is None:
        raise ConnectionResetError("the server closed the connection")
    tcp.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, bool(parameters.keepalives))
    for name, option in TCP_OPTIONS.items():
        if (value := getattr(parameters, name)) > 0 and hasattr(socket, option):
            try:
                tcp.setsockopt(socket.IPPROTO_TCP, getattr(socket, option), value)
            except OSError as error:
                connection.terminate()
                raise refusal(name, "It is more than this system allows") from error


@cache
def _announce_verification(authorities: str) -> None:
    logger.info("For channel_binding=require, the database's certificate is verified against %s", authorities)


def _unverified(error: ssl.SSLCertVerificationError, parameters: Parameters) -> str:
    line = (
        f"its certificate does not verify against {tls.describe_authorities(parameters)} "
        f"({error.verify_message.rstrip('.')}). "
        "It must be in date, name the host, and be signed by an authority in sslrootcert=FILE."
    )
    if parameters.channel_binding == "require":
        line += " Rollbook meets channel_binding=require by verifying it."
    return line


async def connect(url: str) -> asyncpg.Connection[asyncpg.Record]:
    """A connection for an operator's command, which fails with `UnusableDatabase`."""
    try:
        return await open_connection(url, 5)
    except UnusableUrl as error:
        raise UnusableDatabase(one_line(error)) from error
    except (*LOST, asyncpg.PostgresError) as error:
        raise UnusableDatabase(f"Cannot reach the database: {_cause(error)}") from error


def _cause(error: Exception) -> str:
    return "; ".join(dict.fromkeys([*getattr(error, "__notes__", ()), one_line(error)]))


def one_line(error: BaseException | None) -> str:
    return " ".join(str(error).split()) or "it did not answer"
