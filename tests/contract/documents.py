"""The contracts as the repository keeps them, and validators for their parts."""

import json
from functools import cache
from pathlib import Path

import jsonschema_rs

from rollbook.api.contract.schemas import reached_from

ROOT = Path(__file__).parents[2]
OPENAPI = json.loads((ROOT / "openapi/openapi.json").read_bytes())
ASYNCAPI = json.loads((ROOT / "openapi/asyncapi.json").read_bytes())
SCHEMAS = OPENAPI["components"]["schemas"]
OPERATIONS = {
    operation["operationId"]: operation | {"path": path, "method": method.upper()}
    for path, methods in OPENAPI["paths"].items()
    for method, operation in methods.items()
}


def tags_of(union):
    return set(SCHEMAS[union]["discriminator"]["mapping"])


def check(value, schema):
    _validate(_validator(json.dumps(schema)), value)


def check_reply(operation, response):
    """The status, the media type and the body are all as the operation describes them."""
    described = OPERATIONS[operation]["responses"][str(response.status_code)]
    if "$ref" in described:
        described = OPENAPI["components"]["responses"][described["$ref"].rpartition("/")[2]]
    media_type = response.headers["content-type"].partition(";")[0]
    body = response.json() if media_type.endswith("json") else response.text
    check(body, described["content"][media_type]["schema"])
    return body


def check_frame(frame):
    _validate(_frame_validator(), frame)


@cache
def _validator(schema):
    whole = (root := json.loads(schema)) | {"components": {"schemas": reached_from(root, SCHEMAS)}}
    return jsonschema_rs.Draft202012Validator(whole, validate_formats=True)


@cache
def _frame_validator():
    payloads = [{"$ref": f"{sent['$ref']}/payload"} for sent in ASYNCAPI["operations"]["follow"]["messages"]]
    whole = {"oneOf": payloads, "channels": ASYNCAPI["channels"], "components": ASYNCAPI["components"]}
    return jsonschema_rs.Draft7Validator(whole, validate_formats=True)


def _validate(validator, value):
    if not validator.is_valid(value):
        faults = [fault for error in validator.iter_errors(value) for fault in _causes(error)]
        raise AssertionError("\n".join(f"{fault.instance_path}: {fault.message[:300]}" for fault in faults))


def _causes(error):
    """What is wrong within a union, leaving out the branches that are for another `type`."""
    branches = getattr(error.kind, "context", [])
    meant = [faults for faults in branches if all(fault.instance_path[-1:] != ["type"] for fault in faults)]
    return [cause for faults in meant for fault in faults for cause in _causes(fault)] or [error]
