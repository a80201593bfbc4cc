"""The contracts themselves: current, complete, and true to their own examples."""

import re
import subprocess
import sys

import jsonschema_rs
import pytest
import schemathesis

from rollbook.api.app import ROUTERS, create_api
from rollbook.api.contract.client_types import client_types
from rollbook.api.feed import Close
from rollbook.api.routing import Route
from rollbook.client.feed import FINAL_CLOSES
from rollbook.history.codec import codec_of
from rollbook.settings import Settings
from rollbook_rules.registry import SHIPPED
from rollbook_rules.shared.vocabulary import vocabulary_of
from tests.contract.documents import ASYNCAPI, OPENAPI, OPERATIONS, ROOT, SCHEMAS, check, check_frame, tags_of

PARSE_ASYNCAPI = """
import { readFileSync } from "node:fs";
import { Parser } from "@asyncapi/parser";
const { document, diagnostics } = await new Parser().parse(readFileSync("openapi/asyncapi.json", "utf8"));
for (const { severity, message, path } of diagnostics) if (severity < 2) console.log(message, path.join("/"));
console.log(document?.allMessages().length, "messages");
"""


@pytest.mark.parametrize("name", ["openapi.json", "asyncapi.json"])
def test_the_kept_contract_is_the_one_that_is_served(server, name):
    is_current = server.http.get(f"/{name}").content == (ROOT / "openapi" / name).read_bytes()
    assert is_current, f"openapi/{name} is out of date: run `make contracts`."


def test_the_python_clients_types_are_the_services():
    kept = (ROOT / "service/rollbook/client/shapes.py").read_text()
    assert kept == client_types(create_api(Settings.model_construct())), "Run `make contracts`."


def test_starting_the_service_builds_no_contract():
    script = "import sys, rollbook.api.app as a; a.create_api(a.Settings()); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "rollbook.api.contract" in modules and "rollbook.api.contract.games" not in modules


def test_every_route_says_what_it_takes_and_gives():
    routes = [route for router in ROUTERS for route in router.routes if route.name in OPERATIONS]
    assert len(routes) == len(OPERATIONS) and all(isinstance(route, Route) for route in routes)
    for name, operation in OPERATIONS.items():
        status, success = min(operation["responses"].items())
        schemas = [content["schema"] for content in success.get("content", {}).values()]
        assert status == "204" or (schemas and all(schemas)), name
    assert all(re.fullmatch("[a-z]+_[a-z]+", name) and OPERATIONS[name]["description"] for name in OPERATIONS)


@pytest.mark.parametrize("system", SHIPPED.values(), ids=SHIPPED)
def test_every_command_and_event_is_typed(system):
    assert tags_of(f"{system.name.title()}Command") == set(codec_of(system).requests)
    assert tags_of(f"{system.name.title()}Event") > set(vocabulary_of(system).events)


@pytest.mark.parametrize("union", ["RipCommand", "PhilCommand", "RipEvent", "PhilEvent"])
def test_every_command_and_event_has_an_example(union):
    names = [member["$ref"].rpartition("/")[2] for member in SCHEMAS[union]["oneOf"]]
    assert [name for name in names if "examples" not in SCHEMAS[name]] == []


def texts_in(schema, seen):
    """The schema of each string that a value may hold, as a field or as a key."""
    if isinstance(schema, list):
        for part in schema:
            yield from texts_in(part, seen)
    elif isinstance(schema, dict):
        if (name := schema.get("$ref", "").rpartition("/")[2]) and name not in seen:
            seen.add(name)
            yield from texts_in(SCHEMAS[name], seen)
        if schema.get("type") == "string":
            yield schema
        if isinstance(schema.get("additionalProperties"), dict):
            yield schema.get("propertyNames", {})
        yield from texts_in(
            [part for key, part in schema.items() if key not in ("examples", "default")], seen
        )


def test_no_command_can_hold_a_nul():
    """Postgres would refuse it, and with it the other sessions' commands in the same statement."""
    texts = list(texts_in(SCHEMAS["Command"], set()))
    assert len(texts) > 100
    assert [text for text in texts if jsonschema_rs.is_valid(text, "a\0")] == []


def test_a_field_that_a_player_may_not_get_is_not_required():
    assert SCHEMAS["Hit"]["required"] == ["type", "attacker", "target", "critical"]
    assert {"hp", "bars"} <= set(SCHEMAS["PhilCharacterView"]["properties"])
    assert not {"hp", "bars"} & set(SCHEMAS["PhilCharacterView"]["required"])
    check({"type": "missed", "attacker": None, "target": "jak"}, SCHEMAS["Missed"])


def test_every_example_fits_its_schema():
    examples = [(name, example) for name, schema in SCHEMAS.items() for example in schema.get("examples", ())]
    for name, example in examples:
        check(example, {"$ref": f"#/components/schemas/{name}"})

    for response in OPENAPI["components"]["responses"].values():
        for content in response["content"].values():
            if "example" in content:
                check(content["example"], content["schema"])
    for name, message in ASYNCAPI["channels"]["feed"]["messages"].items():
        if name != "Hello":
            check_frame(message["examples"][0]["payload"])


def test_the_client_gives_up_on_the_close_codes_that_the_contract_calls_final():
    closings = {int(code): what for code, what in ASYNCAPI["channels"]["feed"]["x-close-codes"].items()}
    assert set(closings) > set(Close)
    assert {code for code, what in closings.items() if not what["reconnect"]} == set(FINAL_CLOSES)


def test_the_openapi_document_is_valid():
    schemathesis.openapi.from_dict(OPENAPI).validate()


def test_the_asyncapi_document_parses_without_a_warning():
    command = ["node", "--input-type=module", "--eval", PARSE_ASYNCAPI]
    assert subprocess.check_output(command, cwd=ROOT, text=True) == "5 messages\n"


@pytest.mark.parametrize("system", SHIPPED)
def test_a_game_describes_each_command_with_a_schema_that_its_example_fits(server, system):
    game = server.http.get(f"/v1/systems/{system}").json()
    assert {command["type"] for command in game["commands"]} == tags_of(f"{system.title()}Command")
    for command in game["commands"]:
        validator = jsonschema_rs.validator_for(command["schema"] | {"$defs": game["$defs"]})
        assert validator.is_valid(command["example"])
        assert not validator.is_valid(command["example"] | {"type": "another"})
    assert game["$defs"]["Roll"]["properties"]["visibility"]["default"] == "public"
    jsonschema_rs.validate(game["house_rules"] | {"$defs": game["$defs"]}, {"player_faces": True})
