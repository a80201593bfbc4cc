import json
import re
from pathlib import Path

from tests.rules.any.cast import bars, game_of
from tests.rules.phil.playing import send

MANUAL = (Path(__file__).parents[3] / "docs" / "any.md").read_text(encoding="utf-8")
BLOCKS = re.findall(r"```json\n(.*?)```", MANUAL, re.DOTALL)
EXAMPLES = [json.loads(text) for block in BLOCKS for text in re.split(r"\n(?=\{)", block)]


def test_the_manual_is_one_legal_game_that_says_what_it_quotes_and_names_every_command():
    game = game_of()
    story = " ".join(send(game, command).text for command in EXAMPLES)
    assert [line for line in re.findall(r"^> (.*)", MANUAL, re.MULTILINE) if line not in story] == []
    assert bars(game, "fighter") == {"HP": 52, "Temp HP": 0, "Second wind": 1}
    assert [tag for tag in game.vocabulary.commands if tag.startswith("any.") and tag not in MANUAL] == []
