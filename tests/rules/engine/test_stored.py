"""What is stored is read whatever its size, and only in its own shape."""

import msgspec
import pytest
from msgspec.structs import replace

from rollbook_rules.data import LARGEST
from rollbook_rules.engine.stored import StoredDecoder
from rollbook_rules.registry import SHIPPED
from rollbook_rules.rip.equipment import Weapon
from rollbook_rules.rip.state import RipCatalogue, RipSheet
from tests.rules.game import Game

RIP = SHIPPED["rip"]
STATE = StoredDecoder(RIP.state_type)


@pytest.fixture
def game():
    """Its state is past the bounds of a length, a number and a pattern, also inside a union."""
    game, odd = Game(RIP), Weapon(name="x" * 101 + "\t", rating=LARGEST + 1)
    game.do("rip.add_character", id="a", name="A")
    game.do("start_encounter", characters=["a"])
    catalogue = RipCatalogue(weapons=(odd,) * 501, templates=(RipSheet(name="B", weapons=("Sword", odd)),))
    game.state = replace(game.state.change("a", weapons=(odd,)), catalogue=catalogue)
    return game


def test_no_bound_of_a_request_binds_what_is_stored(game):
    with pytest.raises(msgspec.ValidationError):
        msgspec.json.decode(msgspec.json.encode(game.state), type=RIP.state_type)
    assert STATE.decode(msgspec.json.encode(game.state)) == game.state


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (b'"rating":1000001', b'"rating":"high"'),
        (b'"rating":1000001', b'"rating":1000001,"colour":1'),
        (b'"rating":1000001', b'"rating":1000001,"kind":"laser"'),
        (b'"name":"B",', b""),
    ],
)
def test_its_shape_still_does(game, old, new):
    with pytest.raises(msgspec.ValidationError):
        STATE.decode(msgspec.json.encode(game.state).replace(old, new))
