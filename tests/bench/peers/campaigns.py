"""Rollbook's rules on the `eventsourcing` library, set up for speed.

It caches aggregates without copying or fast-forwarding them, has no notification log (whose table
lock would put all writers in one queue), and maps events with msgspec.
"""

from typing import Any, NamedTuple
from uuid import UUID

import msgspec
from eventsourcing.application import Application
from eventsourcing.persistence import StoredEvent

from rollbook.history.codec import codec_of
from rollbook_rules.registry import SHIPPED

DECODERS = {name: msgspec.json.Decoder(codec_of(system).any_event) for name, system in SHIPPED.items()}


class Recorded(NamedTuple):
    originator_id: UUID
    originator_version: int
    game: str
    event: Any


class Campaign(NamedTuple):
    version: int
    state: Any


class Mapper:
    def to_stored_event(self, recorded):
        return StoredEvent(*recorded[:3], msgspec.json.encode(recorded.event))

    def to_domain_event(self, stored):
        event = DECODERS[stored.topic].decode(stored.state)
        return Recorded(stored.originator_id, stored.originator_version, stored.topic, event)


def project(_, log):
    version, state = 0, None
    for _, version, game, event in log:  # noqa: B007
        state = event.apply(state or SHIPPED[game].initial_state())
    return Campaign(version, state)


class Campaigns(Application):
    def __init__(self, postgres):
        super().__init__(
            {
                "PERSISTENCE_MODULE": "eventsourcing.postgres",
                "POSTGRES_HOST": postgres["PGHOST"],
                "POSTGRES_PORT": postgres["PGPORT"],
                "POSTGRES_USER": postgres["PGUSER"],
                "POSTGRES_DBNAME": postgres["PGDATABASE"],
                "POSTGRES_PASSWORD": "unused",
                "POSTGRES_POOL_SIZE": "8",
                "AGGREGATE_CACHE_MAXSIZE": "10000",
                "AGGREGATE_CACHE_FASTFORWARD": "n",
                "DEEPCOPY_FROM_AGGREGATE_CACHE": "n",
            }
        )

    def construct_mapper(self):
        return Mapper()

    def construct_recorder(self):
        return self.factory.aggregate_recorder()

    def load(self, session):
        return self.repository.get(session, projector_func=project)

    def append(self, session, game, after, events):
        self.events.put([Recorded(session, after + n, game, event) for n, event in enumerate(events, 1)])
