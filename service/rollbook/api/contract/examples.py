"""Examples of replies and events, all made by playing commands through the rules."""

from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, get_args

import msgspec

from rollbook.api.contract.components import Components
from rollbook.api.contract.naming import class_of
from rollbook.api.contract.schemas import Schema
from rollbook.history.codec import codec_of
from rollbook.history.deciding import decide
from rollbook.history.filtering import Viewer
from rollbook.history.log import Action
from rollbook.history.views import show_action
from rollbook_rules.engine.messages import Actor, tag_of
from rollbook_rules.engine.options import options
from rollbook_rules.engine.system import AnySystem
from rollbook_rules.engine.views import show_changes, show_state
from rollbook_rules.odds.report import odds
from rollbook_rules.refusal import Refusal

GM = Actor(name="GM", role="gm")
MARK = "5f0c2a9be1d47786"
NOON = datetime(2027, 1, 1, 12, tzinfo=UTC)
EVENTS = Path(__file__).with_name("events.json")
"""One of each event, by game and type. Some take long games to come up, so `make contracts` finds them."""


def with_examples(components: Components) -> dict[str, Schema]:
    """The schemas with their examples. One that the games share takes that of the first game to have one."""
    names, samples = components.names, msgspec.json.decode(EVENTS.read_bytes())
    examples: dict[str, Any] = {}
    for game, system in components.games.items():
        # A game need not give a sheet to play with.
        with suppress(Refusal, msgspec.ValidationError):
            for name, example in _played(system).items():
                examples.setdefault(name, example)
                if "discriminator" in components.schemas.get(name, ()):
                    examples[names.of_part(name, game)] = example
        for kind in get_args(codec_of(system).any_event):
            if sample := samples.get(game, {}).get(tag_of(class_of(kind))):
                examples.setdefault(names.of_class(kind, game), sample)
    return {
        name: schema | {"examples": [examples[name]]} if name in examples else schema
        for name, schema in components.schemas.items()
    }


def _played(system: AnySystem) -> dict[str, Any]:
    """Examples by the name of their schema: a character joins, starts an encounter and rolls."""
    sheet = {"id": "hero", "name": "Hero"} | system.examples.get("add_character", {})
    who = sheet["id"]
    script = [
        {"type": f"{system.name}.add_character", **sheet},
        {"type": "start_encounter", "characters": [who]},
        {"type": "roll", "dice": "2d6+3", "character": who},
    ]
    state = system.initial_state()
    for seq, body in enumerate(script, 1):
        command, before = msgspec.convert(body, codec_of(system).any_request), state
        version, state = decide(system, before, command, GM, seq, lambda sides: sides // 2 + 1)

    action = Action(seq=version.seq, mark=MARK, at=NOON, kind="play", version=version)
    told, shown = show_action(system, action, Viewer(gm=True)), show_state(system, state, public=False)
    chances = msgspec.structs.asdict(odds(system, before, GM, version.seq, command))
    return {
        "Action": {**told, "changes": show_changes(system, before, state, public=False)},
        "LoggedAction": {**told, "status": "standing"},
        "OddsPreview": {"type": "odds", "system": system.name, **chances},
        "Options": {"options": options(system, state, GM, who)[:2]},
        "Rolled": version.events[0],
        "State": {"seq": version.seq, "mark": MARK, **shown},
        "CharacterView": shown["characters"][who],
    }
