"""Random fights with players, falls and tangled revisions, and the story as its export records it."""

import json
import random
from typing import NamedTuple

from rollbook_rules.registry import SHIPPED
from tests.servers import mirrored
from tests.service.exports import exported
from tests.service.seeded import MOVES

CAST = ["p1", "p2", "n1", "n2", "h1"]
REVISIONS = ("undo", "redo", "amend", "rewind", "reveal")
ACTING = ("attacker", "caster", "healer", "character")


class Moment(NamedTuple):
    """An action in the story, and where the events before it had brought play."""

    command: dict
    events: list
    round: tuple
    turn: object
    fit: set | None

    def has_a_turn(self, who):
        """A turn comes only to one who has been up, seen and in the fight all round. A step always does."""
        return self.fit is None or who in self.fit


class Fight:
    def __init__(self, server, game, seed):
        self.server, self.game, self.rng = server, game, random.Random(seed)
        self.gm = server.session(game)
        self.players = {who: self.gm.invite("player", who) for who in ("p1", "p2")}
        self.states = [self.gm.state()]
        for command in MOVES[game].opening():
            self.send(self.frail(command))
        self.send({"type": "start_encounter", "characters": self.rng.sample(CAST, 5)})

    @property
    def state(self):
        return self.states[-1]

    def frail(self, sheet):
        """So that falls are common."""
        if "hp" in sheet:
            return sheet | {"hp": 15}
        return sheet | {"stat_line": sheet["stat_line"] | {"hp": 25}} if "stat_line" in sheet else sheet

    def send(self, command, seat=None):
        self.server.seed(self.rng.random())
        reply = (seat or self.gm).post(command)
        assert reply.status_code < 500, reply.text
        if reply.status_code == 201:
            self.states.append(self.gm.state() if seat else mirrored(self.state, reply.json()))
        return reply

    def move(self, state):
        move = MOVES[self.game].random_move(self.rng, state)
        secret = self.rng.random() < 0.1
        return move | {"visibility": self.rng.choice(["private", "gm"])} if secret else move

    def play(self, moves):
        """A player sends a move if they may, and the GM the rest."""
        for _ in range(moves):
            move = self.move(self.state)
            player = self.players.get(next((move[field] for field in ACTING if field in move), None))
            if not player or self.send(move, player).status_code != 201:
                self.send(move)

    def revision(self):
        """Often of an action that has been revised, or of a revision."""
        rng, log = self.rng, self.gm.log(after=5)
        tangled = [a for a in log if a["kind"] != "play" or a["status"] != "standing"]
        action = rng.choice(rng.choice([log, log[-8:], tangled[-6:] or log]))
        seq, command = action["seq"], action["command"]
        if action["status"] == "undone":
            return {"type": "redo", "seq": seq}
        if rng.random() < 0.06:
            return {"type": "rewind", "seq": max(6, self.state["seq"] - rng.randint(1, 10))}
        if action["kind"] != "play" or rng.random() < 0.35:
            return {"type": "undo", "seq": seq}
        if action["visibility"] != "public" and rng.random() < 0.3:
            return {"type": "reveal", "seq": seq, "numbers": rng.random() < 0.5}
        return {"type": "amend", "seq": seq, "command": self.corrected(command, self.states[seq - 1])}

    def corrected(self, command, then):
        rng = self.rng
        corrections = [self.move(then), command | {"visibility": rng.choice(["private", "gm"])}]
        if "target" in command and command["type"] != "roll":
            corrections += [command | {"target": rng.choice(CAST)}] * 3
        if command["type"] == "phil.attack":
            corrections += [command | {"critical": 6}] * 2
        if command["type"] == "any.attack":
            corrections += [command | {"verdict": rng.choice(["miss", "critical"])}] * 2
        if command["type"] == "any.set_initiative":
            corrections += [command | {"initiative": rng.randint(1, 25)}] * 4
        if command["type"] in ("phil.add_character", "any.add_character"):
            corrections += [command | {"hidden": rng.random() < 0.5}]
        if self.game == "phil" and command["type"] in ("start_encounter", "join_encounter"):
            faces = [rng.randint(1, 6) for _ in command["characters"] * 2]
            corrections += [command | {"faces": faces}] * 6
        return rng.choice(corrections)

    def story(self):
        """The standing moves by seq. Turns and rounds are read off the events, as a person would."""
        latest = {}
        for line in exported(self.gm).splitlines()[1:]:
            version = json.loads(line)["data"]["version"]
            latest[version["slot"]] = version
        story, reader = {}, _Reader(SHIPPED[self.game].has_turns)
        for slot, version in sorted(latest.items()):
            if version["standing"] and version["command"]["type"] not in REVISIONS:
                story[slot] = Moment(version["command"], version["events"], *reader.place())
            for event in version["events"]:
                reader.read(event)
        return story


class _Reader:
    def __init__(self, has_turns):
        self.has_turns, self.round, self.turn = has_turns, None, None
        self.down, self.hidden, self.members, self.unfit = set(), set(), set(), set()

    def place(self):
        fit = self.members - self.unfit - self.down - self.hidden
        return self.round, self.turn, fit if self.has_turns else None

    def read(self, event):
        who = event.get("character")
        match event["type"]:
            case "encounter_started":
                self.round, self.turn, self.members = (event["encounter"]["id"], 1), None, set()
            case "encounter_ended":
                self.round = self.turn = None
            case "round_began":
                self.round, self.unfit = (self.round[0], event["round"]), set(self.down)
                self.turn = self.turn if self.has_turns else None
            case "phil.turn_began" | "any.turn_began":
                self.turn = who
            case "rip.step_began":
                self.turn = event["step"]
            case "joined":
                self.members.add(who)
            case "left":
                self.members.discard(who)
                self.unfit.add(who)
            case "health_changed" if event["severity"] >= 4:
                self.down.add(who)
                self.unfit.add(who)
            case "health_changed":
                self.down.discard(who)
            case "character_added" | "character_edited":
                self.hidden = self.hidden | {who} if event["sheet"]["hidden"] else self.hidden - {who}
