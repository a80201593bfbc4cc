"""The examples in docs/dice.md."""

import doctest
import json
import re
from pathlib import Path

import pytest

from tests.rules.dice.faces import refusal, thrown
from tests.rules.rip.cast import table

PAGE = Path(__file__).parents[3] / "docs" / "dice.md"
TEXT = PAGE.read_text(encoding="utf-8")


def rows(heading):
    section = TEXT.split(f"\n## {heading}\n")[1].split("\n## ")[0]
    found = [line.split("|")[1:-1] for line in section.splitlines() if line.startswith("| `")]
    assert found
    return found


def quoted(cell):
    return re.findall(r"`(.+?)`", cell)


@pytest.mark.parametrize("row", rows("Forms"), ids=lambda row: row[0].strip())
def test_each_form_gives_its_total(row):
    forms, _, faces, total = row
    assert {thrown(text, [*map(int, faces.split())]).total for text in quoted(forms)} == {int(total)}


@pytest.mark.parametrize("row", rows("Refusals"), ids=lambda row: row[0].strip())
def test_each_refusal_makes_its_suggestions(row):
    forms, _, suggestions = row
    for text in quoted(forms):
        assert refusal(text).extra["suggestions"] == quoted(suggestions)


def test_the_command_is_accepted():
    command = json.loads(re.search(r"```json\n(.*?)```", TEXT, re.DOTALL)[1])
    assert table(thrud={}).do(command.pop("type"), **command).types == ["rolled", "tested"]


def test_the_python_examples_print_what_they_say():
    failed, attempted = doctest.testfile(str(PAGE), module_relative=False, encoding="utf-8")
    assert (failed, attempted > 0) == (0, True)
