"""The feed, as an AsyncAPI document."""

from collections.abc import Sequence
from inspect import getdoc
from typing import Any, NamedTuple

from websockets.frames import CloseCode

from rollbook.api.contract.components import Components
from rollbook.api.contract.examples import MARK, with_examples
from rollbook.api.contract.schemas import Schema, link, reached_from, rewrite
from rollbook.api.feed import HELLO_SECONDS, Close, Hello
from rollbook.play.feed.frames import ActionsFrame, HeartbeatFrame, ResetFrame, StateFrame
from rollbook_rules.engine.system import AnySystem


class Closing(NamedTuple):
    reconnect: bool
    meaning: str


FRAMES = (StateFrame, ActionsFrame, HeartbeatFrame, ResetFrame)
CLOSINGS: dict[int, Closing] = {
    CloseCode.MESSAGE_TOO_BIG: Closing(False, "The client sent a frame that is too large."),
    CloseCode.SERVICE_RESTART: Closing(True, "The process is shutting down."),
    Close.TRY_AGAIN: Closing(True, "The database cannot serve the feed just now."),
    Close.BAD_HELLO: Closing(False, "The first frame cannot be read. The close's reason names the fault."),
    Close.BAD_TOKEN: Closing(False, "The token is unknown, or has been revoked."),
    Close.FORBIDDEN: Closing(False, "The token may not have this view."),
    Close.NOT_FOUND: Closing(False, "There is no such session, or the token is for another."),
    Close.TOO_SLOW: Closing(True, "The first frame came late, or the client stopped reading."),
    Close.TOO_MANY: Closing(True, "Too many sockets are open, or the token is past its rate."),
}

INTRODUCTION = f"""\
One websocket follows one session. Send `Hello` within {HELLO_SECONDS} seconds, and then only listen:
commands go over HTTP. To mirror the state, lay each action's `changes` over it, character by character and
part by part.

## Resuming

Every frame carries the `seq` and the `mark` that it has reached. Send the last pair that you handled as
`after` and `mark`. The feed starts with the state at that seq, and no action is missed or repeated.

## Close codes

Reconnect, with a growing and jittered delay, after any code that is not listed here.

| Code | Reconnect | Meaning |
| --- | --- | --- |
"""


def asyncapi(version: str, games: Sequence[AnySystem]) -> Schema:
    closings = {int(code): closing for code, closing in CLOSINGS.items()}
    rows = [f"| {code} | {'yes' if again else 'no'} | {why} |\n" for code, (again, why) in closings.items()]
    schemas = with_examples(Components(games, [Hello], FRAMES))
    messages = _messages(schemas)
    return {
        "asyncapi": "3.0.0",
        "info": {"title": "Rollbook's feed", "version": version, "description": INTRODUCTION + "".join(rows)},
        "defaultContentType": "application/json",
        "servers": {
            "rollbook": {
                "host": "{host}",
                "protocol": "ws",
                "variables": {"host": {"default": "127.0.0.1:8000"}},
            }
        },
        "channels": {
            "feed": {
                "address": "/v1/sessions/{session}/feed",
                "parameters": {"session": {"description": "The session's id."}},
                "messages": messages,
                "x-close-codes": {str(code): closing._asdict() for code, closing in closings.items()},
            }
        },
        "operations": {
            "greet": _operation("receive", "The service waits for the client's first frame.", Hello),
            "follow": _operation("send", "The service sends a state, and then every later action.", *FRAMES),
        },
        "components": {
            "schemas": rewrite(dict(sorted(reached_from(messages, schemas).items())), _in_draft_7)
        },
    }


def _messages(schemas: dict[str, Schema]) -> Schema:
    action = schemas["Action"]["examples"][0]
    head = {"seq": action["seq"], "mark": MARK}
    state = schemas["State"]["examples"][0]
    examples: dict[type, Any] = {
        Hello: {"token": "rb_your-token", "after": action["seq"], "mark": MARK},
        StateFrame: {"type": "state", "system": state["system"], **head, "state": state},
        ActionsFrame: {"type": "actions", "system": action["system"], **head, "actions": [action]},
        HeartbeatFrame: {"type": "heartbeat", **head},
        ResetFrame: {"type": "reset", **head},
    }
    return {
        kind.__name__: {
            "summary": getdoc(kind),
            "payload": link(kind.__name__),
            "examples": [{"payload": body}],
        }
        for kind, body in examples.items()
    }


def _operation(action: str, summary: str, *kinds: type) -> Schema:
    messages = [{"$ref": f"#/channels/feed/messages/{kind.__name__}"} for kind in kinds]
    return {
        "action": action,
        "summary": summary,
        "channel": {"$ref": "#/channels/feed"},
        "messages": messages,
    }


def _in_draft_7(node: Schema) -> Schema:
    """A schema in the older draft that AsyncAPI speaks, whose discriminators are of another kind."""
    node.pop("discriminator", None)
    if "prefixItems" in node:
        node["items"] = node.pop("prefixItems")
    return node
