"""The frames that the feed sends. Each carries the point in history that it has reached."""

from rollbook.history.game_parts import GameTag, ShownState
from rollbook.history.shapes import Action, Encoded, Mark
from rollbook_rules.data import Data


class Frame(Data, tag_field="type"):
    seq: int
    mark: Mark


class StateFrame(Frame, tag="state"):
    """The first frame: the state now, or at the seq that the client resumes from. Also follows a reset."""

    system: GameTag
    state: Encoded[ShownState]


class ActionsFrame(Frame, tag="actions"):
    """The next actions that the token may see, once and in order. Seqs that it may not see are skipped."""

    system: GameTag
    actions: list[Encoded[Action]]


class HeartbeatFrame(Frame, tag="heartbeat"):
    """Sent every 15 seconds, or 1.5 if asked. After three are missed, take the socket for dead."""


class ResetFrame(Frame, tag="reset"):
    """The client's cursor is not in this history, as after a restore. Drop what you hold: a state follows."""
