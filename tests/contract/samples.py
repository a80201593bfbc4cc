"""Writes the contract's example of each event, taken from seeded games. `make contracts` runs it."""

import json
import random
from contextlib import suppress

from rollbook.api.contract.examples import EVENTS
from rollbook.history.codec import REVISIONS
from rollbook_rules.refusal import Refusal
from rollbook_rules.registry import SHIPPED
from tests.rules.game import GM, Game, plain, player
from tests.rules.phil.playing import send
from tests.service.seeded import MOVES

GAMES = 8
LENGTH = 400
# What random play seldom or never does. Each follows the opening.
RARITIES = {
    "phil": [
        {"type": "phil.edit_character", "character": "h1", "hidden": False},
        {"type": "start_encounter", "characters": ["p1", "n1"], "visibility": "gm"},
    ],
    "any": [
        {"type": "any.edit_character", "character": "h1", "hidden": False},
        {"type": "start_encounter", "characters": ["p1", "p2"], "visibility": "gm"},
        {"type": "any.add_character", "id": "x", "name": "Bard", "hp": 9, "actor": player("x")},
        {"type": "any.approve", "character": "x"},
    ],
    "rip": [
        {"type": "rip.edit_character", "character": "h1", "hidden": False},
        {"type": "damage", "character": "p1", "amount": 4},
        {"type": "rip.bandage", "healer": "p2", "patient": "p1", "faces": [5]},
        {"type": "rip.rest", "characters": ["p1"], "healer": "p2"},
        {"type": "remove_character", "character": "p2"},
        {"type": "rip.define", "spells": [{"name": "Doom", "attack_strength": 1000}]},
        {"type": "start_encounter", "characters": ["n2", "h1"]},
        *(
            {
                "type": "rip.cast",
                "caster": who,
                "spell": "Doom",
                "targets": ["n1"],
                "overrule": True,
                "visibility": "gm",
            }
            for who in ("n2", "h1")
        ),
        {"type": "rip.next_round"},
    ],
}


def events_of(system):
    moves, game = MOVES[system.name], Game(system)
    for command in [*moves.opening(), *RARITIES[system.name]]:
        fields = dict(command)
        yield from send(game, fields, fields.pop("actor", GM)).events
    for seed in range(GAMES):
        game, rng = Game(system, seed), random.Random(seed)
        for command in moves.opening():
            send(game, command)
        for _ in range(LENGTH):
            with suppress(Refusal):
                yield from send(game, moves.random_move(rng, game.view())).events
    yield from (plain(revision.event(seq=7)) for revision in REVISIONS)


def merit(event):
    """The best example leaves the fewest fields empty, and is then the shortest."""
    return sum(value not in (None, [], {}) for value in event.values()), -len(json.dumps(event))


def samples_of(system):
    best = {event["type"]: event for event in sorted(events_of(system), key=merit)}
    return dict(sorted(best.items()))


if __name__ == "__main__":
    samples = {name: samples_of(system) for name, system in SHIPPED.items()}
    EVENTS.write_text(json.dumps(samples, indent=1) + "\n")
