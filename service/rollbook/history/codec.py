"""JSON decoders for one game's requests, events and state."""

from functools import cache
from typing import Any

from msgspec.json import Decoder

from rollbook.history import revisions
from rollbook_rules.core.messages import Event, Request
from rollbook_rules.core.state import AnyState
from rollbook_rules.core.system import AnySystem
from rollbook_rules.core.vocabulary import union, vocabulary_of

REVISIONS = (revisions.Undo, revisions.Redo, revisions.Amend, revisions.Rewind, revisions.Reveal)


class Codec:
    """`any_request` and `any_event` are the game's unions, with the revisions added."""

    def __init__(self, system: AnySystem) -> None:
        vocabulary = vocabulary_of(system)
        amend: Any = revisions.Amend
        typed = [amend[vocabulary.any_command] if kind.kind == "amend" else kind for kind in REVISIONS]
        self.requests: dict[str, type[Request]] = {**vocabulary.commands, **{r.kind: r for r in REVISIONS}}
        self.any_request = union([vocabulary.any_command, *typed])
        self.any_event = union([vocabulary.any_event, *(kind.event for kind in REVISIONS)])
        events: Any = tuple
        self.request: Decoder[Request] = Decoder(self.any_request)
        self.events: Decoder[tuple[Event, ...]] = Decoder(events[self.any_event, ...])
        self.state: Decoder[AnyState] = Decoder(system.state_type)


@cache
def codec_of(system: AnySystem) -> Codec:
    return Codec(system)
