"""No stored type changes its shape without an upgrade step. docs/stored-data.md says how to write one."""

from typing import Annotated

from alembic.script import ScriptDirectory
from msgspec import Meta

from rollbook.history.formats import FORMAT, UPGRADES, Upgrade, unchanged
from rollbook.store import backups, migrating
from rollbook.store.schema import SCHEMA, metadata
from rollbook_rules.data import Data
from tests.formats import shapes
from tests.formats.frozen import FOLDERS

RELEASED = max(FOLDERS)


def unmet(released, today, step):
    """What has changed or gone since the release, and has no rewrite in the step."""
    changes = {}
    for name, lines in released.items():
        *_, part, tag = ["", *name.split()]
        rewrite = (
            getattr(step, f"{part}s").get(tag) if part else getattr(step, {"screen": "policy"}.get(tag, tag))
        )
        if today.get(name) != lines and not rewrite:
            changes[name] = sorted(set(lines) ^ set(today.get(name, ())))
    return changes


def test_each_change_since_the_last_release_has_an_upgrade_step():
    released, today = shapes.read(FOLDERS[RELEASED]), shapes.shapes()
    if FORMAT == RELEASED:
        assert today == released, "This format is released. Raise FORMAT, and add a step to UPGRADES."
    else:
        assert unmet(released, today, UPGRADES[RELEASED]) == {}


def test_every_format_but_the_newest_is_frozen_and_has_a_step():
    assert list(UPGRADES) == list(range(1, FORMAT))
    assert set(UPGRADES) <= set(FOLDERS) <= {*UPGRADES, FORMAT}


def test_every_schema_has_its_migration_and_its_list_of_tables_to_back_up():
    scripts = ScriptDirectory(migrating.scripts())
    assert scripts.get_current_head() == SCHEMA
    assert {script.revision for script in scripts.walk_revisions()} == set(backups.TABLES)
    assert set(backups.TABLES[SCHEMA]) == set(metadata.tables) - {"snapshots"}


def test_a_new_name_type_or_default_is_a_change_at_any_depth_and_a_new_bound_is_none():
    def holding(name="rating", kind=int, default=0):
        weapon = type("Weapon", (Data,), {"__annotations__": {name: kind}, name: default})
        sheet = type("Sheet", (Data,), {"__annotations__": {"weapons": tuple[weapon, ...] | None}})
        return {"rip event defined": shapes.shape_of(sheet)}

    for changed in (holding(name="damage"), holding(kind=float), holding(default=1), {}):
        assert list(unmet(holding(), changed, Upgrade())) == ["rip event defined"]
        assert unmet(holding(), changed, Upgrade(events={"defined": unchanged})) == {}
    assert unmet(holding(), holding(kind=Annotated[int, Meta(le=5)]), Upgrade()) == {}
