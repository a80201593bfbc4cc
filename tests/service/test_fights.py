"""The main job, end to end: play a fight, watch it, kill the service, replay it and undo it."""

from tests.rules.phil import book
from tests.servers import Server, mirrored

THRUD = {
    "type": "rip.add_character",
    "id": "thrud",
    "name": "Thrud",
    "abilities": {"strength": 5, "fate": 2},
    "skills": {"melee": 4},
    "weapons": [{"name": "Sword", "rating": 2, "parry": 1}],
    "armour": [{"up_to": 2, "value": 4}, {"up_to": 3, "value": 2}],
}
ORC = {"type": "rip.add_character", "id": "orc", "name": "Orc", "npc": True}
STRIKE = {"type": "rip.strike", "attacker": "thrud", "target": "orc", "defence": "passive"}


def events(action, kind):
    return [event for event in action["events"] if event["type"] == kind]


def play_and_crash(server, gm, commands):
    """Each action and the state after it, all checked against the feed and against a restart."""
    with gm.watch() as feed:
        actions, states = [], [gm.state()]
        for command in commands:
            actions.append(gm.do(command))
            states.append(gm.state())
            assert mirrored(states[-2], actions[-1]) == states[-1]
        assert feed.first["state"] == states[0]
        assert feed.actions(len(commands)) == actions
    server.kill()
    server.start()
    assert gm.state() == states[-1]
    assert [gm.state(at=seq) for seq in range(len(states))] == states
    return actions, states


def test_the_books_round_gives_the_books_totals_and_can_be_undone(database):
    with Server(database) as server:
        gm = server.session("phil")
        actions, states = play_and_crash(server, gm, book.CAST + book.ROUND)
        thrust, chop, blow, award = actions[-4:]
        contests = events(thrust, "missed") + events(chop, "missed") + events(blow, "hit")
        assert [(event["attack"], event["defence"]) for event in contests] == [(19, 27), (21, 25), (25, 11)]
        assert events(blow, "wounded")[0]["amount"] == 52
        assert events(award, "xp_awarded")[0]["amount"] == 104
        assert (gm["ace"]["hp"], gm["jak"]["xp"]) == (13, 104)

        gm.do("undo")
        assert (gm["ace"]["hp"], gm["jak"]["xp"]) == (13, 0)
        gm.do("undo")
        assert gm["ace"]["hp"] == 65
        assert gm.state()["encounter"] == states[-3]["encounter"]
        assert gm.state(at=award["seq"]) == states[-1]


def test_thrud_fells_an_orc_and_it_can_be_undone(database):
    with Server(database) as server:
        gm = server.session("rip")
        blows = [STRIKE | {"faces": [4, 3, 2]}, STRIKE | {"faces": [5, 4, 3, 2]}]
        award = {"type": "award_xp", "characters": ["thrud"], "amount": 10}
        _, states = play_and_crash(server, gm, [THRUD, ORC, *blows, award])
        orcs = [state["characters"]["orc"] for state in states[2:5]]
        assert [(orc["damage"], orc["wound_level"], orc["conscious"]) for orc in orcs] == [
            (0, "none", True),
            (1, "light", True),
            (2, "serious", False),
        ]
        gm.do("undo")
        gm.do("undo")
        assert gm.state()["characters"] == states[3]["characters"]


def test_jak_casts_picks_a_lock_and_rises_to_level_three(phil):
    phil.do(book.JAK)
    phil.do(book.HUMAN)
    (hit,) = events(phil.do(book.GIFOI), "hit")
    assert (hit["attack"], hit["defence"]) == (35, 30)
    lock = phil.do(book.LOCK)
    assert (events(lock, "rolled")[0]["total"], events(lock, "tested")[0]["success"]) == (13, True)
    for amount in (1000, 1250):
        phil.do("award_xp", characters=["jak"], amount=amount)
    assert (phil["jak"]["level"], phil["jak"]["xp"]) == (3, 0)
