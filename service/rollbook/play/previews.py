"""What a command would do. Nothing here rolls a die or writes a row."""

import asyncio
from concurrent.futures import Executor

from msgspec.structs import asdict, replace

from rollbook.history.deciding import decide
from rollbook.history.log import Audience, Head
from rollbook.history.revisions import Revision
from rollbook.history.views import MAX_LISTED, show_events, show_version
from rollbook.play.revising import retell
from rollbook.play.seats import Seat
from rollbook.store.log import Log
from rollbook_rules.core.messages import Actor, Command, Request
from rollbook_rules.core.odds import odds
from rollbook_rules.core.secrecy import Shown
from rollbook_rules.core.state import AnyState
from rollbook_rules.core.views import show_changes
from rollbook_rules.dice.source import never_roll


async def preview(log: Log, head: Head, seat: Seat, request: Request, threads: Executor) -> Shown:
    if isinstance(request, Revision):
        return await _revision(log, head, seat, request)
    assert isinstance(request, Command)
    return await _move(log, head, seat, request, threads)


def asker(seat: Seat, state: AnyState) -> Actor:
    """Whose question it is. A GM who has narrowed the view asks as a player of every open character."""
    actor = seat.acting()
    if actor.role == "gm" and not seat.viewer.gm:
        everyone = tuple(c.id for c in state.characters.values() if c.exposure == "open")
        return replace(actor, role="player", characters=everyone)
    return actor


async def _move(log: Log, head: Head, seat: Seat, command: Command, threads: Executor) -> Shown:
    actor, slot = asker(seat, head.state), head.seq + 1
    chances = await asyncio.get_running_loop().run_in_executor(
        threads, odds, log.system, head.state, actor, slot, command
    )
    shown = {"type": "odds", **asdict(chances)}
    if chances.certain:
        version, state = decide(log.system, head.state, command, actor, slot, never_roll)
        changes = show_changes(log.system, head.state, state, not seat.viewer.gm)
        if seat.viewer.gm:
            return shown | show_events(version, Audience.GM) | {"changes": changes}
        # Whose turn would come next, say, might give a hidden combatant away.
        own = {who: view for who, view in changes["characters"].items() if who in actor.characters}
        shown["changes"] = {"characters": own}
    return shown


async def _revision(log: Log, head: Head, seat: Seat, revision: Revision) -> Shown:
    seat.require_gm_view("preview a revision")
    seq, story, retelling = await retell(log, head, revision, seat, never_roll)
    needs_roll = retelling.needs_roll
    later = range(needs_roll + 1, head.seq + 1) if needs_roll else ()
    return {
        "type": "revision",
        "seq": seq,
        "revised": [
            {
                "before": show_version(story[version.slot], seat.viewer),
                "after": show_version(version, seat.viewer),
            }
            for version in retelling.revised[:MAX_LISTED]
        ],
        "revised_count": len(retelling.revised),
        "conflicts": retelling.conflicts,
        "needs_roll": needs_roll,
        "uncertain": [s for s in later if story[s].standing and isinstance(story[s].command, Command)],
        "changes": None if needs_roll else show_changes(log.system, head.state, retelling.state, False),
    }
