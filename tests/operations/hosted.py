"""A Postgres as a host offers it, on loopback: TCP, TLS under an authority of its own, and SCRAM."""

import os
import subprocess
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from rollbook.server.cluster import postmaster
from rollbook.server.cluster.account import account_for
from rollbook.server.cluster.creation import create_cluster
from rollbook.server.cluster.layout import Layout
from rollbook.server.cluster.programs import fetched_programs
from tests.operations.proxies import free_port, running

PASSWORD = "hunter2+"
ROLES = f"""CREATE ROLE gm LOGIN SUPERUSER PASSWORD '{PASSWORD}'
CREATE ROLE plain LOGIN PASSWORD '{PASSWORD}'
CREATE ROLE carded LOGIN
"""
ACCESS = """hostssl all gm 127.0.0.1/32 scram-sha-256
hostnossl all plain 127.0.0.1/32 scram-sha-256
hostssl all carded 127.0.0.1/32 cert
"""
AUTHORITY = "[ca]\ndefault_ca = own\n[own]\ndatabase = index\ndefault_md = sha256\ndefault_crl_days = 2\n"


@dataclass(frozen=True)
class Hosted:
    programs: Path
    files: Path
    port: int


def make_certificates(openssl, folder):
    """Two authorities, the server's and a client's certificates, and lists before and after a revocation."""

    def run(arguments):
        subprocess.run([openssl, *arguments.split()], cwd=folder, check=True, capture_output=True)

    def certificate(name, options=""):
        key = "-newkey ec -pkeyopt ec_paramgen_curve:P-256"
        run(f"req -x509 {key} -subj /CN={name} -keyout {name}.key -out {name}.crt {options or '-noenc'}")

    names = "-noenc -addext subjectAltName=IP:127.0.0.1,DNS:db.test"
    signed = "-CA ca.crt -CAkey ca.key -addext basicConstraints=CA:false"
    certificate("ca")
    certificate("stranger", names)
    certificate("server", f"{names} {signed}")
    certificate("carded", f"-passout pass:sesame {signed}")
    (folder / "index").touch()
    (folder / "ca.conf").write_text(AUTHORITY)
    authority = "ca -config ca.conf -cert ca.crt -keyfile ca.key"
    run(f"{authority} -gencrl -out empty.crl")
    run(f"{authority} -revoke server.crt")
    (folder / "lists").mkdir()
    run(f"{authority} -gencrl -out lists/revoked.crl")
    run("rehash lists")


@contextmanager
def hosted_postgres(folder):
    programs, layout, port = fetched_programs(), Layout(folder), free_port()
    account = account_for(layout.cluster)
    create_cluster(layout, programs, account)
    make_certificates(programs / "openssl", folder)
    (layout.cluster / "pg_hba.conf").write_text(ACCESS)
    for name in ("ca.crt", "server.crt", "server.key"):
        (copy := layout.cluster / name).write_bytes((folder / name).read_bytes())
        copy.chmod(0o600)
        os.chown(copy, account.uid, account.gid)
    settings = f"listen_addresses=127.0.0.1 port={port} unix_socket_directories= ssl=on ssl_ca_file=ca.crt"
    with account.path_into(layout.cluster) as (data, inherit):
        account.run([programs / "postgres", "--single", "-D", data, "postgres"], inherit=inherit, feed=ROLES)
        command = [programs / "postgres", "-D", data, *(f"--{setting}" for setting in settings.split())]
        process = account.spawn(command, inherit=inherit, output=subprocess.DEVNULL, stdin=subprocess.DEVNULL)
    with running(process, lambda: (record := postmaster.read_pid_file(layout)) and record.ready):
        yield Hosted(programs, folder, port)
