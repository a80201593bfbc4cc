"""The source of `rollbook.client.shapes`: the replies' schemas as TypedDicts, with what all games share.

The client gets a copy, so that importing it loads nothing of the server.
"""

import json
from textwrap import indent
from typing import Any

from fastapi import FastAPI

from rollbook.api.contract.games import views_of
from rollbook.api.contract.naming import Names
from rollbook.api.contract.openapi import fastapis_document
from rollbook.api.contract.schemas import COMPONENTS, Schema, describe, link, reached_from, rewrite
from rollbook.history import shapes
from rollbook.history.game_parts import GAME_PART
from rollbook_rules.engine.descriptions import Derived
from rollbook_rules.engine.state import Character, Encounter, State

RETURNED = ("State", "Action", "UnseenAction", "LoggedAction", "CreatedSession", "IssuedToken")
HEADER = '''\
"""The types of replies, with the fields that all games share. /openapi.json has each game's own.

`make contracts` writes this file from the service's own types.
"""

from typing import Any, Literal, NotRequired, TypedDict
'''
SCALARS = {"string": "str", "integer": "int", "number": "float", "boolean": "bool", "null": "None"}


def client_types(api: FastAPI) -> str:
    views = views_of(State[Character, Encounter, Any, Any], Character, Derived, Encounter)
    replies = [*views.values(), shapes.Action, shapes.UnseenAction, shapes.LoggedAction]
    schemas = describe(replies, Names(), sent=())[1] | fastapis_document(api)["components"]["schemas"]

    def fill(node: Schema) -> Schema:
        if (part := node.get(GAME_PART)) in views:
            return link(part)
        return {"type": "string" if part == "tag" else "object"} if part else node

    reached = reached_from({name: link(name) for name in RETURNED}, schemas := rewrite(schemas, fill))
    classes = [_class(name, schema, schemas) for name, schema in reached.items() if "properties" in schema]
    return "\n\n".join([HEADER, *classes])


def _class(name: str, schema: Schema, schemas: dict[str, Schema]) -> str:
    lines = []
    if about := schema.get("description"):
        lines.append(f'"""{about}\n"""\n' if "\n" in about else f'"""{about}"""\n')
    for field, described in schema["properties"].items():
        hint = _hint(described, schemas)
        lines.append(f"{field}: {hint if field in schema['required'] else f'NotRequired[{hint}]'}")
    return f"class {name}(TypedDict):\n{indent('\n'.join(lines), '    ')}\n"


def _hint(schema: Schema, schemas: dict[str, Schema]) -> str:
    match schema:
        case {"$ref": str(address)}:
            name = address.removeprefix(COMPONENTS)
            return name if "properties" in schemas[name] else _hint(schemas[name], schemas)
        case {"anyOf": choices} | {"oneOf": choices}:
            return " | ".join(sorted((_hint(choice, schemas) for choice in choices), key="None".__eq__))
        case {"enum": values}:
            return f"Literal[{', '.join(map(json.dumps, values))}]"
        case {"type": "array"}:
            return f"list[{_hint(schema.get('items') or {}, schemas)}]"
        case {"type": "object"}:
            return f"dict[str, {_hint(schema.get('additionalProperties') or {}, schemas)}]"
    return SCALARS.get(schema.get("type", ""), "Any")
