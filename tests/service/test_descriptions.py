"""What the service says for clients to draw, so that they need know no game."""

from tests.rules.phil.book import JAK
from tests.rules.phil.playing import fight, npc

CHOP = {"type": "phil.attack", "attacker": "jak", "target": "ace", "style": "chop", "faces": [19, 2, 4, 4]}


def tavern(gm):
    for command in (JAK, npc("ace"), npc("spy", hidden=True, initiative=50), fight("jak", "ace", "spy")):
        gm.do(command)
    return gm.invite("player", "jak")


def test_an_action_has_a_summary_prose_outcomes_and_follow_ups(phil):
    jak, blow = tavern(phil), phil.do(CHOP)
    assert blow["summary"] == "Jak Snide hits Ace. Ace takes 13 damage. Ace is hurt."
    assert blow["prose"].startswith("Jak Snide hits Ace, ") and "rolls" not in blow["prose"]
    assert blow["outcomes"] == [{"character": "ace", "verdict": "hit", "damage": 13, "health": "hurt"}]

    seen = jak.get(f"/actions/{blow['seq']}")
    assert seen["summary"] == "Jak Snide hits Ace. Ace is hurt." and "follow_ups" not in seen
    assert seen["outcomes"] == [{"character": "ace", "verdict": "hit", "health": "hurt"}]

    (call,) = blow["follow_ups"]
    amend = phil.do("amend", seq=blow["seq"], command=blow["command"] | call["choices"][0]["changes"])
    assert amend["revised"][0]["outcomes"][0] | {"health": ""} == {
        "character": "ace",
        "verdict": "critical",
        "damage": 26,
        "health": "",
    }
    assert "It is now: Jak Snide hits Ace critically. Ace takes 26 damage." in amend["summary"]
    assert "damage" not in jak.get(f"/actions/{amend['seq']}")["summary"]


def test_a_summary_is_one_short_line_and_tells_a_roll_that_stands_alone(phil):
    tavern(phil)
    summaries = [
        phil.do("roll", dice="2d6+3 # luck", faces=[1, 2]),
        phil.do("roll", dice="1d6", character="jak", target=4, faces=[3]),
        phil.do("note", text="One.\n\nTwo."),
        phil.do("phil.end_turn", character="jak"),
    ]
    assert [action["summary"] for action in summaries] == [
        "Rolled 6 for luck.",
        "Jak Snide rolls 3. Jak Snide fails.",
        "One. Two.",
        "Jak Snide's turn ends. It is Ace's turn.",
    ]
    long = phil.do("note", text="word" + " " * 2000 + "word " * 1000)["summary"]
    assert len(long) == 300 and long.endswith("…")
    assert phil.do("award_xp", characters=["jak"], amount=1000)["outcomes"] == [
        {"character": "jak", "milestones": ["Level 2"]}
    ]


def test_state_says_who_is_in_the_fight_and_what_moves_it_on(phil):
    jak = tavern(phil)
    state = jak.state()
    assert state["lineup"] == [{"character": "jak", "note": "12"}, {"character": "ace", "note": None}]
    assert state["agenda"] == {"phase": "Jak Snide's turn", "active": ["jak"], "advances": [], "pending": []}
    phases = []
    for _ in range(3):
        agenda = phil.state()["agenda"]
        phases.append(agenda["phase"])
        phil.do(agenda["advances"][0]["command"])
    assert phases == ["Spy's turn", "Jak Snide's turn", "Ace's turn"]


def test_a_waiting_attack_is_pending_without_the_name_of_a_hidden_attacker(rip):
    rip.do("rip.add_character", id="thrud", name="Thrud", reactions={"defence": "ask"})
    rip.do("rip.add_character", id="spy", name="Spy", hidden=True)
    rip.do("start_encounter", characters=["thrud", "spy"])
    rip.do("rip.strike", attacker="spy", target="thrud")
    assert rip.state()["agenda"]["pending"] == ["Spy attacks Thrud."]
    assert rip.state(**{"as": "spectator"})["agenda"]["pending"] == ["Something attacks Thrud."]
    assert [move["label"] for move in rip.state()["agenda"]["advances"]] == ["Next step", "Next round"]


