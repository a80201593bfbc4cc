"""An asyncio client for Rollbook. It retries without doubling anything, and its feed resumes by itself.

async with Rollbook("http://127.0.0.1:8000", token) as rollbook:
    action = await rollbook.session(session_id).act({"type": "roll", "dice": "2d6+3"})
"""

from rollbook.client.arguments import Command
from rollbook.client.feed import Feed, FeedRefused, apply_action
from rollbook.client.service import Rollbook
from rollbook.client.session import Session
from rollbook.client.shapes import (
    Action,
    CharacterView,
    CreatedSession,
    IssuedToken,
    LoggedAction,
    State,
    UnseenAction,
)
from rollbook.client.transport import Problem

__all__ = [
    "Action",
    "CharacterView",
    "Command",
    "CreatedSession",
    "Feed",
    "FeedRefused",
    "IssuedToken",
    "LoggedAction",
    "Problem",
    "Rollbook",
    "Session",
    "State",
    "UnseenAction",
    "apply_action",
]
