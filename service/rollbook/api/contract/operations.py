"""What each route takes and gives. Paths, parameters and descriptions come from the routes themselves."""

from typing import Any, Literal, NamedTuple

from rollbook.api import sessions, tokens, transfer
from rollbook.api.contract import replies
from rollbook.history.markup import MARKUPS
from rollbook.play.queries.changes import Changes
from rollbook.play.sessions import CreatedSession
from rollbook.store.sessions import Session
from rollbook_rules.engine.sheets import SheetView

Shape = type | str
"""A class, or the name of a schema that joins the games."""


class Operation(NamedTuple):
    """It `gives` JSON of one of some shapes, or `text` of some media types.

    `refusals` are statuses beyond those that follow from its token, its parameters and its body.
    `links` names the operations that its reply leads to, with their parameters.
    """

    gives: tuple[Shape, ...] = ()
    text: tuple[str, ...] = ()
    takes: Shape | None = None
    upload: str | None = None
    tokens: tuple[Literal["session", "admin"], ...] = ("session",)
    refusals: tuple[int, ...] = ()
    links: dict[str, dict[str, Any]] = {}


ADMIN: tuple[Literal["admin"]] = ("admin",)
SEQ, ID = "$response.body#/seq", "$response.body#/id"
SAME = {"session": "$request.path.session"}
CREATED = {"erase_session": {"session": ID}, "create_token": {"session": ID}}

OPERATIONS = {
    "post_action": Operation(
        (replies.Action, replies.UnseenAction),
        takes="Command",
        refusals=(409, 412),
        links={"get_action": SAME | {"seq": SEQ}, "get_state": SAME | {"at": SEQ}},
    ),
    "preview_action": Operation(
        (replies.OddsPreview, replies.RevisionPreview), takes="Command", refusals=(409,)
    ),
    "get_state": Operation(("State",)),
    "get_character": Operation(("CharacterView",), links={"list_options": SAME | {"character": ID}}),
    "get_sheet": Operation((SheetView,)),
    "list_options": Operation((replies.Options,)),
    "get_encounter": Operation(("EncounterReport",), links={"get_recap": SAME | {"encounter": ID}}),
    "list_actions": Operation((replies.ActionPage,)),
    "get_action": Operation((replies.LoggedAction,)),
    "get_recap": Operation(text=tuple(dict.fromkeys(markup.media_type for markup in MARKUPS.values()))),
    "get_totals": Operation((replies.SessionTotals,)),
    "list_changes": Operation((Changes,)),
    "export_session": Operation(text=(transfer.MEDIA_TYPE,)),
    "import_session": Operation((CreatedSession,), upload=transfer.MEDIA_TYPE, tokens=ADMIN, links=CREATED),
    "fork_session": Operation((CreatedSession,), takes=transfer.NewFork, links=CREATED),
    "create_session": Operation((CreatedSession,), takes=sessions.NewSession, tokens=ADMIN, links=CREATED),
    "list_sessions": Operation((replies.SessionPage,), tokens=ADMIN),
    "get_session": Operation((replies.SessionView,)),
    "erase_session": Operation(tokens=("session", "admin")),
    "change_session": Operation((Session,), takes=sessions.SessionChange, tokens=("session", "admin")),
    "create_token": Operation(
        (replies.IssuedToken,),
        takes=tokens.NewToken,
        tokens=("session", "admin"),
        refusals=(409,),
        links={"revoke_token": SAME | {"token": ID}},
    ),
    "list_tokens": Operation((replies.Tokens,)),
    "revoke_token": Operation(),
    "confirm_tokens": Operation(),
    "list_systems": Operation(
        (replies.Games,),
        tokens=(),
        refusals=(422,),
        links={"get_system": {"system": "$response.body#/systems/0/name"}},
    ),
    "get_system": Operation((replies.GameDescription,), tokens=()),
    "check_health": Operation((replies.Health,), tokens=()),
    "check_readiness": Operation((replies.Health,), tokens=(), refusals=(503,)),
    "get_metrics": Operation(text=("text/plain",), tokens=()),
}
