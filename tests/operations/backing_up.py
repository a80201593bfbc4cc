"""Backing up and restoring in the test's own process, which is quicker than the command."""

import asyncio
import secrets

from rollbook.store import backups, restoring
from rollbook.store.migrating import migrate


def back_up(url, path):
    return asyncio.run(backups.back_up(url, path))


def restore(url, path, **options):
    """It replaces what is there, which it saves beside the backup."""
    with backups.opened(path) as backup:
        asyncio.run(migrate(url))
        saved = path.with_name(f"replaced-{secrets.token_hex(4)}.zip")
        return asyncio.run(restoring.restore(url, backup, replace=lambda: saved, **options))
