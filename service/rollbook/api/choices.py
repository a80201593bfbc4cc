"""The order of a field's choices. msgspec sorts them, and a form should offer them as the game lists them."""

from collections.abc import Iterable, Iterator
from typing import Any, Literal, get_args, get_origin

from msgspec import Struct
from msgspec.structs import fields

from rollbook.api.contract.naming import class_of
from rollbook.api.contract.schemas import Schema, rewrite


def in_declared_order(schemas: Schema, kinds: Iterable[Any]) -> Schema:
    """The schemas of these classes, with each `enum` in the order of its `Literal`."""
    hints = [field.type for kind in kinds if issubclass(class_of(kind), Struct) for field in fields(kind)]
    declared = {frozenset(choices): list(choices) for hint in hints for choices in _literals(hint)}

    def reorder(node: Schema) -> Schema:
        choices = node.get("enum")
        return node | {"enum": declared.get(frozenset(choices), choices)} if type(choices) is list else node

    return rewrite(schemas, reorder)


def _literals(hint: Any) -> Iterator[tuple[Any, ...]]:
    if get_origin(hint) is Literal:
        yield get_args(hint)
    for part in get_args(hint):
        yield from _literals(part)
