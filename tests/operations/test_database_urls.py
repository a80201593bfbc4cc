"""A database URL means to Rollbook what it means to the real `psql`, or is refused with its true cause."""

import asyncio
import os
import shutil
import socket
import ssl
import subprocess
import sys
import time

import pytest

from rollbook.store import connecting, tls
from rollbook.store.connecting import LOST, UnusableDatabase, connect, open_connection
from rollbook.store.url_parameters import KNOWN, parameters_of
from tests.operations.hosted import PASSWORD, hosted_postgres
from tests.operations.program import fails
from tests.servers import Server

URL = f"postgresql://gm:{PASSWORD}@127.0.0.1:{{port}}/rollbook?"
NEON = "sslmode=require&channel_binding=require"
CARD = "user=carded&sslcert=carded.crt&sslkey=carded.key"
SESSION = """SELECT concat_ws('|', current_user, current_database(), version, client_dn,
    replace(current_setting('application_name'), 'psql', ''), current_setting('work_mem'))
    FROM pg_stat_ssl WHERE pid = pg_backend_pid()"""


@pytest.fixture(scope="module")
def hosted(tmp_path_factory):
    with hosted_postgres(tmp_path_factory.mktemp("hosted")) as running:
        (running.files / "services").write_text(
            "[games]\nuser=gm\nsslmode=verify-full\nsslrootcert=stranger.crt"
        )
        (running.files / "passwords").touch(0o600)
        (running.files / "passwords").write_text(f"*:*:*:gm:{PASSWORD}\n")
        yield running


