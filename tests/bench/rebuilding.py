"""State from the whole log, with no snapshot to start from."""

from time import perf_counter
from uuid import uuid4

from rollbook.store.database import Database
from rollbook.store.folding import state_at
from rollbook.store.log import Log
from rollbook.store.migrating import migrate
from tests.bench.peers.campaigns import Campaigns
from tests.bench.processes import postgres_variables
from tests.bench.report import compare, side_by_side
from tests.bench.seeding import PHIL, campaign, stored
from tests.servers import new_database, sql


async def measure(cluster):
    url, actions = new_database(cluster), list(campaign(5, 200_000, seasoned=False))
    events = [event for action in actions for event in action.version.events]
    await migrate(url)
    ours, theirs = await stored(url, actions), uuid4()
    campaigns = Campaigns(postgres_variables(url))
    campaigns.repository.cache = None
    campaigns.append(theirs, "phil", 0, events)
    sql(url, "VACUUM ANALYZE")
    last, count, states = actions[-1], len(events), []
    del actions, events

    async def rollbook():
        sql(url, "DELETE FROM snapshots")
        began = perf_counter()
        states.append(await state_at(Log(database, ours.id, PHIL), last.seq, last.mark))
        return count / (perf_counter() - began)

    async def event_sourcing():
        began = perf_counter()
        states.append(campaigns.load(theirs).state)
        return count / (perf_counter() - began)

    async with Database(url) as database:
        rates = await side_by_side({"Rollbook": rollbook, "`eventsourcing`": event_sourcing})
    campaigns.close()
    assert all(state == states[0] for state in states)
    compare("Rebuilding state from the log", "Events/s", rates)
