"""Drives schemathesis at a session with a fight in it, and notes what the generated requests reach."""

import json
import os
import random
from collections import Counter
from contextlib import suppress

import hypothesis
import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis.errors import FlakyStrategyDefinition
from hypothesis.stateful import run_state_machine_as_test
from schemathesis.core.failures import FailureGroup
from schemathesis.specs.openapi.checks import positive_data_acceptance

from rollbook.api.contract.schemas import reached_from, rewrite
from tests.contract.documents import OPENAPI, OPERATIONS, SCHEMAS
from tests.servers import ADMIN_TOKEN, bearer
from tests.service.seeded import MOVES

# A longer search: FUZZ_SCALE=10 FUZZ_SEED=7 pytest tests/contract/test_fuzzing.py
SCALE, SEED = int(os.environ.get("FUZZ_SCALE", 1)), int(os.environ.get("FUZZ_SEED", 0))
QUICK = settings(database=None, deadline=None, phases=[Phase.generate], suppress_health_check=[*HealthCheck])

CHECKS_OFF = [
    # A schema cannot say which characters exist or what dice notation is, so a 422 can answer valid data.
    positive_data_acceptance,
]
COMMANDING = ("post_action", "preview_action")
MANAGING = ("erase_session", "change_session")
CAST = dict.fromkeys(["character", "characters", "attacker", "attackers", "caster", "healer"], ("p1", "p2"))
CAST |= dict.fromkeys(["target", "targets"], ("n1", "p2"))
CAST |= {"attack": ("Longsword", "Fireball"), "roll": ("Athletics",)}

schemathesis.serializer.alias("application/jsonl", "text/plain")


def _document_of(system):
    """The contract as JSON, without the other games, so that a reply must have this game's form."""

    def narrowed(node):
        if node.get("discriminator", {}).get("propertyName") != "system":
            return node
        return {"allOf": [{"$ref": node["discriminator"]["mapping"][system]}]}

    document = rewrite(OPENAPI, narrowed)
    components = document["components"]
    roots = {"paths": document["paths"], "responses": components["responses"]}
    components["schemas"] = reached_from(roots, components["schemas"])
    return json.dumps(document)


