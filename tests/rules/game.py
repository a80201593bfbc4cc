"""A table for rule tests: commands in as JSON, events and views out as JSON."""

import random

import msgspec
import pytest
from msgspec.structs import asdict

from rollbook_rules.dice.source import Dice
from rollbook_rules.engine.messages import Actor, fold
from rollbook_rules.engine.options import options
from rollbook_rules.engine.secrecy import project
from rollbook_rules.engine.sheets import show_sheet
from rollbook_rules.engine.table import Table
from rollbook_rules.engine.views import show_changes, show_state
from rollbook_rules.engine.wording import teller_of
from rollbook_rules.refusal import Refusal
from rollbook_rules.shared.vocabulary import vocabulary_of

GM = Actor(name="GM", role="gm")


def player(*characters):
    return Actor(name="Player", role="player", characters=characters)


def plain(value):
    return msgspec.json.decode(msgspec.json.encode(value))


class Outcome:
    """One action: `events` and `text` for the GM, `seen` and `told` for players."""

    def __init__(self, events, before, after):
        cast = before.characters | after.characters
        shown = [
            (type(e), project(e, lambda who: cast[who].exposure if who in cast else "hidden")) for e in events
        ]
        shown = [(kind, fields) for kind, fields in shown if fields is not None]

        def words(pairs):
            return " ".join(
                filter(None, (teller_of(k)(fields, lambda who: cast[who].name) for k, fields in pairs))
            )

        self.events = plain(events)
        self.seen = plain([fields for _, fields in shown])
        self.text = words((type(event), asdict(event)) for event in events if event.told_to_gm)
        self.told = words(shown)
        self.types = [event["type"] for event in self.events]

    def all(self, kind):
        return [event for event in self.events if event["type"] == kind]

    def one(self, kind):
        (event,) = self.all(kind)
        return event


class Game:
    """Every `do` also checks what the service relies on, so each rule test checks it too."""

    def __init__(self, system, seed=0, **house_rules):
        self.system = system
        self.vocabulary = vocabulary_of(system)
        self.state = system.initial_state()
        self.random = random.Random(seed)
        self.slot = 0
        if house_rules:
            self.do(f"{system.name}.set_house_rules", **house_rules)

    def parse(self, kind, /, **fields):
        body = msgspec.json.encode({"type": kind, **fields})
        return msgspec.json.decode(body, type=self.vocabulary.any_command)

    def do(self, kind, /, actor=GM, **fields):
        command = self.parse(kind, **fields).resolved(self.state, actor.role != "gm")
        dice = Dice(lambda sides: self.random.randint(1, sides), command.faces)
        table = Table(self.system, self.state, actor, self.slot + 1, dice)
        try:
            table.play(command)
        except Refusal as refusal:
            rolled = any(origin == "server" for _, origin in dice.kept.values())
            assert not rolled or refusal.code == "too_many_dice", f"refused after a roll: {refusal}"
            raise
        self._check(command, table)
        before, self.state, self.slot = self.state, table.state, table.slot
        return Outcome(table.events, before, self.state)

    def refused(self, kind, /, actor=GM, **fields):
        with pytest.raises(Refusal) as caught:
            self.do(kind, actor, **fields)
        return caught.value

    def view(self, public=False):
        return plain(show_state(self.system, self.state, public))

    def __getitem__(self, character):
        return self.view()["characters"][character]

    def sheet(self, character, public=False):
        """Each section's values by their labels."""
        shown = show_sheet(self.system, self.state, self.state.characters[character], public)
        return {part.title: {entry.label: entry.value for entry in part.entries} for part in shown.sections}

    def options(self, character, actor=GM):
        return plain(options(self.system, self.state, actor, character))

    def _check(self, command, table):
        assert table.events, "an action records something"
        stored = msgspec.json.decode(msgspec.json.encode(table.events), type=list[self.vocabulary.any_event])
        assert fold(self.state, stored) == table.state, "stored events give the same state"
        snapshot = msgspec.json.decode(msgspec.json.encode(table.state), type=self.system.state_type)
        assert snapshot == table.state, "a snapshot gives the same state"

        body = {name: value for name, value in plain(command).items() if name != "faces"}
        again = Table(self.system, self.state, table.actor, table.slot, Dice(None, kept=table.dice.kept))
        again.play(self.parse(body.pop("type"), **body))
        assert again.events == table.events, "the stored command and dice give the same events"

        for public in (False, True):
            mirror = self.view(public)
            changes = plain(show_changes(self.system, self.state, table.state, public))
            characters = mirror["characters"] | changes.pop("characters")
            mirror |= changes | {"characters": {k: view for k, view in characters.items() if view}}
            assert mirror == plain(show_state(self.system, table.state, public)), (
                "changes keep a mirror whole"
            )
