"""Debian's nginx and PgBouncer, each on a socket of its own."""

import shutil
import socket
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import pytest

from rollbook.server.cluster.account import account_for
from tests.operations.program import eventually

ROOT = Path(__file__).parents[2]


def needs(program):
    return pytest.mark.skipif(not shutil.which(program), reason=f"{program} is not installed")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@contextmanager
def running(process, ready):
    with process:
        try:
            eventually(lambda: process.poll() is not None or ready())
            assert process.poll() is None
            yield
        finally:
            process.terminate()


def nginx(folder, configuration):
    """What it would keep in the system's folders, it keeps in `folder`."""
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    paths = "".join(f"{kind}_temp_path {folder}/{kind};" for kind in kinds)
    (folder / "nginx.conf").write_text(configuration.replace("http {", "http {" + paths, 1))
    pid = folder / "nginx.pid"
    options = f"daemon off; master_process off; pid {pid};"
    command = ["nginx", "-e", "stderr", "-c", folder / "nginx.conf", "-g", options]
    return running(subprocess.Popen(command), pid.exists)


@contextmanager
def pgbouncer(cluster, database):
    """The database's URL through a transaction pooler, which runs as the cluster's own user."""
    url, account = urlsplit(database), account_for(cluster.data_dir / "postgres")
    with tempfile.TemporaryDirectory() as parent:
        account.make_private_folder(folder := Path(parent) / "pooler")
        with (
            account.path_into(Path(parse_qs(url.query)["host"][0])) as (postgres, to_postgres),
            account.path_into(folder) as (own, to_own),
        ):
            (folder / "pgbouncer.ini").write_text(
                f"[databases]\npooled = host={postgres} dbname={url.path[1:]} user=rollbook\n"
                f"[pgbouncer]\nunix_socket_dir = {own}\nauth_type = any\n"
                "pool_mode = transaction\ndefault_pool_size = 3\nserver_round_robin = 1\n"
            )
            process = account.spawn(
                [shutil.which("pgbouncer"), own / "pgbouncer.ini"],
                inherit=to_postgres + to_own,
                output=subprocess.DEVNULL,
                stdin=subprocess.DEVNULL,
            )
        with running(process, (folder / ".s.PGSQL.6432").exists):
            yield f"postgresql:///pooled?host={folder}&port=6432&user=rollbook"
