"""Long campaigns, played by the real rules and written straight to the database."""

import random
from itertools import cycle

import msgspec
from msgspec.structs import replace

from rollbook.history.archive import Record, Stamp
from rollbook.history.codec import codec_of
from rollbook.history.deciding import decide
from rollbook.history.revisions import Undo, Undone
from rollbook.play.committing import new_action
from rollbook.play.loading import Loader
from rollbook.play.sessions import creating
from rollbook.store.database import Database
from rollbook_rules.registry import SHIPPED
from tests.bench.fights import ATTACKS, OPENINGS, STAT_LINE
from tests.rules.game import GM
from tests.rules.phil import book
from tests.servers import Seat, sql

PHIL = SHIPPED["phil"]


def parsed(command):
    return msgspec.convert(command, codec_of(PHIL).any_request)


def campaign(characters, events, seasoned=True):
    """Attacks. A `seasoned` one has an undo in fifty, and a middle half that is secret but for 1 in 100."""
    npc = {"type": "phil.add_character", "npc": True, "stat_line": STAT_LINE}
    lurkers = [npc | {"id": f"lurker-{n}", "name": "Lurker", "hidden": True} for n in (1, 2)]
    extras = [npc | {"id": f"extra-{n}", "name": f"Extra {n}"} for n in range(characters - 4)]
    opening = iter(map(parsed, OPENINGS["phil"] + lurkers + extras))
    attacks = cycle(map(parsed, ATTACKS["phil"]))
    secret = parsed({"type": "phil.attack", "attacker": "lurker-1", "target": "lurker-2"})

    rng, state, seq, written = random.Random(0), PHIL.initial_state(), 0, -characters
    while written < events:
        seq += 1
        hushed = seasoned and events / 4 < written < events * 3 / 4 and seq % 100
        command = next(opening, None) or (secret if hushed else next(attacks))
        version, after = decide(PHIL, state, command, GM, seq, lambda sides: rng.randint(1, sides))
        yield new_action("play", version)
        written += len(version.events)
        if seasoned and written > 50 and seq % 50 == 1:
            seq += 1
            undone = replace(version, seq=seq, standing=False, events=(), audiences=())
            undo = {
                "command": Undo(seq=seq - 1),
                "events": (Undone(seq=seq - 1),),
                "audiences": (version.news,),
            }
            yield new_action("undo", replace(version, slot=seq, seq=seq, dice={}, **undo), (undone,))
        else:
            state = after


def chatter(length):
    """Jak, and then notes, which are the quickest actions to write."""
    state, note = PHIL.initial_state(), parsed({"type": "note", "text": "The road goes on."})
    for seq in range(1, length + 1):
        version, state = decide(PHIL, state, note if seq > 1 else parsed(book.JAK), GM, seq, None)
        yield new_action("play", version)


async def stored(url, actions):
    """A session with these actions, and the snapshots that playing them would have left."""
    async with (
        Database(url) as database,
        database.connection() as connection,
        creating(database, connection, "A long campaign", PHIL) as (founded, draft),
    ):
        loader = Loader(draft)
        for action in actions:
            for version in action.revised:
                await loader.add(Record(version=version), size=1000)
            await loader.add(
                Record(stamp=Stamp(mark=action.mark, at=action.at), version=action.version), size=1000
            )
        await loader.flush()
    return founded


async def campaigns(server, url, sizes):
    """The GM's seat at a campaign of each size, given as its characters and events."""
    made = [await stored(url, campaign(*size)) for size in sizes]
    sql(url, "VACUUM ANALYZE")
    return [Seat(server, founded.id, founded.gm_token) for founded in made]
