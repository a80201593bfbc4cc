from string import Formatter

import pytest

from rollbook_rules.engine.messages import Event
from rollbook_rules.engine.secrecy import Public, Who
from rollbook_rules.engine.wording import span, teller_of
from rollbook_rules.shared.vocabulary import vocabulary_of
from tests.rules.phil.playing import PHIL


class Gave(Event):
    giver: Public[Who]
    takers: Public[tuple[Who, ...]]
    coins: int | None
    gladly: bool

    wording = "{giver} gives [{coins:+} coins|a gift] to {takers}[{gladly?}, gladly]."


@pytest.mark.parametrize(
    ("fields", "sentence"),
    [
        (
            {"giver": "a", "takers": ("b", "c"), "coins": 3, "gladly": True},
            "A gives +3 coins to B, C, gladly.",
        ),
        ({"giver": "a", "takers": ("b",), "coins": 0, "gladly": False}, "A gives +0 coins to B."),
        ({"giver": "a", "takers": ("b",), "coins": None}, "A gives a gift to B."),
        ({"giver": None, "takers": ()}, "Something gives a gift to something."),
    ],
)
def test_a_sentence_uses_only_the_fields_that_its_reader_has(fields, sentence):
    assert teller_of(Gave)(fields, str.upper) == sentence


def test_a_span_names_only_the_units_that_it_has():
    assert [span(n) for n in (0, 61, 2 * 86400 + 3600)] == ["no time", "1 minute 1 second", "2 days 1 hour"]


def test_every_wording_names_only_fields_of_its_event():
    for kind in vocabulary_of(PHIL).events.values():
        named = {field.rstrip("?") for _, field, _, _ in Formatter().parse(kind.wording) if field}
        assert named <= set(kind.__struct_fields__), kind
