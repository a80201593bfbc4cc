"""Posting a command: retries, conditions, and input that is no good."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.rules.phil import book

ROLL = {"type": "roll", "dice": "10d20"}
JSON = {"Content-Type": "application/json"}


def at_once(count, call):
    with ThreadPoolExecutor(count) as threads:
        return list(threads.map(call, range(count)))


def test_a_roll_is_one_event_with_its_faces_and_total(phil):
    (event,) = phil.do("roll", dice="2d6+3", faces=[4, 5])["events"]
    assert (event["type"], event["faces"], event["total"], event["entered"]) == ("rolled", [4, 5], 12, True)


def test_six_posts_with_one_key_make_one_action(phil):
    replies = at_once(6, lambda _: phil.post(ROLL, headers={"Idempotency-Key": "any string, at all"}))
    assert {reply.status_code for reply in replies} == {201}
    assert len({reply.text for reply in replies}) == 1
    assert sum("Idempotent-Replayed" in reply.headers for reply in replies) == 5
    assert len(phil.log()) == 1


def test_a_key_may_hold_any_byte_that_a_header_can(phil):
    headers = {"Idempotency-Key": b'"\\u0000\t\xff'}
    assert phil.post(ROLL, headers=headers).json() == phil.post(ROLL, headers=headers).json()
    assert len(phil.log()) == 1


def test_a_key_cannot_be_used_for_another_command(phil):
    phil.post(ROLL, headers={"Idempotency-Key": "k"})
    reply = phil.post(ROLL | {"dice": "1d6"}, headers={"Idempotency-Key": "k"})
    assert (reply.status_code, reply.json()["code"]) == (422, "idempotency_key_reused")


def test_a_repeat_is_answered_before_any_refusal(phil):
    headers = {"Idempotency-Key": "k", "If-Match": phil.request("GET", "/state").headers["ETag"]}
    first = phil.post(book.JAK, headers=headers)
    phil.do(ROLL)
    again = phil.request("POST", "/actions", headers | JSON, content=json.dumps(book.JAK, indent=4))
    assert (again.status_code, again.json()) == (201, first.json())


def test_a_repeat_is_answered_in_the_view_that_it_asks_for(phil):
    secret = ROLL | {"visibility": "gm"}
    phil.post(secret, headers={"Idempotency-Key": "k"})
    again = phil.post(secret, headers={"Idempotency-Key": "k"}, params={"as": "spectator"}).json()
    assert (again["seq"], again["events"]) == (1, [])


def test_a_key_belongs_to_its_sender(phil):
    ann, bob = phil.invite("player"), phil.invite("player")
    senders = [(ann, {}), (bob, {}), (phil, {}), (phil, {"as": ann.token_id}), (phil, {"as": bob.token_id})]
    for _ in ("first", "again"):
        replies = [seat.post(ROLL, headers={"Idempotency-Key": "1"}, params=view) for seat, view in senders]
        assert [reply.json()["seq"] for reply in replies] == [1, 2, 3, 4, 5]


def test_a_refused_command_does_not_use_up_its_key(phil):
    assert phil.post({"type": "undo"}, headers={"Idempotency-Key": "k"}).status_code == 409
    assert phil.post(ROLL, headers={"Idempotency-Key": "k"}).status_code == 201


def test_if_match_lets_one_of_two_rivals_through(phil):
    head = {"If-Match": phil.post(ROLL).headers["ETag"]}
    replies = at_once(2, lambda _: phil.post(ROLL, headers=head))
    assert sorted(reply.status_code for reply in replies) == [201, 412]
    assert phil.state()["seq"] == 2


def test_players_who_act_at_once_all_succeed(phil):
    players = [phil.invite("player") for _ in range(8)]
    assert sorted(at_once(8, lambda n: players[n].do(ROLL)["seq"])) == [*range(1, 9)]


def test_a_double_click_on_end_turn_advances_once(phil):
    for command in (*book.CAST, book.INITIATIVE):
        phil.do(command)
    replies = at_once(2, lambda _: phil.post({"type": "phil.end_turn", "character": "gary"}))
    assert sorted(reply.status_code for reply in replies) == [201, 409]
    assert phil.get("/encounter")["turn"] == "ace"


@pytest.mark.parametrize(
    ("body", "status", "field"),
    [
        (b"", 400, None),
        (b'{"type": "note", "text": "a"', 400, None),
        (b'{"type": "note", "text": "\xff"}', 400, None),
        (b'{"type": "note", "text": "\\ud800"}', 400, None),
        (b'{"type": "damage", "character": "a", "amount": NaN}', 400, None),
        (b'{"a":' + b"[" * 100_000, 400, None),
        (b" " * 1_100_000, 413, None),
        (b"[]", 422, "body"),
        (b"{}", 422, "type"),
        (b'{"type": "rip.strike"}', 422, "type"),
        (b'{"type": "note"}', 422, "text"),
        (b'{"type": "note", "text": "a\\u0000"}', 422, "text"),
        (b'{"type": "note", "text": "a", "txet": "b"}', 422, "txet"),
        (b'{"type": "damage", "character": "a", "amount": true}', 422, "amount"),
        (b'{"type": "damage", "character": "a", "amount": 99999999999999999999999}', 422, "amount"),
        (b'{"type": "damage", "character": "a\\n", "amount": 1}', 422, "character"),
        (b'{"type": "damage", "character": "nobody", "amount": 1}', 422, "character"),
        (b'{"type": "roll", "dice": "2d6", "faces": [1, "2"]}', 422, "faces[1]"),
        (b'{"type": "roll", "dice": "2d6", "faces": [1, 7]}', 422, "faces[1]"),
        (b'{"type": "roll", "dice": "2d6", "faces": [1]}', 422, "faces"),
        (b'{"type": "roll", "dice": "2d6", "faces": [1, 2, 3]}', 422, "faces"),
        (b'{"type": "undo", "seq": 5}', 422, "seq"),
        (b'{"type": "amend", "seq": 1, "command": {"type": "undo"}}', 422, "command.type"),
    ],
    ids=lambda value: repr(value)[:60],
)
def test_bad_input_is_a_problem_that_names_the_field_and_writes_nothing(phil, body, status, field):
    reply = phil.request("POST", "/actions", JSON, content=body)
    assert (reply.status_code, reply.headers["content-type"]) == (status, "application/problem+json")
    assert reply.json().get("errors", [{}])[0].get("field") == field
    assert phil.state()["seq"] == 0


def test_a_plain_curl_is_told_which_header_it_lacks(phil):
    reply = phil.request("POST", "/actions", data={"type": "roll"})
    assert reply.status_code == 415
    assert "Content-Type" in reply.json()["detail"]


def test_a_body_saved_on_windows_is_read_like_any_other(phil):
    body = json.dumps(ROLL, indent=2).replace("\n", "\r\n").encode("utf-8-sig")
    assert phil.request("POST", "/actions", JSON, content=body).status_code == 201


def test_text_comes_back_as_it_was_sent(phil):
    text = "'); DROP TABLE events; -- {character} [a|b] %s $1 \\u0000 \N{GAME DIE}\nand on"
    phil.do("note", text=text)
    assert phil.log()[0]["text"] == text


@pytest.mark.parametrize(
    "path", ["/state?at=-1", "/actions?limit=0", "/actions?character=%00", "/state?as=%FF"]
)
def test_a_bad_parameter_is_a_problem(phil, path):
    reply = phil.request("GET", path)
    assert (reply.status_code, reply.json()["code"]) == (422, "invalid_request")
