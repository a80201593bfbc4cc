"""`rollbook serve --demo`."""

import json
import re
import subprocess
import time

import pytest

from rollbook import demo
from rollbook_rules.engine.descriptions import Severity
from rollbook_rules.refusal import Illegal
from rollbook_rules.registry import SHIPPED
from tests.rules.game import Game
from tests.servers import ADMIN_TOKEN, Seat, Server

LINK = re.compile(r"http://\S+/(table|overlay|replay)/(\w+)#token=(\S+)")


@pytest.fixture(scope="module")
def staged(server):
    with Server(server.database, "--demo") as running:
        deadline = time.monotonic() + 120
        while "/docs" not in (said := running.output()):
            assert time.monotonic() < deadline and "could not" not in said, said
            time.sleep(0.05)
        yield running


def test_each_game_is_left_mid_fight_with_a_link_for_each_role(staged):
    seats = [(page, Seat(staged, session, token)) for page, session, token in LINK.findall(staged.output())]
    roles = [("table", "gm"), ("table", "player"), ("overlay", "spectator"), ("replay", "gm")]
    assert [(seat.get("")["system"], page, seat.get("")["you"]["role"]) for page, seat in seats] == [
        (system, *role) for system in ("phil", "rip", "any") for role in roles
    ]
    for page, seat in seats:
        assert staged.http.get(f"/{page}/{seat.session}").status_code == 200
        assert seat.state()["encounter"]["round"] >= 2


def test_the_curl_lines_work_as_printed(staged):
    lines = re.findall(r"^ +(curl .*)$", staged.output(), re.MULTILINE)
    assert len(lines) == 3
    for line in lines:
        action = json.loads(subprocess.run(line, shell=True, capture_output=True, check=True).stdout)
        assert {"hit", "missed"} & {event["type"] for event in action["events"]}


def test_a_second_run_makes_new_sessions_and_leaves_the_first(staged, capsys):
    earlier = [Seat(staged, session, token) for _, session, token in LINK.findall(staged.output())]
    states = [seat.state() for seat in earlier]
    demo.stage(staged.url, ADMIN_TOKEN)
    sessions = {session for _, session, _ in LINK.findall(capsys.readouterr().out)}
    assert len(sessions - {seat.session for seat in earlier}) == 3
    assert [seat.state() for seat in earlier] == states


def test_a_refusal_is_told_in_one_line(server, capsys):
    demo.stage(server.url, "not-the-admin-token")
    assert re.fullmatch(r"The demo could not be staged: .+\n", capsys.readouterr().err)


class Loaded:
    """Dice that favour one end. They are never certain, since an open-ended die has to stop."""

    def __init__(self, random, pick):
        self.random, self.pick = random, pick

    def randint(self, low, high):
        return self.pick(self.random.randint(low, high) for _ in range(4))


@pytest.mark.parametrize("pick", [min, next, max])
@pytest.mark.parametrize("fight", demo.fights(), ids=lambda fight: fight.system)
def test_whatever_the_dice_do_the_fight_is_left_to_be_finished(fight, pick):
    def play(game, command):
        return game.do(command["type"], **command)

    for seed in range(8):
        game = Game(SHIPPED[fight.system], seed)
        game.random = Loaded(game.random, pick)
        for command in fight.cast:
            play(game, command)
        for move in fight.moves:
            try:
                play(game, move)
            except Illegal:
                assert any(each["severity"] >= Severity.DOWN for each in game.view()["characters"].values())
        for character in (fight.player, fight.next_move.get("target") or fight.next_move["targets"][0]):
            assert game[character]["severity"] < Severity.DOWN
        assert {"hit", "missed"} & {*play(game, fight.next_move).types}
