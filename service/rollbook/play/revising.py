"""Reading what a revision needs from the log, and retelling it without holding up other sessions."""

import asyncio
from typing import NamedTuple

from msgspec.structs import replace

from rollbook.history.deciding import shows
from rollbook.history.log import Audience, Head, Screen, Version
from rollbook.history.retelling import Precedent, Retelling
from rollbook.history.revisions import MAX_REACH, Amend, Redo, Reveal, Revision, Rewind, Undo
from rollbook.history.story import Story
from rollbook.pacing import MANY_CHARACTERS, MANY_EVENTS, off_loop_if
from rollbook.play.seats import Seat
from rollbook.store.folding import state_at
from rollbook.store.log import Log
from rollbook_rules.core.state import AnyState
from rollbook_rules.dice.kinds import Draw
from rollbook_rules.refusal import Illegal, Invalid

SLOTS_PER_READ = 100


class Retold(NamedTuple):
    """`seq` is the action that the revision names, or was found to mean."""

    seq: int
    story: Story
    retelling: Retelling


async def revise(
    log: Log, head: Head, revision: Revision, seat: Seat, draw: Draw
) -> tuple[Version, tuple[Version, ...], AnyState]:
    """The revision's own version, the versions that it writes, and the state after it."""
    seq, _, retelling = await retell(log, head, revision, seat, draw)
    if retelling.conflicts and not revision.cascade:
        listed = ", ".join(str(conflict.seq) for conflict in retelling.conflicts[:10])
        detail = f"This would upset later actions, first of all {listed}. Send cascade: true to accept that."
        raise Illegal("revision_conflict", detail, conflicts=retelling.conflicts)
    news = min((version.news for version in retelling.revised), default=Audience.GM)
    if isinstance(revision, Reveal) and news is not Audience.PUBLIC:
        detail = (
            f"Players already see all they can of action {seq}. For a closed NPC's rolls, send numbers: true."
        )
        raise Illegal("nothing_to_reveal", detail)
    large = len(head.state.characters) > MANY_CHARACTERS
    if news is not Audience.PUBLIC and await off_loop_if(
        large, shows, log.system, head.state, retelling.state
    ):
        news = Audience.PUBLIC
    encounter = head.state.encounter
    version = Version(
        slot=head.seq + 1,
        seq=head.seq + 1,
        command=replace(revision, seq=seq),
        actor=seat.acting(),
        events=(revision.event(seq=seq),),
        audiences=(news,),
        news=news,
        screen=Screen(author=seat.author.id),
        encounter=encounter.id if encounter else None,
        round=encounter.round if encounter else None,
    )
    return version, tuple(retelling.revised), retelling.state


async def retell(log: Log, head: Head, revision: Revision, seat: Seat, draw: Draw) -> Retold:
    seat.require_gm(f"{revision.kind} actions")
    seq = await _target(log, head, revision)
    story = await _read(log, await _lowest(log, head, revision, seq), head)
    plan = await off_loop_if(
        len(story.slots) > MANY_EVENTS, revision.plan, story, seq, seat.acting(), head.state
    )
    precedents = [
        Precedent(moment, await state_at(log, moment, await log.mark(moment) or "", min(plan.wanted) - 1))
        for moment in ([head.seq] if plan.restores is None else [head.seq, plan.restores])
    ]
    retelling = Retelling(log.system, story, plan, precedents, draw)
    await asyncio.to_thread(retelling.run)
    return Retold(seq, story, retelling)


async def _target(log: Log, head: Head, revision: Revision) -> int:
    seq = revision.seq
    if seq is not None and seq > head.seq:
        raise Invalid("no_such_action", f"There is no action {seq}: the log ends at {head.seq}.", "seq")
    if seq is not None:
        return seq
    if isinstance(revision, Undo) and (seq := await log.to_undo(head.seq)):
        return seq
    if isinstance(revision, Redo) and (undo := await log.to_redo(head.seq)):
        action = (await anext(log.entries([undo]))).action
        assert isinstance(action.version.command, Undo) and action.version.command.seq
        return action.version.command.seq
    if isinstance(revision, Undo):
        raise Illegal("nothing_to_undo", "No action is left to undo.")
    raise Illegal("nothing_to_redo", "There is no undo to reverse, or play has gone on since. Name a seq.")


async def _lowest(log: Log, head: Head, revision: Revision, seq: int) -> int:
    """The lowest slot that the revision may write."""
    if isinstance(revision, Amend | Reveal):
        lowest = seq
    else:
        lowest = await log.reach(*((seq + 1, head.seq) if isinstance(revision, Rewind) else (seq, seq)))
    if head.seq - lowest >= MAX_REACH:
        detail = f"A revision reaches at most {MAX_REACH:,} actions back. Edit the character now, or fork."
        raise Illegal("too_far_back", detail)
    return lowest


async def _read(log: Log, lowest: int, head: Head) -> Story:
    versions = []
    for first in range(lowest, head.seq + 1, SLOTS_PER_READ):
        slots = range(first, min(first + SLOTS_PER_READ, head.seq + 1))
        versions += await log.every_version(slots, head.seq)
    if sum(version.slot == version.seq for version in versions) != head.seq + 1 - lowest:
        # Only a restore does this. The refusal makes the caller look at the head again.
        raise Illegal("history_changed", "The session's history has just changed. Try again.")
    return await off_loop_if(len(versions) > MANY_EVENTS, Story, versions)