def test_a_sheet_comes_in_words_as_far_as_its_reader_may_see(phil):
    def sheet(seat, who):
        sections = seat.get(f"/characters/{who}/sheet")["sections"]
        return {part["title"]: {e["label"]: e["value"] for e in part["entries"]} for part in sections}

    jak = tavern(phil)
    phil.do("add_effect", character="jak", name="Cursed", modifiers={"at": -2}, visible=False)
    phil.do("add_effect", character="jak", name="Marked", lasts={"turn": {"of": "spy"}})
    assert sheet(jak, "jak")["Attributes"]["Charisma"] == "-2"
    assert sheet(jak, "jak")["Effects"] == {"Marked": "until the end of something's turn"}
    assert sheet(phil, "jak")["Effects"]["Cursed"] == "AT -2; until it is removed; not visible"
    assert int(sheet(jak, "jak")["Ratings"]["AT"]) == int(sheet(phil, "jak")["Ratings"]["AT"]) + 2
    assert sheet(jak, "ace") == {"State": {"Condition": "unhurt"}}
    assert jak.request("GET", "/characters/spy/sheet").status_code == 404
    assert jak.get("/characters/jak/sheet")["written"] is None


def test_a_sheet_as_written_changes_nothing_in_any_game_and_is_not_logged(server):
    for game in server.http.get("/v1/systems").json()["systems"]:
        gm, name = server.session(game["name"]), game["name"]
        commands = server.http.get(f"/v1/systems/{name}").json()["commands"]
        example = next(each["example"] for each in commands if each["type"] == f"{name}.add_character")
        gm.do(example)
        gm.do("damage", character=(who := example["id"]), amount=1)
        written = gm.get(f"/characters/{who}/sheet")["written"]
        refusal = gm.refused(422, f"{name}.edit_character", character=who, **written)
        assert (refusal["code"], gm.state()["seq"]) == ("nothing_to_change", 2)


def test_the_catalogue_comes_in_words_and_the_sessions_own_hides_what_ships(phil):
    phil.do("phil.define", weapons=[{"name": "sword", "thrust": 0}], templates=[{"name": "Dragon"}])
    shelves = phil.invite("player", "jak").get("/catalogue")["shelves"]
    words = {entry["name"]: entry["words"] for shelf in shelves.values() for entry in shelf}
    assert not {"Sword", "Dragon"} & set(words)
    assert words["sword"] == "thrust +0; AT +0, PA +0"
    assert words["Robes"] == "AC 0"
    assert words["Daggers"] == "DEX + DEX + AGI; 1 point a rank"
    assert words["Slow"].endswith("7 mana; one target; initiative -4, AT -2, PA -2 until the encounter ends")


def test_a_characters_changes_are_told_in_the_words_of_its_sheet(rip):
    rip.do("rip.add_character", id="bob", name="Bob", herbs=True)
    rip.do("damage", character="bob", amount=2)
    wound = rip.get("/characters/bob/changes")["changes"][-1]["differences"]
    told = {line["label"]: (line["before"], line["after"]) for line in wound}
    assert told["Health"] == ("3/3", "1/3")
    assert told["Condition"] == ("unhurt", "seriously wounded, bleeding")
    assert told["Bleeds to death"] == (None, "in 1 hour, on day 1, 07:00")


def test_no_npc_or_copy_takes_an_id_that_a_players_token_names_unless_the_gm_overrules(rip):
    rip.invite("player", "wolf-2", "bear", name="Ann")
    for newcomer in ({"id": "wolf", "copies": 3}, {"id": "bear", "npc": True}):
        assert rip.refused(409, "rip.add_character", name="Beast", **newcomer)["code"] == "id_promised"
    rip.do("rip.add_character", id="bear", name="Ann's bear", npc=True, overrule=True)
    rip.do("rip.add_character", id="wolf-2", name="Ann's hero")
    assert list(rip.state()["characters"]) == ["bear", "wolf-2"]