class Fuzzer:
    def __init__(self, server, system, role, other_games=True):
        self.server, self.system, self.role = server, system, role
        self.statuses, self.accepted, self.linked = Counter(), Counter(), Counter()
        addresses = SCHEMAS[f"{system.title()}Command"]["discriminator"]["mapping"]
        self.document = json.dumps(OPENAPI) if other_games else _document_of(system)
        self.commands = {tag: SCHEMAS[address.rpartition("/")[2]] for tag, address in addresses.items()}

    def contract(self, *commands):
        """The document with only these commands to send. Given all, the search stays on the first few."""
        document = json.loads(self.document)
        for name in COMMANDING:
            content = document["paths"][OPERATIONS[name]["path"]]["post"]["requestBody"]["content"]
            content["application/json"] = {"schema": {"oneOf": [self.commands[tag] for tag in commands]}}
        contract = schemathesis.openapi.from_dict(document)
        contract.config.update(base_url=self.server.url)
        # Every request gets a real token. The check `ignored_auth` then tries it without.
        contract.config.generation.update(with_security_parameters=False)
        # A random If-Match is refused before an unknown query parameter would have been ignored.
        contract.config.checks.negative_data_rejection.expected_statuses += ["412"]
        return contract

    def sit_down(self):
        """At a new session, so that no earlier request has killed or removed the cast."""
        self.server.dice.seed(SEED)
        gm = self.server.session(self.system)
        for command in MOVES[self.system].opening():
            gm.do(command)
        gm.do("start_encounter", characters=["p1"])
        self.seat = gm if self.role == "gm" else gm.invite("player", "p1", "p2")
        self.tokens = {self.seat.session: self.seat.token}
        self.random = random.Random(SEED)

    def fuzz(self, contract, name, mode, examples):
        @hypothesis.seed(SEED)
        @settings(QUICK, max_examples=examples * SCALE)
        @given(contract.find_operation_by_id(name).as_strategy(generation_mode=mode))
        def send(case):
            self._aim(case)
            self._note(case, case.call_and_validate(headers=self._token(case), excluded_checks=CHECKS_OFF))

        send()

    def follow_links(self, contract, scenarios, until):
        """The stateful phase, in which requests are made from earlier replies.

        Replies hold new ids and times, so no seed fixes which links are taken. The search goes on past its
        scenarios until `until()` holds, and gives up at ten times as many.
        """
        fuzzer, begun, failures = self, [], []

        class Machine(contract.as_state_machine()):
            def setup(self):
                begun.append(self)
                fuzzer.sit_down()

            def step(self, input):
                try:
                    output = super().step(input)
                except (Exception, FailureGroup) as failure:
                    failures.append(failure)
                    raise
                fuzzer.linked[_name(input.case)] += input.is_applied and output.response.status_code < 300
                return output

            def before_call(self, case):
                fuzzer._aim(case)

            def get_call_kwargs(self, case):
                return {"headers": fuzzer._token(case)}

            def validate_response(self, response, case, additional_checks=None, **kwargs):
                fuzzer._note(case, response)
                case.validate_response(response, excluded_checks=CHECKS_OFF, transport_kwargs=kwargs)

        steps = settings(QUICK, max_examples=scenarios * SCALE, stateful_step_count=15)
        while len(begun) < steps.max_examples * (1 if until() else 10):
            # Replies steer the search, so Hypothesis may find that a scenario replays differently, and stop.
            # The search then starts anew. A failure is kept aside, since its own replay may end that way.
            with suppress(FlakyStrategyDefinition):
                run_state_machine_as_test(hypothesis.seed(SEED + len(begun))(Machine), settings=steps)
            if failures:
                raise failures[0]

    def _aim(self, case):
        """Random ids name nothing. Most valid cases get real ones, and lose most of their optional parts."""
        name, path, is_valid = _name(case), case.path_parameters, case.meta.generation.mode.is_positive
        if name == "change_session":
            # It may erase the session, which the requests that follow would need.
            path["session"] = self.server.session(self.system).session
        elif "session" in path and path["session"] not in self.tokens:
            # Erasing an earlier scenario's session would make a replay of this one differ.
            path["session"] = "nothing" if name == "erase_session" else self.seat.session
        self._recast(path)
        if is_valid and self.random.random() < 0.9:
            self._thin(case.query, keep=0 if name in COMMANDING else 0.3)
            self._thin(case.headers, keep=0)
            if name in COMMANDING:
                self._thin(case.body, keep=0.25, required=self.commands[case.body["type"]]["required"])
                self._recast(case.body)

    def _thin(self, fields, keep, required=()):
        for name in sorted(set(fields) - set(required)):
            if self.random.random() >= keep:
                del fields[name]

    def _recast(self, fields):
        for name in sorted(CAST.keys() & fields.keys()):
            if isinstance(fields[name], str):
                fields[name] = self.random.choice(CAST[name])
            elif isinstance(fields[name], list):
                fields[name] = [*CAST[name][: len(fields[name])]]

    def _token(self, case):
        if OPERATIONS[_name(case)]["security"] == [{"admin": []}] or _name(case) in MANAGING:
            return bearer(ADMIN_TOKEN)
        return bearer(self.tokens.get(case.path_parameters.get("session"), self.seat.token))

    def _note(self, case, response):
        self.statuses[_name(case), response.status_code] += 1
        if response.status_code == 201 and _name(case) == "post_action":
            self.accepted[case.body["type"]] += 1
        elif response.status_code == 201 and "gm_token" in (founded := response.json()):
            self.tokens[founded["id"]] = founded["gm_token"]


def _name(case):
    return case.operation.definition.raw["operationId"]
