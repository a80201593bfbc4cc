"""The refusals that an operation may answer with."""

from http import HTTPStatus
from inspect import getdoc

from rollbook.api.contract.schemas import Schema, link
from rollbook.api.problems import HEADERS, MEDIA_TYPE, STATUSES
from rollbook_rules.refusal import Fault

FEW_FACES = "Too few faces: the next is a d6 for roll."
EXAMPLES: dict[int, tuple[str, str, Schema]] = {
    400: ("malformed_json", "The body is nested too deeply.", {}),
    401: ("missing_token", "Send the header Authorization: Bearer TOKEN.", {}),
    403: ("read_only", "A spectator's token can only read.", {}),
    404: ("unknown_character", "There is no character with that id.", {}),
    409: ("already_undone", "Action 7 is already undone.", {}),
    412: ("head_moved", "The session is now at action 8.", {"seq": 8, "mark": "5f0c2a9be1d47786"}),
    413: ("body_too_large", "A request's body is at most 1,048,576 bytes.", {}),
    415: ("unsupported_media_type", "Send the header Content-Type: application/json.", {}),
    422: ("face_needed", FEW_FACES, {"errors": [Fault(field="faces", detail=FEW_FACES)]}),
    429: ("too_many_commands", "1000 commands are already waiting in this session.", {}),
    503: ("database_unavailable", "The database is not available. Try again shortly.", {}),
}
# Python's own names for some statuses change from version to version.
NAMES = {status: kind.__name__ for kind, status in STATUSES.items()}
TITLES = {413: "Content Too Large", 422: "Unprocessable Content"}


def refusals_of(operation: Schema) -> Schema:
    """An operation's refusals: those that it declares, and those of its token, parameters and body."""
    statuses = {int(status) for status in operation["responses"] if int(status) >= 400}
    if operation["security"]:
        # Any session's token may be for a game that is missing.
        statuses |= {401, 403, 409, 422, 429, 503}
    if any(parameter["in"] == "path" for parameter in operation["parameters"]):
        statuses.add(404)
    if body := operation.get("requestBody"):
        statuses |= {400, 413, 415, 422} if "application/json" in body["content"] else {400, 413, 422}
    return {str(status): {"$ref": f"#/components/responses/{NAMES[status]}"} for status in sorted(statuses)}


def responses() -> Schema:
    return {NAMES[status]: _response(status, getdoc(kind)) for kind, status in STATUSES.items()}


def _response(status: int, description: str | None) -> Schema:
    content: Schema = {"schema": link("Problem")}
    if status in EXAMPLES:
        code, detail, more = EXAMPLES[status]
        title = TITLES.get(status, HTTPStatus(status).phrase)
        problem = {"type": "about:blank", "title": title, "status": status, "code": code, "detail": detail}
        content["example"] = problem | more
    headers = {name: {"required": True, "schema": {"type": "string"}} for name in HEADERS.get(status, ())}
    return {"description": description, "headers": headers, "content": {MEDIA_TYPE: content}}
