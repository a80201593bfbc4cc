"""Examples of replies, made by playing a few commands through the rules."""

from datetime import UTC, datetime
from typing import Any

import msgspec

from rollbook.api.contract.schemas import Schema
from rollbook.history.codec import codec_of
from rollbook.history.deciding import decide
from rollbook.history.log import Action
from rollbook.history.screen import Viewer
from rollbook.history.views import show_action
from rollbook_rules.core.messages import Actor
from rollbook_rules.core.odds import odds
from rollbook_rules.core.options import options
from rollbook_rules.core.system import AnySystem
from rollbook_rules.core.views import show_changes, show_state
from rollbook_rules.registry import SYSTEMS

GM = Actor(name="GM", role="gm")
MARK = "5f0c2a9be1d47786"
NOON = datetime(2027, 1, 1, 12, tzinfo=UTC)


def with_examples(schemas: dict[str, Schema]) -> dict[str, Schema]:
    examples = {name: example for system in SYSTEMS.values() for name, example in _played(system).items()}
    return {
        name: schema | {"examples": [examples[name]]} if name in examples else schema
        for name, schema in schemas.items()
    }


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
