"""Mistakes in a game, each made in the tutorial's."""

import sys
from types import ModuleType

import pytest

from rollbook_rules.registry import SHIPPED
from rollbook_rules.validation import faults_of
from tests.plugins import SOURCE


@pytest.mark.parametrize("system", SHIPPED.values(), ids=SHIPPED)
def test_the_shipped_games_pass(system):
    assert faults_of(system) == []


@pytest.mark.parametrize(
    ("old", "new", "fault"),
    [
        ('name = "brawl"', 'name = "Bar Brawl"', "small letters"),
        ("    sheet_type = BrawlSheet\n", "", "sheet_type must be a subclass of Sheet"),
        ("templates: rb", "foes: rb", "a shelf of templates"),
        ("def is_down", "def is_out", "property is_down"),
        ("rb.TurnOrder", "rb.Encounter", "must be a TurnOrder"),
        ("    grit_left: rb", "    health: rb.Own[int] = 0\n    grit_left: rb", "field called health"),
        ("    might: Annotated", "    reason: int = 0\n    might: Annotated", "field called reason"),
        ('tag="brawl.flex"', 'tag="damage"', "must begin with `brawl.`"),
        ('tag="brawl.flex"', 'tag="brawl.punch"', "Two classes have the tag brawl.punch"),
        ('tag="brawl.flex"', 'tag="brawl.override"', "Two classes have the tag brawl.override"),
        ('rb.Command, tag="brawl.flex"', "rb.Command", "Flex has no tag"),
        ("def decide(self, table):\n        brawler", "def play(self, table):\n        brawler", "no decide"),
        ("    gm_only = False", '    fare_alone = "targets"', "no field targets"),
        ("    gm_only = False", '    example = {"attacker": 3}', "example of brawl.punch"),
        ("{might}]", "{might:big}]", "no style big"),
        ("    might: rb.Own[int]\n\n    wording", "    might: rb.Own[range]\n\n    wording", "range"),
    ],
)
def test_a_mistake_is_named(old, new, fault, monkeypatch):
    assert SOURCE.count(old) == 1
    monkeypatch.setitem(sys.modules, "mistaken", module := ModuleType("mistaken"))
    exec(SOURCE.replace(old, new), vars(module))
    assert fault in " ".join(faults_of(module.Brawl()))
