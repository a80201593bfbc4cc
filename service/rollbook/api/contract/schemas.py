"""JSON Schemas of msgspec types, corrected for what the service really sends to whom."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping
from enum import Enum
from functools import cache
from typing import Any, get_args, get_origin

import msgspec
from msgspec import UNSET, Struct
from msgspec.structs import FieldInfo, fields

from rollbook_rules.engine.secrecy import marks_of
from rollbook_rules.registry import SYSTEMS

Schema = dict[str, Any]

COMPONENTS = "#/components/schemas/"
_UNNAMED = "msgspec:"


def link(name: str) -> Schema:
    return {"$ref": COMPONENTS + name}


def name_of(kind: Any) -> str:
    """A class's name, after that of the game to which it belongs."""
    name: str = _class_of(kind).__name__
    packages = {package for part in _parts(kind) for package in part.__module__.split(".")}
    game = next((system.title() for system in SYSTEMS if system in packages), "")
    return game + name.removeprefix(game)


def describe(
    requests: Mapping[str, Any], replies: Mapping[str, Any], location: str = COMPONENTS
) -> dict[str, Schema]:
    """A schema for each type under its given name, and for each class within them under its own."""
    roots, sent = {**requests, **replies}, _classes_within(requests.values())
    kinds = list(_classes_within(roots.values()))
    tops, found = msgspec.json.schema_components([*kinds, *roots.values()], ref_template=_UNNAMED + "{name}")

    schemas, addresses = {}, {}
    for kind, top in zip(kinds, tops, strict=False):
        name, schema = name_of(kind), found[top["$ref"].removeprefix(_UNNAMED)]
        assert name not in schemas, f"Two classes are called {name}."
        addresses[top["$ref"]] = location + name
        schemas[name] = schema | {"title": name}
        if issubclass(_class_of(kind), Struct):
            schemas[name] |= _as_used(kind, schema, kind in sent)
    schemas = dict(zip(roots, tops[len(kinds) :], strict=True)) | schemas

    def tidy(node: Schema) -> Schema:
        if "$ref" in node:
            node["$ref"] = addresses.get(node["$ref"], node["$ref"])
        if "discriminator" in node:
            mapping = node["discriminator"]["mapping"]
            mapping |= {tag: addresses[address] for tag, address in mapping.items()}
            node["oneOf"] = node.pop("anyOf")
        return node

    return dict(sorted(rewrite(schemas, tidy).items()))


def rewrite(document: Schema, change: Callable[[Schema], Schema]) -> Schema:
    """A copy, with `change` applied to every object in it from the inside out."""
    copy: Schema = json.loads(msgspec.json.encode(document), object_hook=change)
    return copy


def _as_used(kind: Any, schema: Schema, is_request: bool) -> Schema:
    """msgspec describes what it would decode. A reply has more fields than that, and a player's has fewer."""
    cls = _class_of(kind)
    marks, config = marks_of(cls), cls.__struct_config__
    # Whoever sees the data at all has the clearance that its subject takes.
    least = marks.clearances.get(marks.subject or "", min(marks.clearances.values(), default=0))
    properties = dict(schema["properties"])
    required = []
    if config.tag:
        properties["type"] = {"type": "string", "enum": [config.tag]}
        required.append("type")

    for field in _fields(kind):
        name = field.encode_name
        may_be_left_out = is_request or config.omit_defaults or field.default is UNSET
        is_secret = bool(marks.clearances) and marks.clearances.get(field.name, least + 1) > least
        if (field.required or not may_be_left_out) and not is_secret:
            required.append(name)
        if not may_be_left_out:
            properties[name].pop("default", None)
        if field.name in marks.references and field.name != marks.subject:
            properties[name] = _maskable(properties[name])

    used: Schema = {"properties": properties, "required": required}
    if is_request and hasattr(cls, "example"):
        used["examples"] = [({"type": config.tag} if config.tag else {}) | cls.example]
    return used


def _maskable(schema: Schema) -> Schema:
    if schema.get("type") != "string":
        return schema
    return {
        "anyOf": [{"type": "string"}, {"type": "null"}],
        "description": "A character's id. Players get null while the character is hidden.",
    }


def _classes_within(hints: Iterable[Any]) -> dict[Any, None]:
    found: dict[Any, None] = {}

    def visit(hint: Any) -> None:
        cls = _class_of(hint)
        if not (isinstance(cls, type) and issubclass(cls, Struct | Enum)):
            for part in get_args(hint):
                visit(part)
        elif hint not in found:
            found[hint] = None
            for field in _fields(hint) if issubclass(cls, Struct) else ():
                visit(field.type)

    for hint in hints:
        visit(hint)
    return found


@cache
def _fields(kind: Any) -> tuple[FieldInfo, ...]:
    return fields(kind)


def _class_of(hint: Any) -> Any:
    return get_origin(hint) or hint


def _parts(hint: Any) -> Iterator[Any]:
    yield _class_of(hint)
    for part in get_args(hint):
        yield from _parts(part)
