"""The types of replies, with the fields that all games share. /openapi.json has each game's own.

`make contracts` writes this file from the service's own types.
"""

from typing import Any, Literal, NotRequired, TypedDict


class TurnEdge(TypedDict):
    """The start or the end of a combatant's turn, the `turns`th time that it comes."""

    of: str | None
    edge: Literal["end", "start"]
    turns: int


class Effect(TypedDict):
    """Something that lasts on a character. It ends with the first of its limits, if it has any."""

    name: str
    modifiers: dict[str, int]
    visible: bool
    until_clock: int | None
    until_turn: TurnEdge | None
    until_encounter_ends: bool


class Bar(TypedDict):
    """A gauge, full at `maximum`. One that is `limitless` has none, and repeats its value there."""

    name: str
    value: int
    maximum: int
    limitless: NotRequired[bool]


class CharacterView(TypedDict):
    """A character, with what follows from its sheet. A closed NPC shows players little."""

    system: str
    id: str
    name: str
    npc: bool
    hidden: bool
    open: bool
    portrait: str | None
    colour: str | None
    xp: NotRequired[int]
    effects: NotRequired[list[Effect]]
    conditions: list[str]
    bars: NotRequired[list[Bar]]
    caption: NotRequired[str | None]
    health: str
    severity: Literal[0, 1, 2, 3, 4, 5]


class Encounter(TypedDict):
    """A fight.

    `id` is the seq of the action that started it.

    `secrets` has the combatants whose initiative or declaration was made in secret.
    """

    id: int
    name: str | None
    round: int
    members: list[str]
    secret_name: NotRequired[bool]
    secrets: NotRequired[dict[str, Literal["gm", "private", "public"]]]


class LineupEntry(TypedDict):
    """One combatant. `note` is its initiative, say, or what it has done with the round."""

    character: str
    note: str | None


class AgendaMove(TypedDict):
    """A command that is ready to post."""

    label: str
    command: dict[str, Any]


class Agenda(TypedDict):
    """Where play stands: the `phase` of the round in words, and whose move it is.

    `advances` are the commands that move play on, for the GM. `pending` has a sentence for whatever waits.
    """

    phase: str | None
    active: list[str]
    advances: list[AgendaMove]
    pending: list[str]


class State(TypedDict):
    """A session's state. A field that is not required may be withheld from players and spectators."""

    system: str
    seq: int
    mark: str
    characters: dict[str, CharacterView]
    encounter: Encounter | None
    clock: int
    house_rules: Any
    catalogue: Any
    waiting_for: list[str]
    time: str
    lineup: list[LineupEntry]
    agenda: Agenda


class Sender(TypedDict):
    """Who sent a command. `via` names the token of the bot that sent it for them."""

    name: str
    role: Literal["gm", "player"]
    via: str | None


class StateChanges(TypedDict):
    """Each part of the state that changed, whole. A character that is null has gone."""

    characters: dict[str, CharacterView | None]
    encounter: NotRequired[Encounter | None]
    clock: NotRequired[int]
    house_rules: NotRequired[Any]
    catalogue: NotRequired[Any]
    waiting_for: NotRequired[list[str]]
    time: NotRequired[str]
    lineup: NotRequired[list[LineupEntry]]
    agenda: NotRequired[Agenda]


class FollowUpChoice(TypedDict):
    label: str
    changes: dict[str, Any]


class FollowUp(TypedDict):
    """A call for the GM to make on an action: amend it, with one choice's `changes` over its command."""

    title: str
    choices: list[FollowUpChoice]


class Outcome(TypedDict):
    """What an action did to one character, as far as the reader may know.

    `verdict` is the best of the blows aimed at it, or else its last test. `health` is given if it changed.
    `character` is null for a test that nobody made.
    """

    character: str | None
    verdict: NotRequired[Literal["critical", "failure", "hit", "miss", "success"] | None]
    damage: NotRequired[int | None]
    healing: NotRequired[int | None]
    health: NotRequired[str | None]
    milestones: NotRequired[list[str]]


class Version(TypedDict):
    """An earlier action, as a revision leaves it. One that is not `standing` is undone."""

    events: list[dict[str, Any]]
    names: dict[str, str]
    outcomes: list[Outcome]
    prose: str
    seq: int
    standing: bool
    summary: str
    text: str


class Action(TypedDict):
    """A command and what came of it, with the `changes` that it made to state. Only the GM gets `command`."""

    actor: Sender
    at: str
    changes: StateChanges
    command: NotRequired[dict[str, Any]]
    encounter: int | None
    events: list[dict[str, Any]]
    follow_ups: NotRequired[list[FollowUp]]
    kind: Literal["amend", "play", "redo", "reveal", "rewind", "undo"]
    mark: str
    names: dict[str, str]
    outcomes: list[Outcome]
    prose: str
    ref: NotRequired[str]
    revised: NotRequired[list[Version]]
    revised_count: NotRequired[int]
    round: int | None
    seq: int
    summary: str
    system: str
    text: str
    visibility: NotRequired[Literal["gm", "private", "public"]]


class UnseenAction(TypedDict):
    """All that a player learns of a command of their own that was for the GM's eyes alone."""

    changes: StateChanges
    events: list[dict[str, Any]]
    mark: str
    names: dict[str, str]
    outcomes: list[Outcome]
    prose: str
    seq: int
    summary: str
    system: str
    text: str


class LoggedAction(TypedDict):
    """An action in the log. Its `status` says what later revisions have made of it."""

    actor: Sender
    at: str
    command: NotRequired[dict[str, Any]]
    encounter: int | None
    events: list[dict[str, Any]]
    follow_ups: NotRequired[list[FollowUp]]
    kind: Literal["amend", "play", "redo", "reveal", "rewind", "undo"]
    mark: str
    names: dict[str, str]
    outcomes: list[Outcome]
    prose: str
    ref: NotRequired[str]
    revised: NotRequired[list[Version]]
    revised_count: NotRequired[int]
    round: int | None
    seq: int
    status: Literal["revised", "standing", "undone"]
    summary: str
    system: str
    text: str
    visibility: NotRequired[Literal["gm", "private", "public"]]


class CreatedSession(TypedDict):
    """A new session, with its first GM token, which is shown this once."""

    id: str
    gm_token: str


class IssuedToken(TypedDict):
    """A new token. `token` is its secret, which is shown this once."""

    id: str
    role: Literal["gm", "player", "spectator"]
    name: str
    characters: list[str]
    token: str
