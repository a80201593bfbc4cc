"""What clients saw and what the database holds, as plain data for the checker."""

import hashlib
from dataclasses import dataclass, field
from typing import NamedTuple

import msgspec
from msgspec.json import decode

from rollbook.history.codec import codec_of
from rollbook_rules.engine.messages import fold
from rollbook_rules.engine.views import show_state
from rollbook_rules.registry import SHIPPED
from tests.servers import sql

ROWS = """
    SELECT seq, command->>'ref', command->>'type', command->>'visibility' FROM actions
    WHERE session = $1 ORDER BY seq
"""

# Written apart from the service's own fold, and with no snapshots.
IN_EFFECT = """
    SELECT data::text FROM events
    LEFT JOIN (SELECT slot, max(seq) AS newest FROM revisions WHERE session = $1 GROUP BY slot) AS revised
    USING (slot)
    WHERE session = $1 AND seq = coalesce(newest, slot) ORDER BY slot, position
"""


class Sight(NamedTuple):
    """An action as someone saw it. The digest covers its mark, time, text and events, and so its dice."""

    seq: int
    digest: bytes

    @classmethod
    def of(cls, action):
        told = {name: value for name, value in action.items() if name not in ("changes", "status")}
        return cls(action["seq"], hashlib.sha256(msgspec.json.encode(told, order="sorted")).digest()[:12])


class Row(NamedTuple):
    """`ref` is the client's name for the command. It does not depend on the idempotency key being kept."""

    seq: int
    ref: str
    type: str
    visibility: str | None


@dataclass
class Subscription:
    role: str
    sights: list[Sight] = field(default_factory=list)
    state: dict | None = None


@dataclass
class Record:
    """One session. `oddities` are what a client could tell was wrong on the spot."""

    session: str
    acknowledged: dict[str, Sight] = field(default_factory=dict)
    subscriptions: list[Subscription] = field(default_factory=list)
    oddities: list[str] = field(default_factory=list)
    rows: list[Row] = field(default_factory=list)
    logs: dict[str, list[Sight]] = field(default_factory=dict)
    replayed: dict[str, dict] = field(default_factory=dict)
    live: list[dict] = field(default_factory=list)


def complete(record, game, seats, servers, url):
    """Add what is stored, once play has stopped. `seats` has one for each role."""
    record.live = [unplaced(seats["gm"].at(server).state()) for server in servers]
    record.rows = [Row(*row) for row in sql(url, ROWS, record.session)]
    system = SHIPPED[game]
    events = ",".join(data for (data,) in sql(url, IN_EFFECT, record.session))
    state = fold(system.initial_state(), decode(f"[{events}]", type=list[codec_of(system).any_event]))
    for role, seat in seats.items():
        record.logs[role] = [Sight.of(whole(seat, action)) for action in seat.log(limit=1000)]
        record.replayed[role] = msgspec.json.decode(
            msgspec.json.encode(show_state(system, state, role != "gm"))
        )


def whole(seat, action):
    """A page of the log lists fewer of a revision's slots than its reply did."""
    cut = len(action.get("revised", ())) < action.get("revised_count", 0)
    return seat.get(f"/actions/{action['seq']}") if cut else action


def unplaced(state):
    return {name: value for name, value in state.items() if name not in ("seq", "mark")}
