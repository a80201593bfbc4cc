"""Long random games, in which every reply and frame is held to the contracts."""

import random
from collections import Counter

import pytest

from tests.contract.documents import OPERATIONS, check, check_frame, check_reply, tags_of
from tests.service.seeded import MOVES, SeededServer

LENGTH = 350


class Audit:
    """Calls operations by their ids, and notes what came back."""

    def __init__(self):
        self.statuses, self.events = Counter(), set()

    def call(self, seat, name, body=None, query=None, **parts):
        operation = OPERATIONS[name]
        path = operation["path"].removeprefix("/v1/sessions/{session}").format(**parts)
        response = seat.request(operation["method"], path, json=body, params=query)
        self.statuses[name, response.status_code] += 1
        reply = check_reply(name, response)
        if name == "post_action" and response.is_success:
            check(body, operation["requestBody"]["content"]["application/json"]["schema"])
            self.events |= {event["type"] for event in reply["events"]}
        return reply if response.is_success else None


def revision(rng, seq):
    target = rng.randint(max(seq - 5, 1), seq)
    amend = {"type": "amend", "seq": target, "command": {"type": "roll", "dice": "4d6kh3+1d6!"}}
    others = [{"type": kind, "seq": target} for kind in ("undo", "redo", "rewind", "reveal")]
    return rng.choice([amend, *others, {"type": "undo"}, {"type": "redo"}]) | {"cascade": rng.random() < 0.7}


def next_command(rng, system, state):
    if state["seq"] > 20 and rng.random() < 0.06:
        return revision(rng, state["seq"])
    move = MOVES[system].random_move(rng, state)
    return (
        move | rng.choices([{}, {"visibility": "private", "ref": "mine"}, {"visibility": "gm"}], [8, 1, 1])[0]
    )


def read_something(audit, rng, seat, state):
    name = rng.choice(["get_state", "get_character", "list_options", "get_encounter", "get_action"])
    audit.call(seat, name, character=rng.choice([*state["characters"]]), seq=state["seq"])


def read_everything(audit, seat):
    for view in ("happened", "story"):
        audit.call(seat, "list_actions", query={"view": view, "limit": 1000})
    for name in ("get_session", "list_tokens", "get_totals", "get_recap", "list_changes", "export_session"):
        audit.call(seat, name, character="p1")


def replay_feed(seat, last):
    with seat.watch(after=0) as feed:
        check_frame(frame := feed.first)
        while frame["seq"] < last:
            check_frame(frame := feed.frame())
    with seat.watch(after=last + 1) as feed:
        for frame in (feed.first, feed.frame()):
            check_frame(frame)


@pytest.mark.parametrize("system", MOVES)
def test_replies_and_frames_fit_the_contracts_in_every_view(system, database, monkeypatch):
    rng, audit = random.Random(1), Audit()
    with SeededServer(database, monkeypatch) as server:
        gm = server.session(system)
        seats = gm, player, _ = gm, gm.invite("player", "p1", "p2"), gm.invite("spectator")
        for command in MOVES[system].opening():
            audit.call(gm, "post_action", command)
        for turn in range(LENGTH):
            state = gm.state()
            command = next_command(rng, system, state)
            read_something(audit, rng, rng.choice(seats), state)
            if turn % 8 == 0 or "cascade" in command:
                audit.call(rng.choice([gm, gm, player]), "preview_action", command)
            if not (turn % 2 and audit.call(player, "post_action", command)):
                audit.call(gm, "post_action", command)
        last = gm.do("roll", dice="1d6")["seq"]
        for seat in seats:
            read_everything(audit, seat)
            replay_feed(seat, last)

    assert audit.statuses["post_action", 201] > LENGTH / 2
    assert all(audit.statuses["post_action", status] for status in (403, 409, 422))
    assert all(audit.statuses[name, 200] for name, _ in audit.statuses if name != "post_action")
    assert len(audit.events) > 0.75 * len(tags_of(f"{system.title()}Event"))
