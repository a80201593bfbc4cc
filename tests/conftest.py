"""Real parts for every test that needs them: one Postgres and one server for each test process."""

import gc
import tempfile
from pathlib import Path

import pytest

from rollbook.server.cluster import Cluster
from tests.servers import Server, new_database


def pytest_collection_finish():
    """Spare the collector all that has been imported, which it would go through again and again."""
    gc.freeze()
    gc.set_threshold(50_000)


@pytest.fixture(scope="session")
def cluster():
    with tempfile.TemporaryDirectory() as folder, Cluster(Path(folder)) as running:
        yield running


@pytest.fixture(scope="session")
def server(cluster):
    """Shared: a test that stops a server, or changes its settings, starts its own."""
    with Server(new_database(cluster)) as running:
        yield running


@pytest.fixture
def database(cluster):
    """The URL of an empty database."""
    return new_database(cluster)


@pytest.fixture
def phil(server):
    return server.session("phil")


@pytest.fixture
def rip(server):
    return server.session("rip")
