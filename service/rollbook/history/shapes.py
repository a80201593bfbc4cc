"""The shapes of an action as a viewer gets it. `views` builds them, and the contracts describe them."""

from collections.abc import Sequence
from datetime import datetime
from typing import Annotated, Literal, NotRequired, TypedDict

from msgspec import Meta, Raw

from rollbook.history.game_parts import GameTag, ShownChanges, ShownCommand, ShownEvent
from rollbook.history.log import Kind
from rollbook_rules.engine.descriptions import FollowUp
from rollbook_rules.engine.messages import Visibility
from rollbook_rules.engine.narration import Outcome

MAX_LISTED = 100
"""How many revised slots an action lists. The story itself has them all."""

type Encoded[T] = T | Raw
"""A `T`, or its JSON."""

Mark = Annotated[str, Meta(description="Tells this seq from the same one in another history.")]


class Sender(TypedDict):
    """Who sent a command. `via` names the token of the bot that sent it for them."""

    name: str
    role: Literal["gm", "player"]
    via: str | None


class Narrated(TypedDict):
    events: Sequence[ShownEvent]
    text: Annotated[str, Meta(description="The events in words: plain text, which may hold users' names.")]
    prose: Annotated[str, Meta(description="The `text` without the rolls.")]
    summary: Annotated[str, Meta(description="The story in one line, without the arithmetic.")]
    outcomes: Sequence[Outcome]
    names: Annotated[dict[str, str], Meta(description="By id, the characters that the `text` names.")]


class Version(Narrated):
    """An earlier action, as a revision leaves it. One that is not `standing` is undone."""

    seq: int
    standing: bool


class Numbered(Narrated):
    system: GameTag
    seq: int
    mark: Mark


class Recorded(Numbered):
    at: Annotated[datetime, Meta(tz=True)]
    kind: Kind
    actor: Sender
    encounter: int | None
    round: int | None
    ref: NotRequired[
        Annotated[str, Meta(description="The command's `ref`, which only its sender and the GM get.")]
    ]
    visibility: NotRequired[Visibility]
    command: NotRequired[ShownCommand]
    follow_ups: NotRequired[Sequence[FollowUp]]
    revised: NotRequired[
        Annotated[list[Version], Meta(description=f"What a revision changed: the first {MAX_LISTED}.")]
    ]
    revised_count: NotRequired[int]


class Action(Recorded):
    """A command and what came of it, with the `changes` that it made to state. Only the GM gets `command`."""

    changes: ShownChanges


class UnseenAction(Numbered):
    """All that a player learns of a command of their own that was for the GM's eyes alone."""

    changes: ShownChanges


class LoggedAction(Recorded):
    """An action in the log. Its `status` says what later revisions have made of it."""

    status: Literal["standing", "revised", "undone"]
