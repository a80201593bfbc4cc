"""Hints for whatever draws a form. Each goes into a field's JSON Schema, and none is enforced by itself."""

from typing import Annotated

from msgspec import Meta

from rollbook_rules.data import Id

PROMINENT = Meta(extra_json_schema={"x-prominent": True})
"""A field of a sheet that most characters fill in."""

Doer = Annotated[Id, Meta(extra_json_schema={"x-actor": True})]
"""The character who makes the move."""


def for_gm(meaning: str = "") -> Meta:
    """A field that is not offered to players. The command must still refuse it, with `Table.require_gm`."""
    description = f"GM only: {meaning}" if meaning else "GM only."
    return Meta(description=description, extra_json_schema={"x-gm-only": True})


def suggests(*lists: str) -> Meta:
    """A field that takes a name from these shelves of the catalogue, or these fields of a character.

    `stats` stands for what an effect can modify, and `shelves` for the names of the shelves.
    """
    return Meta(extra_json_schema={"x-suggests": list(lists)})
