"""What a command would do. Nothing here rolls a die or writes a row."""

import asyncio
from concurrent.futures import Executor
from functools import partial

from msgspec.structs import asdict, replace

from rollbook.history.deciding import decide
from rollbook.history.log import Audience, Head
from rollbook.history.revisions import Revision
from rollbook.history.views import MAX_LISTED, first_listed, show_events, show_version
from rollbook.play.revising import Retold, retell
from rollbook.play.seats import Seat
from rollbook.store.log import Log
from rollbook_rules.core.messages import Actor, Command, Request
from rollbook_rules.core.odds import odds
from rollbook_rules.core.secrecy import Shown
from rollbook_rules.core.state import AnyState
from rollbook_rules.core.system import AnySystem
from rollbook_rules.core.views import show_changes
from rollbook_rules.dice.source import never_roll


async def preview(log: Log, head: Head, seat: Seat, request: Request, threads: Executor) -> Shown:
    on_thread = partial(asyncio.get_running_loop().run_in_executor, threads)
    if isinstance(request, Revision):
        seat.require_gm_view("preview a revision")
        return await on_thread(
            _revision, log.system, head, seat, await retell(log, head, request, seat, never_roll)
        )
    assert isinstance(request, Command)
    return await on_thread(_move, log.system, head, seat, request)


def asker(seat: Seat, state: AnyState) -> Actor:
    """Whose question it is. A GM who has narrowed the view asks as a player of every open character."""
    actor = seat.acting()
    if actor.role == "gm" and not seat.viewer.gm:
        everyone = tuple(c.id for c in state.characters.values() if c.exposure == "open")
        return replace(actor, role="player", characters=everyone)
    return actor


def _move(system: AnySystem, head: Head, seat: Seat, command: Command) -> Shown:
    actor, slot = asker(seat, head.state), head.seq + 1
    chances = odds(system, head.state, actor, slot, command)
    shown = {"type": "odds", **asdict(chances)}
    if chances.certain:
        version, state = decide(system, head.state, command, actor, slot, never_roll)
        changes = show_changes(system, head.state, state, not seat.viewer.gm)
        if seat.viewer.gm:
            return shown | show_events(version, Audience.GM) | {"changes": changes}
        # Whose turn would come next, say, might give a hidden combatant away.
        own = {who: view for who, view in changes["characters"].items() if who in actor.characters}
        shown["changes"] = {"characters": own}
    return shown


def _revision(system: AnySystem, head: Head, seat: Seat, retold: Retold) -> Shown:
    seq, story, retelling = retold
    needs_roll = retelling.needs_roll
    later = range(needs_roll + 1, head.seq + 1) if needs_roll else ()
    return {
        "type": "revision",
        "seq": seq,
        "revised": first_listed(
            {
                "before": show_version(story[version.slot], seat.viewer),
                "after": show_version(version, seat.viewer),
            }
            for version in retelling.revised[:MAX_LISTED]
        ),
        "revised_count": len(retelling.revised),
        "conflicts": retelling.conflicts,
        "needs_roll": needs_roll,
        "uncertain": [s for s in later if story[s].standing and isinstance(story[s].command, Command)],
        "changes": None if needs_roll else show_changes(system, head.state, retelling.state, False),
    }
