"""What holds of any revision. Each expectation comes from what the table saw before it."""

import json
from collections import Counter

import pytest

from tests.servers import mirrored
from tests.service.exports import exported, imported
from tests.service.properties.fights import CAST, Fight
from tests.service.properties.loaded import RUNS
from tests.service.seeded import MOVES

pytestmark = [pytest.mark.parametrize("seed", range(RUNS)), pytest.mark.parametrize("game", MOVES)]


def tangled(loaded, game, seed, rounds=10):
    fight = Fight(loaded, game, seed)
    for _ in range(rounds):
        fight.play(5)
        fight.send(fight.revision() | {"cascade": fight.rng.random() < 0.5})
    return fight


def timeless(state):
    return state | {"seq": 0, "mark": ""}


def rolls(events):
    return [event for event in events if event["type"] == "rolled"]


def faces_shown(events, late):
    return Counter(
        (roll["purpose"], face)
        for roll in rolls(events)
        if late or not roll["late"]
        for face in roll["faces"]
    )


def figures(character):
    return character and {name: character[name] for name in ("health", "bars", "xp")}


def test_a_revision_moves_no_other_action_and_changes_no_face(loaded, game, seed):
    fight, made = Fight(loaded, game, seed), 0
    first_turns, shown, entered = {}, {}, set()
    for _ in range(25):
        fight.play(fight.rng.randint(0, 5))
        revision, before, then = fight.revision() | {"cascade": True}, fight.story(), fight.state
        preview = fight.gm.request("POST", "/previews", json=revision).json()
        if fight.send(revision).status_code != 201:
            continue
        made, after = made + 1, fight.story()
        if "faces" in revision.get("command", ()):
            entered.add(revision["seq"])
        kept = [seq for seq in before if seq in after and before[seq].command == after[seq].command]
        for seq, was in before.items():
            first_turns.setdefault(seq, was.turn)
            shown[seq] = shown.get(seq, Counter()) | faces_shown(was.events, late=True)
        for seq in kept:
            was, now = before[seq], after[seq]
            assert now.round == was.round, (revision, seq)
            comes = now.has_a_turn(was.turn) and was.has_a_turn(now.turn)
            assert now.turn in (was.turn, first_turns[seq]) or not comes, (
                revision,
                seq,
            )
            # Taking back an amend, or bringing it back, does the same to the faces that it entered.
            if seq != revision["seq"] and not (seq in entered and revision["type"] != "amend"):
                assert faces_shown(now.events, late=False) <= shown[seq], (revision, seq)
                dice = [
                    [(r["purpose"], r["character"], r["against"]) for r in rolls(m.events)]
                    for m in (was, now)
                ]
                if dice[0] == dice[1]:
                    assert [r["faces"] for r in rolls(was.events)] == [r["faces"] for r in rolls(now.events)]
        for who, outlook in preview["characters"].items():
            assert outlook["before"] == figures(then["characters"].get(who))
            if not outlook["uncertain"]:
                assert outlook["after"] == figures(fight.state["characters"].get(who)), (revision, who)
        if fight.rng.random() < 0.3:
            fight.send({"type": "undo", "seq": fight.state["seq"]})
            assert (timeless(fight.state), fight.story()) == (timeless(then), before), revision
    assert made > 10


def test_undoing_the_latest_move_gives_its_turn_back(loaded, game, seed):
    fight = tangled(loaded, game, seed)
    for _ in range(10):
        before = fight.state
        fight.play(1)
        if (after := fight.state) is not before:
            fight.send({"type": "undo"})
            assert timeless(fight.state) == timeless(before)
            fight.send({"type": "redo"})
            assert timeless(fight.state) == timeless(after)
    seq = fight.rng.randint(6, fight.state["seq"] - 1)
    fight.send({"type": "rewind", "seq": seq})
    assert timeless(fight.state) == timeless(fight.states[seq])


def test_amending_to_the_same_command_changes_no_outcome(loaded, game, seed):
    fight = tangled(loaded, game, seed)
    state, story = timeless(fight.state), fight.story()
    actions = fight.gm.log(view="story")
    for action in [*fight.rng.sample(actions, min(12, len(actions))), actions[-1]]:
        assert fight.send({"type": "amend", "seq": action["seq"], "command": action["command"]}).is_success
        assert timeless(fight.state) == state, action["seq"]
    assert [moment.events for moment in fight.story().values()] == [
        moment.events for moment in story.values()
    ]


def test_renaming_changes_no_outcome(loaded, game, seed):
    """Names that no later command spells out can change altogether, and the rest can change their case."""
    fight = tangled(loaded, game, seed)

    def nameless():
        told = json.dumps([timeless(fight.state), {seq: m.events for seq, m in fight.story().items()}])
        return told.lower().replace(" the second", "").split(",")

    before = nameless()
    for action in fight.gm.log(view="story", before=len(CAST) + 1):
        sheet = action["command"] | {"name": action["command"]["name"] + " the Second"}
        if game == "rip":
            sheet["skills"] = {name.upper(): level for name, level in sheet["skills"].items()}
        for named in {"spells", "attacks", "rolls"} & set(sheet):
            sheet[named] = [entry | {"name": entry["name"].upper()} for entry in sheet[named]]
        reply = fight.send({"type": "amend", "seq": action["seq"], "command": sheet})
        assert reply.is_success, reply.text
    assert nameless() == before


def test_after_any_revisions_everything_can_be_read_by_everyone(loaded, game, seed):
    fight = tangled(loaded, game, seed, rounds=16)
    head = fight.state["seq"]
    paths = [
        *("/totals", "/recap", "/recap?format=markdown", "/actions?character=p1&type=rolled"),
        *(f"/actions?view={view}&limit=1000" for view in ("happened", "story")),
        *(f"/state?at={seq}" for seq in range(0, head, 9)),
    ]
    for seat in (fight.gm, fight.players["p1"], fight.gm.invite("spectator")):
        for path in paths:
            assert seat.request("GET", path).status_code == 200, path
        last = fight.gm.do("note", text="The end.")["seq"]
        with seat.watch(after=fight.rng.choice([0, head // 2])) as feed:
            state = feed.first["state"]
            while state["seq"] < last:
                state = mirrored(state, *feed.actions(1))
        assert state == seat.state()
    for who in CAST:
        fight.gm.get(f"/characters/{who}/changes")
    assert [fight.gm.state(at=seq) for seq in range(0, head, 9)] == fight.states[:head:9]
    copy = imported(loaded, exported(fight.gm))
    for view in ("gm", "spectator"):
        assert copy.log(**{"as": view}) == fight.gm.log(**{"as": view})
