"""The connection parameters of libpq 18: those that are followed, ignored and refused."""

import difflib
import os
import re
from ipaddress import ip_address
from typing import Annotated, Literal, NamedTuple

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from rollbook.store.url_syntax import VARIABLES, UnusableUrl, malformed, with_defaults, written_in

IGNORED = (
    *("client_encoding", "max_protocol_version", "sslcompression", "sslkeylogfile", "gsslib"),
    *("gssdelegation", "oauth_issuer", "oauth_client_id", "oauth_client_secret", "oauth_scope"),
)
"""Leaving these out weakens nothing."""

VERIFY_INSTEAD = "remove it, and check the server with sslmode=verify-full"
REFUSED = {
    "require_auth": ((), f"Rollbook cannot limit how the server asks it to log in: {VERIFY_INSTEAD}"),
    "gssencmode": (("disable", "prefer"), f"Rollbook has no GSSAPI encryption: {VERIFY_INSTEAD}"),
    "min_protocol_version": (("3.0",), "Rollbook speaks only version 3.0 of the protocol: remove it"),
    "replication": (("0", "false", "off", "no"), "Rollbook needs an ordinary connection: remove it"),
    "scram_client_key": ((), "Rollbook cannot log in with SCRAM keys: give a password"),
    "scram_server_key": ((), "Rollbook cannot log in with SCRAM keys: give a password"),
}
"""Demands that asyncpg cannot meet: the values that demand nothing, and what to say of the rest."""

SOCKET_FOLDERS = ("/run/postgresql", "/var/run/postgresql", "/tmp")

Count = Annotated[int, Field(lt=2**31)]
TlsVersion = Literal["", "TLSv1", "TLSv1.1", "TLSv1.2", "TLSv1.3"]
ServerKind = Literal["any", "read-write", "read-only", "primary", "standby", "prefer-standby"]


class Parameters(BaseModel):
    """The parameters that are followed, under libpq's names and with its defaults."""

    model_config = ConfigDict(frozen=True)

    host: str = ""
    hostaddr: str = ""
    port: str = ""
    dbname: str = ""
    user: str = ""
    password: str = Field("", repr=False)
    passfile: str = ""
    service: str = ""
    krbsrvname: str = ""
    requirepeer: str = ""

    options: str = ""
    application_name: str = ""
    fallback_application_name: str = ""
    target_session_attrs: ServerKind = "any"
    load_balance_hosts: Literal["disable", "random"] = "disable"

    connect_timeout: Count | None = None
    keepalives: Count = 1
    keepalives_idle: Count = 0
    keepalives_interval: Count = 0
    keepalives_count: Count = 0
    tcp_user_timeout: Count = 0

    channel_binding: Literal["disable", "prefer", "require"] = "prefer"
    sslmode: Literal["disable", "allow", "prefer", "require", "verify-ca", "verify-full"] = "prefer"
    sslnegotiation: Literal["postgres", "direct"] = "postgres"
    sslrootcert: str = ""
    sslcrl: str = ""
    sslcrldir: str = ""
    sslcert: str = ""
    sslkey: str = ""
    sslpassword: str = Field("", repr=False)
    sslcertmode: Literal["disable", "allow", "require"] = "allow"
    sslsni: bool = True
    ssl_min_protocol_version: TlsVersion = "TLSv1.2"
    ssl_max_protocol_version: TlsVersion = ""


KNOWN = (*Parameters.model_fields, *IGNORED, *REFUSED)


class Host(NamedTuple):
    """A server: the `name` that its certificate should have, and the `address` or socket folder to use."""

    name: str
    address: str
    port: int

    @property
    def is_socket(self) -> bool:
        return self.address.startswith("/")


def refusal(name: str, reason: str) -> UnusableUrl:
    """The error for one parameter. It names the variable too, if that is set, but never the value."""
    variable = VARIABLES.get(name, "")
    source = f" (or {variable})" if os.getenv(variable) else ""
    return UnusableUrl(f"Cannot use the database parameter {name}{source}. {reason}.")


def parameters_of(url: str) -> Parameters:
    """The parameters that a URL asks for, with their defaults. Raises `UnusableUrl` for any it cannot."""
    given = with_defaults(written_in(url))
    for name in given:
        if name not in KNOWN:
            raise _unknown(name, url)
    for name, (harmless, reason) in REFUSED.items():
        if given.get(name) not in (None, "", *harmless):
            raise refusal(name, reason)
    try:
        return Parameters.model_validate(given)
    except ValidationError as error:
        fault = error.errors()[0]
        raise refusal(str(fault["loc"][0]), fault["msg"].replace("Input", "It", 1)) from None


def _unknown(name: str, url: str) -> UnusableUrl:
    """The error for an unknown parameter.

    Punctuation can end a password early, so the name is quoted only if it cannot be a part of one.
    """
    if secret := re.search(rf"(\w*password|\w+_secret)\s*=\s*[^&\s]*[&\s]+{re.escape(name)}\s*=", url):
        return refusal(secret[1], "An unknown parameter follows it: remove that, or escape the punctuation")
    if close := difflib.get_close_matches(name, KNOWN, 1, cutoff=0.8):
        advice = f"Did you mean {close[0]}?"
    elif "@" in url.partition(f"{name}=")[2]:
        return malformed()
    else:
        advice = "Remove it, or give a server setting as options=-c%20NAME%3DVALUE."
    return UnusableUrl(f"The database parameter {name!r} is unknown. {advice}")


def hosts_of(parameters: Parameters) -> list[Host]:
    """The servers to try, in the order given."""
    names, addresses, ports = (
        [entry.strip() for entry in text.split(",")]
        for text in (parameters.host, parameters.hostaddr, parameters.port)
    )
    if not parameters.hostaddr:
        addresses = [""] * len(names)
    elif not parameters.host:
        names = [""] * len(addresses)
    if len(names) != len(addresses):
        raise refusal("hostaddr", "Give one address for each host")
    if len(ports) == 1:
        ports *= len(names)
    if len(ports) != len(names):
        raise refusal("port", "Give one port, or one for each host")
    return [_host(*entry) for entry in zip(names, addresses, ports, strict=True)]


def _host(name: str, address: str, port: str) -> Host:
    port = port or "5432"
    if not (port.isdecimal() and len(port) <= 5 and 0 < int(port) < 65536):
        raise refusal("port", "It should be a number from 1 to 65535")
    if address:
        try:
            ip_address(address)
        except ValueError:
            raise refusal("hostaddr", "It should be an IP address: a name belongs in host") from None
    elif name.startswith("@"):
        raise refusal("host", "Rollbook cannot reach an abstract socket: give a socket's folder, or use TCP")
    elif not name:
        found = (folder for folder in SOCKET_FOLDERS if os.access(f"{folder}/.s.PGSQL.{port}", os.F_OK))
        name = next(found, "localhost")
    if not name.startswith("/"):
        try:
            name.encode("idna")
        except UnicodeError:
            raise refusal("host", "It is not a valid name") from None
    return Host(name or address, address or name, int(port))
