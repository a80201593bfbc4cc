"""Examples of replies and events, all made by playing commands through the rules."""

from datetime import UTC, datetime
from pathlib import Path
from typing import Any, get_args, get_origin

import msgspec

from rollbook.api.contract.schemas import Schema, name_of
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
from rollbook_rules.registry import SYSTEMS

GM = Actor(name="GM", role="gm")
MARK = "5f0c2a9be1d47786"
NOON = datetime(2027, 1, 1, 12, tzinfo=UTC)
EVENTS = Path(__file__).with_name("events.json")
"""One of each event, by game and type. Some take long games to come up, so `make contracts` finds them."""


def with_examples(schemas: dict[str, Schema]) -> dict[str, Schema]:
    examples: dict[str, Any] = {}
    for system in SYSTEMS.values():
        examples |= _events(system) | _played(system)
    return {
        name: schema | {"examples": [examples[name]]} if name in examples else schema
        for name, schema in schemas.items()
    }


def _events(system: AnySystem) -> dict[str, Any]:
    samples = msgspec.json.decode(EVENTS.read_bytes()).get(system.name, {})
    kinds = get_args(codec_of(system).any_event)
    tags = {name_of(kind): tag_of(get_origin(kind) or kind) for kind in kinds}
    return {name: samples[tag] for name, tag in tags.items() if tag in samples}


def _played(system: AnySystem) -> dict[str, Any]:
    """Examples by the name of their schema: a character joins, starts an encounter and rolls."""
    sheet = system.examples["add_character"]
    who, game = sheet["id"], system.name.title()
    script = [
        {"type": f"{system.name}.add_character", **sheet},
        {"type": "start_encounter", "characters": [who]},
        {"type": "roll", "dice": "2d6+3", "character": who},
    ]
    state = system.initial_state()
    for seq, body in enumerate(script, 1):
        command, before = msgspec.convert(body, codec_of(system).any_request), state
        version, state = decide(system, before, command, GM, seq, lambda sides: sides // 2 + 1)

    head = {"seq": version.seq, "mark": MARK}
    action = Action(seq=version.seq, mark=MARK, at=NOON, kind="play", version=version)
    told, shown = show_action(action, Viewer(gm=True)), show_state(system, state, public=False)
    chances = msgspec.structs.asdict(odds(system, before, GM, version.seq, command))
    return {
        "Action": told | {"changes": show_changes(system, before, state, public=False)},
        "LoggedAction": told | {"status": "standing"},
        "OddsPreview": {"type": "odds", **chances},
        "Options": {"options": options(system, state, GM, who)[:2]},
        "Rolled": version.events[0],
        **dict.fromkeys(("State", f"{game}State"), head | shown),
        **dict.fromkeys(("CharacterView", f"{game}CharacterView"), shown["characters"][who]),
    }
