"""The promises that must hold after any faults. Each check yields a line for every breach."""

from collections import defaultdict
from itertools import zip_longest


def breaches(records):
    checks = (_stored_once, _no_holes, _subscribers_saw_their_view, _replay_is_live_state, _nothing_odd)
    return [f"{line} (session {record.session})" for record in records for c in checks for line in c(record)]


def _stored_once(record):
    stored, log = defaultdict(list), set(record.logs["gm"])
    for row in record.rows:
        stored[row.ref].append(row.seq)
    for ref, sight in record.acknowledged.items():
        seqs = stored.pop(ref, [])
        if not seqs:
            yield f"lost: {ref} was acknowledged as action {sight.seq}, and is not stored"
        elif len(seqs) > 1:
            yield f"doubled: {ref} is stored as actions {seqs}"
        elif sight not in log:
            yield f"altered: {ref} is not stored as its client saw it"
    for ref, seqs in stored.items():
        yield f"unasked: {ref} was never acknowledged, and is stored as {seqs}"


def _no_holes(record):
    for expected, row in enumerate(record.rows, 1):
        if row.seq != expected:
            yield f"hole: action {row.seq} stands where {expected} should"
            return


def _subscribers_saw_their_view(record):
    for subscription in record.subscriptions:
        role = subscription.role
        for seen, due in zip_longest(subscription.sights, record.logs[role]):
            if seen != due:
                yield f"misdelivered: a {role} got {seen} in the place of {due}"
                break
        # The log's own filter could be wrong in the same way, so the rows are asked too.
        seqs = {sight.seq for sight in subscription.sights}
        for row in record.rows:
            sent, due = row.seq in seqs, role == "gm" or row.visibility != "gm"
            if row.type == "roll" and sent != due:
                yield f"misdelivered: roll {row.seq} was {'sent to' if sent else 'kept from'} a {role}"
                break
        if subscription.state != record.replayed[role]:
            yield f"diverged: the state that a {role} mirrored is not the replay"


def _replay_is_live_state(record):
    for number, state in enumerate(record.live, 1):
        if state != record.replayed["gm"]:
            yield f"diverged: the state in process {number} is not the replay"


def _nothing_odd(record):
    return record.oddities
