"""Undo, redo, amend and rewind, and their previews."""

import pytest

from rollbook.history.revisions import MAX_REACH
from rollbook.store.writer import BULKY_ROWS
from tests.bench.seeding import campaign, stored
from tests.rules.phil import book
from tests.servers import Seat, mirrored, sql

CHOP = {"type": "phil.attack", "attacker": "jak", "target": "ace", "style": "chop"}
BLOW = CHOP | {"faces": [19, 2, 4, 4]}
ROLL = {"type": "roll", "dice": "10d20"}


@pytest.fixture
def gm(phil):
    for command in book.CAST:
        phil.do(command)
    return phil


def story(seat):
    return {name: part for name, part in seat.state().items() if name not in ("seq", "mark")}


def rolls(action):
    return [event for event in action["events"] if event["type"] == "rolled"]


def told(seat, seq):
    return seat.get(f"/actions/{seq}", view="story")


def test_undo_restores_what_was_and_adds_nothing_back(gm):
    gm.do("phil.override", character="jak", hp=60, mana=5)
    gm.do("heal", character="jak", amount=20)
    gm.do("undo")
    assert gm["jak"]["hp"] == 60
    gm.do("phil.cast", caster="jak", spell="Gifoi", targets=["ace"])
    assert (gm["jak"]["hp"], gm["jak"]["mana"]) == (53, 0)
    gm.do("undo")
    assert (gm["jak"]["hp"], gm["jak"]["mana"]) == (60, 5)


def test_undo_walks_back_through_everything_and_redo_walks_forward(gm):
    stories = [story(gm)]
    for command in (book.INITIATIVE, BLOW | {"critical": 5}, book.AWARD | {"amount": 1000}):
        gm.do(command)
        stories.append(story(gm))
    for earlier in reversed(stories[:-1]):
        gm.do("undo")
        assert story(gm) == earlier
    for later in stories[1:]:
        gm.do("redo")
        assert story(gm) == later
    assert gm.refused(409, "redo")["code"] == "nothing_to_redo"


def test_an_effect_that_expired_comes_back_and_ticks_once(gm):
    gm.do(book.INITIATIVE)
    gm.do("add_effect", character="jak", name="Brief", lasts={"turn": {"of": "gary"}})
    gm.do("add_effect", character="jak", name="Long", lasts={"turn": {"of": "gary", "turns": 3}})
    gm.do("phil.end_turn")
    gm.do("undo")
    assert [effect["name"] for effect in gm["jak"]["effects"]] == ["Brief", "Long"]
    gm.do("phil.end_turn")
    assert [(effect["name"], effect["until_turn"]["turns"]) for effect in gm["jak"]["effects"]] == [
        ("Long", 2)
    ]


def test_once_play_has_gone_on_a_redo_must_name_its_action(gm):
    roll = gm.do(ROLL)
    gm.do("undo")
    gm.do("note", text="On we go.")
    gm.refused(409, "redo")
    gm.do("redo", seq=roll["seq"])
    assert told(gm, roll["seq"])["events"] == roll["events"]


def test_an_undone_roll_stays_in_sight_marked(gm):
    roll = gm.do(ROLL)
    gm.do("undo")
    seen = gm.invite("spectator").get(f"/actions/{roll['seq']}")
    assert (seen["status"], rolls(seen)[0]["faces"]) == ("undone", rolls(roll)[0]["faces"])


def test_a_blow_meant_for_another_keeps_its_faces(gm):
    blow = gm.do(BLOW)
    gm.do("damage", character="ace", amount=1)
    gm.do("amend", seq=blow["seq"], command=CHOP | {"target": "gary"})
    assert (gm["ace"]["hp"], gm["gary"]["hp"]) == (64, 57)
    assert [roll["faces"] for roll in rolls(told(gm, blow["seq"]))] == [[19], [2], [4, 4]]
    assert gm.state(at=blow["seq"])["characters"]["ace"]["hp"] == 52
    retold = gm.state(at=blow["seq"], view="story")["characters"]
    assert (retold["ace"]["hp"], retold["gary"]["hp"]) == (65, 57)


def test_a_past_moment_of_the_story_shows_players_no_more_than_they_could_see_then(gm):
    added = gm.do(book.HUMAN, hidden=True)["seq"]
    gm.do(ROLL)
    gm.do("amend", seq=added, command=book.HUMAN)
    assert "human" in gm.state(at=added, view="story")["characters"]
    assert "human" not in gm.invite("spectator").state(at=added, view="story")["characters"]


def test_armour_that_was_wrong_all_along_changes_only_the_blows(gm):
    blows = [gm.do(BLOW)["seq"] for _ in range(2)]
    gm.do(ROLL)
    amend = gm.do("amend", seq=3, command=book.ACE | {"armour": {"name": "Mail", "ac": 3}})
    assert [entry["seq"] for entry in amend["revised"]] == [3, *blows]
    assert gm["ace"]["hp"] == 45
    gm.do("undo")
    assert gm["ace"]["hp"] == 39


def test_a_critical_is_called_after_the_roll(gm):
    blow = gm.do(BLOW)
    assert "critically" in gm.do("amend", seq=blow["seq"], command=blow["command"] | {"critical": 4})["text"]
    assert gm["ace"]["hp"] == 13


