"""The HTTP API, as an OpenAPI document: FastAPI's own, with the games and the msgspec replies added."""

from collections.abc import Iterable, Sequence
from typing import Any, Union, get_args, get_origin, get_type_hints

import msgspec
from fastapi import FastAPI
from fastapi.openapi.utils import get_openapi
from fastapi.routing import iter_route_contexts

from rollbook.api.contract import errors
from rollbook.api.contract.components import Components
from rollbook.api.contract.examples import with_examples
from rollbook.api.contract.schemas import Schema, example_of, link, rewrite
from rollbook.api.problems import Problem
from rollbook.api.routing import TEXT
from rollbook.history.codec import codec_of
from rollbook_rules.engine.system import AnySystem

INTRODUCTION = """\
The referee and the record of a tabletop game. Create a session with the admin token, and then post commands
with one of the session's own tokens. The websocket feed is described in [asyncapi.json](asyncapi.json).

Players and spectators see less than the GM, so a field that may be withheld from them is not required.
A reply that differs by game names its game in `system`.
Every error is an RFC 9457 problem with a stable `code`, and every reply has an `X-Request-Id`.
"""
TAGS = {
    "Sessions": "Start here: sessions, and the tokens that open them.",
    "Play": "Every roll, move and correction is a command.",
    "State": "How things stand, and what each character may do.",
    "History": "The log, and what can be summed up from it.",
    "Transfer": "A session's log, copied to a file or to a new session.",
    "Games": "Each game's commands and catalogue.",
    "Operations": "For whatever runs the service.",
}
JSON = "application/json"
ETAG = {"ETag": {"description": "The point in history that the reply shows.", "schema": TEXT}}


def openapi(api: FastAPI, games: Sequence[AnySystem]) -> Schema:
    document, replies = fastapis_document(api), _replies(api)
    shapes = [shape for shapes in replies.values() for shape in shapes]
    components = Components(games, [], [*shapes, Problem], document["components"]["schemas"])
    paths = components.filled(document["paths"])
    for path in paths.values():
        for operation in path.values():
            _complete(operation, [components.shapes[shape] for shape in replies[operation["operationId"]]])
            content = operation.get("requestBody", {}).get("content", {}).get(JSON, {})
            if content.get("schema") == link("Command"):
                content["examples"] = _command_examples(games)
    return {
        "openapi": "3.1.0",
        "info": {"title": api.title, "version": api.version, "description": INTRODUCTION},
        # Relative to this document, so that it is right behind any proxy and path prefix.
        "servers": [{"url": "."}],
        "tags": [{"name": name, "description": what} for name, what in TAGS.items()],
        "paths": paths,
        "components": {
            "securitySchemes": document["components"]["securitySchemes"],
            "responses": errors.responses(),
            "schemas": rewrite(with_examples(components), _defaults_in_words),
        },
    }


def fastapis_document(api: FastAPI) -> Schema:
    """The routes and the pydantic models, without FastAPI's errors, which the service never sends."""
    document = get_openapi(title=api.title, version=api.version, routes=api.routes)
    schemas = document["components"]["schemas"]
    del schemas["HTTPValidationError"], schemas["ValidationError"]
    for schema in schemas.values():
        for field in schema.get("properties", {}).values():
            # It only repeats the field's name, and generators would name classes after it.
            field.pop("title", None)
    return rewrite(document, _whole_limits)


def _whole_limits(node: Schema) -> Schema:
    """A schema with an integer's limits as integers. FastAPI writes them as floats."""
    limits = ("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum")
    return node | {key: int(node[key]) for key in limits if key in node and node.get("type") == "integer"}


def _replies(api: FastAPI) -> dict[str, tuple[Any, ...]]:
    """The shapes that each operation's `Reply` names. One that returns anything else has none."""
    replies = {}
    for route in iter_route_contexts(api.routes):
        if getattr(route, "include_in_schema", False):
            shape = getattr(get_type_hints(route.endpoint).get("return"), "shape", None)
            shapes = get_args(shape) if get_origin(shape) is Union else (shape,)
            replies[route.unique_id] = shapes if shape else ()
    return replies


def _complete(operation: Schema, shapes: list[Schema]) -> None:
    operation["summary"] = operation["summary"].capitalize()
    operation["parameters"] = [_plain(parameter) for parameter in operation.get("parameters", ())]
    operation.setdefault("security", [])
    status = min(operation["responses"])
    success = operation["responses"][status]
    success["description"] = {"201": "Created.", "204": "Done."}.get(status, "The reply.")
    if shapes:
        success["content"] = {JSON: {"schema": {"oneOf": shapes} if shapes[1:] else shapes[0]}}
    elif success.get("content", {}).get(JSON) == {"schema": {}}:
        del success["content"][JSON]
    if "content" in success and operation["security"] == [{"session": []}]:
        success["headers"] = ETAG | success.get("headers", {})
    operation["responses"] = {status: success} | errors.refusals_of(operation)


def _plain(parameter: Schema) -> Schema:
    """A parameter without the null that FastAPI allows if it is optional, which a URL cannot say."""
    schema = {key: value for key, value in parameter["schema"].items() if key not in ("title", "description")}
    return parameter | {"schema": schema.pop("anyOf", [schema])[0]}


def _defaults_in_words(schema: Schema) -> Schema:
    """A schema with its defaults in words. openapi-typescript would make those fields compulsory."""
    for field in schema.get("properties", {}).values() if schema.get("type") == "object" else ():
        if (default := field.pop("default", None)) not in (None, [], {}):
            said = f"By default, `{msgspec.json.encode(default).decode()}`."
            field["description"] = f"{field.get('description', '')} {said}".strip()
    return schema


def _command_examples(games: Iterable[AnySystem]) -> Schema:
    """A few examples of commands, since viewers such as Swagger UI walk the whole union for each."""
    kinds = {tag: kind for game in games for tag, kind in codec_of(game).requests.items()}
    tags = ["roll", *(f"{game.name}.add_character" for game in games), "undo"]
    return {tag: {"value": example} for tag in tags if (example := example_of(kinds[tag]))}
