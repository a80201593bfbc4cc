import json
import random
from collections import Counter

import msgspec
import pytest

from rollbook_rules.engine.messages import fold
from rollbook_rules.refusal import Refusal
from rollbook_rules.shared.vocabulary import vocabulary_of
from tests.rules.game import GM, player
from tests.rules.phil.moves import opening, random_move
from tests.rules.phil.playing import PHIL, game_of, send

SECRETS = ("h1", "Zzyzx", "7919", "6007")
PUBLIC_FIELDS = {"system", "id", "name", "npc", "hidden", "open", "health", "severity", "conditions"}
PUBLIC_FIELDS |= {"portrait", "colour"}


def check_state(game):
    view, public = game.view(), game.view(public=True)
    for character in view["characters"].values():
        assert character["hp"] <= character["max_hp"]
        assert 0 <= character["mana"] <= character["max_mana"]
        assert 0 <= character["tp"] <= character["max_tp"]
    if encounter := view["encounter"]:
        assert sorted(encounter["order"]) == sorted(encounter["members"])
        assert encounter["turn"] in (encounter["order"] or [None])
        assert public["encounter"]["turn"] in (public["encounter"]["order"] or [None])
        assert set(public["encounter"]["initiative"]) <= {"p1", "p2"}
    assert set(public["characters"]["n1"]) == PUBLIC_FIELDS
    check_secrets(public)
    return view


def check_secrets(shown):
    text = json.dumps(shown)
    assert not [secret for secret in SECRETS if secret in text]


def play(seed, moves, actors):
    """The kinds of command that were accepted, and how many were refused."""
    rng, game, accepted, refused = random.Random(seed), game_of(*opening(), seed=seed), Counter(), 0
    start, log, view = game.state, [], game.view()
    for _ in range(moves):
        command, actor = random_move(rng, view), rng.choice(actors)
        try:
            outcome = send(game, command, actor)
        except Refusal as refusal:
            refused += 1
            if actor is not GM and "h1" not in json.dumps(command):
                check_secrets(refusal.detail)
            continue
        accepted[command["type"]] += 1
        log += outcome.events
        check_secrets([outcome.seen, outcome.told])
        view = check_state(game)
    assert fold(start, msgspec.convert(log, list[game.vocabulary.any_event])) == game.state
    return accepted, refused


def test_long_games_use_every_command_and_keep_every_invariant():
    games = [play(seed, 400, [GM]) for seed in range(3)]
    accepted = sum((kinds for kinds, _ in games), Counter())
    assert {kind for kind in vocabulary_of(PHIL).commands if kind.startswith("phil.")} <= set(accepted)
    assert accepted.total() > 3 * sum(refused for _, refused in games)


@pytest.mark.parametrize("seed", [10, 11])
def test_players_who_try_everything_break_nothing_and_learn_nothing(seed):
    accepted, refused = play(seed, 400, [GM, player("p1", "p2")])
    assert accepted["phil.attack"] and refused


def test_every_button_that_is_allowed_can_be_pressed():
    rng, game, pressed = random.Random(5), game_of(*opening()), set()
    game.do("award_xp", characters=["p1", "p2"], amount=1000)
    game.do("start_encounter", characters=["p1", "p2"])
    game.do("phil.grant", character="n1", hp=100_000)
    for _ in range(120):
        who = rng.choice(["p1", "p2"])
        options = game.options(who, player(who))
        check_secrets(options)
        if allowed := [option for option in options if option["allowed"]]:
            option = rng.choice(allowed)
            aim = {"target": {"target": "n1"}, "targets": {"targets": ["n1"]}, None: {}}[option["aim"]]
            send(game, option["command"], player(who), **aim)
            pressed.add(option["command"]["type"])
    assert len(pressed) >= 6
