"""Sessions for the overlay and the replay to show."""

import random

from tests.rules.phil import book
from tests.service.seeded import MOVES

MARKUP = "<img src=x onerror=alert(1)>"
BLOW = book.JAK_CHOPS | {"critical": None, "keep_turn": True}
"""13 damage to Ace, or 52 as a critical."""
GARBLED = r"undefined|NaN|\bnull\b|\[object"


def link(page, seat, **settings):
    fragment = "&".join(f"{name}={value}" for name, value in {"token": seat.token, **settings}.items())
    return f"{seat.server.url}/{page}/{seat.session}#{fragment}"


def card(page, character):
    return page.locator(f'.card[data-key="{character}"]')


def health(page, character):
    return card(page, character).locator(".figures").first


def tavern(gm):
    """The rule book's round up to Jak's blow, in six actions. Ace's numbers are open, and Gary's are not."""
    cast = [book.JAK, book.GARY, book.ACE | {"open": True}]
    for command in [*cast, book.INITIATIVE | {"name": "The tavern"}, book.GARY_THRUSTS, book.ACE_CHOPS]:
        gm.do(command)
    return gm


def marked_up(gm):
    """Markup in every text that a page shows. The last two actions are a roll and an award."""
    gm.do(book.JAK, name=MARKUP)
    gm.do(book.ACE, name=MARKUP)
    gm.do("start_encounter", characters=["jak", "ace"], name=MARKUP)
    gm.do("add_effect", character="jak", name=MARKUP)
    gm.do("roll", dice="1d6", character="jak", purpose=MARKUP)
    gm.do("award_xp", characters=["jak"], amount=5, reason=MARKUP)
    return gm


def random_game(server, system, length=150):
    gm, moves, rng = server.session(system), MOVES[system], random.Random(1)
    for command in moves.opening():
        gm.do(command)
    for _ in range(length):
        gm.post({"type": "undo"} if rng.random() < 0.05 else moves.random_move(rng, gm.state()))
    return gm
