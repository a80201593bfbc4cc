"""Hints for whatever draws a form. Each goes into a field's JSON Schema, and none is enforced by itself."""

from typing import Annotated, Any

from msgspec import Meta

from rollbook_rules.data import Id

PROMINENT = Meta(extra_json_schema={"x-prominent": True})
"""A field of a sheet that most characters fill in."""

GM_SETS = Meta(extra_json_schema={"x-gm-only": True})
"""`for_gm` for a field of a sheet, whose description then need not say so: players may still read it."""

GM_WRITES_OUT = Meta(extra_json_schema={"x-gm-writes-out": True})
"""A field in which a player may name what the catalogue has, and only the GM may write something out."""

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


def under(heading: str) -> Meta:
    """A field of a sheet that shares a part of the editor with the others under this heading."""
    return Meta(extra_json_schema={"x-heading": heading})


def usual_keys(keys: dict[str, dict[str, Any]]) -> Meta:
    """A map's usual keys, each with what a field's schema could say: a `title`, a `default`, a hint."""
    return Meta(extra_json_schema={"x-keys": keys})


def marks(field: str) -> Meta:
    """A list of names from another of the sheet's lists. Null stands for the first of them."""
    return Meta(extra_json_schema={"x-marks": field})


def share_of(field: str, rest: str, named_on: str) -> Meta:
    """A part of another number, whose `rest` has this title. It matters for what that shelf's things name."""
    return Meta(extra_json_schema={"x-share": {"of": field, "rest": rest, "named_on": named_on}})


def maximum_of(bar: str) -> Meta:
    """A number that sets this bar's maximum, which the rules work out while it is blank."""
    return Meta(extra_json_schema={"x-maximum-of": bar})