@pytest.fixture(autouse=True)
def url(hosted, tmp_path, monkeypatch):
    """Makes a URL from a query, or from a whole form. Leading `NAME=value` words set variables."""
    for name in [name for name in os.environ if name.startswith("PG")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("PGSERVICEFILE", "services")
    monkeypatch.chdir(hosted.files)
    tls.context_for.cache_clear()
    connecting._silent_hosts.clear()

    def make(case):
        while case.partition("=")[0].isupper():
            variable, _, case = case.partition(" ")
            monkeypatch.setenv(*variable.split("=", 1))
        form = case if "://" in case or " " in case else URL + case
        return form.format(port=hosted.port, closed=closed.getsockname()[1], home=tmp_path)

    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        yield make


def psql(hosted, url):
    command = [hosted.programs / "psql", "-XAtw", url, "-c", SESSION]
    return subprocess.run(command, capture_output=True, text=True, timeout=30)


async def answer(url, query=SESSION):
    connection = await connect(url)
    try:
        return await connection.fetchval(query)
    finally:
        await connection.close()


async def refused(url):
    with pytest.raises(UnusableDatabase) as failure:
        await connect(url)
    line = str(failure.value)
    assert "hunter" not in line and "\n" not in line
    return line


@pytest.mark.parametrize(
    "case",
    [
        "",
        f"SSL_CERT_FILE=ca.crt {NEON}",
        f"{NEON}&sslrootcert=ca.crt",
        "SSL_CERT_FILE=ca.crt sslrootcert=system",
        "SSL_CERT_FILE=ca.crt PGSSLROOTCERT=system PGCHANNELBINDING=require ",
        "PGCHANNELBINDING=require channel_binding=disable",
        "sslmode=verify-full&sslrootcert=ca.crt&sslcrl=empty.crl",
        "sslmode=verify-full&sslrootcert=ca.crt&host=db.test&hostaddr=127.0.0.1",
        "sslmode=verify-ca&sslrootcert=ca.crt&host=other.test&hostaddr=127.0.0.1&sslsni=0",
        "sslmode=require&sslnegotiation=direct",
        "ssl=true&ssl_max_protocol_version=TLSv1.2",
        "requiressl=1&ssl_min_protocol_version=TLSv1.3",
        "sslmode=allow",
        "user=plain&sslmode=prefer",
        "user=plain&sslmode=disable",
        f"{CARD}&sslpassword=sesame",
        "sslcert=carded.crt&sslkey=carded.key&sslcertmode=disable",
        "connect_timeout=10&keepalives=1&keepalives_idle=30&tcp_user_timeout=9000",
        "connect_timeout=0&keepalives=0",
        "options=-c%20work_mem%3D7MB&application_name=a+b&fallback_application_name=c",
        "PGOPTIONS=--work_mem=9MB PGAPPNAME=table ",
        "client_encoding=LATIN1&gssencmode=disable&sslcompression=0&max_protocol_version=latest&replication=0",
        "service=games&sslrootcert=ca.crt",
        "postgres://gm:hunter2%2B@127.0.0.1:{closed},127.0.0.1:{port}/rollbook?target_session_attrs=read-write",
        "host=127.0.0.1,127.0.0.1&port={closed},{port}&load_balance_hosts=random",
        "target_session_attrs=prefer-standby",
        "postgresql://gm@127.0.0.1:{port}/rollbook?passfile=passwords",
        "PGPASSWORD=hunter2+ PGDATABASE=postgres postgresql://gm@127.0.0.1:{port}",
        r"host=127.0.0.1 port = {port} user=gm password=hunter2+ dbname=rollbook application_name='a \'b'",
    ],
)
async def test_a_url_opens_the_session_that_it_opens_for_psql(hosted, url, case):
    theirs = psql(hosted, url(case))
    assert await answer(url(case)) == theirs.stdout.strip(), theirs.stderr


@pytest.mark.parametrize(
    ("case", "cause"),
    [
        ("password=hunter3", 'password authentication failed for user "gm"'),
        ("dbname=lost", 'database "lost" does not exist'),
        ("sslmode=verify-full", "needs a root certificate, and there is none at"),
        ("sslmode=verify-full&sslrootcert=lost.crt", "root certificate lost.crt: No such file"),
        ("sslmode=verify-full&sslrootcert=services", "root certificate services: the contents are not"),
        ("sslmode=require&sslrootcert=stranger.crt", "does not verify against stranger.crt"),
        ("sslrootcert=system", "does not verify against the system's authorities"),
        ("PGSERVICE=games ", "does not verify against stranger.crt"),
        ("sslmode=verify-full&sslrootcert=ca.crt&host=other.test&hostaddr=127.0.0.1", "Hostname mismatch"),
        ("sslmode=verify-ca&sslrootcert=ca.crt&sslcrl=lists/revoked.crl", "certificate revoked"),
        ("sslmode=verify-ca&sslrootcert=ca.crt&sslcrldir=lists", "certificate revoked"),
        (f"{CARD}&sslpassword=hunter3", "sslpassword"),
        ("user=carded", "requires a valid client certificate"),
        ("PGREQUIRESSL=1 user=plain", "no pg_hba.conf entry"),
        ("user=plain&sslmode=disable&channel_binding=require", "channel_binding. It needs TLS"),
        ("host={home}&channel_binding=require", "channel_binding. A Unix socket has no TLS"),
        ("host={home}&requirepeer=postgres", "requirepeer. Rollbook cannot check it"),
        ("PGGSSENCMODE=require ", "gssencmode (or PGGSSENCMODE). Rollbook has no GSSAPI"),
        ("sslnegotiation=direct", "needs sslmode=require"),
        ("target_session_attrs=standby", "target attribute"),
        ("sslmod=require", "'sslmod' is unknown. Did you mean sslmode?"),
        ("search_path=games", "'search_path' is unknown. Remove it"),
        ("service=lost", "service, lost, is not in services"),
        ("sslmode=", "sslmode. It should be 'disable', 'allow'"),
        ("channel_binding=requir", "channel_binding. It should be"),
        ("connect_timeout=soon", "connect_timeout. It should be a valid integer"),
        ("port=70000", "port. It should be a number"),
        ("port={port},{port}", "one for each host"),
        ("hostaddr=db.test", "hostaddr. It should be an IP address"),
        ("host=a..test", "host. It is not a valid name"),
        ("password=x&hunter=2", "password. An unknown parameter follows it"),
        ("postgresql://gm:hunter/2@127.0.0.1:{port}/rollbook", "URL is not valid"),
        ("postgresql://gm:a@hunter@127.0.0.1:{port}/rollbook", "URL is not valid"),
        ("postgresql://gm:1/?hunter=2@127.0.0.1:{port}/rollbook", "URL is not valid"),
        ("host=127.0.0.1 port={port} password='hunter", "URL is not valid"),
    ],
)
async def test_what_fails_for_psql_fails_with_its_true_cause(hosted, url, case, cause):
    if "URL is not valid" not in cause and "valid name" not in cause:  # psql would look up a stray host.
        assert psql(hosted, url(case)).returncode == 2
    assert cause in await refused(url(case))


@pytest.mark.parametrize(
    ("case", "cause"),
    [
        (NEON, "Rollbook meets channel_binding=require by verifying it"),
        ("PGCHANNELBINDING=require ", "does not verify against the system's authorities"),
        (f"{NEON}&sslrootcert=ca.crt&host=other.test&hostaddr=127.0.0.1", "Hostname mismatch"),
        ("require_auth=scram-sha-256", "parameter require_auth. Rollbook cannot"),
        ("PGREQUIREAUTH=scram-sha-256 ", "require_auth (or PGREQUIREAUTH)"),
        (f"{CARD}&sslpassword=sesame&sslcertmode=require", "parameter sslcertmode"),
        ("min_protocol_version=3.2&max_protocol_version=3.2", "parameter min_protocol_version"),
        ("sslmode=verify-full&sslrootcert=ca.crt&sslsni=0", "parameter sslsni"),
        ("sslmode=require&sslrootcert=lost.crt", "lost.crt: No such file"),
        ("sslmode=require&sslcrl=lists/revoked.crl", "sslcrl. It needs a root certificate"),
        ("user=plain&sslrootcert=stranger.crt", "does not verify against stranger.crt"),
    ],
)
async def test_a_demand_that_is_not_met_is_refused_even_if_psql_goes_on(hosted, url, case, cause):
    assert psql(hosted, url(case)).returncode == 0
    assert cause in await refused(url(case))


@pytest.mark.skipif(sys.platform != "linux", reason="The library has another name.")
def test_every_parameter_of_libpq_is_followed_ignored_or_refused(hosted):
    # In a process of its own, since it brings another OpenSSL. An option is seven pointers wide.
    listing = f"""import ctypes, itertools
libpq = ctypes.CDLL("{hosted.programs.parent}/lib/libpq.so")
libpq.PQconndefaults.restype = ctypes.POINTER(ctypes.c_char_p * 7)
print(*(name.decode() for name in itertools.takewhile(bool, (row[0] for row in libpq.PQconndefaults()))))"""
    names = subprocess.check_output([sys.executable, "-c", listing], text=True).split()
    assert sorted(names) == sorted(KNOWN)


async def test_with_channel_binding_a_server_with_another_certificate_is_told_nothing(url):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain("stranger.crt", "stranger.key")
    heard = []

    async def listen(reader, writer):
        heard.append(await reader.read(1000))
        writer.close()

    async with await asyncio.start_server(listen, "127.0.0.1", 0, ssl=context) as server:
        query = f"port={server.sockets[0].getsockname()[1]}&sslnegotiation=direct"
        assert "does not verify" in await refused(url(f"SSL_CERT_FILE=ca.crt {query}&{NEON}"))
        assert not any(heard)
        await refused(url(f"{query}&sslmode=require"))
        assert b"user\0gm" in heard[-1]


async def test_the_usual_root_certificate_is_found_in_the_home_folder(url, tmp_path):
    (tmp_path / ".postgresql").mkdir()
    shutil.copy("stranger.crt", tmp_path / ".postgresql/root.crt")
    assert f"does not verify against {tmp_path}/.postgresql/root.crt" in await refused(url("sslmode=require"))


async def test_the_fallback_name_is_used_and_text_stays_utf8(url):
    query = "SELECT current_setting('application_name') || current_setting('client_encoding') || '🎲'"
    assert await answer(url("fallback_application_name=gm&client_encoding=LATIN1"), query) == "gmUTF8🎲"


@pytest.mark.skipif(sys.platform != "linux", reason="The options are Linux's.")
async def test_keepalives_reach_the_socket(url):
    query = "keepalives_idle=31&keepalives_interval=7&keepalives_count=4&tcp_user_timeout=9000"
    connection = await connect(url(query))
    tcp = connection._transport.get_extra_info("socket")
    options = (socket.TCP_KEEPIDLE, socket.TCP_KEEPINTVL, socket.TCP_KEEPCNT, socket.TCP_USER_TIMEOUT)
    assert tcp.getsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE)
    assert [tcp.getsockopt(socket.IPPROTO_TCP, option) for option in options] == [31, 7, 4, 9000]
    await connection.close()
    assert "keepalives_count. It is more than" in await refused(url("keepalives_count=9999"))


