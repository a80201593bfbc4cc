"""Making a cluster, all or nothing, and checking one that is already there."""

import shutil
from pathlib import Path

from rollbook.server.cluster.account import Account
from rollbook.server.cluster.errors import ClusterError
from rollbook.server.cluster.layout import DATABASE, ROLE, Layout
from rollbook.server.cluster.liveness import liveness_lock
from rollbook.server.cluster.programs import major_version
lazy from rollbook.store.backups import flush_folder

# No password is needed: the socket's folder is closed to every other user.
INITDB_OPTIONS = (f"--username={ROLE}", "--auth-local=trust", "--auth-host=reject", "-EUTF8", "--locale=C")


def create_cluster(layout: Layout, programs: Path, account: Account) -> None:
    """Build the cluster and its database under another name, then rename it into place."""
    unfinished = layout.unfinished_cluster
    # The lock also waits out an initdb that a killed service left at work.
    with liveness_lock(layout) as lock:
        if unfinished.exists():
            shutil.rmtree(unfinished)
        account.make_private_folder(unfinished)
        with account.path_into(unfinished) as (folder, descriptors):
            inherit = [lock, *descriptors]
            account.run([programs / "initdb", "-D", folder, *INITDB_OPTIONS], inherit=inherit)
            account.run(
                [programs / "postgres", "--single", "-D", folder, "-c", "exit_on_error=on", "postgres"],
                inherit=inherit,
                feed=f"CREATE DATABASE {DATABASE}\n",
            )
        unfinished.rename(layout.cluster)
    flush_folder(layout.data_dir)


def check_version(layout: Layout, programs: Path, account: Account) -> None:
    version_file = layout.cluster / "PG_VERSION"
    if not version_file.is_file():
        raise ClusterError(f"{layout.cluster} is not a Postgres cluster: it has no PG_VERSION")
    made_by = version_file.read_text(errors="replace").strip()
    available = major_version(programs, account)
    if made_by != available:
        raise ClusterError(
            f"{layout.cluster} was made by Postgres {made_by}, but {programs} holds Postgres {available}: "
            f"give --postgres-bin a folder with version {made_by}"
        )
