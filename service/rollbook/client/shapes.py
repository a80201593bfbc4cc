"""The parts of replies that both games share. /openapi.json has each game's own fields."""

from collections.abc import Mapping
from typing import Any, Literal, NotRequired, TypedDict

Fields = dict[str, Any]
Command = Mapping[str, Any]
Role = Literal["gm", "player", "spectator"]


class Head(TypedDict):
    """A point in a session's history. A state and an action each name one."""

    seq: int
    mark: str


class Bar(TypedDict):
    name: str
    value: int
    maximum: int


class Character(TypedDict):
    id: str
    name: str
    npc: bool
    hidden: bool
    open: bool
    health: str
    severity: int
    conditions: list[str]
    bars: NotRequired[list[Bar]]


class Encounter(TypedDict):
    id: int
    name: str | None
    round: int
    members: list[str]


class State(Head):
    characters: dict[str, Character]
    encounter: Encounter | None
    waiting_for: list[str]
    clock: int
    time: str
    house_rules: Fields
    catalogue: Fields


class Actor(TypedDict):
    name: str
    role: Role
    via: str | None


class Action(Head):
    """Actions from the log have a `status`. Those from `act` and the feed have `changes`."""

    text: str
    events: list[Fields]
    changes: NotRequired[Fields]
    status: NotRequired[Literal["standing", "revised", "undone"]]
    at: NotRequired[str]
    kind: NotRequired[str]
    actor: NotRequired[Actor]
    encounter: NotRequired[int | None]
    round: NotRequired[int | None]
    ref: NotRequired[str]
    visibility: NotRequired[str]
    command: NotRequired[Fields]
    revised: NotRequired[list[Fields]]
    revised_count: NotRequired[int]


class Founded(TypedDict):
    id: str
    gm_token: str


class NewToken(TypedDict):
    """`token` is the secret, which is shown this once."""

    id: str
    role: Role
    name: str
    characters: list[str]
    token: str
