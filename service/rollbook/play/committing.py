"""The path of a command: decide, commit, publish."""

import asyncio
import secrets
from collections.abc import Container
from datetime import UTC, datetime
from typing import NamedTuple

from rollbook.event_loop import MANY_EVENTS, off_loop_if
from rollbook.history.deciding import decide
from rollbook.history.log import Action, Head, Kind, Version
from rollbook.history.revisions import Revision
from rollbook.play import revising
from rollbook.play.access import Caller
from rollbook.play.cache import LiveSession
from rollbook.play.feed.encoding import Delivery, read_deliveries
from rollbook.play.promises import keep_promised_ids
from rollbook.play.service import Service
from rollbook.randomness import roll_die
from rollbook.refusals import Stale, TooMany, Unavailable
from rollbook.store import snapshots
from rollbook.store.database import unavailable
from rollbook.store.rows import Idempotency, Rows
from rollbook.store.snapshots import SNAPSHOT_EVERY
from rollbook.store.writer import Append
from rollbook_rules.engine.messages import Actor, Command, Request
from rollbook_rules.engine.state import AnyState
from rollbook_rules.engine.table import TooManyEvents
from rollbook_rules.refusal import Invalid, Refusal

MAX_ATTEMPTS = 100
LOCKED_PAUSE_SECONDS = 0.005


class Submission(NamedTuple):
    """A request, and the terms on which it was sent. `heads` are those that `If-Match` allows."""

    request: Request
    idempotency: Idempotency | None = None
    heads: Container[str] | None = None


def etag(head: Head) -> str:
    return f'"{head.seq}-{head.mark}"'


def new_action(
    kind: Kind, version: Version, revised: tuple[Version, ...] = (), replaced: Version | None = None
) -> Action:
    mark = secrets.token_hex(8)
    return Action(
        seq=version.seq,
        mark=mark,
        at=datetime.now(UTC),
        kind=kind,
        version=version,
        revised=revised,
        replaced=replaced,
    )


async def submit(
    service: Service, live: LiveSession, caller: Caller, submission: Submission
) -> tuple[Delivery, bool]:
    """Decide and commit a command. Return its action, and whether a request with the same key had made it."""
    if live.waiting >= service.settings.max_waiting_commands:
        raise TooMany(
            "too_many_commands", "Too many commands are waiting in this session. Try again shortly."
        )
    live.waiting += 1
    outages = live.outages
    try:
        async with live.lock:
            # Otherwise each command in the queue would wait out a time limit of its own, one after another.
            if live.outages != outages:
                raise unavailable()
            try:
                return await _submit(service, live, caller, submission)
            except Unavailable:
                live.outages += 1
                raise
    finally:
        live.waiting -= 1


async def _submit(
    service: Service, live: LiveSession, caller: Caller, submission: Submission
) -> tuple[Delivery, bool]:
    # The append itself checks the head, the token and the key. So only a loser or a refusal asks about them.
    for attempt in range(MAX_ATTEMPTS):
        refusal = None
        try:
            action, state = await _decide(live, caller, submission)
        except Unavailable:
            raise
        except Refusal as raised:
            refusal = raised
        else:
            if delivery := await _commit(service, live, caller, action, state, submission.idempotency):
                return delivery, False

        check, current = await live.check(
            caller.token.id, submission.idempotency and submission.idempotency.key
        )
        if not current:
            await live.catch_up()
        if submission.idempotency and check.keyed_seq and caller.actor:
            if check.fingerprint != submission.idempotency.fingerprint:
                detail = "This Idempotency-Key has been used with another command."
                raise Invalid("idempotency_key_reused", detail, "Idempotency-Key")
            before = await live.at(live.head, check.keyed_seq - 1)
            for delivery in await read_deliveries(
                live.log, before, check.keyed_seq, [caller.viewer], live.head
            ):
                return delivery, True
        elif refusal and current:
            raise refusal
        elif current and attempt:
            # The token's row is locked, as it is for the length of a revocation.
            await asyncio.sleep(LOCKED_PAUSE_SECONDS)
    raise TooMany("session_busy", "The session is too busy to take this. Try again.")


async def _decide(live: LiveSession, caller: Caller, submission: Submission) -> tuple[Action, AnyState]:
    head, request, actor = live.head, submission.request, caller.acting()
    if submission.heads is not None and etag(head) not in submission.heads:
        detail = f"Play has moved on to action {head.seq}. Check what has happened, and try again."
        raise Stale("head_moved", detail, seq=head.seq, mark=head.mark)
    if isinstance(request, Command):
        version, state = await _decide_move(live, request, actor, caller.author.id)
        await keep_promised_ids(live.log, version)
        return new_action("play", version), state
    assert isinstance(request, Revision)
    version, written, replaced, state = await revising.revise(live.log, head, request, caller, roll_die)
    return new_action(request.kind, version, written, replaced), state


async def _decide_move(
    live: LiveSession, command: Command, actor: Actor, author: str
) -> tuple[Version, AnyState]:
    """Decide a move. One that proves long starts again on a thread, with the same dice to keep them fair."""
    drawn: list[int] = []

    def draw(sides: int) -> int:
        drawn.append(face := roll_die(sides))
        return face

    move = live.system, live.head.state, command, actor, live.head.seq + 1
    try:
        return decide(*move, draw, author, most_events=MANY_EVENTS)
    except TooManyEvents:
        again = iter(drawn)
    return await asyncio.to_thread(decide, *move, lambda sides: next(again, None) or roll_die(sides), author)


async def _commit(
    service: Service,
    live: LiveSession,
    caller: Caller,
    action: Action,
    state: AnyState,
    key: Idempotency | None,
) -> Delivery | None:
    session = live.log.session
    delivery = Delivery(
        live.system, action, live.head, Head(action.seq, action.mark, state), last=live.surroundings
    )
    if delivery.large:
        await delivery.prepare({caller.viewer, *live.subscribers.viewers()})
    # An action that cannot be shown must fail now, since the log is never rewritten.
    delivery.seen_by(caller.viewer)
    rows = await off_loop_if(delivery.large, Rows.of, session, action, key)
    if not await service.writer.append(
        Append(session, live.head.mark, caller.token.id, live.last_revoked, rows)
    ):
        return None
    live.advance(delivery)
    service.notifier.notify(session)
    if action.seq % SNAPSHOT_EVERY == 0:
        service.tasks.spawn(snapshots.save(live.log, live.head, action.seq))
    return delivery
