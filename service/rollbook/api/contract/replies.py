"""The shapes of replies that the service builds as plain dictionaries. Tests hold it to them."""

from datetime import datetime
from typing import Annotated, Any, Literal

from msgspec import UNSET, Meta, UnsetType

from rollbook.api.contract.games import Mark
from rollbook.api.contract.schemas import link
from rollbook.history.log import Kind
from rollbook.history.rebasing import Conflict
from rollbook.history.views import MAX_LISTED
from rollbook.play.previews import CharacterPreview
from rollbook.play.queries.totals import Totals
from rollbook.store.sessions import Session
from rollbook.store.tokens import ListedToken, Token
from rollbook_rules.data import Data
from rollbook_rules.engine.descriptions import Budget, FollowUp
from rollbook_rules.engine.messages import Visibility
from rollbook_rules.engine.narration import Outcome
from rollbook_rules.engine.options import Option
from rollbook_rules.odds.report import Odds
from rollbook_rules.refusal import Fault

Command = Annotated[Any, Meta(extra_json_schema=link("Command"))]
Event = Annotated[Any, Meta(extra_json_schema=link("Event"))]
State = Annotated[Any, Meta(extra_json_schema=link("State"))]
Changes = Annotated[Any, Meta(extra_json_schema=link("StateChanges"))]
Catalogue = Annotated[Any, Meta(extra_json_schema=link("Catalogue"))]
JsonSchema = dict[str, Any]
Time = Annotated[datetime, Meta(tz=True)]


class Sender(Data):
    """`via` names the token of the bot that sent the command for them."""

    name: str
    role: Literal["gm", "player"]
    via: str | None


class Version(Data):
    """An earlier action, as a revision leaves it. One that is not `standing` is undone."""

    seq: int
    standing: bool
    events: tuple[Event, ...]
    text: str
    prose: str
    summary: str
    outcomes: tuple[Outcome, ...]


Ref = Annotated[str, Meta(description="The command's `ref`, which only its sender and the GM get.")]
Revised = Annotated[
    tuple[Version, ...], Meta(description=f"What a revision changed: the first {MAX_LISTED}.")
]


class _Told(Data):
    seq: int
    mark: Mark
    text: Annotated[str, Meta(description="The events in words: plain text, which may hold users' names.")]
    prose: str
    summary: str
    outcomes: tuple[Outcome, ...]
    events: tuple[Event, ...]


class _Recorded(_Told):
    at: Time
    kind: Kind
    actor: Sender
    encounter: int | None
    round: int | None
    ref: Ref | UnsetType = UNSET
    visibility: Visibility | UnsetType = UNSET
    command: Command = UNSET
    follow_ups: tuple[FollowUp, ...] | UnsetType = UNSET
    revised: Revised | UnsetType = UNSET
    revised_count: int | UnsetType = UNSET


class Action(_Recorded):
    """A command and what came of it, with the `changes` that it made to state. Only the GM gets `command`."""

    changes: Changes


class UnseenAction(_Told):
    """All that a player learns of a command of their own that was for the GM's eyes alone."""

    changes: Changes


class LoggedAction(_Recorded):
    """An action in the log. Its `status` says what later revisions have made of it."""

    status: Literal["standing", "revised", "undone"]


class ActionPage(Data):
    """`next` is null on the last page."""

    actions: tuple[LoggedAction, ...]
    next: int | None


class OddsPreview(Odds, tag="odds", tag_field="type"):
    __doc__ = Odds.__doc__

    events: tuple[Event, ...] | UnsetType = UNSET
    text: str | UnsetType = UNSET
    prose: str | UnsetType = UNSET
    summary: str | UnsetType = UNSET
    outcomes: tuple[Outcome, ...] | UnsetType = UNSET
    budgets: tuple[Budget, ...] | UnsetType = UNSET
    changes: Annotated[Changes, Meta(description="What a `certain` command would change.")] = UNSET


class WantedDie(Data):
    """The die for which `faces[position]` is missing or impossible."""

    sides: int | Literal["F"]
    purpose: str
    roller: str | None
    position: int


class Difference(Data):
    before: Version
    after: Version


class RevisionPreview(Data, tag="revision", tag_field="type"):
    """What a revision of the action `seq` would do.

    `needs_roll` is the first action that would draw a new `die`, and the `uncertain` ones after it hang on
    that. `revised` leaves them out, and `characters` and `changes` suppose middling throws for them.
    `rewind` is the seq to rewind to instead, if later actions could not stay in their rounds.
    """

    seq: int
    revised: tuple[Difference, ...]
    revised_count: int
    conflicts: tuple[Conflict, ...]
    rewind: int | None
    needs_roll: int | None
    die: WantedDie | None
    uncertain: tuple[int, ...]
    characters: dict[str, CharacterPreview]
    changes: Changes


class Options(Data):
    options: tuple[Option, ...]


class SessionTotals(Data):
    """By character id, counting only what the caller may see."""

    characters: dict[str, Totals]


class SessionPage(Data):
    """`next` is null on the last page."""

    sessions: tuple[Session, ...]
    next: str | None


class SessionView(Session):
    """`seq` is the number of actions so far, and `you` is the caller's token."""

    you: Token


class IssuedToken(Token):
    """`token` is the secret, which is shown this once."""

    token: str


class Tokens(Data):
    tokens: tuple[ListedToken, ...]


class Game(Data):
    name: str
    title: str


class Games(Data):
    systems: tuple[Game, ...]


class CommandDescription(Data):
    type: str
    description: str
    gm_only: bool
    schema: JsonSchema
    example: Command


class GameDescription(Game, rename={"definitions": "$defs"}):
    """`stats` are what an effect can modify. `house_rules` and each command's `schema` refer to `$defs`."""

    commands: tuple[CommandDescription, ...]
    house_rules: JsonSchema
    has_turns: bool
    stats: tuple[str, ...]
    catalogue: Catalogue
    definitions: dict[str, JsonSchema]


class Health(Data):
    status: Literal["ok"]


class Problem(Data):
    """An RFC 9457 problem. `code` is stable, and `detail` is for people.

    A 422 names its `errors`, with the `die` that entered faces lack, the `position` of a fault in dice
    notation and `suggestions` for it, the `points` of a sheet, or the `line` of an import. A 409 lists a
    revision's `conflicts`, and any seq to `rewind` to instead. A 412 has the session's present `seq` and
    `mark`. A refusal is `overrulable` if the GM may send the command again with `overrule`.
    """

    type: str
    title: str
    status: int
    code: str
    detail: str
    errors: tuple[Fault, ...] | UnsetType = UNSET
    die: WantedDie | UnsetType = UNSET
    position: int | UnsetType = UNSET
    suggestions: tuple[str, ...] | UnsetType = UNSET
    points: dict[str, float] | UnsetType | None = UNSET
    budgets: tuple[Budget, ...] | UnsetType = UNSET
    line: int | UnsetType = UNSET
    overrulable: bool | UnsetType = UNSET
    conflicts: tuple[Conflict, ...] | UnsetType = UNSET
    rewind: int | UnsetType = UNSET
    seq: int | UnsetType = UNSET
    mark: Mark | UnsetType = UNSET
