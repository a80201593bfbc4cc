import json
import re
from pathlib import Path

from tests.rules.game import Game
from tests.rules.rip.cast import RIP

MANUAL = (Path(__file__).parents[3] / "docs" / "rip.md").read_text(encoding="utf-8")


def commands():
    for block in re.findall(r"```json\n(.*?)```", MANUAL, re.DOTALL):
        yield from map(json.loads, re.split(r"\n(?=\{)", block))


def test_the_manuals_examples_play_in_order_and_end_as_it_says():
    game = Game(RIP)
    told = [game.do(command.pop("type"), **command).text for command in commands()]
    for quotation in re.findall(r"^> (.*)", MANUAL, re.MULTILINE):
        assert any(quotation in text for text in told)
    assert (game["thrud"]["damage"], game["orc"]["conditions"]) == (0, ["animated"])


def test_the_manual_names_every_command():
    tags = [tag for tag in Game(RIP).vocabulary.commands if tag.startswith("rip.")]
    assert [tag for tag in tags if not re.search(rf"{tag}\b", MANUAL)] == []
