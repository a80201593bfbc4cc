"""What players and spectators may never learn."""

import json

import pytest

from tests.rules.phil import book

ROLL = {"type": "roll", "dice": "1d20", "faces": [13]}
LURKER = {
    "type": "phil.add_character",
    "id": "zzyzx",
    "name": "Qwrtplk",
    "npc": True,
    "hidden": True,
    "stat_line": {"hp": 7919, "at": 30, "pa": 9, "initiative": 5},
}
AMBUSH = {"type": "phil.attack", "attacker": "zzyzx", "target": "jak", "faces": [10, 2, 3]}
CHOP = {"type": "phil.attack", "attacker": "jak", "target": "ace", "style": "chop"}


@pytest.fixture
def gm(phil):
    for command in (*book.CAST, LURKER):
        phil.do(command)
    return phil


@pytest.fixture
def player(gm):
    return gm.invite("player", "jak")


def seqs(seat, **params):
    return [action["seq"] for action in seat.log(**params) if action["seq"] > 4]


def test_of_a_closed_npc_players_see_only_name_health_and_conditions(gm, player):
    assert gm.do("add_effect", character="ace", name="Ablaze")["text"] == "Ace is under Ablaze."
    gm.do("add_effect", character="ace", name="Cursed", visible=False)
    gm.do("damage", character="ace", amount=52, reason="for my own ends")
    assert player["ace"] == {
        "id": "ace",
        "name": "Ace",
        "npc": True,
        "hidden": False,
        "open": False,
        "portrait": None,
        "colour": None,
        "health": "near death",
        "system": "phil",
        "severity": 3,
        "conditions": ["near death", "Ablaze"],
    }
    assert [action["text"] for action in player.log(after=4)] == ["Ace shows Ablaze.", "Ace is near death."]
    gm.do("phil.edit_character", character="ace", open=True)
    assert player["ace"] == gm["ace"] | {"effects": gm["ace"]["effects"][:1]}


def test_against_a_closed_npc_a_player_sees_his_own_dice_and_gets_no_odds(gm, player):
    blow = gm.do(CHOP, faces=[19, 2, 4, 4])
    seen = player.get(f"/actions/{blow['seq']}")
    assert [(event["type"], event.get("faces")) for event in seen["events"]] == [
        ("rolled", [19]),
        ("hit", None),
        ("rolled", [4, 4]),
        ("health_changed", None),
    ]
    assert "defence" not in seen["events"][1]
    assert "command" not in seen
    assert player.request("POST", "/previews", json=CHOP).json()["code"] == "no_odds"
    assert gm.request("POST", "/previews", json=CHOP, params={"as": "player"}).status_code == 403


def test_something_hits_jak(gm, player):
    with player.watch() as feed:
        gm.do(AMBUSH)
        (action,) = feed.actions(1)
    assert "Something hits Jak Snide. Jak Snide takes 3 damage." in action["text"]
    assert action["changes"]["characters"]["jak"]["hp"] == 62


def test_the_turn_goes_straight_to_the_next_combatant_whom_players_see(gm, player):
    gm.do("start_encounter", characters=["gary", "zzyzx", "jak"], faces=[6, 6, 4, 4, 1, 1])
    gm.do("phil.end_turn")
    seen = player.get("/encounter")
    assert (gm.get("/encounter")["turn"], seen["turn"], seen["order"]) == ("zzyzx", "jak", ["gary", "jak"])
    player.do(CHOP, target="gary")


def test_aiming_at_the_hidden_is_like_aiming_at_nobody(gm, player):
    hidden = player.refused(422, CHOP, target="zzyzx")
    gm.do("remove_character", character="zzyzx")
    assert player.refused(422, CHOP, target="zzyzx") == hidden


def test_revealing_a_character_does_not_reveal_what_it_did(gm, player):
    ambush = gm.do(AMBUSH)
    gm.do("phil.edit_character", character="zzyzx", hidden=False)
    gm.do("amend", seq=ambush["seq"], command=AMBUSH | {"critical": 2})
    assert player["zzyzx"]["name"] == "Qwrtplk"
    for view in ("happened", "story"):
        assert seqs(player, view=view, character="zzyzx") == [6]
        assert "zzyzx" not in json.dumps(player.get(f"/actions/{ambush['seq']}", view=view))
    assert "zzyzx" not in player.state(at=ambush["seq"])["characters"]
    assert "Qwrtplk hits" in gm.post({"type": "reveal", "seq": 5}, params={"as": "spectator"}).json()["text"]


def test_a_roll_is_public_private_or_the_gms(gm, player):
    other, spectator = gm.invite("player", "gary"), gm.invite("spectator")
    with player.watch() as own, other.watch() as others:
        player.do("roll", dice="1d20", visibility="private")
        gm.do(ROLL, character="jak", visibility="private")
        blind = player.do("roll", dice="1d20", visibility="gm")
        gm.do(ROLL)
        assert [action["seq"] for action in own.actions(3)] == seqs(player) == [5, 6, 8]
        assert [action["seq"] for action in others.actions(1)] == seqs(other) == seqs(spectator) == [8]
    assert (blind["seq"], blind["events"], seqs(gm)) == (7, [], [5, 6, 7, 8])


def test_the_gm_can_reveal_a_secret_roll(gm, player):
    gm.do(ROLL, visibility="gm")
    gm.do("reveal", seq=5)
    assert player.log(after=4)[0]["revised"][0]["events"][0]["faces"] == [13]
    assert seqs(player, view="story", type="rolled") == [5]
    assert gm.refused(409, "reveal", seq=5)["code"] == "nothing_to_reveal"


def test_a_closed_npcs_roll_is_revealed_only_with_its_numbers(gm, player):
    gm.do(ROLL, character="ace")
    gm.refused(409, "reveal", seq=5)
    gm.do("reveal", seq=5, numbers=True)
    assert player.get("/actions/5", view="story")["events"][0]["total"] == 13


def test_revising_a_secret_is_as_secret_as_it_is(gm, player):
    gm.do(ROLL, visibility="gm")
    gm.do(CHOP, faces=[19, 2, 4, 4])
    before = player.log(), player.log(view="story")
    gm.do("amend", seq=5, command=ROLL | {"dice": "1d20+1", "visibility": "public"})
    gm.do("amend", seq=3, command=book.ACE | {"armour": {"name": "Mail", "ac": 1}})
    gm.do("undo", seq=5)
    gm.do("redo")
    assert (player.log(), player.log(view="story")) == before


def test_a_player_cannot_probe_a_closed_npc_with_entered_faces(server):
    gm = server.session("phil", player_faces=True)
    for command in book.CAST:
        gm.do(command)
    player = gm.invite("player", "jak")
    player.refused(422, CHOP, faces=[21])
    for faces in ([1], [20], [1, 6, 6], [20, 19, 19]):
        attack = player.do(CHOP, faces=faces)["events"][0]
        assert (attack["faces"], attack["entered"]) == (faces[:1], True)


def test_a_secret_attack_that_waits_for_an_answer_is_rolled_in_secret(rip):
    for who in ("ann", "bob"):
        rip.do("rip.add_character", id=who, name=who, reactions={"defence": "ask"})
    rip.do("rip.strike", attacker="ann", target="bob", visibility="gm")
    answer = rip.invite("player", "bob").do("rip.answer", character="bob")
    assert [action["seq"] for action in rip.log(type="rolled")] == [answer["seq"]]
    assert rip.invite("spectator").log(type="rolled") == []
    assert "rolled" not in [event["type"] for event in answer["events"]]
