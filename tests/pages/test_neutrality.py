"""The pages know no game. The words that they may not use come from the registered games themselves."""

import re
from functools import cache
from pathlib import Path

import pytest
from msgspec import Struct, inspect

import rollbook
from rollbook_rules.registry import SYSTEMS
from rollbook_rules.shared.vocabulary import vocabulary_of

WEB = Path(rollbook.__file__).parent / "web"

ORDINARY = set()


def structs_in(info, found):
    """Add every struct that a type is made of."""
    if isinstance(info, tuple):
        for part in info:
            structs_in(part, found)
    elif isinstance(info, Struct) and type(info).__module__ == inspect.__name__:
        kind = getattr(info, "cls", None)
        kind = getattr(kind, "__origin__", kind)
        if id(info) not in found:
            found[id(info)] = kind
            structs_in(tuple(getattr(info, name) for name in info.__struct_fields__), found)
    return found
