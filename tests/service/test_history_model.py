"""Play and revise at random, and always agree with a model that decides everything again from nothing.

The model knows nothing of time, so these games have no encounters. `properties/` has the fights.
"""

import json
import os

import msgspec
import pytest
from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from rollbook.store import folding
from rollbook_rules.dice.source import Dice, never_roll
from rollbook_rules.engine.table import Table
from rollbook_rules.engine.views import show_state
from rollbook_rules.refusal import Refusal
from rollbook_rules.registry import SHIPPED
from rollbook_rules.shared.vocabulary import vocabulary_of
from tests.rules.game import GM, plain
from tests.servers import ADMIN_TOKEN, mirrored, sql
from tests.service.seeded import MOVES, SeededServer


class Model:
    """`stories[seq]` is the whole story after that action: each slot's command, and whether it stands."""

    def __init__(self, system):
        self.system = system
        self.stories = [{}]
        self.dice = {}

    @property
    def story(self):
        return self.stories[-1]

    def append(self, story, command):
        self.stories.append(story | {len(self.stories): (command, True)})

    def latest(self, *types, besides=False):
        standing = [
            slot for slot, (c, stands) in self.story.items() if stands and (c["type"] in types) != besides
        ]
        return max(standing, default=None)

    def carried(self, before, after):
        """The story with the changes from `before` to `after`, where nothing has changed it since."""
        story = dict(self.story)
        for slot in before.keys() & after.keys():
            parts = zip(story[slot], before[slot], after[slot], strict=True)
            story[slot] = tuple(new if now == old else now for now, old, new in parts)
        return story

    def without(self, seq):
        return self.carried(self.stories[seq], self.stories[seq - 1]) | {seq: (self.story[seq][0], False)}

    def with_again(self, seq):
        undoer = max(n for n in range(seq, len(self.stories)) if self.stories[n][seq][1]) + 1
        if self.story[undoer][0] == {"type": "undo", "seq": seq}:
            return self.without(undoer)
        return self.carried(self.stories[seq - 1], self.stories[seq]) | {seq: (self.story[seq][0], True)}

    def rewound(self, seq):
        return {slot: (command, False) for slot, (command, _) in self.story.items()} | self.stories[seq]

    def decide(self, story):
        """The state, each slot's events, and the slots that the rules refuse."""
        state, events, refused = self.system.initial_state(), {}, []
        for slot, (body, stands) in sorted(story.items()):
            if stands and body["type"] not in ("undo", "redo", "amend", "rewind"):
                table = Table(self.system, state, GM, slot, Dice(never_roll, kept=self.dice.get(slot, {})))
                try:
                    table.play(msgspec.convert(body, vocabulary_of(self.system).any_command))
                except Refusal:
                    refused.append(slot)
                else:
                    state, events[slot] = table.state, plain(table.events)
        return plain(show_state(self.system, state, False)), events, refused


