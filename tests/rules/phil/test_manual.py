import json
import re
from pathlib import Path

import pytest

from rollbook_rules.shared.vocabulary import vocabulary_of
from tests.rules.phil.playing import PHIL, game_of, send

MANUAL = (Path(__file__).parents[3] / "docs" / "phil.md").read_text(encoding="utf-8")
BLOCKS = re.findall(r"```json\n(.*?)```", MANUAL, re.DOTALL)
EXAMPLES = [json.loads(text) for block in BLOCKS for text in re.split(r"\n(?=\{)", block)]
COMMANDS = {tag: kind for tag, kind in vocabulary_of(PHIL).commands.items() if tag.startswith("phil.")}


@pytest.mark.parametrize("seed", range(3))
def test_the_manual_is_one_legal_game_that_says_what_it_quotes(seed):
    game = game_of(seed=seed)
    story = " ".join(send(game, command).text for command in EXAMPLES)
    assert [line for line in re.findall(r"^> (.*)", MANUAL, re.MULTILINE) if line not in story] == []
    assert game["jak"]["level"] == 3


def test_the_manual_shows_every_command_and_who_may_send_it():
    assert set(COMMANDS) <= {command["type"] for command in EXAMPLES}
    (row,) = re.findall(r"^\| The GM alone .*", MANUAL, re.MULTILINE)
    assert set(re.findall(r"`(.*?)`", row)) == {tag for tag, kind in COMMANDS.items() if kind.gm_only}


@pytest.mark.parametrize("tag", COMMANDS)
def test_every_command_has_an_example_that_fits_it(tag):
    kind = COMMANDS[tag]
    assert kind.example and isinstance(game_of().parse(tag, **kind.example), kind)