def test_a_die_that_was_never_drawn_is_rolled_now_marked_and_kept(gm):
    miss = gm.do(CHOP, faces=[10, 9])
    amend = {"type": "amend", "seq": miss["seq"], "command": CHOP | {"style": "thrust"}}
    assert gm.preview(amend)["needs_roll"] == miss["seq"]
    gm.do(amend)
    first = rolls(told(gm, miss["seq"]))
    assert [roll["late"] for roll in first] == [False, False, True]
    gm.do("undo")
    assert gm.preview(amend)["needs_roll"] is None
    gm.do(amend)
    assert rolls(told(gm, miss["seq"])) == first


def test_a_conflict_refuses_the_whole_revision_until_it_cascades(gm):
    blow = gm.do(BLOW)
    gm.do(ROLL)
    before = gm.state()
    conflicts = gm.refused(409, "undo", seq=3)["conflicts"]
    assert [(conflict["seq"], conflict["code"]) for conflict in conflicts] == [
        (blow["seq"], "unknown_character")
    ]
    assert gm.preview("undo", seq=3)["conflicts"] == conflicts
    assert gm.state() == before

    gm.do("undo", seq=3, cascade=True)
    assert [action["seq"] for action in gm.log(view="story")] == [1, 2, 5]
    gm.do("redo", seq=3)
    assert gm.state()["characters"] == before["characters"]


def test_copies_keep_their_numbers_when_earlier_ones_are_undone(gm):
    goblins = book.ACE | {"id": "goblin", "name": "Goblin"}
    first = gm.do(goblins, copies=3)
    gm.do(goblins, copies=2)
    gm.do("damage", character="goblin-4", amount=5)
    gm.do("undo", seq=first["seq"])
    left = [(c["name"], c["hp"]) for c in gm.state()["characters"].values() if "Goblin" in c["name"]]
    assert left == [("Goblin 4", 60), ("Goblin 5", 65)]


def test_an_amend_that_the_rules_refuse_gets_their_refusal(gm):
    blow = gm.do(BLOW)
    refusal = gm.refused(422, "amend", seq=blow["seq"], command=CHOP | {"target": "nobody"}, cascade=True)
    assert refusal["code"] == "unknown_character"


def test_a_rewind_takes_back_moves_and_revisions_and_can_be_taken_back(gm):
    blow = gm.do(BLOW)
    then = story(gm)
    gm.do("amend", seq=blow["seq"], command=CHOP | {"critical": 2})
    gm.do("undo", seq=2)
    gm.do(book.AWARD)
    now = story(gm)
    gm.do("rewind", seq=blow["seq"])
    assert story(gm) == then
    gm.do("undo")
    assert story(gm) == now
    gm.do("rewind", seq=0)
    assert gm.state()["characters"] == {}


def test_a_preview_shows_before_and_after_and_is_what_then_happens(gm):
    blow = gm.do(BLOW)
    amend = {"type": "amend", "seq": blow["seq"], "command": CHOP | {"critical": 4}}
    preview = gm.preview(amend)
    assert gm.state()["seq"] == blow["seq"]
    done = gm.do(amend)
    assert preview["revised"][0]["before"]["events"] == blow["events"]
    assert ([entry["after"] for entry in preview["revised"]], preview["changes"]) == (
        done["revised"],
        done["changes"],
    )


def test_the_feed_corrects_an_overlay(gm):
    overlay = gm.invite("spectator")
    blow = gm.do(BLOW, critical=4)
    with overlay.watch() as feed:
        gm.do("undo")
        (undo,) = feed.actions(1)
    untold = {"events": [], "text": "", "prose": "", "summary": "", "outcomes": [], "names": {}}
    assert undo["revised"] == [{"seq": blow["seq"], "standing": False} | untold]
    assert mirrored(feed.first["state"], undo) == overlay.state() != feed.first["state"]


def test_an_action_played_under_an_older_rule_is_not_changed_unasked(server, gm):
    blow = gm.do(BLOW)
    gm.do(ROLL)
    # As if the rules had once given this blow another total.
    sql(
        server.database,
        f"""DO $$ BEGIN SET LOCAL session_replication_role = replica;
        UPDATE events SET data = replace(data::text, '"attack":25', '"attack":26')::json
        WHERE session = '{gm.session}'; END $$""",
    )
    gm.do("undo", seq=blow["seq"])
    gm.do("redo")
    assert "26 against" in told(gm, blow["seq"])["text"]
    (conflict,) = gm.refused(409, "undo", seq=2)["conflicts"]
    assert (conflict["seq"], conflict["code"]) == (blow["seq"], "rule_changed")
    gm.do("undo", seq=2, cascade=True)
    assert "25 against" in told(gm, blow["seq"])["text"]


