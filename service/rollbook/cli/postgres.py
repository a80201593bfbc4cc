"""`rollbook update-postgres`."""

from typer import Typer, echo

from rollbook.cli.errors import fail
lazy from rollbook.server.cluster import ClusterError, layout, updating

app = Typer()


@app.command()
def update_postgres() -> None:
    """Fetch the newest minor version of the private cluster's Postgres, for its next start."""
    try:
        update = updating.update(layout.cache_dir())
    except ClusterError as error:
        fail(error)
    if update.before is None:
        echo(f"Fetched Postgres {update.after}.")
    elif update.before == update.after:
        echo(f"Postgres {update.after} is up to date.")
    else:
        echo(f"Updated Postgres from {update.before} to {update.after}. It takes effect at the next start.")
    for version in update.removed:
        echo(f"Removed an unused copy of Postgres {version}.")
    for version in update.in_use:
        echo(f"Postgres {version} is still in use. Restart Rollbook, then run this again to remove it.")
