"""Two games that differ only in their secrets give players the same bytes.

One has hidden combatants and the other none. Each secret word differs. For whatever happens in only one, the
other gets a note to the GM, so that even their seqs agree.
"""

import json
import random
import re

import pytest

from tests.service.properties.loaded import RUNS
from tests.service.seeded import MOVES

SEEN = ["p1", "p2", "n1", "n2"]
HIDDEN = ["h1", "h2"]
WORD = "<word>"
FILLER = {"type": "note", "text": WORD, "visibility": "gm"}


def secret_moves(game, rng):
    """Each with every free-text field that it has. None is sent by or rolled for the onlooking player."""
    who, other = rng.choice(SEEN[1:]), rng.choice(SEEN)
    free = [{"name": WORD, "value": 1}]
    moves = [
        {"type": "note", "text": WORD, "character": who},
        {"type": "roll", "dice": f"1d6[{WORD}] # {WORD}", "purpose": WORD, "character": who, "target": 3},
        {"type": "award_xp", "characters": [other], "amount": 5, "reason": WORD},
        {"type": "damage", "character": other, "amount": 1, "reason": WORD},
        {"type": "heal", "character": other, "amount": 1, "reason": WORD},
        {"type": f"{game}.override", "character": other, "xp": 3, "reason": WORD},
    ]
    moves += {
        "phil": [
            {"type": "phil.spend", "character": other, "tp": 1, "reason": WORD},
            {"type": "phil.restore", "character": other, "tp": 1, "reason": WORD},
            {"type": "phil.grant", "character": other, "hp": 1, "reason": WORD},
            {"type": "phil.attack", "attacker": who, "target": other, "modifiers": free},
            {"type": "phil.use_skill", "character": who, "skill": WORD, "attributes": ["wisdom"] * 3},
        ],
        "rip": [
            *[{"type": "rip.use_item", "character": who, "item": WORD}] * 4,
            {"type": "rip.test", "character": who, "using": WORD, "modifiers": free},
            {"type": "rip.strike", "attacker": who, "target": other, "modifiers": free},
        ],
        "any": [
            {"type": "set_bar", "character": other, "bar": "HP", "change": -1, "reason": WORD},
            {"type": "any.roll", "character": "p2", "roll": "Athletics", "modifiers": free},
            {
                "type": "any.attack",
                "attacker": "n1",
                "attack": "Greataxe",
                "targets": [other],
                "modifiers": free,
            },
        ],
    }[game]
    stat = {"phil": "at", "rip": "to_hit", "any": "to_hit"}[game]
    curse = {
        "type": "add_effect",
        "character": other,
        "name": WORD,
        "modifiers": {stat: -1},
        "visible": False,
    }
    secret = rng.choice(moves) | {"visibility": rng.choice(["private", "gm"]), "ref": WORD}
    return rng.choice([secret] * 4 + [curse | {"lasts": {"rounds": 2}}])


def hidden_move(game, rng, state):
    """Something that the hidden do among themselves."""
    who, other = rng.sample(HIDDEN, 2)
    moves = [
        {"type": rng.choice(["damage", "heal"]), "character": who, "amount": 2},
        {"type": "add_effect", "character": who, "name": "Lurking", "lasts": {"rounds": 1}},
        {"type": "join_encounter", "characters": [who]},
    ]
    if game == "rip":
        item = {"type": "rip.use_item", "character": who, "item": WORD}
        return rng.choice([*moves, item, {"type": "rip.strike", "attacker": who, "target": other}])
    if not state["encounter"] or not set(state["encounter"]["members"]) & set(SEEN):
        return moves[0]
    attack = {"type": "phil.attack", "attacker": who, "target": other}
    if game == "any":
        attack = {"type": "any.attack", "attacker": who, "attack": "Greataxe", "targets": [other]}
        moves.append({"type": "any.set_initiative", "character": who, "initiative": rng.randint(1, 25)})
    return rng.choice([*moves, attack, attack, {"type": f"{game}.end_turn", "character": who}])