async def test_a_revision_of_thousands_of_actions_is_whole_and_one_past_the_limit_is_refused(server):
    founded = await stored(server.database, campaign(5, 8 * MAX_REACH, seasoned=False))
    gm = Seat(server, founded.id, founded.gm_token)
    before = gm.state()
    assert gm.refused(409, "undo", seq=before["seq"] - MAX_REACH)["code"] == "too_far_back"

    seq = gm.log(type="missed", after=before["seq"] - 1500)[0]["seq"]
    amend = gm.do("amend", seq=seq, command={"type": "damage", "character": "troll", "amount": 1000})
    written = sql(
        server.database, "SELECT FROM events WHERE session = $1 AND seq = $2", gm.session, amend["seq"]
    )
    assert len(written) > BULKY_ROWS
    gm.do("note", text="Now the amend is read from the log.")
    assert gm.state(at=amend["seq"])["characters"] == gm.state()["characters"] != before["characters"]
    gm.do("undo", seq=amend["seq"])
    assert gm.state()["characters"] == before["characters"]


def test_a_test_keeps_its_dice_whatever_is_tested(rip):
    test = {"type": "rip.test", "character": "ann", "using": "strength"}
    rip.do("rip.add_character", id="ann", name="Ann", abilities={"strength": 5})
    rip.do(test, faces=[6, 4])
    rip.do("amend", seq=2, command=test | {"using": "endurance"})
    (roll,) = rolls(told(rip, 2))
    assert (roll["faces"], roll["total"], roll["entered"]) == ([6, 4], 10, True)


def test_correcting_a_skills_name_keeps_its_dice(phil):
    def jak(name):
        return book.JAK | {
            "skills": [{"name": name, "rank": 1, "attributes": ["charisma", "agility", "agility"]}]
        }

    phil.do(jak("heraldry"))
    phil.do(book.AWARD, amount=1000)
    phil.do("phil.use_skill", character="jak", skill="heraldry", faces=[11])
    attempts = {"primary": "courage", "secondary": "courage", "skills": ["heraldry"] * 2}
    phil.do("phil.advance", character="jak", **attempts, faces=[9, 3, 1, 6])
    phil.do("amend", seq=1, command=jak("Heraldry"))
    assert [roll["faces"] for seq in (3, 4) for roll in rolls(told(phil, seq))] == [[11], [9], [3], [1], [6]]


def test_a_preview_marks_the_figures_that_hang_on_a_new_die_and_the_gm_may_throw_it(gm):
    miss = gm.do(CHOP, faces=[10, 9])
    gm.do("damage", character="gary", amount=5)
    heal = gm.do("heal", character="ace", amount=1)
    amend = {"type": "amend", "seq": miss["seq"], "command": CHOP | {"style": "thrust"}}

    def figures(preview):
        return {
            who: (each["before"]["bars"][0]["value"], each["after"]["bars"][0]["value"], each["uncertain"])
            for who, each in preview["characters"].items()
        }

    preview = gm.preview(amend)
    assert preview["die"] == {"sides": 6, "purpose": "damage", "roller": "Jak Snide", "position": 0}
    assert preview["uncertain"] == [heal["seq"]]
    *others, (before, after, uncertain) = figures(preview).values()
    assert (others, before, uncertain) == ([(65, 65, False), (65, 65, False)], 65, True) and 57 <= after <= 62
    assert figures(gm.preview(amend, faces=[6]))["ace"] == (65, 57, False)
    codes = [gm.refused(422, amend, faces=faces)["code"] for faces in ([], [7], [6, 6])]
    assert codes == ["face_needed", "impossible_face", "too_many_faces"]
    gm.do(amend, faces=[6])
    assert (gm["ace"]["hp"], rolls(told(gm, miss["seq"]))[-1]["entered"]) == (57, True)


def test_a_revision_says_what_it_took_back_or_changed_in_each_readers_view(gm):
    overlay = gm.invite("spectator")
    gm.do(BLOW)
    with overlay.watch() as feed:
        sent = [gm.do("amend", seq=4, command=CHOP | {"target": "gary"}), gm.do("undo"), gm.do("undo")]
        sent += [gm.do("redo"), gm.do("rewind", seq=3)]
        heard = feed.actions(5)
    ace, gary = (f"Jak Snide hits {name}. {name} is hurt." for name in ("Ace", "Gary"))
    assert [action["text"] for action in heard] == [
        f"Action 4 is amended. It was: {ace} It is now: {gary}",
        f"Action 5 is undone. Action 4 was: {gary} It is now: {ace}",
        f"Action 4 is undone. It was: {ace}",
        f"Action 4 is redone. It is now: {ace}",
        f"The story returns to action 3. All from action 4 on is taken back, beginning: {ace}",
    ]
    assert "Ace takes 13 damage" in sent[2]["text"]
    for seat, actions in ((gm, sent), (overlay, heard)):
        assert [action["text"] for action in seat.log(after=4)] == [action["text"] for action in actions]


def test_amending_a_players_sheet_leaves_its_approval_standing(server):
    gm = server.session("any")
    sheet = {"type": "any.add_character", "id": "ada", "name": "Ada", "hp": 90}
    gm.invite("player", "ada").do(sheet)
    gm.do("any.approve", character="ada")
    gm.do("amend", seq=1, command=sheet | {"hp": 9})
    assert (gm["ada"]["hp"], gm["ada"]["approved"]) == (9, True)