async def test_a_silent_host_gets_its_connect_timeout_and_is_then_tried_last(url):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        both = url(f"host=127.0.0.1,127.0.0.1&port={silent.getsockname()[1]},{{port}}&connect_timeout=")
        started = time.monotonic()
        assert await answer(both + "1", "SELECT 1") == 1
        assert 1 <= time.monotonic() - started < 5
        assert await asyncio.wait_for(answer(both + "0", "SELECT 1"), 5) == 1


async def test_a_file_that_goes_missing_under_a_running_service_counts_as_an_outage(url):
    with pytest.raises(LOST, match="root certificate"):
        await open_connection(url("sslrootcert=lost.crt"), 5)


def test_a_context_is_built_once(url):
    first, second = (tls.context_for("db.test", parameters_of(url(NEON))) for _ in range(2))
    assert first is second


async def test_variables_meant_for_another_database_leave_the_private_cluster_alone(cluster, url):
    url("PGHOSTADDR=127.0.0.1 PGCHANNELBINDING=require PGREQUIREAUTH=md5 PGOPTIONS=--lost=1 PGSERVICE=lost ")
    assert await answer(cluster.url, "SELECT inet_server_addr() IS NULL")


def test_the_service_runs_on_neons_url_and_says_once_how_it_is_protected(url):
    neon = url(f"{NEON}&host=db.test&hostaddr=127.0.0.1&keepalives_idle=30")
    assert "does not verify" in fails("serve", "--port", 0, database_url=neon)
    url("SSL_CERT_FILE=ca.crt ")
    with Server(neon) as server:
        assert server.session("rip").state()["seq"] == 0
        assert server.output().count("certificate is verified against the system's authorities") == 1
