"""Matters that the rule book names and leaves to the GM."""

from typing import Literal

from rollbook_rules.engine.messages import Event
from rollbook_rules.engine.secrecy import Subject
from rollbook_rules.rip.state import RipTable

Matter = Literal[
    "fear", "knock_back", "item_damage", "fast_draw", "chase", "item_effect", "netherworld", "more_damage"
]

QUESTIONS: dict[Matter, str] = {
    "fear": "may be frightened",
    "knock_back": "may be knocked over or back, and hurt if there is no room",
    "item_damage": "may have a damaged parrying item",
    "fast_draw": "draws fast, which may have a cost",
    "chase": "can be struck only if caught",
    "item_effect": "has used an item, whose effect is yours to give",
    "netherworld": "may have drawn the interest of the netherworld",
    "more_damage": "would take still more damage, if one action could roll more dice",
}


class Flagged(Event, tag="rip.flagged"):
    """A question for the GM. Only the GM sees it, and play goes on without an answer."""

    character: Subject
    matter: Matter
    question: str

    wording = "GM's call: {character} {question}."


def flag(table: RipTable, character: str, matter: Matter) -> None:
    table.record(Flagged(character=character, matter=matter, question=QUESTIONS[matter]))
