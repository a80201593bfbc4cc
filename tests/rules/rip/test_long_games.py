"""Random games. The harness checks on each move that replay, snapshots and mirrors equal the live state."""

import json
import random
from collections import Counter

import pytest

from rollbook_rules.refusal import Refusal
from tests.rules.game import GM, Game, player
from tests.rules.rip.cast import RIP
from tests.rules.rip.moves import opening, random_move

PLAYERS = player("p1", "p2")


def new_game(seed):
    game = Game(RIP, seed)
    for command in opening():
        game.do(command.pop("type"), **command)
    return game, random.Random(seed)


def test_long_games_use_every_command_and_never_crash_or_leak():
    accepted, refused = Counter(), 0
    for seed in range(4):
        game, rng = new_game(seed)
        for _ in range(450):
            move = random_move(rng, game.view())
            kind = move.pop("type")
            for actor in (PLAYERS, GM):
                try:
                    outcome = game.do(kind, actor, **move)
                except Refusal as refusal:
                    assert actor is GM or "Lurker" not in refusal.detail
                    refused += actor is GM
                else:
                    accepted[kind] += 1
                    public = json.dumps([outcome.seen, outcome.told, game.view(public=True)])
                    assert not any(secret in public for secret in ('"h1"', "Lurker", "Tree trunk"))
                    break
    assert {*accepted} >= {tag for tag in game.vocabulary.commands if tag.startswith("rip.")}
    assert refused < accepted.total() / 3


@pytest.mark.parametrize("seed", range(2))
def test_every_button_that_is_offered_works_on_some_target(seed):
    game, rng = new_game(seed)
    game.do("start_encounter", characters=["p1", "p2", "n1", "n2", "h1"])
    pressed = 0
    for _ in range(100):
        character = rng.choice([*game.state.characters])
        actor = PLAYERS if character in PLAYERS.characters else GM
        buttons = [button for button in game.options(character, actor) if button["allowed"]]
        if not buttons or rng.random() < 0.2:
            game.do("rip.next_round", overrule=True)
            continue
        button = rng.choice(buttons)
        kind, aim, refusals = button["command"].pop("type"), button["aim"], []
        for target in game.state.characters:
            try:
                aimed = {aim: [target] if aim == "targets" else target} if aim else {}
                game.do(kind, actor, **button["command"], **aimed)
                break
            except Refusal as refusal:
                refusals.append(refusal)
        assert len(refusals) < len(game.state.characters), button["label"]
        pressed += 1
    assert pressed > 30
