"""`make bench`, or `python -m tests.bench PART…` for some of it."""

import resource
import sys
import tempfile
from importlib import import_module
from pathlib import Path

import uvloop

from rollbook.server.cluster import Cluster
from tests.servers import sql

PARTS = [
    "commands",
    "fanout",
    "rebuilding",
    "dice",
    "evening",
    "wide",
    "games",
    "extremes",
    "bulk",
    "opening",
]

resource.setrlimit(resource.RLIMIT_NOFILE, (resource.getrlimit(resource.RLIMIT_NOFILE)[1],) * 2)
with tempfile.TemporaryDirectory() as folder, Cluster(Path(folder)) as cluster:
    settings = ("server_version", "fsync", "synchronous_commit", "full_page_writes")
    print("Postgres:", ", ".join(f"{name} {sql(cluster.url, f'SHOW {name}')[0][0]}" for name in settings))
    for part in sys.argv[1:] or PARTS:
        sql(cluster.url, "CHECKPOINT")
        uvloop.run(import_module(f"tests.bench.{part}").measure(cluster))
