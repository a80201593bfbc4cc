"""The TLS that a database URL asks for.

asyncpg cannot bind a SCRAM login to its TLS channel. For `channel_binding=require`, a man in the middle is
kept out by verifying the server's certificate and name instead, before anything is sent.
"""

import os
import ssl
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from cachetools import TTLCache, cached

from rollbook.store.url_parameters import Host, Parameters, refusal
from rollbook.store.url_syntax import home_file

SYSTEM = "system"
OPTIONAL = ("allow", "prefer")
CONTEXT_SECONDS = 60
"""How long a context is kept. Loading the system's authorities is slow, but files do get renewed."""


class NamedContext(ssl.SSLContext):
    """A context that announces and checks a name of its own, whichever address is dialled."""

    server_name: str | None

    def wrap_bio(self, incoming: ssl.MemoryBIO, outgoing: ssl.MemoryBIO, *_: Any, **__: Any) -> ssl.SSLObject:
        return super().wrap_bio(incoming, outgoing, server_hostname=self.server_name)


def ways_to(host: Host, parameters: Parameters) -> list[ssl.SSLContext | None]:
    """The ways to try a host, in order. `None` is without TLS. Raises `UnusableUrl`."""
    if parameters.sslcertmode == "require":
        raise refusal("sslcertmode", "Rollbook cannot tell if the server asked for a certificate: use allow")
    if host.is_socket:
        if parameters.channel_binding == "require":
            raise refusal("channel_binding", "A Unix socket has no TLS: remove it, or give a TCP host")
        if parameters.requirepeer:
            raise refusal("requirepeer", "Rollbook cannot check it: remove it, and guard the socket's folder")
        return [None]
    mode = mode_of(parameters)
    if parameters.sslnegotiation == "direct" and mode in ("disable", *OPTIONAL):
        raise refusal("sslnegotiation", "Direct TLS needs sslmode=require or stronger")
    if mode == "disable":
        return [None]
    context = context_for(host.name, parameters)
    return {"allow": [None, context], "prefer": [context, None]}.get(mode, [context])


def mode_of(parameters: Parameters) -> str:
    """The `sslmode` in effect."""
    for name, demand in (("channel_binding", "require"), ("sslrootcert", SYSTEM)):
        if getattr(parameters, name) == demand:
            if parameters.sslmode == "disable":
                raise refusal(name, "It needs TLS, which sslmode=disable turns off: remove one of them")
            return "verify-full"
    return parameters.sslmode


def authorities_of(parameters: Parameters) -> str:
    """What the server's certificate is checked against: a file, `SYSTEM`, or if empty, nothing."""
    if parameters.sslrootcert or mode_of(parameters) in OPTIONAL:
        return parameters.sslrootcert
    return _usual_file("root.crt") or (SYSTEM if parameters.channel_binding == "require" else "")


def describe_authorities(parameters: Parameters) -> str:
    authorities = authorities_of(parameters)
    return "the system's authorities" if authorities == SYSTEM else authorities


@cached(TTLCache(maxsize=32, ttl=CONTEXT_SECONDS))
def context_for(name: str, parameters: Parameters) -> ssl.SSLContext:
    context = NamedContext(ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname = mode_of(parameters) == "verify-full"
    if context.check_hostname and not parameters.sslsni:
        raise refusal("sslsni", "Rollbook cannot verify the host's name without sending it: remove it")
    context.server_name = name if parameters.sslsni else None
    context.set_alpn_protocols(["postgresql"])
    _limit_versions(context, parameters)
    _load_authorities(context, parameters)
    certificate = parameters.sslcert or _usual_file("postgresql.crt")
    if certificate and parameters.sslcertmode != "disable":
        key = parameters.sslkey or _usual_file("postgresql.key") or certificate
        with _loading("sslcert", f"{certificate} with the sslkey {key} and its sslpassword, if any"):
            # Given no password at all, OpenSSL would ask for one at the terminal.
            context.load_cert_chain(certificate, key, parameters.sslpassword)
    return context


def _limit_versions(context: ssl.SSLContext, parameters: Parameters) -> None:
    # Python would warn of anything older than 1.2, which every supported Postgres speaks.
    oldest = max(parameters.ssl_min_protocol_version, "TLSv1.2")
    context.minimum_version = ssl.TLSVersion[oldest.replace(".", "_")]
    if newest := parameters.ssl_max_protocol_version:
        if newest < oldest:
            raise refusal("ssl_max_protocol_version", f"It should be {oldest} or later")
        context.maximum_version = ssl.TLSVersion[newest.replace(".", "_")]


def _load_authorities(context: ssl.SSLContext, parameters: Parameters) -> None:
    authorities, revoked = authorities_of(parameters), parameters.sslcrl
    if authorities == SYSTEM:
        context.load_default_certs()
    elif authorities:
        with _loading("sslrootcert", f"the root certificate {authorities}"):
            context.load_verify_locations(authorities)
        if not (revoked or parameters.sslcrldir):
            revoked = _usual_file("root.crl")
    else:
        missing = (
            f"It needs a root certificate, and there is none at {home_file('.postgresql/root.crt')}: "
            "add sslrootcert=FILE, or sslrootcert=system if a public authority signed the server's"
        )
        if parameters.sslmode.startswith("verify"):
            raise refusal("sslmode", missing)
        if revoked or parameters.sslcrldir:
            raise refusal(
                "sslcrl" if revoked else "sslcrldir", "It needs a root certificate: add sslrootcert"
            )
        context.verify_mode = ssl.CERT_NONE
    if revoked:
        with _loading("sslcrl", f"the revocation list {revoked}"):
            context.load_verify_locations(revoked)
    if parameters.sslcrldir:
        context.load_verify_locations(capath=parameters.sslcrldir)
    if revoked or parameters.sslcrldir:
        context.verify_flags |= ssl.VERIFY_CRL_CHECK_CHAIN


def _usual_file(name: str) -> str:
    """The file where libpq looks by default, if it is there."""
    file = home_file(f".postgresql/{name}")
    return str(file) if os.access(file, os.F_OK) else ""


@contextmanager
def _loading(name: str, what: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        cause = "the contents are not valid" if isinstance(error, ssl.SSLError) else error.strerror
        raise refusal(name, f"Cannot load {what}: {cause}") from error