class History(RuleBasedStateMachine):
    def __init__(self, server, game, done):
        super().__init__()
        self.server, self.moves, self.done = server, MOVES[game], done
        self.model, self.gm = Model(SHIPPED[game]), server.session(game)
        self.states = [self.gm.state()]

    def move(self, rng, state):
        while (move := self.moves.random_move(rng, state))["type"] == "start_encounter":
            pass
        return {name: value for name, value in move.items() if name not in ("faces", "visibility")}

    def accept(self, reply, story, command):
        action = reply.json()
        self.learn_dice()
        _, _, refused = self.model.decide(story)
        self.model.append(story | {slot: (story[slot][0], False) for slot in refused}, command)
        self.states.append(mirrored(self.states[-1], action))
        self.done.add(action["kind"] + " with cascade" * bool(refused))
        return refused

    def learn_dice(self):
        query = """SELECT seq, dice FROM actions WHERE session = $1 AND seq = $2
            UNION ALL SELECT slot, dice FROM revisions WHERE session = $1 AND seq = $2"""
        for slot, stored in sql(self.server.database, query, self.gm.session, len(self.states)):
            dice = {key: tuple(face) for key, face in json.loads(stored).items()}
            assert self.model.dice.get(slot, {}).items() <= dice.items(), "a slot keeps every die"
            self.model.dice[slot] = dice

    def send(self, command):
        if (reply := self.gm.post(command)).status_code == 201:
            assert not self.accept(reply, self.model.story, reply.json()["command"])

    def revise(self, command, seq, story):
        preview = self.gm.preview(command)
        reply = self.gm.post(command)
        if cascaded := reply.status_code == 409:
            assert reply.json()["code"] == "revision_conflict"
            reply = self.gm.post(command | {"cascade": True})
        assert reply.status_code == 201, reply.text
        assert reply.json()["events"][0]["seq"] == seq
        refused = self.accept(reply, story, {"type": command["type"], "seq": seq})
        if not preview["needs_roll"]:
            assert [conflict["seq"] for conflict in preview["conflicts"]] == refused
            assert (cascaded, preview["changes"]) == (bool(refused), reply.json()["changes"])

    @initialize(seed=st.integers(0, 2**32))
    def open(self, seed):
        self.server.dice.seed(seed)
        self.rng = self.server.dice
        for command in self.moves.opening():
            self.send(command)
        self.play(6)

    @precondition(lambda self: self.states[-1]["characters"])
    @rule(count=st.integers(1, 6))
    def play(self, count):
        for _ in range(count):
            self.send(self.move(self.rng, self.states[-1]))

    @rule(named=st.booleans())
    def undo(self, named):
        standing = [slot for slot, (_, stands) in self.model.story.items() if stands and slot > 3]
        seq = (
            self.rng.choice(standing)
            if named and standing
            else self.model.latest("undo", "redo", besides=True)
        )
        if seq:
            self.revise({"type": "undo"} | ({"seq": seq} if named else {}), seq, self.model.without(seq))

    @rule()
    def undo_an_npcs_arrival(self):
        """Whatever it has done since must go too."""
        if self.model.story[4][1]:
            self.revise({"type": "undo", "seq": 4}, 4, self.model.without(4))

    @rule()
    def redo_a_named_action(self):
        if undone := [slot for slot, (_, stands) in self.model.story.items() if not stands]:
            seq = self.rng.choice(undone)
            self.revise({"type": "redo", "seq": seq}, seq, self.model.with_again(seq))

    @rule()
    def undo_and_redo(self):
        if seq := self.model.latest("undo", "redo", besides=True):
            before = self.states[-1]
            self.undo(named=False)
            self.revise({"type": "redo"}, seq, self.model.with_again(seq))
            assert self.states[-1] | {"seq": 0, "mark": ""} == before | {"seq": 0, "mark": ""}

    @rule()
    def amend(self):
        story = self.gm.log(view="story")[5:]
        if story and (then := self.states[(seq := self.rng.choice(story)["seq"]) - 1])["characters"]:
            command = self.move(self.rng, then)
            amend = {"type": "amend", "seq": seq, "command": command, "cascade": True}
            if (reply := self.gm.post(amend)).status_code == 201:
                stored = self.gm.get(f"/actions/{seq}", view="story")["command"]
                self.accept(reply, self.model.story | {seq: (stored, True)}, {"type": "amend", "seq": seq})

    @rule(back=st.integers(1, 8))
    def rewind(self, back):
        seq = max(0, len(self.states) - 1 - back)
        self.revise({"type": "rewind", "seq": seq}, seq, self.model.rewound(seq))
        assert self.states[-1]["characters"] == self.states[seq]["characters"]

    @rule(back=st.integers(0, 3))
    def fork(self, back):
        at = max(6, len(self.states) - 1 - back)
        self.gm = self.server.founded(self.gm.request("POST", "/forks", json={"at": at}))
        del self.states[at + 1 :], self.model.stories[at + 1 :]
        query = """SELECT seq, seq, dice FROM actions WHERE session = $1
            UNION ALL SELECT seq, slot, dice FROM revisions WHERE session = $1 ORDER BY 1"""
        rows = sql(self.server.database, query, self.gm.session)
        self.model.dice = {slot: {k: tuple(v) for k, v in json.loads(dice).items()} for _, slot, dice in rows}
        self.done.add("fork")

    @rule()
    def export_and_import(self):
        export = self.gm.request("GET", "/export")
        headers = {"Authorization": f"Bearer {ADMIN_TOKEN}", "Content-Type": export.headers["content-type"]}
        self.gm = self.server.founded(
            self.server.http.post("/v1/imports", content=export.content, headers=headers)
        )
        self.done.add("import")

    @rule()
    def restart(self):
        self.server.stop()
        self.server.start()
        self.done.add("restart")

    @invariant()
    def agrees_with_the_model(self):
        state, events, refused = self.model.decide(self.model.story)
        assert not refused
        assert self.gm.state() == self.states[-1] == self.states[-1] | state
        assert {action["seq"]: action["events"] for action in self.gm.log(view="story", limit=1000)} == events

    @invariant()
    def the_past_never_changes(self):
        seq = self.server.dice.randrange(len(self.states))
        assert self.gm.state(at=seq) == self.states[seq]


@pytest.mark.parametrize("game", MOVES)
def test_history_agrees_with_a_naive_model(game, database, monkeypatch):
    # Often enough that revisions keep crossing them.
    monkeypatch.setattr(folding, "SNAPSHOT_EVERY", 4)
    done = set()
    options = settings(
        max_examples=int(os.environ.get("HISTORY_EXAMPLES", 5)),
        stateful_step_count=30,
        derandomize=True,
        database=None,
        deadline=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    with SeededServer(database, monkeypatch) as server:
        run_state_machine_as_test(lambda: History(server, game, done), settings=options)
    assert done >= {
        "play",
        "undo",
        "redo",
        "amend",
        "rewind",
        "undo with cascade",
        "fork",
        "import",
        "restart",
    }
