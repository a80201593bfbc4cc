"""Starting: the schema, the data folder, and one clear line when either will not do."""

import asyncio
import re
import socket
import stat
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import asyncpg
import psutil
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import NullPool
from sqlalchemy.ext.asyncio import create_async_engine

from rollbook.server.cluster import Cluster, postmaster, programs
from rollbook.store.migrating import MIGRATION_LOCK, migrate
from rollbook.store.schema import SCHEMA, VERSION_TABLE, metadata
from tests.operations.program import eventually, fails, succeeds
from tests.operations.proxies import ROOT
from tests.operations.watching import holding
from tests.servers import Server, bearer, new_database, sql

CATALOGUE = {
    "columns": """SELECT table_name, ordinal_position, column_name, udt_name, is_nullable, column_default,
        collation_name FROM information_schema.columns WHERE table_name = ANY($1)""",
    "indexes": "SELECT indexdef FROM pg_indexes WHERE tablename = ANY($1)",
    "keys": """SELECT conrelid::regclass::text, pg_get_constraintdef(oid) FROM pg_constraint
        WHERE conrelid::regclass::text = ANY($1)""",
}


async def on_connection(url, work):
    engine = create_async_engine(
        "postgresql+asyncpg://", async_creator=lambda: asyncpg.connect(url), poolclass=NullPool
    )
    async with engine.begin() as connection:
        return await connection.run_sync(work)


def test_the_migration_makes_the_tables_that_the_program_declares(cluster, database):
    declared = new_database(cluster)
    asyncio.run(on_connection(declared, metadata.create_all))
    asyncio.run(migrate(database))
    for query in CATALOGUE.values():
        made, wanted = (
            {tuple(row) for row in sql(url, query, list(metadata.tables))} for url in (database, declared)
        )
        assert made and made == wanted
    assert (
        asyncio.run(
            on_connection(
                database,
                lambda c: compare_metadata(
                    MigrationContext.configure(c, opts={"version_table": VERSION_TABLE}), metadata
                ),
            )
        )
        == []
    )


def test_two_services_may_migrate_at_once(database):
    waiting = """SELECT FROM pg_locks JOIN pg_database ON oid = database
        WHERE locktype = 'advisory' AND NOT granted AND datname = current_database()"""
    with ExitStack() as stack, ThreadPoolExecutor(2) as threads:
        with holding(database, f"SELECT pg_advisory_xact_lock({MIGRATION_LOCK})"):
            starting = [threads.submit(stack.enter_context, Server(database)) for _ in range(2)]
            eventually(lambda: len(sql(database, waiting)) == 2)
        first, second = (server.result() for server in starting)
        assert first.session("rip").at(second).state()["seq"] == 0


def test_migrate_makes_the_schema_and_a_newer_one_is_refused(database):
    assert succeeds("migrate", "--database", database) == f"The database has schema {SCHEMA}.\n"
    sql(database, "UPDATE rollbook_version SET version_num = '9999'")
    assert "newer than this program" in fails("serve", "--port", 0, "--database", database)


def test_another_programs_alembic_version_is_left_alone(database):
    sql(database, "CREATE TABLE alembic_version AS SELECT '0001' AS version_num")
    with Server(database) as server:
        assert server.session("rip").do("roll", dice="1d6")["seq"] == 1
    assert sql(database, "SELECT * FROM alembic_version")[0][0] == "0001"


def test_another_programs_table_of_the_same_name_is_named_and_nothing_is_made(database):
    sql(database, "CREATE TABLE events (id integer)")
    line = fails("migrate", "--database", database)
    assert "Another program" in line and '"events"' in line and "newer" not in line
    assert len(sql(database, "SELECT FROM pg_tables WHERE schemaname = 'public'")) == 1


def test_the_version_is_the_newest_in_the_changelog():
    newest = re.search(r"^## (\S+)", (ROOT / "CHANGELOG.md").read_text(), re.MULTILINE)[1]
    assert succeeds("--version").startswith(f"Rollbook {newest} (format ")


def test_an_unreachable_database_is_one_line_without_its_password():
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        url = f"postgresql://gm:hunter2@127.0.0.1:{deaf.getsockname()[1]}/rollbook"
        line = fails("serve", "--port", 0, "--database", url)
    assert "Cannot reach the database" in line and "hunter2" not in line


def test_a_malformed_url_is_one_line_without_its_password():
    line = fails("migrate", "--database", "postgresql://gm:hunter/2@127.0.0.1/rollbook")
    assert "URL is not valid" in line and "hunter" not in line


def test_a_port_in_use_is_one_line(server):
    line = fails("serve", "--port", server.port, "--database", server.database)
    assert f"port {server.port}: Address already in use" in line


def test_a_bad_setting_is_named():
    assert "workers" in fails("serve", workers=0)


def test_a_data_folder_has_one_service_which_keeps_its_cluster_running_until_it_stops(tmp_path):
    with Server(None, data_dir=tmp_path, admin_token="") as server:
        assert "Another Rollbook is already using" in fails("serve", "--port", 0, "--data-dir", tmp_path)
        token = tmp_path / "admin-token"
        assert stat.S_IMODE(token.stat().st_mode) == 0o600

        (postgres,) = psutil.Process(server.process.pid).children()
        postgres.kill()
        eventually(lambda: "started again" in server.output())
        admin = bearer(token.read_text().strip())
        eventually(lambda: server.http.get("/v1/sessions", headers=admin).status_code == 200)
        assert server.stop() == 0
    assert not Cluster(tmp_path).running()


def test_a_cluster_that_will_not_stop_in_order_is_stopped_at_once(tmp_path, monkeypatch):
    monkeypatch.setattr(postmaster, "ORDERLY_STOP_SECONDS", 0.2)
    with Cluster(tmp_path) as cluster:
        ((pid,),) = sql(cluster.url, "SELECT pid FROM pg_stat_activity WHERE backend_type = 'checkpointer'")
        psutil.Process(pid).suspend()
    assert not cluster.running()
    assert "immediate shutdown" in (tmp_path / "postgres.log").read_text()


def test_the_first_download_of_postgres_is_announced(tmp_path, monkeypatch, capsys):
    def download(command, **_):
        assert "Fetching Postgres" in capsys.readouterr().err
        command[-1].mkdir()
        (command[-1] / programs.COMPLETE).touch()

    monkeypatch.setattr(programs, "cache_dir", lambda: tmp_path)
    monkeypatch.setattr(programs.subprocess, "run", download)
    assert programs.fetched_programs() == programs.fetched_programs()
    assert capsys.readouterr().err == ""
