"""Starting the peers."""

import os
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

PEERS = Path(__file__).with_name("peers")


def postgres_variables(url):
    parts = urlsplit(url)
    query = {name: value for name, (value,) in parse_qs(parts.query).items()}
    return {
        "PGHOST": query["host"],
        "PGPORT": query["port"],
        "PGUSER": query["user"],
        "PGDATABASE": parts.path[1:],
    }


@contextmanager
def peer(script, **environment):
    """A server from `peers/`, on a free port."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = ["node", PEERS / script]
    if script.endswith(".py"):
        command = [
            sys.executable,
            "-m",
            "uvicorn",
            f"tests.bench.peers.{script[:-3]}:app",
            "--port",
            str(port),
        ]
        command += ["--log-level=warning", "--no-access-log", "--no-server-header", "--no-proxy-headers"]
        command += ["--timeout-keep-alive=600"]
    variables = os.environ | environment | {"PORT": str(port), "NODE_ENV": "production"}
    with subprocess.Popen(command, env=variables) as process:
        try:
            while process.poll() is None and not _answers(port):
                time.sleep(0.1)
            yield port
        finally:
            process.kill()


def _answers(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
