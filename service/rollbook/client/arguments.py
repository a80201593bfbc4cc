"""The types of what the client's methods take."""

from collections.abc import Mapping
from typing import Any, Literal, TypedDict

Fields = dict[str, Any]
Command = Mapping[str, Any]
Role = Literal["gm", "player", "spectator"]


class Head(TypedDict):
    """A point in a session's history. A state and an action each name one."""

    seq: int
    mark: str
