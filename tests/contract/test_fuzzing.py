"""schemathesis against the live service, in each game, as the GM and as a player."""

from itertools import product

import pytest
from schemathesis import GenerationMode

from tests.contract.documents import OPERATIONS
from tests.contract.fuzzer import COMMANDING, Fuzzer
from tests.service.seeded import SeededServer

ATTACKS = {"rip": "rip.strike", "phil": "phil.attack", "any": "any.attack"}
# These take an id or a file that no generator would guess. The links lead to all but the import.
NEED_A_REAL_ONE = ("erase_session", "revoke_token", "get_system", "get_action", "import_session")
GMS_OWN = ("list_changes", "export_session", "fork_session", "create_token", "list_tokens", "confirm_tokens")


@pytest.fixture
def server(database, monkeypatch):
    """Its dice are seeded too, so that a run can be repeated."""
    with SeededServer(database, monkeypatch) as running:
        # Links lead from the list of sessions to the first, which must be the same in every scenario.
        running.session("rip")
        yield running


def can_be_invalid(operation):
    rules = [parameter["schema"] for parameter in operation["parameters"] if parameter["in"] == "query"]
    return any(rule != {"type": "string"} for rule in rules) or "415" in operation["responses"]


@pytest.mark.parametrize(("system", "role"), [*product(["rip", "phil"], ["gm", "player"]), ("any", "gm")])
def test_every_command_is_answered_as_the_contract_says(server, system, role):
    fuzzer = Fuzzer(server, system, role, other_games=False)
    offered = server.http.get(f"/v1/systems/{system}").json()["commands"]
    commands = [command["type"] for command in offered if role == "gm" or not command["gm_only"]]
    if system == "any":
        commands = [command for command in commands if command.startswith("any.")]
    for command in commands:
        contract = fuzzer.contract(command)
        fuzzer.sit_down()
        fuzzer.fuzz(contract, "preview_action", GenerationMode.POSITIVE, 2)
        fuzzer.fuzz(
            contract, "post_action", GenerationMode.POSITIVE, 30 if command in ATTACKS.values() else 7
        )
        fuzzer.fuzz(contract, "post_action", GenerationMode.NEGATIVE, 2)

    assert ATTACKS[system] in fuzzer.accepted
    assert len(fuzzer.accepted) > 0.4 * len(commands)
    assert fuzzer.statuses["preview_action", 200] and fuzzer.statuses["post_action", 409]


@pytest.mark.parametrize(("system", "role"), [("rip", "gm"), ("phil", "player")])
def test_every_other_route_answers_as_the_contract_says(server, system, role):
    fuzzer = Fuzzer(server, system, role)
    contract = fuzzer.contract("note")
    fuzzer.sit_down()
    for name, operation in OPERATIONS.items():
        if name not in COMMANDING:
            fuzzer.fuzz(contract, name, GenerationMode.POSITIVE, 10)
            if can_be_invalid(operation):
                fuzzer.fuzz(contract, name, GenerationMode.NEGATIVE, 4)

    answered = {name for name, status in fuzzer.statuses if status < 300}
    assert answered >= set(OPERATIONS) - {
        *COMMANDING,
        *NEED_A_REAL_ONE,
        *(GMS_OWN if role == "player" else ()),
    }


@pytest.mark.parametrize(("system", "role"), [("phil", "gm"), ("rip", "player")])
def test_replies_lead_on_as_the_links_say(server, system, role):
    fuzzer = Fuzzer(server, system, role)

    def unreached():
        counts = {
            "an attack": fuzzer.accepted[ATTACKS[system]],
            "a read": fuzzer.linked["get_action"] + fuzzer.linked["get_state"],
            "an erasure": fuzzer.linked["erase_session"],
            "a token": fuzzer.linked["create_token"],
        }
        return [name for name, count in counts.items() if not count]

    fuzzer.follow_links(fuzzer.contract("note", ATTACKS[system]), 10, until=lambda: not unreached())

    assert unreached() == []
