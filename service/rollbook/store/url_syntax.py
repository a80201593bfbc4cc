"""Reading a database URL as libpq does: the URL itself, then its service file, then the environment."""

import configparser
import os
import re
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote

import asyncpg

PRIVATE_APPLICATION = "rollbook-private-cluster"
"""The `application_name` in the private cluster's URL. The environment describes some other database."""

URL = re.compile(
    r"postgres(?:ql)?://(?:(?P<user>[^:@/]*)(?::(?P<password>[^@/]*))?@)?"
    r"(?P<hosts>[^/?]*)(?:/(?P<dbname>[^?]*))?(?:\?(?P<query>.*))?"
)
HOST = re.compile(r"(?:\[(?P<bracketed>[^]]+)\]|(?P<host>[^:@[]*))(?::(?P<port>\d*))?")
KEYWORD = re.compile(r"(\w+)\s*=\s*(?:'((?:\\.|[^'\\])*)'|(?!')((?:\\.|[^\s\\])*))\s*")
OLD_SPELLINGS = {("ssl", "true"): "require", ("requiressl", "1"): "require", ("requiressl", "0"): "prefer"}
"""Other ways to give an `sslmode`."""

VARIABLES = {
    "application_name": "PGAPPNAME",
    "connect_timeout": "PGCONNECT_TIMEOUT",
    "dbname": "PGDATABASE",
} | {
    name: "PG" + name.replace("_", "").upper()
    for name in (
        *("host", "hostaddr", "port", "user", "password", "passfile", "service", "options", "krbsrvname"),
        *("sslmode", "sslnegotiation", "sslrootcert", "sslcrl", "sslcrldir", "sslsni", "sslcert", "sslkey"),
        *("sslcertmode", "ssl_min_protocol_version", "ssl_max_protocol_version", "channel_binding"),
        *("require_auth", "requirepeer", "gssencmode", "min_protocol_version"),
        *("target_session_attrs", "load_balance_hosts"),
    )
}


class UnusableUrl(asyncpg.InterfaceError):
    """A URL that cannot be followed. The message is one line, and quotes no password."""


def malformed() -> UnusableUrl:
    form = "postgresql://USER:PASSWORD@HOST:PORT/NAME, with any punctuation in the password percent-encoded"
    return UnusableUrl(f"The database URL is not valid. Its form is {form}.")


def written_in(url: str) -> dict[str, str]:
    """The parameters in a URL, or in the `keyword=value` form."""
    url = url.strip()
    match = URL.fullmatch(url)
    try:
        written = dict(map(_respelled, _url_pairs(match) if match else _keyword_pairs(url)))
    except UnicodeDecodeError:
        raise malformed() from None
    if not (match or written) or any("\0" in value for value in written.values()):
        raise malformed()
    return written


def with_defaults(written: dict[str, str]) -> dict[str, str]:
    """The same parameters, and whatever their service or else the environment adds to them."""
    if written.get("application_name") == PRIVATE_APPLICATION:
        return written
    inherited = {name: value for name, variable in VARIABLES.items() if (value := os.getenv(variable))}
    if os.getenv("PGREQUIRESSL", "").startswith("1"):
        inherited.setdefault("sslmode", "require")
    service = (inherited | written).get("service")
    return inherited | (_service(service) if service else {}) | written


def _respelled(pair: tuple[str, str]) -> tuple[str, str]:
    return ("sslmode", OLD_SPELLINGS[pair]) if pair in OLD_SPELLINGS else pair


def _url_pairs(url: re.Match[str]) -> Iterator[tuple[str, str]]:
    hosts, ports = [], []
    for entry in url["hosts"].split(","):
        if not (address := HOST.fullmatch(entry)):
            raise malformed()
        hosts.append(address["bracketed"] or address["host"])
        ports.append(address["port"] or "")
    parts = {"user": url["user"], "password": url["password"], "host": ",".join(hosts)}
    parts |= {"port": ",".join(ports), "dbname": url["dbname"]}
    yield from ((name, unquote(value, errors="strict")) for name, value in parts.items() if value)
    # Not `parse_qsl`, which would take a plus sign for a space.
    for pair in filter(None, (url["query"] or "").split("&")):
        name, equals, value = pair.partition("=")
        if not equals:
            raise malformed()
        yield unquote(name), unquote(value, errors="strict")


def _keyword_pairs(text: str) -> Iterator[tuple[str, str]]:
    while text:
        if not (pair := KEYWORD.match(text)):
            raise malformed()
        yield pair[1], re.sub(r"\\(.)", r"\1", pair[2] or pair[3] or "")
        text = text[pair.end() :]


def _service(name: str) -> dict[str, str]:
    files = [os.getenv("PGSERVICEFILE") or home_file(".pg_service.conf")]
    if folder := os.getenv("PGSYSCONFDIR"):
        files.append(Path(folder) / "pg_service.conf")
    for file in files:
        services = configparser.ConfigParser(delimiters="=", interpolation=None, strict=False)
        try:
            services.read(file, "utf-8")
        except configparser.Error, UnicodeDecodeError:
            # The parser's own words quote the line, which may hold a password.
            raise UnusableUrl(f"{file} is not a valid service file.") from None
        if services.has_section(name):
            return dict(services[name])
    raise UnusableUrl(f"The database's service, {name}, is not in {' or '.join(map(str, files))}.")


def home_file(name: str) -> Path:
    """A path under the home folder. Unlike `Path.home`, it does not fail for a user who has none."""
    return Path(os.path.expanduser("~")) / name  # noqa: PTH111
