import pytest

from rollbook_rules.data import Data
from rollbook_rules.engine.secrecy import Own, Public, Shared, Subject, Who, project


class Charm(Data):
    name: Public[str] = "Luck"
    strength: Own[int] = 3
    maker: Own[Who] = "open"


class Deed(Data):
    doer: Public[Subject]
    other: Public[Who] = "open"
    anyone: Public[int] = 1
    own: Own[int] = 2
    shared: Shared[int] = 3
    unmarked: int = 4


class Thought(Data):
    thinker: Own[Subject]
    anyone: Public[int] = 1


class Gathering(Data):
    host: Public[Subject]
    guests: Public[tuple[Who, ...]] = ("open", "hidden", "closed")
    charms: Public[tuple[Charm, ...]] = (Charm(maker="hidden"),)


class Unmarked(Data):
    number: int = 1


def seen(data):
    """Each character is named for its exposure."""
    return project(data, lambda who: who)


@pytest.mark.parametrize(
    ("doer", "other", "numbers"),
    [
        ("open", "open", ["anyone", "own", "shared"]),
        ("open", "closed", ["anyone", "own"]),
        ("open", "hidden", ["anyone", "own"]),
        ("closed", "open", ["anyone"]),
    ],
)
def test_each_mark_shows_its_field_to_as_few_as_it_says(doer, other, numbers):
    assert list(seen(Deed(doer=doer, other=other))) == ["doer", "other", *numbers]


def test_nothing_is_shown_of_a_hidden_subject_or_of_unmarked_data():
    assert [seen(Deed(doer="hidden")), seen(Unmarked())] == [None, None]


def test_an_own_subject_hides_the_whole_of_a_closed_characters_data():
    assert seen(Thought(thinker="closed")) is None
    assert seen(Thought(thinker="open")) == {"thinker": "open", "anyone": 1}


def test_a_hidden_character_is_masked_wherever_it_is_named():
    assert seen(Deed(doer="open", other="hidden"))["other"] is None
    gathering = seen(Gathering(host="open"))
    assert (gathering["guests"], gathering["charms"][0]["maker"]) == (("open", "closed"), None)


def test_nested_data_is_as_closed_as_its_holder():
    assert seen(Gathering(host="closed"))["charms"] == ({"name": "Luck"},)
