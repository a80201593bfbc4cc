"""The HTTP API, as an OpenAPI document."""

from collections.abc import Iterable

import msgspec
from fastapi import FastAPI
from fastapi.openapi.utils import get_openapi

from rollbook.api.commands import MAX_KEY
from rollbook.api.contract import errors
from rollbook.api.contract.examples import with_examples
from rollbook.api.contract.games import schemas_with
from rollbook.api.contract.operations import OPERATIONS, Operation, Shape
from rollbook.api.contract.replies import Problem
from rollbook.api.contract.schemas import Schema, link, name_of, rewrite
from rollbook.history.codec import codec_of
from rollbook_rules.registry import SYSTEMS

INTRODUCTION = """\
The referee and the record of a tabletop game. Create a session with the admin token, and then post commands
with one of the session's own tokens. The websocket feed is described in [asyncapi.json](asyncapi.json).

Players and spectators see less than the GM, so a field that may be withheld from them is not required.
Every error is an RFC 9457 problem with a stable `code`, and every reply has an `X-Request-Id`.
"""
TOKENS = {
    "session": "A GM's, player's or spectator's token for the session.",
    "admin": "The service's admin token. It manages sessions, and cannot read or play them.",
}
TAGS = {
    "Sessions": "Start here: sessions, and the tokens that open them.",
    "Play": "Every roll, move and correction is a command.",
    "State": "How things stand, and what each character may do.",
    "History": "The log, and what can be summed up from it.",
    "Transfer": "A session's log, copied to a file or to a new session.",
    "Games": "Each game's commands and catalogue.",
    "Operations": "For whatever runs the service.",
}
TEXT = {"type": "string"}
COMMAND_HEADERS = [
    {
        "name": "Idempotency-Key",
        "in": "header",
        "description": "A repeat with the same key gets the first action back, and does nothing more.",
        "schema": TEXT | {"minLength": 1, "maxLength": MAX_KEY},
    },
    {
        "name": "If-Match",
        "in": "header",
        "description": "An earlier reply's `ETag`. The command is refused if anything has happened since.",
        "schema": TEXT,
    },
]
ETAG = {"ETag": {"description": "The point in history that the reply shows.", "schema": TEXT}}
REPLAYED = {"Idempotent-Replayed": {"description": "The key had already made this action.", "schema": TEXT}}


def openapi(api: FastAPI) -> Schema:
    paths = get_openapi(title=api.title, version=api.version, routes=api.routes)["paths"]
    routes = {route["operationId"]: route for path in paths.values() for route in path.values()}
    # This route reads its own parameters, for speed.
    routes["post_action"]["parameters"] = [*routes["preview_action"]["parameters"], *COMMAND_HEADERS]
    for name, operation in OPERATIONS.items():
        _complete(routes[name], operation)
    routes["post_action"]["responses"]["201"]["headers"] |= REPLAYED

    taken = _classes(operation.takes for operation in OPERATIONS.values())
    given = _classes(shape for operation in OPERATIONS.values() for shape in operation.gives)
    return {
        "openapi": "3.1.0",
        "info": {"title": api.title, "version": api.version, "description": INTRODUCTION},
        # Relative to this document, so that it is right behind any proxy and path prefix.
        "servers": [{"url": "."}],
        "tags": [{"name": name, "description": what} for name, what in TAGS.items()],
        "paths": paths,
        "components": {
            "securitySchemes": {
                name: {"type": "http", "scheme": "bearer", "description": what}
                for name, what in TOKENS.items()
            },
            "responses": errors.responses(),
            "schemas": with_examples(rewrite(schemas_with(taken, [*given, Problem]), _defaults_in_words)),
        },
    }


def _complete(route: Schema, operation: Operation) -> None:
    parameters = route["parameters"] = [_plain(parameter) for parameter in route.get("parameters", ())]
    route["summary"] = route["summary"].capitalize()
    route["security"] = [{token: []} for token in operation.tokens]
    if operation.takes:
        content = {"schema": _schema([operation.takes])}
        if operation.takes == "Command":
            content["examples"] = _command_examples()
        route["requestBody"] = {"required": True, "content": {"application/json": content}}
    if operation.upload:
        route["requestBody"] = {"required": True, "content": {operation.upload: {"schema": TEXT}}}

    status = min(route["responses"])
    success: Schema = {"description": {"201": "Created.", "204": "Done."}.get(status, "The reply.")}
    if operation.gives:
        success["content"] = {"application/json": {"schema": _schema(operation.gives)}}
    if operation.text:
        success["content"] = {media_type: {"schema": TEXT} for media_type in operation.text}
    if "content" in success and operation.tokens == ("session",):
        success["headers"] = dict(ETAG)
    if operation.links:
        success["links"] = {to: {"operationId": to, "parameters": how} for to, how in operation.links.items()}
    route["responses"] = {status: success} | errors.refusals_of(operation, parameters)


def _plain(parameter: Schema) -> Schema:
    """FastAPI allows null for an optional parameter, which a URL has no way to say."""
    schema = {key: value for key, value in parameter["schema"].items() if key not in ("title", "description")}
    return parameter | {"schema": schema.pop("anyOf", [schema])[0]}


def _defaults_in_words(schema: Schema) -> Schema:
    """openapi-typescript makes a field with a `default` compulsory, even in a request."""
    for field in schema.get("properties", {}).values():
        if (default := field.pop("default", None)) not in (None, [], {}):
            said = f"By default, `{msgspec.json.encode(default).decode()}`."
            field["description"] = f"{field.get('description', '')} {said}".strip()
    return schema


def _command_examples() -> Schema:
    """Only a few, since Swagger UI walks the whole union for each. Every command's schema has its own."""
    kinds = {tag: kind for system in SYSTEMS.values() for tag, kind in codec_of(system).requests.items()}
    tags = ["roll", *(f"{game}.add_character" for game in SYSTEMS), "undo"]
    return {tag: {"value": {"type": tag, **kinds[tag].example}} for tag in tags}


def _schema(shapes: Iterable[Shape]) -> Schema:
    first, *others = [link(shape if isinstance(shape, str) else name_of(shape)) for shape in shapes]
    return {"oneOf": [first, *others]} if others else first


def _classes(shapes: Iterable[Shape | None]) -> list[type]:
    return [shape for shape in shapes if isinstance(shape, type)]
