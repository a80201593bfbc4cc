"""JSON Schemas of msgspec types, corrected for what the service really sends to whom."""

import json
from collections.abc import Callable, Container, Iterable, Mapping
from typing import Any, is_typeddict

import msgspec
from msgspec import UNSET, Struct, inspect
from msgspec.structs import astuple, fields

from rollbook.api.contract.naming import Names, class_of
from rollbook_rules.engine.messages import Request
from rollbook_rules.engine.secrecy import marks_of
from rollbook_rules.engine.state import Catalogue

Schema = dict[str, Any]

COMPONENTS = "#/components/schemas/"
_UNNAMED = "msgspec:"


def link(name: str) -> Schema:
    return {"$ref": COMPONENTS + name}


def rewrite(document: Schema, change: Callable[[Schema], Schema]) -> Schema:
    """A copy, with `change` applied to every object in it from the inside out."""
    copy: Schema = json.loads(msgspec.json.encode(document), object_hook=change)
    return copy


def linked_from(document: Schema) -> list[str]:
    """The names of the schemas that it refers to."""
    names = []

    def note(node: Schema) -> Schema:
        if isinstance(address := node.get("$ref"), str) and address.startswith(COMPONENTS):
            names.append(address.removeprefix(COMPONENTS))
        return node

    rewrite(document, note)
    return names


def reached_from(document: Schema, schemas: Mapping[str, Schema]) -> dict[str, Schema]:
    """The schemas that it refers to, at any remove. Each comes after those that it refers to."""
    seen, reached = set(), {}

    def follow(schema: Schema) -> None:
        for name in linked_from(schema):
            if name not in seen:
                seen.add(name)
                follow(schemas[name])
                reached[name] = schemas[name]

    follow(document)
    return reached


def classes_within(hints: Iterable[Any]) -> list[Any]:
    """Each class that gets a schema of its own, the outermost first."""
    found, waiting = {}, list[object](inspect.multi_type_info(list(hints)))
    for node in waiting:
        if isinstance(node, tuple):
            waiting += node
        elif isinstance(node, inspect.Field):
            waiting.append(node.type)
        elif isinstance(node, inspect.Type) and (kind := getattr(node, "cls", None)) not in found:
            if kind and not isinstance(node, inspect.CustomType):
                found[kind] = node
            waiting += astuple(node)
    return list(found)


def describe(
    hints: Iterable[Any], names: Names, sent: Container[Any], game: str = "", location: str = COMPONENTS
) -> tuple[list[Schema], dict[str, Schema]]:
    """The schema of each hint, and by name those of the classes within them.

    The classes in `sent` are part of a request, and the others only of replies.
    """
    kinds = classes_within(hints := list(hints))
    tops, found = msgspec.json.schema_components([*kinds, *hints], ref_template=_UNNAMED + "{name}")

    schemas, addresses = {}, {}
    for kind, top in zip(kinds, tops, strict=False):
        name, schema = names.of_class(kind, game), found[top["$ref"].removeprefix(_UNNAMED)]
        addresses[top["$ref"]] = location + name
        schemas[name] = schema | {"title": name}
        if is_typeddict(class_of(kind)):
            schemas[name]["additionalProperties"] = False
        elif issubclass(class_of(kind), Struct) and "properties" in schema:
            schemas[name] |= _as_used(kind, schema, kind in sent)

    def tidy(node: Schema) -> Schema:
        if isinstance(node.get("$ref"), str):
            node["$ref"] = addresses.get(node["$ref"], node["$ref"])
        if "anyOf" in node and "discriminator" in node:
            mapping = node["discriminator"]["mapping"]
            mapping |= {tag: addresses[address] for tag, address in mapping.items()}
            node["oneOf"] = node.pop("anyOf")
        elif {} in node.get("anyOf", ()):
            # This is an `Encoded`, whose JSON is the same in either form.
            forms = [form for form in node.pop("anyOf") if form]
            node |= {"anyOf": forms} if forms[1:] else forms[0]
        return node

    tidied = rewrite({"tops": tops[len(kinds) :], "schemas": schemas}, tidy)
    return tidied["tops"], tidied["schemas"]


def example_of(kind: type[Request]) -> Schema | None:
    """A command's example, unless its game gives none that would be accepted."""
    example = {"type": class_of(kind).__struct_config__.tag, **kind.example}
    try:
        msgspec.convert(example, kind)
    except msgspec.ValidationError:
        return None
    return example


def _as_used(kind: Any, schema: Schema, is_request: bool) -> Schema:
    """A struct's fields as they are sent. A reply has more than msgspec requires, and a player's fewer."""
    cls = class_of(kind)
    marks, config = marks_of(cls), cls.__struct_config__
    # Whoever sees the data at all has the clearance that its subject takes.
    least = marks.clearances.get(marks.subject or "", min(marks.clearances.values(), default=0))
    has_secrets = bool(marks.clearances) or issubclass(cls, Catalogue)
    properties = dict(schema["properties"])
    required = []
    if config.tag:
        properties[config.tag_field] = {"type": "string", "enum": [config.tag]}
        required.append(config.tag_field)

    for field in fields(kind):
        name = field.encode_name
        may_be_left_out = is_request or config.omit_defaults or field.default is UNSET
        is_secret = has_secrets and marks.clearances.get(field.name, least + 1) > least
        if (field.required or not may_be_left_out) and not is_secret:
            required.append(name)
        if not may_be_left_out:
            properties[name].pop("default", None)
        if field.name in marks.references and field.name != marks.subject:
            properties[name] = _maskable(properties[name])

    used: Schema = {"properties": properties, "required": required}
    if issubclass(cls, Request) and (example := example_of(kind)):
        used["examples"] = [example]
    return used


def _maskable(schema: Schema) -> Schema:
    if schema.get("type") != "string":
        return schema
    return {
        "anyOf": [{"type": "string"}, {"type": "null"}],
        "description": "A character's id. Players get null while the character is hidden.",
    }
