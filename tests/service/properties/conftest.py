import pytest

from tests.operations.program import run
from tests.servers import new_database
from tests.service.properties.loaded import LoadedServer


@pytest.fixture(scope="module")
def loaded(cluster):
    """Whatever a module's games did, the server never failed, and `verify` finds nothing in them."""
    with LoadedServer(new_database(cluster)) as server:
        yield server
        assert "Traceback" not in server.output()
    verified = run("verify", "--database", server.database, timeout=3600)
    assert verified.returncode == 0, [
        line for line in verified.stdout.splitlines() if "no findings" not in line
    ]
