"""The contracts with games from other packages, whose names and classes get in each other's way."""

import json
from types import ModuleType

import jsonschema_rs
import pytest

from rollbook.api import systems
from rollbook.api.app import create_api
from rollbook.api.contract import document
from rollbook.api.contract.schemas import reached_from
from rollbook.games import GAMES
from rollbook.settings import Settings
from rollbook_rules.data import Data
from rollbook_rules.engine.messages import Command
from tests.contract.documents import SCHEMAS

PHIL = GAMES["phil"]


class Effect(Data):
    """In the game `add`, it would be called `AddEffect`, as a shared command is."""

    glow: int


class Action(Data):
    speed: int


class Attack(Data):
    reach: int


def game_called(game):
    """Phil's rules under another name, with no examples, and with one more command."""

    class Charge(Command, tag=f"{game}.charge"):
        """Run in."""

        effect: Effect
        action: Action
        attack: Attack

    topic = ModuleType("charging")
    topic.Charge = Charge

    class Other(type(PHIL)):
        name, topics, examples = game, (*PHIL.topics, topic), {}

    return Other()


OTHERS = {game: game_called(game) for game in ("add", "d20_modern", "d20modern")}


@pytest.fixture(scope="module")
def api():
    return create_api(Settings.model_construct())


@pytest.fixture(scope="module")
def openapi(api):
    return json.loads(document(api, "openapi", [*GAMES.values(), *OTHERS.values()]))


def member(schemas, union, tag):
    return schemas[union["discriminator"]["mapping"][tag].rpartition("/")[2]]


def target(schemas, reference):
    return schemas[reference["$ref"].rpartition("/")[2]]


def test_other_games_change_no_schema_of_the_shipped_ones(openapi):
    schemas = openapi["components"]["schemas"]
    own = {game: SCHEMAS[f"{game.title()}Action"] for game in GAMES}
    assert reached_from(own, schemas) == reached_from(own, SCHEMAS)
    assert len({name.lower() for name in schemas}) == len(schemas)
    assert reached_from(openapi["paths"], schemas).keys() > {"AddState", "D20ModernState"}


@pytest.mark.parametrize("game", OTHERS)
def test_classes_of_one_name_each_keep_their_own_schema(openapi, game):
    schemas = openapi["components"]["schemas"]
    action = member(schemas, schemas["Action"], game)["properties"]
    assert action["system"]["enum"] == [game]
    commands = target(schemas, action["command"])
    charge = member(schemas, commands, f"{game}.charge")["properties"]
    held = [list(target(schemas, charge[field])["properties"]) for field in ("effect", "action", "attack")]
    assert held == [["glow"], ["speed"], ["reach"]]
    assert "attacker" in member(schemas, commands, "phil.attack")["properties"]
    assert member(schemas, commands, "add_effect") == SCHEMAS["AddEffect"]


def test_every_example_that_is_given_fits(openapi):
    schemas = openapi["components"]["schemas"]
    examples = {name: schema["examples"][0] for name, schema in schemas.items() if "examples" in schema}
    whole = {"properties": {name: {"$ref": f"#/components/schemas/{name}"} for name in examples}}
    jsonschema_rs.validate(whole | {"components": {"schemas": schemas}}, examples)
    assert "D20ModernAttack" in examples and "D20ModernCharge" not in examples


def test_the_feed_is_described_without_any_example_of_the_game(api):
    schemas = json.loads(document(api, "asyncapi", [PHIL, OTHERS["add"]]))["components"]["schemas"]
    frames = [target(schemas, frame)["properties"] for frame in schemas["ActionsFrame"]["oneOf"]]
    assert [frame["system"]["enum"] for frame in frames] == [["phil"], ["add"]]


def test_a_game_describes_a_command_that_has_no_example():
    game = systems.describe_game(OTHERS["d20_modern"]).model_dump(by_alias=True)
    (charge,) = (command for command in game["commands"] if command["type"] == "d20_modern.charge")
    sent = {"type": charge["type"], "effect": {"glow": 1}, "action": {"speed": 2}, "attack": {"reach": 3}}
    jsonschema_rs.validate(charge["schema"] | {"$defs": game["$defs"]}, sent)
    assert charge["example"] is None