class Twin:
    def __init__(self, server, game, word):
        self.server, self.word, self.heard = server, word, []
        self.gm = server.session(game)
        self.player, self.spectator = self.gm.invite("player", "p1"), self.gm.invite("spectator")

    def send(self, command, seed, seat="gm"):
        self.server.seed(seed)
        command = json.loads(json.dumps(command).replace(WORD, self.word))
        reply = getattr(self, seat).post(command, params={"as": "player"})
        assert reply.status_code < 500, reply.text
        if seat == "player" or reply.status_code == 201:
            self.hear(re.sub(r',"ref":"\w+"', "", reply.text))
        return reply.status_code == 201

    def hear(self, text):
        self.heard.append(re.sub(r'"(mark|at)":"[^"]*"', "", text).split(","))

    def look_everywhere(self):
        head = self.gm.do("note", text="The end.")["seq"]
        paths = [
            *(f"/state?at={seq}" for seq in range(0, head, 5)),
            *(f"/state?at={seq}&view=story" for seq in range(2, head, 15)),
            *(f"/actions?view={view}&limit=1000" for view in ("happened", "story")),
            *(f"/actions?limit=1000&character={who}" for who in ("p2", "h1")),
            *(f"/actions?limit=1000&type={kind}" for kind in ("effect_set", "rolled", "rip.item_used")),
            *("/recap", "/totals", "/encounter", "/characters/p1/options", "/characters/h1"),
        ]
        for seat in (self.player, self.spectator):
            for path in paths:
                self.hear(seat.request("GET", path).text)
            with seat.watch(after=0) as feed:
                actions = feed.actions(1)
                while actions[-1]["seq"] < head:
                    actions += feed.actions(1)
            self.hear(json.dumps(actions, separators=(",", ":")))


@pytest.mark.parametrize("seed", range(RUNS))
@pytest.mark.parametrize("game", MOVES)
def test_games_that_differ_in_secret_words_and_hidden_combatants_look_the_same(loaded, game, seed):
    rng = random.Random(seed)
    haunted, plain = twins = Twin(loaded, game, "Zzyzx"), Twin(loaded, game, "Qwrtplk")
    shared = []

    def both(command, seat="gm", haunting=None):
        dice = rng.random()
        accepted = plain.send(command, dice, seat)
        assert haunted.send(haunting or command, dice, seat) == accepted, command
        return accepted

    def haunt(command):
        if haunted.send(command, rng.random()):
            plain.send(FILLER, 0)

    def start():
        members = rng.sample(SEEN, 4)
        blind = {"visibility": "gm", "name": WORD} if rng.random() < 0.5 else {}
        command = {"type": "start_encounter", "characters": members} | blind
        both(command, haunting=command | {"characters": members + HIDDEN})

    *seen, lurker = MOVES[game].opening()
    for sheet in seen:
        both(sheet)
    # A hidden bleeder's dice would come out of the seed that the two games share.
    sturdy = {"abilities": {"wounds": 1000}} if game == "rip" else {}
    for who in HIDDEN:
        haunt(lurker | sturdy | {"id": who, "name": WORD})
    for _ in range(130):
        view, chance = plain.gm.state(), rng.random()
        if not view["encounter"] and chance < 0.5:
            start()
        elif chance < 0.2:
            haunt(hidden_move(game, rng, view))
        elif chance < 0.4:
            both(secret_moves(game, rng))
        elif chance < 0.48 and shared:
            seq, command = rng.choice(shared[-6:])
            hushed = {"type": "amend", "command": command | {"visibility": "gm"}}
            both({"seq": seq} | rng.choice([{"type": "undo"}, {"type": "redo"}, hushed]))
        elif (move := MOVES[game].random_move(rng, view))["type"] not in (
            "start_encounter",
            "leave_encounter",
        ):
            move = json.loads(json.dumps(move).replace(plain.word, WORD))
            if move["type"].endswith(".end_turn"):
                move["character"] = view["encounter"]["turn"]
            if ('"p1"' in json.dumps(move) and both(move, "player")) or both(move):
                shared.append((view["seq"] + 1, move))

    assert len(shared) > 20
    for twin in twins:
        twin.look_everywhere()
        assert twin.word.lower() not in str(twin.heard).lower()
    for one, other in zip(haunted.heard, plain.heard, strict=True):
        assert one == other
